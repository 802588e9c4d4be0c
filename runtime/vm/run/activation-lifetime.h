/* Opens and closes entries and activations, and resets them for their next use. Each thread keeps a
 * small pool of both. */
#ifndef RUNTIME_VM_RUN_ACTIVATION_LIFETIME_H
#define RUNTIME_VM_RUN_ACTIVATION_LIFETIME_H

#include "runtime/vm/state/vm-thread.h"

/* Restores the floating-point environment if need_floating has saved it, and zeroes the
 * activation's `sandbox` and `run`. */
static inline void reset_run(activation *self) {
    if (self->floating) {
        self->floating = false;
        floating_leave(&self->outer_floating);
    }
    self->sandbox = NULL;
    self->run = (activation_run){0};
}

/* ---- What a child takes from its parent ----
 *
 * Three fields of `state` are set here without modify(): the parent, the depth and the handlers.
 * close_simple_entry resets those itself, so that a nested callback needs no whole reset. */

/* A fixnum that is put at the end of an activation's list of handlers, to mean that the parent's
 * handlers come next. The parent's handlers are looked up only when a raise needs them, for two
 * reasons: the body of a `reset` may be resumed under another parent, and a callback's parent has
 * to be confirmed first. See handlers_outside. */
static inline value handler_mark(const activation *self) {
    const activation_state *state = &self->state;
    return make_fixnum(state->continuation.delimited
                           ? (intptr_t)(state->continuation.serial & FIXNUM_MAX)
                           : -(intptr_t)state->nesting.depth);
}

/* Gives an activation of that kind, which has no handlers, those that it takes from its parent. */
static inline void inherit_handlers(activation *self, const activation *parent, entry_kind kind) {
    if (kind == ENTRY_CALLBACK && parent->state.dynamic.handlers != NIL) {
        self->state_for_modify.dynamic.handlers = handler_mark(self);
    }
}

/* Gives an activation the handlers and the parameter bindings that a run starts with. Neither
 * passes into a sandbox, or out of one. */
static inline void start_dynamic_state(activation *self) {
    const activation *parent = parent_of(self);
    context *cx = &self->entry->cx;
    modify(self)->dynamic.handlers = NIL;
    if (parent == NULL || crosses_boundary(self)) {
        cx->parameters = self->sandbox != NULL ? self->sandbox->parameters : NIL;
        return;
    }
    inherit_handlers(self, parent, self->run.origin.kind);
    cx->parameters = parent->entry == self->entry ? parent->state.foreign.parameters
                                                  : parent->entry->cx.parameters;
}

static inline bool has_deadline(const activation *self) {
    return self->state.deadline.time != FOSTER_NEVER;
}

/* Makes `self`, which is unused, a child of `parent`. It does not pass on a deadline. */
static inline void link_to_parent(activation *self, activation *parent) {
    self->state_for_modify.nesting.parent = parent;
    self->state_for_modify.nesting.depth = parent->state.nesting.depth + 1;
    modify(parent)->nesting.children++;
}

/* ---- Entries ---- */

/* Takes an entry from the thread's pool, which must not be empty. */
static inline vm_entry *take_spare_entry(vm_thread *thread) {
    vm_entry *entry = thread->spare_entries;
    thread->spare_entries = entry->next;
    return entry;
}

/* Makes an unused entry the thread's current entry, but does not put it in any list. */
static inline void start_entry(vm_thread *thread, vm_entry *entry, entry_kind kind,
                               const char *span_base) {
    thread->current = entry;
    entry->span_base = span_base;
    entry->base.run.origin.kind = kind;
}

/* Opens an entry, and puts it in the thread's `open` list or in the fiber table. `parent` is the
 * activation whose foreign call it runs under, or NULL. The caller must set the entry's world
 * before the next safepoint. NULL if malloc fails. */
vm_entry *open_entry(vm_thread *thread, activation *parent, entry_kind kind, const char *span_base);

/* Marks the entry as being on a fiber, and initialises its `fiber`. */
void put_on_fiber(vm_entry *entry, const char *first_base);

/* Closes an entry, and returns it to the pool. All its activations but the first must have closed
 * already. A safepoint. */
void close_entry(vm_entry *entry);

/* Frees a list of entries, with all their activations. */
void destroy_entries(vm_entry *list);

/* The last step of every close, for an entry that is in no list: resets what a run can change
 * without modify(), and puts the entry in the pool. */
static inline void recycle_entry(vm_entry *entry) {
    entry->cx.parameters = NIL;
    reset_run(&entry->base);
    entry->next = entry->thread->spare_entries;
    entry->thread->spare_entries = entry;
}

/* Whether close_simple_entry is enough: the entry has not failed, and has not called modify() for
 * its activation. So it has no deadline or children, and is not on a fiber. */
static inline bool is_simple_entry(const vm_entry *entry) {
    return LIKELY(!entry->base.is_modified) && LIKELY(entry->cx.condition == FALSE_VALUE);
}

/* The fast path of close_entry. It is not a safepoint. */
static inline void close_simple_entry(vm_entry *entry) {
    activation_state *state = &entry->base.state_for_modify;
    if (UNLIKELY(state->nesting.parent != NULL)) {
        state->nesting.parent->state_for_modify.nesting.children--;
        state->nesting.parent = NULL;
        state->nesting.depth = 0;
        state->dynamic.handlers = NIL;
    }
    unlink_entry(entry);
    recycle_entry(entry);
}

/* ---- Activations ---- */

/* Opens a child of the current activation in the same entry, and makes the child current. NULL,
 * with a condition stored, on failure. */
activation *open_nested(vm_entry *entry);

/* Closes the current activation, which open_nested opened, and makes its parent current again. */
void close_nested(vm_entry *entry);

/* Frees a list of spare activations. */
void destroy_activations(activation *list);

/* Detaches the entries that still have this activation as their parent, although the foreign call
 * that they ran under is over. A longjmp or a parked fiber can leave such entries behind. */
void orphan_children(activation *self);

/* The activation's serial number, which is assigned at the first call. */
uint64_t activation_serial(activation *self);

#endif
