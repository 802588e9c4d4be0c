/* First every argument is checked, while the interpreter can still take over. Then they are
 * converted into C's registers, and the call is made. */
#include "ffi/native/call.h"

#include "ffi/call/foreign-function.h"
#include "ffi/data/convert.h"
#include "ffi/native/crossing.h"
#include "ffi/native/scalars.h"
#include "runtime/native/state/checks.h"
#include "runtime/native/state/conform.h"
#include "runtime/native/state/samples.h"
#include "runtime/native/state/slots.h"
#include "runtime/value/c-text.h"
#include "runtime/vm/stack/frame.h"

#include <inttypes.h>

enum { MOST_COMPILED_PARAMETERS = 32, STACK_ALIGNMENT = 16 };

typedef struct {
    const foreign_function *function;
    const c_type *const *parameters;
    argument_location locations[MOST_COMPILED_PARAMETERS];
    int32_t stack_size; /* of the arguments on the C stack, and the room below them */
    uint32_t kept;      /* how many of the leading arguments it takes to include every pointer */
} call_plan;

static bool plan_call(const compiler *c, const operation *call, const foreign_function *function,
                      call_plan *plan) {
    const c_type *type = function->head.type;
    if (type->variadic || function->event_loop || call->count != type->length ||
        call->count > MOST_COMPILED_PARAMETERS ||
        !(is_compiled_scalar(type->target) || type->target->form == C_VOID)) {
        return false;
    }
    *plan = (call_plan){.function = function, .parameters = type->parameters};
    argument_cursor used = {.convention = c->machine->convention};
    for (uint32_t i = 0; i < call->count; i++) {
        const c_type *parameter = type->parameters[i];
        if (!is_compiled_scalar(parameter)) {
            return false;
        }
        plan->locations[i] = next_argument(&used, c_is_real(parameter));
        plan->kept = parameter->form == C_POINTER ? i + 1 : plan->kept;
    }
    plan->stack_size = (int32_t)align_up(
        used.convention->shadow_size + used.stack_words * sizeof(uint64_t), STACK_ALIGNMENT);
    return are_locations_known(&used);
}

/* ---- Checking the arguments ---- */

static bool may_be_string(const compiler *c, slot_index slot, const c_type *parameter) {
    return parameter->form == C_POINTER && c_takes_string(parameter) &&
           !is_ruled_out(c, slot, of_type(TYPE_STRING));
}

static void check_arguments(compiler *c, const operation *call, const call_plan *plan) {
    for (uint32_t i = 0; i < call->count; i++) {
        const slot_index slot = argument_slot(call, i);
        const c_type *parameter = plan->parameters[i];
        unpin_registers(c);
        require_convertible(c, slot, parameter,
                            (pointer_extras){other_pointer_type(plan->function, i),
                                             may_be_string(c, slot, parameter)});
    }
    for (uint32_t i = 0; i < call->count; i++) {
        unpin_registers(c);
        prepare_conversion(c, argument_slot(call, i), plan->parameters[i]);
    }
}

/* A fiber's entry must give up its bindings of GC-inhibit for the call. The interpreter does that.
 */
static void check_inhibitions(compiler *c) {
    emit_load(&c->out, TEMPORARY, IN_ACTIVATION(entry));
    emit_branch_on_field(&c->out, MEMBER_AT(TEMPORARY, 0, vm_entry, inhibitions), IS_UNEQUAL,
                         immediate(0), exit_label(c, EXIT_PLANNED));
}

/* ---- Passing them ---- */

static void pass_numbers_on_stack(compiler *c, const operation *call, const call_plan *plan) {
    for (uint32_t i = 0; i < call->count; i++) {
        const c_type *parameter = plan->parameters[i];
        const size_t width = c_is_real(parameter) ? parameter->size : sizeof(uint64_t);
        if (plan->locations[i].holder == NO_MACHINE_REGISTER && parameter->form != C_POINTER) {
            unpin_registers(c);
            emit_scalar_store(c, argument_slot(call, i), parameter,
                              field_at(STACK_REGISTER, plan->locations[i].offset, width));
        }
    }
}

/* The caller's slots are stored, and so are the pointers, which must stay alive. The other
 * arguments are only in their registers. */
