/* An activation's Scheme stack. It is malloc'd, grows on demand, and counts toward the heap limit.
 * Capturing a continuation moves its frames to segments in the heap, from which returns fetch them
 * back one at a time. */
#ifndef RUNTIME_VM_STACK_STACK_H
#define RUNTIME_VM_STACK_STACK_H

#include "runtime/vm/stack/frame.h"

/* Every stack has this many slots past its limit, which only machine code uses. */
enum { STACK_SLACK = 64 };

/* The slots below the limit of a new stack, which never has fewer. */
enum { FIRST_SLOTS = 256 - STACK_SLACK };

/* The place of the stack's lowest frame. */
static inline value *stack_bottom(const activation *self) {
    return lowest_frame(self->stack);
}

static inline size_t stack_capacity(const activation *self) {
    return (size_t)(self->limit - self->stack);
}

/* Gives a new activation its stack. False if malloc fails. */
bool stack_create(activation *self);

/* Frees the stack, and refunds its charge against the heap limit. */
void stack_destroy(activation *self);

/* Shrinks a closing activation's stack to its first size, and refunds its charge. */
void stack_release(activation *self);

/* Counts the activation toward the heap limit, as if its stack had that many slots. False, with no
 * condition stored, if there is no room. A safepoint. */
bool stack_charge(context *cx, activation *self, size_t slots);

/* The slots that the activation's frames take, on its stack and in the segments below it. */
size_t stack_slots_in_use(const activation *self);

/* Whether the stack is far larger than its frames need, as it is after a deep recursion returns. */
bool stack_is_oversized(const activation *self);

/* Shrinks an oversized stack. That may move the stack, so only the interpreter's poll may call
 * this: the interpreter reloads its registers afterwards. */
void stack_trim(context *cx, activation *self);

/* The slow path of stack_reserve. */
bool stack_grow(context *cx, activation *self, size_t slots);

/* Makes room for `slots` slots from `base` up. That may move the stack, and the saved `fp` and
 * `window` with it. False, with a condition stored, on overflow. A safepoint. */
static inline bool stack_reserve(context *cx, activation *self, const value *base, size_t slots) {
    return (base <= self->limit && slots <= (size_t)(self->limit - base)) ||
           stack_grow(cx, self, (size_t)(base - self->stack) + slots);
}

/* Moves all the frames that a frame at `callee` would return to into a chain of new segments, each
 * small enough for light code to allocate. Afterwards the activation's `continuation.below` is the
 * continuation of the frame at `callee`, and no return needs anything that is still on the stack.
 * False, with a condition stored, on failure. */
bool stack_capture(context *cx, activation *self, value *callee);

/* Drops every frame, so that a return from the stack's bottom goes to `point`. */
void stack_replace(const context *cx, activation *self, resume_point point);

/* Copies the frame that `continuation.below` names to the bottom of the empty stack. Gives the
 * frame pointer that a callee of the copy would have, so that the VM can return from there. NULL,
 * with a condition stored, if the frame does not fit. */
value *stack_underflow(context *cx, activation *self);

#endif
