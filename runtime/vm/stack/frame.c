/* Describes an activation's top frame, and clears the dead registers of frames. */
#include "runtime/vm/stack/frame.h"

/* The stubs that frame.h describes. In each, the two operands before the opcode
 * (CALL_RESULT_REGISTER and CALL_WINDOW_REGISTER) are 0. So are the units after it, where a
 * return from machine code looks for a junction's address. */
enum { STUB_UNITS = STUB_OPERANDS + 1 + ADDRESS_UNITS };
const unit underflow_stub[STUB_UNITS] = {[STUB_OPERANDS] = OP_UNDERFLOW};
const unit retry_stub[STUB_UNITS] = {[STUB_OPERANDS] = OP_RETRY};

frame top_frame(const activation *self) {
    const saved_registers *saved = &self->run.saved;
    const code *body = code_of_frame(saved->fp);
    size_t size = body != NULL ? body->frame_size : 1;
    if (saved->window != NULL) {
        size = (size_t)(saved->window + SLOT_RETURN_ADDRESS - saved->fp);
    }
    return (frame){saved->fp, saved->pc, size, false};
}

uint32_t primitive_window_register(const unit *instruction) {
    if (opcode_at(instruction) != OP_CALL_PRIMITIVE &&
        opcode_at(instruction) != OP_TAIL_CALL_PRIMITIVE) {
        return NO_REGISTER;
    }
    const unit *end = instruction + 1 + WORD_UNITS - CALL_ARGUMENT_COUNT;
    return end[CALL_WINDOW_REGISTER];
}

bool prune_frames(frame top, bool (*visit)(const frame *, void *data), void *data) {
    /* A deep recursion repeats one return address, so the latest liveness lookup is cached. */
    frame known = {.pc = UNDERFLOW_ADDRESS};
    frame_liveness liveness = {0};
    do {
        if (top.pc != known.pc || top.waiting != known.waiting ||
            code_of_frame(top.fp) != liveness.body) {
            liveness = liveness_of(&top);
            known = top;
        }
        if (liveness.body != NULL && !is_live_register(&liveness, SLOT_PROCEDURE)) {
            top.fp[SLOT_PROCEDURE] = object_value(liveness.body);
        }
        for (uint32_t i = SLOT_FIRST_ARGUMENT; i < top.size; i++) {
            if (!is_live_register(&liveness, i)) {
                top.fp[i] = make_fixnum(0);
            }
        }
        if (visit != NULL && !visit(&top, data)) {
            return false;
        }
    } while (find_caller(top.fp, &top));
    return true;
}
