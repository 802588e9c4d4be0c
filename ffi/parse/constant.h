/* Constant expressions: array lengths, enumerators, the arguments of attributes, and macros. A
 * result means nothing if the reader has failed. */
#ifndef FFI_PARSE_CONSTANT_H
#define FFI_PARSE_CONSTANT_H

#include "ffi/parse/arithmetic.h"

/* A number, a pointer or a string. */
c_constant read_constant(c_reader *in);
c_constant read_integer_constant(c_reader *in);

/* An integer from 0 to `most`. `what` names it in an error. */
size_t read_count(c_reader *in, size_t most, const char *what);

/* The type of what sizeof or typeof is applied to, which is a type in brackets or an expression. */
const c_type *read_operand_type(c_reader *in);

/* Sets the kind, the type and the meaning of a declaration to those of the constant. */
bool describe_constant(c_reader *in, c_constant constant, c_declaration *out);

#endif
