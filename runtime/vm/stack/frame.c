/* Finds the top frame, and clears what is dead in frames. */
#include "runtime/vm/stack/frame.h"

/* A return stores its result in register 0 of a frame that is no lower, and goes on here. */
const unit underflow_stub[] = {0, 0, OP_UNDERFLOW};
const unit retry_stub[] = {0, 0, OP_RETRY};

frame top_frame(const activation *self) {
    const code *body = code_of_frame(self->fp);
    size_t size = body != NULL ? body->frame_size : 1;
    if (self->window != NULL) {
        size = (size_t)(self->window - self->fp) - 1;
    }
    return (frame){self->fp, self->pc, size, false};
}

frame_liveness liveness_of(const frame *which) {
    const code *body = code_of_frame(which->fp);
    if (body == NULL) {
        return (frame_liveness){0};
    }
    if (which->waiting) {
        return (frame_liveness){body, site_at(body, which->pc)->live, which->pc[-2]};
    }
    return (frame_liveness){body, site_at(body, which->pc - 1)->live, NO_REGISTER};
}

bool prune_frames(frame top, bool (*then)(const frame *, void *data), void *data) {
    frame known = {.pc = UNDERFLOW_ADDRESS}; /* a deep recursion repeats one return address */
    frame_liveness liveness = {0};
    do {
        if (top.pc != known.pc || top.waiting != known.waiting ||
            code_of_frame(top.fp) != liveness.body) {
            liveness = liveness_of(&top);
            known = top;
        }
        if (liveness.body != NULL && !holds_value(&liveness, 0)) {
            top.fp[0] = object_value(liveness.body);
        }
        for (uint32_t i = 1; i < top.size; i++) {
            if (!holds_value(&liveness, i)) {
                top.fp[i] = make_fixnum(0);
            }
        }
        if (then != NULL && !then(&top, data)) {
            return false;
        }
    } while (find_caller(top.fp, &top));
    return true;
}