static const frame_state *plan_state(const compiler *c, const operation *call,
                                     const call_plan *plan) {
    frame_state *wanted = copy_state(c);
    for (slot_index i = 0; i < wanted->size; i++) {
        slot_state *slot = &wanted->slots[i];
        slot->general = slot->floating = NO_MACHINE_REGISTER;
        slot->is_stored = i < call->window;
    }
    for (uint32_t i = 0; i < call->count; i++) {
        slot_state *slot = &wanted->slots[argument_slot(call, i)];
        const argument_location where = plan->locations[i];
        *(where.is_floating ? &slot->floating : &slot->general) = where.holder;
        slot->is_stored = plan->parameters[i]->form == C_POINTER;
    }
    return wanted;
}

/* A pointer stays tagged for now. */
static void pass_in_registers(compiler *c, const operation *call, const call_plan *plan) {
    conform(c, plan_state(c, call, plan));
    for (uint32_t i = 0; i < call->count; i++) {
        const c_type *parameter = plan->parameters[i];
        const machine_register holder = plan->locations[i].holder;
        if (holder != NO_MACHINE_REGISTER && parameter->form == C_FLOAT) {
            emit_unary(&c->out, MACHINE_FLOAT_NARROW, holder, holder);
        } else if (holder != NO_MACHINE_REGISTER && c_is_integral(parameter)) {
            emit_untagging(&c->out, parameter, slot_at(c, argument_slot(call, i))->known, holder,
                           holder);
        }
    }
}

/* As open_window, but with only the arguments that are to be kept alive. */
static void save_window(compiler *c, const operation *call, const call_plan *plan) {
    listing *out = &c->out;
    save_position(c, call->return_address);
    emit_store(out, home_of_slot(call->window), immediate_word(object_value(plan->function)));
    for (uint32_t i = 0; i < plan->kept; i++) {
        if (plan->parameters[i]->form != C_POINTER) {
            emit_store(out, home_of_slot(argument_slot(call, i)), immediate_word(FALSE_VALUE));
        }
    }
    emit_binary(out, MACHINE_ADD, TEMPORARY, FRAME_REGISTER,
                immediate(home_of_slot(call->window).offset));
    emit_store(out, IN_ACTIVATION(run.saved.window), in_register(TEMPORARY));
    emit_store(out, IN_ACTIVATION(run.saved.count), immediate(plan->kept));
    emit_store(out, IN_ACTIVATION(run.saved.tail), immediate(call->is_tail));
}

typedef struct {
    detour_handler *handler;
    uint32_t index;
    machine_register holder;
} string_record;

/* Replaces a string with its copy, both in its register and in the open window. */
static bool copy_string_in_detour(machine_registers *registers, const void *data) {
    const string_record *record = data;
    context *cx = context_in(registers);
    value *argument = &arguments_of(activation_in(registers)->run.saved.window)[record->index];
    const value copy = string_to_c_bytevector(cx, *argument);
    if (copy == FAILED) {
        c_explain(cx, "argument %" PRIu32, record->index + 1);
        return leave_with(registers, FAILING);
    }
    *argument = copy;
    registers->general[record->holder] = bits_of(copy);
    return true;
}

static void copy_if_string(compiler *c, uint32_t index, machine_register holder) {
    listing *out = &c->out;
    const machine_label done = new_label(out);
    string_record *record = take_memory(c, sizeof *record);
    *record = (string_record){copy_string_in_detour, index, holder};
    emit_branch(out, holder, IS_EQUAL, immediate_word(FALSE_VALUE), done);
    emit_branch_on_kind(out, holder, IS_EQUAL, KIND_STRING,
                        shared_detour_label(c, emit_data(out, record, sizeof *record), done));
    emit_label(out, done);
}

/* The window must be open, since copying a string is a safepoint. */
static void pass_pointers(compiler *c, const operation *call, const call_plan *plan) {
    for (uint32_t i = 0; i < plan->kept; i++) {
        const slot_index slot = argument_slot(call, i);
        const argument_location where = plan->locations[i];
        const bool is_on_stack = where.holder == NO_MACHINE_REGISTER;
        const machine_register holder = is_on_stack ? TEMPORARY : where.holder;
        if (plan->parameters[i]->form != C_POINTER) {
            continue;
        }
        if (is_on_stack) {
            emit_load(&c->out, holder, home_of_slot(slot));
        }
        if (may_be_string(c, slot, plan->parameters[i])) {
            copy_if_string(c, i, holder);
        }
        emit_untagging(&c->out, plan->parameters[i], slot_at(c, slot)->known, holder, holder);
        if (is_on_stack) {
            emit_store(&c->out, word_at(STACK_REGISTER, where.offset), in_register(holder));
        }
    }
}

