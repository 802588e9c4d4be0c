/* The VM's slow paths each work on the current activation's saved state, and say what comes next.
 * So they follow one another in a loop, and never nest on the C stack. */
#ifndef RUNTIME_VM_RUN_STEP_H
#define RUNTIME_VM_RUN_STEP_H

#include "runtime/value/work.h"
#include "runtime/vm/stack/stack.h"

typedef enum {
    STEP_RUN,    /* go on with the instruction at `pc`, in the frame at `fp` */
    STEP_AFRESH, /* the same, in a new C frame; only after a poll */
    STEP_CALL,   /* make the call in the window */
    STEP_FAIL,   /* deal with the stored condition */
    STEP_END     /* activation_run returns FAILED */
} step;

/* Returns from the frame at `fp`. */
static inline step return_from(activation *self, value *fp, value result) {
    self->pc = (const unit *)fp[-1];
    self->fp = fp - self->pc[-1];
    self->fp[self->pc[-2]] = result;
    self->window = NULL;
    return STEP_RUN;
}

/* For the call instruction that ends at `pc`. */
static inline void open_window(activation *self, value *fp, const unit *pc, value callee,
                               bool tail) {
    self->pc = pc;
    self->window = fp + pc[-1];
    self->window[0] = callee;
    self->count = pc[-3];
    self->tail = tail;
}

/* Gives the call in the window its result. */
static inline step finish_call(activation *self, value result) {
    if (self->tail) {
        return return_from(self, self->fp, result);
    }
    self->fp[self->pc[-2]] = result;
    self->window = NULL;
    return STEP_RUN;
}

/* A frame at `fp` that does nothing but call takes this many slots beside the arguments. */
enum { CALLING_FRAME_SLOTS = 3 };

/* Sets up such a frame, whose return address is in place. There must be room for it. */
static inline step call_from(activation *self, value *fp, value procedure, const value *args,
                             size_t count) {
    fp[0] = FALSE_VALUE;
    self->fp = fp;
    self->window = fp + 2;
    self->count = count;
    self->tail = true;
    self->window[0] = procedure;
    for (size_t i = 0; i < count; i++) {
        self->window[1 + i] = args[i];
    }
    return STEP_CALL;
}

#endif
