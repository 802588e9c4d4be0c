/* Grows and shrinks Scheme stacks, and moves their frames to and from the heap. */
#include "runtime/vm/stack/stack.h"

#include "runtime/value/condition.h"
#include "runtime/value/work.h"

#include <stdlib.h>

enum {
    LARGE_SLOTS = 128 * 1024,
    HANDLER_SLOTS = 32 * 1024, /* extra room past max-stack-size, for an overflow's handler */
    CAPTURE_COST = 16,         /* in slots: a segment's header, and its continuation object */

    /* Allocating a segment with more slots than this would wait for a running collection. */
    SEGMENT_SLOTS = (FOSTER_LARGEST_LIGHT_OBJECT - sizeof(segment)) / sizeof(value),

    /* A stack counts toward the heap limit only if it has more than FREE_SLOTS slots, or if its
     * activation has at least FREE_DEPTH ancestors. So an ordinary call takes no lock, and works
     * when the heap is full. */
    FREE_SLOTS = 2048,
    FREE_DEPTH = 16
};

static size_t most_slots(const context *cx) {
    return cx->world->settings.max_stack_size / sizeof(value);
}

/* How many slots lie below a resume point, in its own segment and in all the older segments. */
static size_t depth_of(resume_point point) {
    return point.segment != NULL ? point.segment->depth + point.top : 0;
}

static bool resize(activation *self, size_t slots) {
    saved_registers *saved = &self->run.saved;
    const size_t fp = saved->fp != NULL ? (size_t)(saved->fp - self->stack) : 0;
    const size_t window = saved->window != NULL ? (size_t)(saved->window - self->stack) : 0;
    value *stack = realloc(self->stack, (slots + STACK_SLACK) * sizeof(value));
    if (stack == NULL) {
        return false;
    }
    init_lowest_frame(stack);
    self->stack = stack;
    self->limit = stack + slots;
    saved->fp = fp != 0 ? stack + fp : NULL;
    saved->window = window != 0 ? stack + window : NULL;
    return true;
}

bool stack_create(activation *self) {
    return resize(self, FIRST_SLOTS);
}

void stack_destroy(activation *self) {
    foster_threads_refund(self->state.stack.charged);
    free(self->stack);
}

/* ---- The heap limit ---- */

static size_t cost_of(const activation *self, size_t slots) {
    const bool is_free = slots <= FREE_SLOTS && self->state.nesting.depth < FREE_DEPTH;
    return is_free ? 0 : sizeof *self + slots * sizeof(value);
}

bool stack_charge(context *cx, activation *self, size_t slots) {
    const size_t cost = cost_of(self, slots);
    if (cost > self->state.stack.charged) {
        if (!foster_thread_charge(cx->thread, cost - self->state.stack.charged)) {
            return false;
        }
        modify(self)->stack.charged = cost;
    }
    return true;
}

static void refund_down_to(activation *self, size_t cost) {
    if (cost < self->state.stack.charged) {
        foster_threads_refund(self->state.stack.charged - cost);
        modify(self)->stack.charged = cost;
    }
}

static void refund_excess(activation *self) {
    refund_down_to(self, cost_of(self, stack_capacity(self)));
}

/* ---- Shrinking ---- */

void stack_release(activation *self) {
    resize(self, FIRST_SLOTS);
    refund_down_to(self, 0);
}

size_t stack_slots_in_use(const activation *self) {
    const value *fp = self->run.saved.fp;
    return fp == NULL ? 0
                      : (size_t)(fp - self->stack) + top_frame(self).size +
                            depth_of(self->state.continuation.below);
}

bool stack_is_oversized(const activation *self) {
    const value *fp = self->run.saved.fp;
    return stack_capacity(self) > LARGE_SLOTS && !self->state.stack.overflowing && fp != NULL &&
           (size_t)(fp - self->stack) < stack_capacity(self) / 4;
}

/* The index in the stack past the last register that the frame's code may use. */
static size_t reach_of(const activation *self, const frame *which) {
    const code *body = code_of_frame(which->fp);
    return (size_t)(which->fp - self->stack) + (body != NULL ? body->frame_size : which->size);
}

