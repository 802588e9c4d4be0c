/* Returns and receives multiple values. The feedback byte of an OP_RETURNED has the count that its
 * frame takes apart, for a callee's machine code to read through its return address. */
#include "runtime/native/compile/values.h"

#include "runtime/bytecode/feedback.h"
#include "runtime/native/compile/convention.h"
#include "runtime/native/compile/data.h"
#include "runtime/native/compile/objects.h"
#include "runtime/native/state/checks.h"
#include "runtime/native/state/paths.h"
#include "runtime/native/state/slots.h"
#include "runtime/vm/stack/frame.h"

/* From a call's site: its OP_RETURNED, then OP_CHECK_VALUES, then each OP_VALUE. */
enum { CHECK_SITE = 2, FIRST_VALUE_SITE = 3 };

static const unit *instruction_after(const compiler *c, uint32_t sites) {
    return c->frame->body->units + c->site[sites].offset;
}

/* ---- Receiving ---- */

/* The values must go to registers below the window, and nothing may use the result afterwards. */
static uint32_t received_count(const compiler *c, const operation *call) {
    const unit result = call->result - c->frame->base;
    const unit *check = instruction_after(c, CHECK_SITE);
    if (opcode_at(check) != OP_CHECK_VALUES || check[1] != result || check[2] < 2 ||
        check[2] > UINT8_MAX) {
        return 0;
    }
    for (uint32_t i = 0; i < check[2]; i++) {
        const unit *take = instruction_after(c, FIRST_VALUE_SITE + i);
        if (opcode_at(take) != OP_VALUE || take[2] != result || take[3] != i ||
            slot_of(c, take[1]) >= call->window + SLOT_RETURN_ADDRESS) {
            return 0;
        }
    }
    return is_live(c->frame->body, c->site[FIRST_VALUE_SITE + check[2]].live, result) ? 0
                                                                                      : check[2];
}

uint32_t announce_receiver(const compiler *c, const operation *call) {
    if (call->is_tail) {
        return c->frame->received_count;
    }
    const uint32_t count = received_count(c, call);
    note_feedback(call->return_address, count);
    return count;
}

void receive_spread_values(compiler *c, const operation *call) {
    const uint32_t count = instruction_after(c, CHECK_SITE)[2];
    for (uint32_t i = 0; i < count; i++) {
        copy_slot(c, slot_of(c, instruction_after(c, FIRST_VALUE_SITE + i)[1]),
                  argument_slot(call, i));
    }
    go_to_site(c, c->site + FIRST_VALUE_SITE + count);
}

static void require_single_value(compiler *c, slot_index slot) {
    if (type_at(c, slot) == TYPE_VALUES) {
        emit_exit(c, EXIT_PLANNED);
    } else if (!is_ruled_out(c, slot, of_type(TYPE_VALUES))) {
        const machine_register subject = general_of(c, slot);
        const machine_label single = new_label(&c->out);
        emit_branch_on_tag(&c->out, subject, TAG_MASK, IS_UNEQUAL, TAG_OBJECT, single);
        emit_branch_on_kind(&c->out, subject, IS_EQUAL, KIND_VALUES, exit_label(c, EXIT_PLANNED));
        emit_label(&c->out, single);
    }
}

void compile_check_values(compiler *c, slot_index slot, uint32_t count) {
    if (count == 1) {
        require_single_value(c, slot);
        return;
    }
    const machine_register values = require_general(c, slot, of_type(TYPE_VALUES), EXIT_PLANNED);
    emit_branch_on_field(&c->out, MEMBER_AT(values, TAG_OBJECT, vector, length), IS_UNEQUAL,
                         immediate(count), exit_label(c, EXIT_PLANNED));
}

void compile_value(compiler *c, const operation *op, uint32_t index) {
    if (type_at(c, op->operands[0]) == TYPE_VALUES) {
        define_loaded(c, op->result, item_of(general_of(c, op->operands[0]), TAG_OBJECT, index));
    } else {
        require_single_value(c, op->operands[0]);
        copy_slot(c, op->result, op->operands[0]);
    }
}

/* ---- Returning ---- */

/* The window's two slots below the arguments become the header and the length of a values object.
 * That is not in the heap, but the caller has read it before the next safepoint. */
static void return_in_window(compiler *c, const operation *call) {
    _Static_assert(offsetof(vector, items) ==
                       (SLOT_FIRST_ARGUMENT + WINDOW_LINKAGE) * sizeof(value),
                   "a window is laid out like a vector");
    listing *out = &c->out;
    const machine_place object = home_of_slot(call->window + SLOT_RETURN_ADDRESS);
    for (uint32_t i = 0; i < call->count; i++) {
        store_slot(c, argument_slot(call, i));
    }
    emit_store(out, object, immediate((int64_t)header_for(KIND_VALUES)));
    emit_store(out, home_of_slot(call->window), immediate(call->count));
    emit_binary(out, MACHINE_ADD, 0, FRAME_REGISTER, immediate(object.offset + TAG_OBJECT));
    emit_return(c);
}

static void return_to_any_caller(compiler *c, const operation *call) {
    const path *other = fork_path(c, false);
    emit_load(&c->out, TEMPORARY, return_address_place());
    emit_branch_on_field(&c->out, field_at(TEMPORARY, FEEDBACK_BYTE, 1), IS_UNEQUAL,
                         immediate(call->count), other->label);
    return_in_window(c, call);
    resume_path(c, other);
    compile_vector_of_arguments(c, call, TYPE_VALUES);
}

void compile_values(compiler *c, const operation *call) {
    if (call->count == 1) {
        copy_slot(c, call->result, call->operands[0]);
    } else if (call->is_tail && call->count > 1 && c->frame->returns == NULL) {
        return_to_any_caller(c, call);
    } else if (call->is_tail && call->count > 1 && call->count == c->frame->received_count) {
        drop_slots(c, argument_slot(call, call->count), UINT32_MAX);
        drop_slots(c, call->window, call->window + 1);
        move_window_down(c, call, call->count);
        suspend_path(c, &c->frame->returns->spread);
    } else {
        compile_vector_of_arguments(c, call, TYPE_VALUES);
    }
}
