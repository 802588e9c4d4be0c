/* Scheme frames. A frame's first slot holds its closure, the slot below that its return address,
 * and its registers count up from there. */
#ifndef RUNTIME_VM_STACK_FRAME_H
#define RUNTIME_VM_STACK_FRAME_H

#include "runtime/vm/state/state.h"

struct segment {
    resume_point below;
    size_t depth; /* in slots, with all that is below it */
    value slots[];
};

/* Two return addresses that are no call's. The first is that of a stack's lowest frame. The second
 * is a trap's: a call put on top of a frame that stopped in mid-instruction, whose pc and distance
 * lie in the two slots below the return address. */
extern const unit underflow_stub[], retry_stub[];
#define UNDERFLOW_ADDRESS (&underflow_stub[2])
#define RETRY_ADDRESS (&retry_stub[2])
enum { TRAP_SLOTS = 3 };

typedef struct {
    value *fp;
    const unit *pc;
    size_t size;  /* how many slots are its own */
    bool waiting; /* `pc` is a return address */
} frame;

static inline bool is_heap_value(value v) {
    return (bits_of(v) & 1) != 0 && !has_tag(v, TAG_IMMEDIATE);
}

/* NULL for a frame that only serves to make a call from. */
static inline const code *code_of_frame(const value *fp) {
    const value first = __atomic_load_n(fp, __ATOMIC_RELAXED); /* a fault's walk races pruning */
    if (is_closure(first)) {
        return as_closure(first)->code;
    }
    return is_object(first) ? as_code(first) : NULL;
}

/* The frame that the one at `fp` returns to; false at the end of a stack or a segment. */
static inline bool find_caller(value *fp, frame *out) {
    const unit *pc = (const unit *)fp[-1];
    if (pc == RETRY_ADDRESS) {
        const size_t distance = (size_t)fixnum_of(fp[-2]);
        *out = (frame){fp - distance, (const unit *)fp[-3], distance - TRAP_SLOTS, false};
    } else if (pc != UNDERFLOW_ADDRESS) {
        *out = (frame){fp - pc[-1], pc, pc[-1] - 1, true};
    }
    return pc != UNDERFLOW_ADDRESS;
}

/* For an activation whose `fp` is not NULL. */
frame top_frame(const activation *self);

#define NO_REGISTER UINT32_MAX

typedef struct {
    const code *body; /* NULL for a frame that only serves to make a call from */
    register_set live;
    uint32_t awaited; /* the register that its callee's result will go to, or NO_REGISTER */
} frame_liveness;

frame_liveness liveness_of(const frame *which);

/* Whether a register below the frame's `size` holds a value that its code may yet read. */
static inline bool holds_value(const frame_liveness *liveness, uint32_t index) {
    return liveness->body != NULL && index != liveness->awaited &&
           is_live(liveness->body, liveness->live, index);
}

/* Clears the dead registers of this frame and of those that it returns to, down to the end of their
 * stack or segment. A closure that is needed no longer gives way to its code. `then`, unless it is
 * NULL, is given each frame afterwards; if it gives false, this stops and does too. */
bool prune_frames(frame top, bool (*then)(const frame *, void *data), void *data);

#endif
