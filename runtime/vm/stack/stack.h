/* An activation's Scheme stack: it grows on demand, and a capture moves its frames to the heap,
 * from where returns fetch them back one at a time. It is malloc'd, and counts toward the heap
 * limit. */
#ifndef RUNTIME_VM_STACK_STACK_H
#define RUNTIME_VM_STACK_STACK_H

#include "runtime/vm/stack/frame.h"

enum { FIRST_STACK_SLOTS = 256 };

static inline value *stack_bottom(const activation *self) {
    return self->stack + 1;
}

bool stack_create(activation *self);
void stack_destroy(activation *self);

/* Counts the activation toward the heap limit, with a stack of that size. False, with no condition
 * stored, if there is no room. A safepoint. */
bool stack_charge(context *cx, activation *self, size_t slots);

/* Gives back most of a stack that holds no frame. */
void stack_shrink(activation *self);

/* Whether a recursion that is over has left it far larger than its frames need. */
bool stack_is_oversized(const activation *self);

/* Gives the excess back, which may move the stack. For a poll of the interpreter's. */
void stack_trim(context *cx, activation *self);

bool stack_grow(context *cx, activation *self, size_t slots);

/* Makes room for `slots` from `base` on. That may move the stack, and the activation's `fp` and
 * `window` with it. A safepoint. */
static inline bool stack_reserve(context *cx, activation *self, const value *base, size_t slots) {
    return slots <= (size_t)(self->limit - base) ||
           stack_grow(cx, self, (size_t)(base - self->stack) + slots);
}

/* Moves to the heap all that a frame at `callee` would return to. Then the stack holds nothing that
 * a return needs, and `below` is that frame's continuation. */
bool stack_capture(context *cx, activation *self, const value *callee);

/* Drops every frame, so that the next return goes to `point`. */
void stack_replace(const context *cx, activation *self, resume_point point);

/* Fetches the next frame from `below`, and gives the place of the frame that returns to it. */
value *stack_underflow(context *cx, activation *self);

#endif
