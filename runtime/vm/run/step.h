/* The protocol of the VM's slow paths. Each works on the current activation's saved registers, and
 * returns a step that says what comes next. take_steps runs them one after another in a loop, so
 * they never nest on the C stack. */
#ifndef RUNTIME_VM_RUN_STEP_H
#define RUNTIME_VM_RUN_STEP_H

#include "runtime/value/work.h"
#include "runtime/vm/stack/stack.h"
#include "runtime/vm/state/vm-thread.h"

typedef enum {
    STEP_RUN,        /* run the instruction at the saved pc, in the frame at the saved fp */
    STEP_WIPE_STACK, /* as STEP_RUN, after wiping the C stack; only a poll gives this */
    STEP_CALL,       /* make the call that is set up in the saved window */
    STEP_FAIL,       /* deal with the context's stored condition */
    STEP_END         /* the activation has failed, so run_procedure returns FAILED */
} step;

/* Whether a return from the stack's lowest frame ends the run. */
static inline bool is_last_return(const activation *self) {
    return self->state.continuation.below.segment == NULL && !self->state.continuation.delimited;
}

/* Returns `result` from the frame at `fp`. */
static inline step return_from(activation *self, value *fp, value result) {
    const frame_position caller = pop_frame(fp, result);
    self->run.saved.fp = caller.fp;
    self->run.saved.pc = caller.pc;
    self->run.saved.window = NULL;
    return STEP_RUN;
}

/* Turns the call in the window into a call of `procedure`, whose `count` arguments the caller then
 * stores. False, with a condition stored, if there is no room for them. */
static inline bool reuse_window(vm_entry *entry, value procedure, size_t count) {
    saved_registers *saved = &entry->current->run.saved;
    if (!stack_reserve(&entry->cx, entry->current, saved->window, window_size(count))) {
        return false;
    }
    /* The collector will not scan these now, but would again if the call failed. */
    for (size_t i = count; i < saved->count; i++) {
        arguments_of(saved->window)[i] = FALSE_VALUE;
    }
    saved->window[SLOT_PROCEDURE] = procedure;
    saved->count = count;
    return true;
}

/* Ends the call in the window, with that result. */
static inline step finish_call(activation *self, value result) {
    saved_registers *saved = &self->run.saved;
    if (saved->tail) {
        return return_from(self, saved->fp, result);
    }
    store_call_result(saved->fp, saved->pc, result);
    saved->window = NULL;
    return STEP_RUN;
}

/* The procedure's code, if it is a closure whose first clause takes exactly `count` arguments, and
 * whose frame fits on the stack at `fp`. Otherwise NULL. */
static inline const code *code_to_enter(const activation *self, const value *fp, value procedure,
                                        size_t count) {
    const code *body = is_closure(procedure) ? as_closure(procedure)->code : NULL;
    return LIKELY(body != NULL && body->arity == count && fp + body->frame_size <= self->limit)
               ? body
               : NULL;
}

static inline void fill_frame(value *fp, value procedure, const value *args, size_t count) {
    fp[SLOT_PROCEDURE] = procedure;
    for (size_t i = 0; i < count; i++) {
        arguments_of(fp)[i] = slot_get(&args[i]);
    }
}

/* Sets up a call from a launch frame at `fp`. The caller has put that frame's return address in
 * place, and made room for LAUNCH_FRAME_SLOTS and the arguments. */
static inline step call_from(activation *self, value *fp, value procedure, const value *args,
                             size_t count) {
    saved_registers *saved = &self->run.saved;
    value *window = start_launch_frame(fp);
    fill_frame(window, procedure, args, count);
    saved->fp = fp;
    saved->window = window;
    saved->count = count;
    saved->tail = true;
    return STEP_CALL;
}

#endif
