/* Loads each parameter that the procedure uses, unboxed where it can be. A null pointer, text and
 * an integer that is no fixnum are left to the general path. */
#include "ffi/native/parameters.h"

#include "ffi/data/convert.h"
#include "ffi/native/scalars.h"
#include "runtime/native/state/slots.h"
#include "runtime/vm/stack/frame.h"

enum { ARGUMENTS_REGISTER = 0 };

static void receive_argument(compiler *c, slot_index slot, const c_type *type, machine_place place,
                             machine_label declined) {
    listing *out = &c->out;
    if (c_is_real(type)) {
        const machine_register number = fresh_floating(c);
        emit_access(out, MACHINE_FLOAT_LOAD, number, place);
        define_real(c, slot, type, number);
    } else if (c_is_text(type)) {
        emit_jump(out, declined);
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
    argument_cursor used = {.convention = c->machine->convention};
    for (slot_index i = 0; i < function->length; i++) {
        const c_type *type = function->parameters[i];
        const size_t offset =
            received_offset(used.convention, next_argument(&used, c_is_real(type)));
        if (is_live(c->owner, c->site->live, SLOT_FIRST_ARGUMENT + i)) {
            unpin_registers(c);
            c->pinned_general = UINT32_C(1) << ARGUMENTS_REGISTER;
            receive_argument(c, SLOT_FIRST_ARGUMENT + i, type,
                             field_at(ARGUMENTS_REGISTER, (ptrdiff_t)offset, type->size), declined);
        }
    }
}
