/* Binds a fiber's entries to the thread that runs them now. */
#include "runtime/vm/boundary/fiber-migration.h"

#include "runtime/os/yield.h"
#include "runtime/value/pair.h"
#include "runtime/vm/run/activation-lifetime.h"
#include "runtime/vm/state/fiber-table.h"
#include "runtime/vm/threads/mutex.h"
#include "runtime/vm/threads/thread.h"

void prepare_to_migrate(const vm_entry *entry) {
    for (uint32_t i = 0; entry->on_fiber && i < entry->inhibitions; i++) {
        foster_thread_uninhibit(entry->cx.thread);
    }
}

void drop_stale_inhibitions(vm_thread *thread) {
    withdraw_request(thread, REQUEST_UNINHIBIT);
    while (thread->stale_inhibitions > 0) {
        thread->stale_inhibitions--;
        foster_thread_uninhibit(thread->record);
    }
}

/* Adopts the calling thread, and retries until that succeeds. Giving up is not possible: a foreign
 * call is returning into the runtime's frames, so there is no C caller to give a status to.
 * Adoption fails only when memory is short, and memory may be freed later. */
static vm_thread *adopt_with_retries(void) {
    foster_thread *record = foster_thread_current();
    while (record == NULL && foster_thread_adopt(&record) != FOSTER_OK) {
        os_yield();
    }
    return record->object;
}

/* Moves an entry from its thread's lists to the fiber table. This is needed when a fiber's stack
 * lies inside a thread's own stack: the fiber's entries then seem to be on the thread's stack,
 * until the fiber migrates. Addresses cannot tell which neighbouring entries are on the same fiber,
 * so the entry loses its parent and its children. */
static void detach_from_thread(vm_entry *entry) {
    vm_thread *from = entry->thread;
    orphan_children(entry->current);
    if (parent_of(&entry->base) != NULL) {
        detach_from_parent(&entry->base);
    }
    if (entry->inhibitions > 0) {
        from->stale_inhibitions += entry->inhibitions;
        foster_thread_request(from->record, REQUEST_UNINHIBIT);
    }
    unlink_entry(entry);
    entry->dormant = false;
    put_on_fiber(entry, entry->span_base);
    add_fiber_entry_while_held(entry);
}

/* Detaches the entry from its old thread, retrying until that thread's `pins` count is zero. */
static void take_from_thread(const vm_thread *thread, vm_entry *entry) {
    while (!entry->on_fiber) {
        foster_thread_hold_others(thread->record);
        if (entry->thread->pins == 0) {
            detach_from_thread(entry);
        }
        foster_thread_release_others(thread->record);
    }
}

/* Makes the calling thread the owner of the mutexes that the entry has locked. If the heap is too
 * full to make this thread's object, the mutexes keep their previous owner. */
static void take_mutexes(context *cx, const vm_entry *entry) {
    const value stored = cx->condition;
    scheme_thread *new_owner = current_thread(cx);
    cx->condition = stored;
    for (value rest = entry->fiber.mutexes; new_owner != NULL && rest != NIL; rest = cdr(rest)) {
        scheme_mutex *mutex = as_mutex(car(rest));
        const value owner = mutex_owner(mutex);
        if (mutex->locking_entry == entry && is_thread(owner)) {
            new_owner->mutexes++;
            const bool taken = slot_replace(&mutex->owner, owner, object_value(new_owner));
            (taken ? as_thread(owner) : new_owner)->mutexes--;
        }
    }
}

void take_over_outer_entries(vm_entry *entry) {
    const uint64_t id = entry->thread->id;
    for (vm_entry *each = entry; each != NULL; each = outer_entry(each)) {
        if (each->fiber.thread_id != id) {
            each->fiber.thread_id = id;
            each->fiber.moved = true;
            if (each->fiber.mutexes != NIL) {
                take_mutexes(&entry->cx, each);
            }
        }
    }
}

void migrate_to_this_thread(vm_entry *entry, bool is_light) {
    vm_thread *thread = adopt_with_retries();
    foster_thread_enter_as(thread->record, entry->span_base, is_light);
    if (!entry->on_fiber && entry->thread != thread) {
        take_from_thread(thread, entry);
    }
    entry->thread = thread;
    entry->cx.thread = thread->record;
    thread->current = entry;
    if (entry->on_fiber) {
        take_over_outer_entries(entry);
        for (uint32_t i = 0; i < entry->inhibitions; i++) {
            foster_thread_inhibit(thread->record);
        }
    }
}

void pass_mutexes_outward(vm_entry *entry) {
    vm_entry *outer = outer_entry(entry);
    for (value rest = entry->fiber.mutexes, next; rest != NIL; rest = next) {
        const vm_entry *expected = entry;
        next = cdr(rest);
        if (atomic_compare_exchange_strong(&as_mutex(car(rest))->locking_entry, &expected, outer) &&
            outer != NULL) {
            set_cdr(rest, outer->fiber.mutexes);
            outer->fiber.mutexes = rest;
        }
    }
    entry->fiber.mutexes = NIL;
}
