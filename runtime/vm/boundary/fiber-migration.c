/* Binds a fiber's entries to the thread that runs them now. */
#include "runtime/vm/boundary/fiber-migration.h"

#include "runtime/os/yield.h"
#include "runtime/value/pair.h"
#include "runtime/vm/run/open-close.h"
#include "runtime/vm/state/fiber-table.h"
#include "runtime/vm/threads/mutex.h"
#include "runtime/vm/threads/thread.h"

void park_entry(const vm_entry *vm) {
    for (uint32_t i = 0; vm->on_fiber && i < vm->inhibitions; i++) {
        foster_thread_uninhibit(vm->cx.thread);
    }
}

void drop_stale_inhibitions(vm_thread *thread) {
    withdraw_request(thread, REQUEST_UNINHIBIT);
    while (thread->stale_inhibitions > 0) {
        thread->stale_inhibitions--;
        foster_thread_uninhibit(thread->record);
    }
}

/* The runtime's frames lie between here and any C caller, so there is nobody to give a status to.
 * Adoption fails for want of memory, which may pass. */
static vm_thread *adopt_for_certain(void) {
    foster_thread *record = foster_thread_current();
    while (record == NULL && foster_thread_adopt(&record) != FOSTER_OK) {
        os_yield();
    }
    return record->object;
}

/* A fiber whose stack lies inside a thread's own passes for that thread until it moves. Addresses
 * cannot tell which of the entries around it there are on the same fiber, so it is cut loose. */
static void detach_from_thread(vm_entry *vm) {
    vm_thread *from = vm->thread;
    orphan_children(vm->current);
    if (vm->base.parent != NULL) {
        vm->base.parent->children--;
        vm->base.parent = NULL;
    }
    if (vm->inhibitions > 0) {
        from->stale_inhibitions += vm->inhibitions;
        foster_thread_request(from->record, REQUEST_UNINHIBIT);
    }
    unlink_entry(vm);
    vm->dormant = false;
    put_on_fiber(vm, vm->span_base);
    add_fiber_entry_while_held(vm);
}

static void take_from_thread(const vm_thread *thread, vm_entry *vm) {
    while (!vm->on_fiber) {
        foster_thread_hold_others(thread->record);
        if (vm->thread->pins == 0) {
            detach_from_thread(vm);
        }
        foster_thread_release_others(thread->record);
    }
}

/* If the heap is too full for this thread's object, the last one stays the owner. */
static void take_mutexes(context *cx, const vm_entry *keeper) {
    const value stored = cx->condition;
    scheme_thread *heir = current_thread(cx);
    cx->condition = stored;
    for (value rest = keeper->fiber.mutexes; heir != NULL && rest != NIL; rest = cdr(rest)) {
        scheme_mutex *mutex = as_mutex(car(rest));
        const value owner = mutex_owner(mutex);
        if (mutex->keeper == keeper && is_thread(owner)) {
            heir->mutexes++;
            const bool taken = slot_replace(&mutex->owner, owner, object_value(heir));
            (taken ? as_thread(owner) : heir)->mutexes--;
        }
    }
}

void gather_outer_entries(vm_entry *vm) {
    const uint64_t id = vm->thread->id;
    for (vm_entry *each = vm; each != NULL; each = outer_entry(each)) {
        if (each->fiber.thread_id != id) {
            each->fiber.thread_id = id;
            each->fiber.moved = true;
            if (each->fiber.mutexes != NIL) {
                take_mutexes(&vm->cx, each);
            }
        }
    }
}

void unpark_entry(vm_entry *vm) {
    vm_thread *thread = adopt_for_certain();
    foster_thread_enter(thread->record, vm->span_base);
    if (!vm->on_fiber && vm->thread != thread) {
        take_from_thread(thread, vm);
    }
    vm->thread = thread;
    vm->cx.thread = thread->record;
    thread->current = vm;
    if (vm->on_fiber) {
        gather_outer_entries(vm);
        for (uint32_t i = 0; i < vm->inhibitions; i++) {
            foster_thread_inhibit(thread->record);
        }
    }
}

void hand_on_mutexes(vm_entry *vm) {
    vm_entry *outer = outer_entry(vm);
    for (value rest = vm->fiber.mutexes, next; rest != NIL; rest = next) {
        const vm_entry *keeper = vm;
        next = cdr(rest);
        if (atomic_compare_exchange_strong(&as_mutex(car(rest))->keeper, &keeper, outer) &&
            outer != NULL) {
            set_cdr(rest, outer->fiber.mutexes);
            outer->fiber.mutexes = rest;
        }
    }
    vm->fiber.mutexes = NIL;
}
