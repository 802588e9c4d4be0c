/* Reads C text that a program gives as a string, for both sides of the boundary. header.h reads
 * headers. A function that takes a scope fails if that is NULL. */
#ifndef FFI_PARSE_PARSE_H
#define FFI_PARSE_PARSE_H

#include "ffi/types/scope.h"

/* Enters a string's declarations in the scope. Those before an error stand. It returns the names of
 * the constants, functions and variables, in order and each once. */
value parse_c_declarations(context *cx, c_scope *scope, value text);

/* Reads a string that is a prototype or a variable's declaration, which it does not declare; or
 * that is only the name of a declared function or variable. Returns NULL on failure. */
const c_declaration *parse_c_symbol(context *cx, c_scope *scope, value text);

/* The type that an argument is, or that it spells as a string. Returns NULL, with a condition
 * stored, for any other argument. */
const c_type *c_type_argument(context *cx, c_scope *scope, value argument);

/* The same for a function type, which may be given as a pointer to one. */
const c_type *c_function_type_argument(context *cx, c_scope *scope, value argument);

#endif
