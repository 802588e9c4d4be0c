/* Opens and closes entries and their activations. A thread keeps a few spare ones of each. */
#ifndef RUNTIME_VM_RUN_OPEN_CLOSE_H
#define RUNTIME_VM_RUN_OPEN_CLOSE_H

#include "runtime/vm/deadline/timer.h"
#include "runtime/vm/stack/stack.h"

enum { MOST_SPARES = 4 };

/* NULL if malloc fails. */
vm_entry *create_entry(vm_thread *thread);

/* With all their activations. */
void destroy_entries(vm_entry *list);
void destroy_activations(activation *list);

/* Takes the thread's first spare one, which it must have. */
static inline vm_entry *take_spare_entry(vm_thread *thread) {
    vm_entry *vm = thread->spare;
    thread->spare = vm->next;
    thread->tally--;
    return vm;
}

/* Makes a spare or new entry the thread's current one. It is in no list yet. */
static inline void start_entry(vm_thread *thread, vm_entry *vm, entry_kind kind,
                               const char *span_base) {
    thread->current = vm;
    vm->span_base = span_base;
    vm->base.kind = kind;
}

/* Fills in what only an entry on a fiber has. */
void put_on_fiber(vm_entry *vm, const char *first_base);

/* Moves it between its thread's open and dormant lists. */
void set_dormant(vm_entry *vm, bool dormant);

/* Opens and lists one, whose world the caller sets before the next safepoint. NULL if malloc fails.
 */
vm_entry *open_entry(vm_thread *thread, activation *parent, entry_kind kind, const char *span_base);

/* Cuts loose the entries that still name this activation as their parent. */
void orphan_children(activation *self);

/* Puts a dirty entry back as it was made, but for its place in a list. A safepoint. */
void clean_entry(vm_entry *vm);

/* For a clean one that is in no list. */
static inline void recycle_entry(vm_thread *thread, vm_entry *vm) {
    vm->base.kept = FALSE_VALUE;
    if (LIKELY(thread->tally % TALLY_ENTRY < MOST_SPARES)) {
        vm->next = thread->spare;
        thread->spare = vm;
        thread->tally++;
    } else {
        vm->next = NULL;
        destroy_entries(vm);
    }
}

/* Its handlers end in this, for those of its parent. A reset's body may be resumed anywhere, and a
 * callback's parent is in doubt until a raise needs it. */
static inline value handler_mark(const activation *self) {
    return make_fixnum(self->delimited ? (intptr_t)(self->serial & FIXNUM_MAX)
                                       : -(intptr_t)self->depth);
}

/* Gives it the handlers and the parameters that a run starts with. */
static inline void start_dynamic_state(activation *self) {
    const activation *parent = self->parent;
    const bool inherits = parent != NULL && self->kind == ENTRY_CALLBACK && parent->handlers != NIL;
    self->handlers = inherits ? handler_mark(self) : NIL;
    self->vm->cx.parameters = parent != NULL ? parent->parameters : NIL;
}

/* `deadline` is on foster_clock. False, with a condition stored, if no timer could be started. */
bool set_deadline(activation *self, int64_t deadline);

/* For any entry's activation, while the other threads are held. It takes effect when the entry's
 * thread is given REQUEST_ALARM, or else when its foreign call returns. */
void interrupt_activation(activation *self);

/* Opens a child of the current activation that no host frame parts from it, or fails. */
activation *open_nested(vm_entry *vm);

/* Closes such a child, and goes back to its parent. */
void close_nested(vm_entry *vm);

uint64_t activation_serial(activation *self);

#endif
