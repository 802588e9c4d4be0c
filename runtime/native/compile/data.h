/* Compiles the operations on pairs, vectors, strings and records. An operand of
 * the wrong type is left to the interpreter, which reports the error. */
#ifndef RUNTIME_NATIVE_COMPILE_DATA_H
#define RUNTIME_NATIVE_COMPILE_DATA_H

#include "runtime/native/compile/operation.h"
#include "runtime/value/record.h"

/* `rest` may be a slot with any constant. */
void compile_cons(compiler *c, slot_index result, slot_index first, slot_index rest);

/* `letters` are those between the c and the r of the procedure's name. */
void compile_pair_path(compiler *c, const operation *op, const char *letters, size_t length);
void compile_set_pair(compiler *c, const operation *op, ptrdiff_t offset);

/* For TYPE_VECTOR, TYPE_STRING and TYPE_BYTEVECTOR. */
void compile_length(compiler *c, const operation *op, known_type type);
void compile_element(compiler *c, const operation *op, known_type type);
void compile_set_element(compiler *c, const operation *op, known_type type);

/* Makes a TYPE_VECTOR or a TYPE_VALUES of a call's arguments. */
void compile_vector_of_arguments(compiler *c, const operation *call, known_type type);

/* Whether compile_record_call can compile a call with that many arguments. */
bool can_compile_record_call(const record_procedure *callee, uint32_t count);
void compile_record_call(compiler *c, const operation *call, const record_procedure *callee);

/* eq?; and eqv? or equal?, as `is_deep` says. */
void compile_same(compiler *c, const operation *test);
void compile_equivalent(compiler *c, const operation *test, bool is_deep);

/* Compares the first operand with `constant`, which becomes the second. */
void compare_with_constant(compiler *c, operation *test, value constant);

#endif