/* The window's slots count as live until the instruction ends, so an exit must have values for
 * them. */
static void close_window(compiler *c, const operation *call) {
    emit_store(&c->out, IN_ACTIVATION(run.saved.window), immediate(0));
    for (slot_index i = call->window; i < argument_slot(call, call->count); i++) {
        define_constant(c, i, FALSE_VALUE);
    }
}

/* ---- The result ---- */

typedef struct {
    detour_handler *handler;
    const c_type *type;
} result_record;

static bool convert_result_in_detour(machine_registers *registers, const void *data) {
    const value result = foreign_word_result(
        context_in(registers), ((const result_record *)data)->type, registers->general[0]);
    registers->general[0] = bits_of(result);
    return result != FAILED || leave_with(registers, FAILING);
}

/* The data of a detour that converts register 0 in place. The window must still be open. */
static machine_label emit_conversion(compiler *c, const c_type *type) {
    result_record *record = take_memory(c, sizeof *record);
    *record = (result_record){convert_result_in_detour, type};
    return emit_data(&c->out, record, sizeof *record);
}

/* Leaves the value in register 0, and gives what is known of it. */
static knowledge tag_integral_result(compiler *c, const c_type *type) {
    listing *out = &c->out;
    const machine_operand spare_bits = immediate((int64_t)(64 - 8 * type->size));
    const machine_label done = new_label(out);
    emit_binary(out, MACHINE_SHIFT_LEFT, TEMPORARY, 0, spare_bits);
    emit_binary(out, type->is_signed ? MACHINE_SHIFT_SIGNED : MACHINE_SHIFT_RIGHT, TEMPORARY,
                TEMPORARY, spare_bits);
    emit_tagging(out, type, 1, TEMPORARY, shared_detour_label(c, emit_conversion(c, type), done));
    emit_move(out, 0, in_register(1));
    emit_label(out, done);
    return spare_bits.number != 0 ? knowledge_of_integral(type) : of_type(TYPE_UNKNOWN);
}

static void receive_result(compiler *c, const operation *call, const c_type *type) {
    knowledge known = of_type(TYPE_UNKNOWN);
    if (c_is_text(type)) {
        emit_at_label(&c->out, MACHINE_DETOUR, emit_conversion(c, type));
    } else if (c_is_integral(type)) {
        known = tag_integral_result(c, type);
    }
    close_window(c, call);
    if (type->form == C_VOID) {
        define_constant(c, call->result, UNSPECIFIED);
    } else if (c_is_real(type)) {
        define_real(c, call->result, type, 0);
    } else if (type->form == C_POINTER && !c_is_text(type)) {
        conclude_with_address(c, call, type, 0);
    } else {
        define_general(c, call->result, 0, known);
    }
}

/* ---- The whole ---- */

static void move_stack(compiler *c, int32_t distance) {
    emit_binary(&c->out, MACHINE_ADD, STACK_REGISTER, STACK_REGISTER, immediate(distance));
}

/* A function from an image has no address until its first call, so until then this is a miss. */
bool compile_foreign_call(compiler *c, const operation *call, const expected_callee *target) {
    const void *address = (const void *)foreign_address(target->sample);
    call_plan plan;
    if (!is_worth_guessing(c, target) || !plan_call(c, call, object_of(target->sample), &plan)) {
        return false;
    }
    if (address == NULL) {
        emit_exit(c, EXIT_MISS);
        return true;
    }
    emit_poll(c);
    check_callee(c, target);
    keep_with_code(c, target->sample);
    check_inhibitions(c);
    require_floating(c);
    check_arguments(c, call, &plan);

    move_stack(c, -(plan.stack_size + CROSSING_SIZE));
    pass_numbers_on_stack(c, call, &plan);
    pass_in_registers(c, call, &plan);
    save_window(c, call, &plan);
    pass_pointers(c, call, &plan);
    emit_crossing(c, address, plan.stack_size);
    move_stack(c, plan.stack_size + CROSSING_SIZE);
    receive_result(c, call, plan.function->head.type->target);
    return true;
}
