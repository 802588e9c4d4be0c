/* Grows Scheme stacks, and moves their frames to and from the heap. */
#include "runtime/vm/stack/stack.h"

#include "runtime/value/condition.h"
#include "runtime/value/work.h"

#include <stdlib.h>

enum {
    HANDLER_SLOTS = 32 * 1024, /* past the limit, for the handler of an overflow */
    SEGMENT_COST = 16,         /* in slots: a segment's head, and its continuation */
    LARGE_SLOTS = 128 * 1024,

    /* A stack that is this small, of an activation that is this shallow, is not charged. So an
     * ordinary call takes no lock, and works when the heap is full. */
    FREE_SLOTS = 2048,
    FREE_DEPTH = 16
};

static size_t capacity_of(const activation *self) {
    return (size_t)(self->limit - self->stack);
}

static size_t most_slots(const context *cx) {
    return cx->world->max_stack_size / sizeof(value);
}

static size_t depth_of(resume_point point) {
    return point.segment != NULL ? point.segment->depth + point.top : 0;
}

static bool resize(activation *self, size_t slots) {
    const size_t fp = self->fp != NULL ? (size_t)(self->fp - self->stack) : 0;
    const size_t window = self->window != NULL ? (size_t)(self->window - self->stack) : 0;
    value *stack = realloc(self->stack, slots * sizeof(value));
    if (stack == NULL) {
        return false;
    }
    stack[0] = (value)UNDERFLOW_ADDRESS;
    self->stack = stack;
    self->limit = stack + slots;
    self->fp = fp != 0 ? stack + fp : NULL;
    self->window = window != 0 ? stack + window : NULL;
    return true;
}

bool stack_create(activation *self) {
    return resize(self, FIRST_STACK_SLOTS);
}

void stack_destroy(activation *self) {
    foster_threads_refund(self->charged);
    free(self->stack);
}

static size_t cost_of(const activation *self, size_t slots) {
    const bool is_free = slots <= FREE_SLOTS && self->depth < FREE_DEPTH;
    return is_free ? 0 : sizeof *self + slots * sizeof(value);
}

bool stack_charge(context *cx, activation *self, size_t slots) {
    const size_t cost = cost_of(self, slots);
    if (cost > self->charged) {
        if (!foster_thread_charge(cx->thread, cost - self->charged)) {
            return false;
        }
        self->charged = cost;
        self->dirty = true;
    }
    return true;
}

static void refund_excess(activation *self) {
    const size_t cost = cost_of(self, capacity_of(self));
    if (cost < self->charged) {
        foster_threads_refund(self->charged - cost);
        self->charged = cost;
    }
}

void stack_shrink(activation *self) {
    resize(self, FIRST_STACK_SLOTS);
    refund_excess(self);
    self->overflowing = false;
}

/* Where the frame's registers end, as an index into the stack. */
static size_t reach_of(const activation *self, const frame *which) {
    const code *body = code_of_frame(which->fp);
    return (size_t)(which->fp - self->stack) + (body != NULL ? body->frame_size : which->size);
}

bool stack_is_oversized(const activation *self) {
    return capacity_of(self) > LARGE_SLOTS && !self->overflowing && self->fp != NULL &&
           (size_t)(self->fp - self->stack) < capacity_of(self) / 4;
}

void stack_trim(context *cx, activation *self) {
    frame each = top_frame(self);
    size_t needed = FIRST_STACK_SLOTS;
    do {
        const size_t reach = reach_of(self, &each);
        needed = reach > needed ? reach : needed;
        yield_to_collector(cx);
    } while (find_caller(each.fp, &each));
    if (2 * needed < capacity_of(self)) {
        resize(self, 2 * needed);
        refund_excess(self);
    }
}

static bool overflow(context *cx, activation *self) {
    self->overflowing = true;
    fail(cx, ERROR_STACK_OVERFLOW, NIL,
         "stack overflow: the recursion is deeper than max-stack-size, %zu bytes, allows",
         cx->world->max_stack_size);
    return false;
}

/* A small stack is not to blame for a full heap. */
static bool refuse_growth(context *cx, activation *self) {
    self->overflowing = true;
    if (capacity_of(self) < LARGE_SLOTS) {
        out_of_memory(cx);
    } else {
        fail(cx, ERROR_STACK_OVERFLOW, NIL,
             "stack overflow: the recursion has taken %zu bytes, and max-heap-size allows no more",
             capacity_of(self) * sizeof(value));
    }
    return false;
}

/* A large stack grows by less, so that it can come near the heap limit. The handler of an overflow
 * has only the headroom beyond that. */
static size_t next_capacity(const activation *self) {
    const size_t now = capacity_of(self);
    return now + (self->overflowing ? FREE_SLOTS : now < LARGE_SLOTS ? now : now / 4);
}

bool stack_grow(context *cx, activation *self, size_t slots) {
    const size_t most = most_slots(cx) + (self->overflowing ? HANDLER_SLOTS : 0);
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

static bool poll_after(const frame *pruned __attribute__((unused)), void *cx) {
    return safepoint(cx);
}

bool stack_capture(context *cx, activation *self, const value *callee) {
    const size_t top = (size_t)(callee - self->stack);
    if (callee == stack_bottom(self)) {
        return true;
    }
    const size_t depth = depth_of(self->below) + SEGMENT_COST;
    if (depth + top > most_slots(cx) + (self->overflowing ? 2 * HANDLER_SLOTS : 0)) {
        return overflow(cx, self);
    }
    segment *moved = allocate(cx, sizeof(segment) + top * sizeof(value));
    if (moved == NULL) {
        return false;
    }
    moved->below = self->below;
    moved->depth = depth;
    frame caller = {0};
    if (!move_bytes(cx, moved->slots, self->stack, top * sizeof(value)) ||
        (find_caller(moved->slots + top, &caller) &&
         !prune_frames(caller, top > SLICE_LENGTH ? poll_after : NULL, cx))) {
        return false;
    }
    self->below = (resume_point){moved, top};
    return true;
}

void stack_replace(const context *cx, activation *self, resume_point point) {
    self->below = point;
    self->fp = NULL;
    self->window = NULL;
    if (self->overflowing ? depth_of(point) < most_slots(cx) : capacity_of(self) > LARGE_SLOTS) {
        stack_shrink(self);
    }
}

value *stack_underflow(context *cx, activation *self) {
    const segment *from = self->below.segment;
    value *callee = (value *)from->slots + self->below.top;
    frame caller = {.fp = callee};
    find_caller(callee, &caller); /* a segment is never left without a frame */
    const size_t size = (size_t)(callee - caller.fp);
    const code *body = code_of_frame(caller.fp);
    if (!stack_reserve(cx, self, stack_bottom(self),
                       size + 1 + (body != NULL ? body->frame_size : 0))) {
        return NULL;
    }
    memcpy(stack_bottom(self), caller.fp, size * sizeof(value));
    const size_t top = (size_t)(caller.fp - from->slots);
    self->below = top > 1 ? (resume_point){from, top} : from->below;
    return stack_bottom(self) + size;
}
