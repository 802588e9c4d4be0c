/* Loads each parameter that the procedure uses, unboxed where it can be, and converts a result that
 * is a number or a boolean. The general path has the rest: a parameter's first NULL, a pointer as
 * the result, and integers that are no fixnums. */
#include "ffi/native/callback.h"

#include "ffi/data/convert.h"
#include "ffi/native/scalars.h"
#include "runtime/native/exit/versions.h"
#include "runtime/native/state/boxing.h"
#include "runtime/native/state/checks.h"
#include "runtime/native/state/paths.h"
#include "runtime/native/state/slots.h"
#include "runtime/vm/stack/frame.h"

/* ---- Arguments ---- */

enum { ARGUMENTS_REGISTER = 0 };

/* The exit's `result` register has the address. */
static bool convert_pointer_in_detour(machine_registers *registers, const void *data) {
    const exit_record *exit = data;
    const code *owner = exit->owner;
    const c_type *function = owner->native.c_caller_type;
    context *cx = context_in(registers);
    void *address = (void *)registers->general[exit->result];
    log_pointer(address);
    const value converted =
        complete_frames(registers, exit)
            ? c_pointer_value(cx, function->parameters[exit->parameter], address)
            : FAILED;
    registers->general[exit->result] = bits_of(converted);
    if (converted == FAILED) {
        c_explain(cx, "argument %zu of callback %s", (size_t)exit->parameter + 1,
                  function->spelling);
    }
    keep_until_here(owner);
    return converted != FAILED || leave_with(registers, FAILING);
}

/* For text, and for a pointer that may be NULL. */
static void receive_tagged_pointer(compiler *c, slot_index index, machine_place place) {
    listing *out = &c->out;
    const machine_register pointer = fresh_general(c);
    const machine_label done = new_label(out);
    const exit_record request = {
        .handler = convert_pointer_in_detour, .parameter = index, .result = pointer};
    emit_load(out, pointer, place);
    emit_branch(out, pointer, IS_UNEQUAL, immediate(0), detour_label(c, &request, done));
    emit_move(out, pointer, immediate_word(FALSE_VALUE));
    emit_label(out, done);
    define_general(c, SLOT_FIRST_ARGUMENT + index, pointer, of_type(TYPE_UNKNOWN));
}

static void receive_argument(compiler *c, slot_index index, const c_type *type, machine_place place,
                             machine_label declined) {
    listing *out = &c->out;
    const slot_index slot = SLOT_FIRST_ARGUMENT + index;
    const bool has_been_null =
        (c->owner->native.null_parameters_compiled & parameter_bit(index)) != 0;
    if (c_is_real(type)) {
        const machine_register number = fresh_floating(c);
        emit_access(out, MACHINE_FLOAT_LOAD, number, place);
        define_real(c, slot, type, number);
    } else if (type->form == C_POINTER && (c_is_text(type) || has_been_null)) {
        receive_tagged_pointer(c, index, place);
    } else if (type->form == C_POINTER) {
        const machine_register address = fresh_floating(c);
        emit_branch_on_field(out, place, IS_EQUAL, immediate(0), declined);
        emit_access(out, MACHINE_FLOAT_LOAD, address, place);
        define_unboxed_pointer(c, slot, address, object_value(type));
    } else {
        const machine_register number = fresh_general(c);
        emit_word_load(out, type, TEMPORARY, place);
        emit_tagging(out, type, number, TEMPORARY, declined);
        define_general(c, slot, number, knowledge_of_integral(type));
    }
}

/* Making room in the registers may box a value, and so stop for a collection. So every parameter
 * begins with a value that the collector may see. */
void receive_arguments(compiler *c, const c_type *function, machine_label declined) {
    for (slot_index i = 0; i < function->length; i++) {
        define_constant(c, SLOT_FIRST_ARGUMENT + i, FALSE_VALUE);
    }
    drop_dead_slots(c, c->site);
    native_state_of(c->owner)->null_parameters_compiled = c->owner->native.null_parameters;
    argument_cursor used = {.convention = c->machine->convention};
    for (slot_index i = 0; i < function->length; i++) {
        const c_type *type = function->parameters[i];
        const size_t offset =
            received_offset(used.convention, next_argument(&used, c_is_real(type)));
        if (is_live(c->owner, c->site->live, SLOT_FIRST_ARGUMENT + i)) {
            unpin_registers(c);
            pin_general(c, ARGUMENTS_REGISTER);
            receive_argument(c, i, type,
                             field_at(ARGUMENTS_REGISTER, (ptrdiff_t)offset, type->size), declined);
        }
    }
}

/* ---- The result ----
 *
 * The operation that made it is over, and must not be repeated. So a result that does not suit is
 * no miss: it goes on along another path. */

static void leave_with_word(compiler *c) {
    emit_store(&c->out, IN_ACTIVATION(run.saved.fp), immediate(0));
    emit_at_label(&c->out, MACHINE_LEAVE, 0);
    c->is_reachable = false;
}

static void return_integral(compiler *c, const c_type *type, slot_index slot) {
    const machine_register given = general_of(c, slot);
    const path *other = fork_path(c, true);
    if (type->form == C_BOOL) {
        test_boolean(&c->out, given, other->label);
    } else {
        emit_type_test(c, slot, of_type(TYPE_FIXNUM), other->label);
        test_integer_range(&c->out, type, given, other->label);
    }
    emit_untagging(&c->out, type, slot_at(c, slot)->known, 0, given);
    leave_with_word(c);
    resume_path(c, other);
}

static void return_real(compiler *c, const c_type *type, slot_index slot) {
    listing *out = &c->out;
    const bool is_known_flonum = type_at(c, slot) == TYPE_FLONUM;
    if (!is_known_flonum) {
        general_of(c, slot);
    }
    const machine_register number = is_known_flonum ? floating_of(c, slot) : fresh_floating(c);
    const path *other = fork_path(c, true);
    if (!is_known_flonum) {
        emit_unboxing(c, number, general_of(c, slot), &other->label);
    }
    if (type->form == C_FLOAT) {
        test_float_range(out, number, other->label);
        require_floating(c);
        emit_unary(out, MACHINE_FLOAT_NARROW, number, number);
    }
    emit_unary(out, MACHINE_FLOAT_TO_BITS, 0, number);
    leave_with_word(c);
    resume_path(c, other);
}

void return_to_c_caller(compiler *c, const c_type *function, slot_index slot) {
    const c_type *type = function->target;
    if (type->form == C_VOID) {
        leave_with_word(c);
    } else if (type->form == C_BOOL ||
               (type->form == C_INTEGER && !is_ruled_out(c, slot, of_type(TYPE_FIXNUM)))) {
        return_integral(c, type, slot);
    } else if (c_is_real(type) && !is_ruled_out(c, slot, of_type(TYPE_FLONUM))) {
        return_real(c, type, slot);
    }
}
