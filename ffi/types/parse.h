/* The one parser of C text, for both sides of the boundary. */
#ifndef FFI_TYPES_PARSE_H
#define FFI_TYPES_PARSE_H

#include "ffi/types/scope.h"

/* Enters a string's declarations in the world's scope. Those before an error stand. It returns the
 * names of the constants, functions and variables, in order. */
value parse_c_declarations(context *cx, value text);

/* Reads a string that is one type, with or without a name; or only the name of a declared function
 * or variable. It does not declare that name. */
bool parse_c_declarator(context *cx, value text, c_declaration *out);

/* The type that an argument is, or that it spells as a string. Returns NULL, with a condition
 * stored, for any other argument. */
const c_type *c_type_argument(context *cx, value argument);

/* The same for a function type, which may be given as a pointer to one. */
const c_type *c_function_type_argument(context *cx, value argument);

#endif