void stack_trim(context *cx, activation *self) {
    frame each = top_frame(self);
    size_t needed = FIRST_SLOTS;
    do {
        const size_t reach = reach_of(self, &each);
        needed = reach > needed ? reach : needed;
        yield_to_collector(cx);
    } while (find_caller(each.fp, &each));
    if (2 * needed < stack_capacity(self)) {
        resize(self, 2 * needed);
        refund_excess(self);
    }
}

/* ---- Growing ---- */

static bool overflow(context *cx, activation *self) {
    modify(self)->stack.overflowing = true;
    fail(cx, ERROR_STACK_OVERFLOW, NIL,
         "stack overflow: the recursion is deeper than max-stack-size, %zu bytes, allows",
         cx->world->settings.max_stack_size);
    return false;
}

/* Fails because the heap's limit or the sandbox's has been reached. The error blames the recursion
 * only if the stack is large. */
static bool refuse_growth(context *cx, activation *self) {
    modify(self)->stack.overflowing = true;
    const bool fills_sandbox =
        self->sandbox != NULL && self->state.stack.charged > self->sandbox->max_memory / 2;
    if (stack_capacity(self) < LARGE_SLOTS && !fills_sandbox) {
        out_of_memory(cx);
    } else {
        const char *limit = cx->sandbox_is_full ? "the sandbox's limit" : "max-heap-size";
        fail(cx, ERROR_STACK_OVERFLOW, NIL,
             "stack overflow: the recursion has taken %zu bytes, and %s allows no more",
             stack_capacity(self) * sizeof(value), limit);
    }
    return false;
}

/* A small stack doubles. A large stack grows by a quarter, so that it can come near the heap limit.
 * After an overflow a stack grows by very little, because only the handlers' extra room past the
 * limit is left. */
static size_t next_capacity(const activation *self) {
    const size_t now = stack_capacity(self);
    return now + (self->state.stack.overflowing ? FREE_SLOTS : now < LARGE_SLOTS ? now : now / 4);
}

bool stack_grow(context *cx, activation *self, size_t slots) {
    const size_t most = most_slots(cx) + (self->state.stack.overflowing ? HANDLER_SLOTS : 0);
    if (slots > most) {
        return overflow(cx, self);
    }
    const size_t usual = next_capacity(self) < most ? next_capacity(self) : most;
    const size_t wanted = usual > slots ? usual : slots;
    if (!stack_charge(cx, self, wanted)) {
        return refuse_growth(cx, self);
    }
    if (!resize(self, wanted)) {
        refund_excess(self);
        out_of_memory(cx);
        return false;
    }
    return true;
}

/* ---- Continuations ---- */

/* The slots of a segment whose frames run from the one at `lowest` up to the caller of `callee`. */
static size_t slots_between(const value *lowest, const value *callee) {
    return (size_t)(callee - (lowest + SLOT_RETURN_ADDRESS));
}

/* The lowest frame to put in one segment with the caller of `callee`. The segment takes as many
 * frames as fit in SEGMENT_SLOTS, but at least one. */
static value *lowest_frame_that_fits(value *callee) {
    frame next = {.fp = callee};
    find_caller(callee, &next);
    value *lowest = next.fp;
    while (find_caller(lowest, &next) && slots_between(next.fp, callee) <= SEGMENT_SLOTS) {
        lowest = next.fp;
    }
    return lowest;
}

/* Copies a frame to zeroed memory, as prune_frames would leave it. */
static inline __attribute__((always_inline)) void copy_live_registers(value *to,
                                                                      const frame *from) {
    const frame_liveness liveness = liveness_of(from);
    to[SLOT_PROCEDURE] =
        liveness.body != NULL ? object_value(liveness.body) : from->fp[SLOT_PROCEDURE];
    if (LIKELY(liveness.body == NULL || liveness.body->frame_size <= NARROW_FRAME)) {
        for (register_set rest = liveness.live; rest != 0; rest &= rest - 1) {
            const uint32_t i = (uint32_t)__builtin_ctzll(rest);
            if (i < from->size && i != liveness.awaited) {
                to[i] = from->fp[i];
            }
        }
        return;
    }
    for (uint32_t i = 0; i < from->size; i++) {
        if (is_live_register(&liveness, i)) {
            to[i] = from->fp[i];
        }
    }
}

