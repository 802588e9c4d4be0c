/* Works out from the addresses of C frames which foreign calls enclose an entry. */
#include "runtime/vm/run/enclosing-call.h"

#include "common/os/fiber-stack.h"
#include "runtime/native/machine/machine.h"
#include "runtime/os/unwind.h"
#include "runtime/vm/run/activation-lifetime.h"
#include "runtime/vm/state/fiber-table.h"

/* How far below `base` the address lies; huge if it is above. */
static uintptr_t distance_below(const char *base, const char *address) {
    return (uintptr_t)base - (uintptr_t)address;
}

static const vm_entry *find_enclosing(const vm_entry *list, const char *here) {
    while (list != NULL && !seems_to_enclose(list->current, here)) {
        list = list->next;
    }
    return list;
}

activation *find_calling_activation(const vm_thread *thread, const char *here) {
    if (!on_own_stack(thread, here)) {
        return find_caller_on_fiber(thread, here);
    }
    const vm_entry *nearest = find_enclosing(thread->open, here);
    for (const vm_entry *each = thread->dormant; (each = find_enclosing(each, here)) != NULL;
         each = each->next) {
        if (nearest == NULL ||
            foreign_call_address(each->current) < foreign_call_address(nearest->current)) {
            nearest = each;
        }
    }
    return nearest != NULL ? nearest->current : NULL;
}

/* Runs `body` with the thread outside, since the unwinder may take the dynamic loader's lock.
 * Raising `pins` stops another thread from taking over this thread's entries meanwhile. */
static void unwind_outside(vm_thread *thread, void (*body)(void *), void *data) {
    thread->pins++;
    foster_thread_outside(thread->record, body, data);
    thread->pins--;
}

/* An address in the function whose C frame makes the activation's foreign call. */
static void *call_site_of(const activation *self) {
    void *recorded = self->state.foreign.return_address;
    return recorded != NULL ? recorded : (void *)((uintptr_t)machine_enter + 1);
}

typedef struct {
    const activation *caller;
    const char *here;
    bool is_live;
} frame_query;

static void ask_outside(void *data) {
    frame_query *query = data;
    const activation *caller = query->caller;
    query->is_live = os_frame_is_live(caller->state.foreign.call, call_site_of(caller), query->here,
                                      !caller->entry->dormant);
}

bool confirm_caller(vm_thread *thread, const activation *caller, const char *here) {
    frame_query query = {caller, here, true};
    unwind_outside(thread, ask_outside, &query);
    return query.is_live;
}

/* The first activation, from `self` outward, that runs directly under a foreign call. NULL if there
 * is none, or if that activation is already marked `confirmed`. */
static activation *first_unconfirmed(activation *self) {
    while (parent_of(self) != NULL && !is_in_foreign_call(parent_of(self))) {
        self = parent_of(self);
    }
    return parent_of(self) != NULL && !self->state.nesting.confirmed ? self : NULL;
}

typedef struct {
    activation *rest;
    size_t live;
} ancestor_walk;

static bool next_call(void *data, const void **local, void **call_site) {
    ancestor_walk *self = data;
    const activation *child = first_unconfirmed(self->rest);
    if (child != NULL) {
        self->rest = parent_of(child);
        *local = parent_of(child)->state.foreign.call;
        *call_site = call_site_of(parent_of(child));
    }
    return child != NULL;
}

static void count_outside(void *data) {
    ((ancestor_walk *)data)->live = os_count_live_frames(next_call, data);
}

/* Confirms as many ancestors as it can in one walk of the C stack. Each walk begins at the top, so
 * a walk for each ancestor would take quadratic time. */
static void confirm_ancestors(vm_thread *thread, activation *self) {
    ancestor_walk walk = {.rest = self};
    unwind_outside(thread, count_outside, &walk);
    for (; walk.live > 0; walk.live--, self = parent_of(self)) {
        self = first_unconfirmed(self);
        modify(self)->nesting.confirmed = true;
    }
}

activation *confirm_parent(vm_thread *thread, activation *self) {
    const nesting_state *nesting = &self->state.nesting;
    if (nesting->parent != NULL && is_in_foreign_call(nesting->parent) && !nesting->confirmed) {
        confirm_ancestors(thread, self);
        if (nesting->confirmed || confirm_caller(thread, nesting->parent, self->entry->span_base)) {
            modify(self)->nesting.confirmed = true;
        } else {
            detach_from_parent(self);
        }
    }
    return nesting->parent;
}

static void set_dormant(vm_entry *entry, bool dormant) {
    unlink_entry(entry);
    link_entry(entry, dormant ? &entry->thread->dormant : &entry->thread->open);
    entry->dormant = dormant;
}

/* Closes an entry whose foreign call will never return. */
static void reclaim(vm_thread *thread, vm_entry *entry) {
    context *cx = &thread->current->cx;
    outgoing_call *abandoned = &modify(entry->current)->foreign;
    const value kept = entry->cx.world == cx->world ? abandoned->kept : FALSE_VALUE;
    abandoned->call = NULL;
    for (activation *each = entry->current; each != NULL; each = outer_in_entry(each)) {
        each->floating = false; /* it is too late to restore the floating-point environment */
    }
    while (entry->current != &entry->base) {
        close_nested(entry);
    }
    close_entry(entry);
    cx->world->release_kept(cx, kept);
}

void reclaim_abandoned(vm_thread *thread) {
    for (vm_entry *each = thread->dormant; each != NULL;) {
        if (is_in_foreign_call(each->current) && is_overwritten(each->current)) {
            reclaim(thread, each);
            each = thread->dormant;
        } else {
            each = each->next;
        }
    }
}

void make_abandoned_dormant(vm_thread *thread, const char *here) {
    vm_entry *next = NULL;
    for (vm_entry *each = thread->open; each != NULL && on_own_stack(thread, here); each = next) {
        next = each->next;
        if (!is_in_foreign_call(each->current)) {
            continue;
        }
        if (seems_to_enclose(each->current, here)) {
            return;
        }
        set_dormant(each, true);
    }
}

bool exhausts_fiber(const activation *caller, const char *here) {
    return caller->entry->on_fiber && sys_fiber_room(here) == SYS_UNKNOWN_ROOM &&
           distance_below(caller->entry->fiber.first_base, here) >
               FOSTER_ASSUMED_ROOM - FOSTER_STACK_RESERVE;
}

void wake_entry(vm_entry *entry) {
    for (vm_entry *each = entry; each != NULL && each->dormant; each = outer_entry(each)) {
        set_dormant(each, false);
    }
}
