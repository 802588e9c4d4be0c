/* Emits conversions between Scheme's values and C's scalars, for the common cases. Any other case
 * is a miss, and so is left to ffi/data/convert.h, which also reports the errors. */
#ifndef FFI_NATIVE_SCALARS_H
#define FFI_NATIVE_SCALARS_H

#include "ffi/types/type.h"
#include "runtime/native/compile/operation.h"

/* Whether machine code can convert values of that type, text apart. */
static inline bool is_compiled_scalar(const c_type *type) {
    return type->form < C_LONG_DOUBLE;
}

/* ---- From C ---- */

/* Loads an integer, a bool or a pointer, and extends it to a word. */
void emit_word_load(listing *out, const c_type *type, machine_register to, machine_place place);

/* Makes the value of an integer or a bool that has been extended to a word. It branches to
 * `too_large` if that is no fixnum, which only a type of 64 bits allows. `to` is not `from`. */
void emit_tagging(listing *out, const c_type *type, machine_register to, machine_register from,
                  machine_label too_large);

static inline knowledge knowledge_of_integral(const c_type *type) {
    return of_type(type->form == C_BOOL ? TYPE_UNKNOWN : TYPE_FIXNUM);
}

/* Puts in the slot the float or the double that a floating-point register has. */
void define_real(compiler *c, slot_index slot, const c_type *type, machine_register floating);

/* Puts in the slot a pointer of that type, to an address that is not NULL. */
void define_pointer(compiler *c, slot_index slot, const c_type *type, machine_register address);

/* Gives an operation its result from an address that may be NULL. No slot has that register. */
void conclude_with_address(compiler *c, const operation *op, const c_type *type,
                           machine_register address);

/* ---- To C ---- */

/* Each branches unless a register's value suits: a fixnum for that integer type, any value for a
 * bool, and a double for a float. */
void test_integer_range(listing *out, const c_type *type, machine_register fixnum,
                        machine_label outside);
void test_boolean(listing *out, machine_register given, machine_label otherwise);
void test_float_range(listing *out, machine_register number, machine_label outside);

/* What a pointer's type accepts, beyond #f, bytevectors and pointers to its own target. */
typedef struct {
    const c_type *other_type; /* NULL, or a further type of pointer that is known to suit */
    bool strings;             /* which the caller must replace with bytevectors */
} pointer_extras;

/* Exits with a miss unless the functions below can convert the slot's value to that type. */
void require_convertible(compiler *c, slot_index slot, const c_type *type, pointer_extras extras);

/* Replaces a fixnum for a real type with its flonum, and a character with its code. The interpreter
 * could then not repeat the call, so this comes after all of the call's checks, and before the next
 * two. */
void prepare_conversion(compiler *c, slot_index slot, const c_type *type);

/* Converts such a value, of which that is known, to an integer, a bool or a pointer. */
void emit_untagging(listing *out, const c_type *type, knowledge known, machine_register to,
                    machine_register from);

/* Converts such a value, and stores it. It exits no more, but may take a register. */
void emit_scalar_store(compiler *c, slot_index slot, const c_type *type, machine_place place);

#endif