/* A new segment with pruned copies of the frames from `lowest` up to the caller of `callee`. The
 * caller fills in its other fields. NULL, with a condition stored, on failure. */
static inline __attribute__((always_inline)) segment *
copy_frames(context *cx, activation *self, const value *lowest, value *callee) {
    segment *copy = allocate(cx, sizeof(segment) + slots_between(lowest, callee) * sizeof(value));
    if (copy == NULL) {
        return NULL;
    }
    value *const bottom = lowest_frame(copy->slots);
    for (frame each = {.fp = callee}; each.fp != lowest;) {
        const value *above = each.fp;
        find_caller(each.fp, &each);
        value *to = bottom + (each.fp - lowest);
        copy_live_registers(to, &each);
        /* Between two frames lies the return address, and for a trap two more slots. */
        copy_slots(to + each.size, each.fp + each.size, (size_t)(above - each.fp) - each.size);
    }
    init_lowest_frame(copy->slots);
    /* A note about a dead segment that had this address must not be taken to be about this one. */
    if (UNLIKELY(~self->state.trace.replaced.below - (uintptr_t)copy <=
                 slots_between(lowest, callee))) {
        modify(self)->trace.replaced = (replaced_frame){0};
    }
    return copy;
}

/* The slow path of stack_capture, for frames that do not fit in one segment. Frames can be walked
 * only downward, so the chain is built from its top. `depth` is that of its lowest segment. */
__attribute__((noinline)) static bool capture_in_chain(context *cx, activation *self, value *callee,
                                                       size_t depth) {
    resume_point newest;
    resume_point *link = &newest;
    while (callee != stack_bottom(self)) {
        value *lowest = lowest_frame_that_fits(callee);
        segment *moved = safepoint(cx) ? copy_frames(cx, self, lowest, callee) : NULL;
        if (moved == NULL) {
            return false;
        }
        moved->depth = depth + (size_t)(lowest - stack_bottom(self));
        *link = (resume_point){moved, slots_between(lowest, callee)};
        link = &moved->below;
        callee = lowest;
    }
    *link = self->state.continuation.below;
    modify(self)->continuation.below = newest;
    return true;
}

bool stack_capture(context *cx, activation *self, value *callee) {
    const size_t top = slots_between(stack_bottom(self), callee);
    if (callee == stack_bottom(self)) {
        return true;
    }
    const size_t depth = depth_of(self->state.continuation.below) + CAPTURE_COST;
    if (depth + top > most_slots(cx) + (self->state.stack.overflowing ? 2 * HANDLER_SLOTS : 0)) {
        return overflow(cx, self);
    }
    if (UNLIKELY(top > SEGMENT_SLOTS)) {
        return capture_in_chain(cx, self, callee, depth);
    }
    segment *moved = copy_frames(cx, self, stack_bottom(self), callee);
    if (moved == NULL) {
        return false;
    }
    moved->below = self->state.continuation.below;
    moved->depth = depth;
    modify(self)->continuation.below = (resume_point){moved, top};
    return true;
}

void stack_replace(const context *cx, activation *self, resume_point point) {
    modify(self)->continuation.below = point;
    self->run.saved.fp = NULL;
    self->run.saved.window = NULL;
    if (self->state.stack.overflowing ? depth_of(point) < most_slots(cx)
                                      : stack_capacity(self) > LARGE_SLOTS) {
        resize(self, FIRST_SLOTS);
        refund_excess(self);
        modify(self)->stack.overflowing = false;
    }
}

value *stack_underflow(context *cx, activation *self) {
    const segment *from = self->state.continuation.below.segment;
    value *callee = resume_callee(self->state.continuation.below);
    frame caller = {.fp = callee};
    find_caller(callee, &caller); /* a resume point always has a frame */
    const size_t size = (size_t)(callee - caller.fp);
    const code *body = code_of_frame(caller.fp);
    if (!stack_reserve(cx, self, stack_bottom(self),
                       size + window_size(0) + (body != NULL ? body->frame_size : 0))) {
        return NULL;
    }
    copy_slots(stack_bottom(self), caller.fp, size);
    modify(self)->continuation.below = caller.fp != lowest_frame((value *)from->slots)
                                           ? (resume_point){from, (size_t)(caller.fp - from->slots)}
                                           : from->below;
    return stack_bottom(self) + size;
}
