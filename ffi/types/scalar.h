/* The types that need no declaration, and are the same in every scope. */
#ifndef FFI_TYPES_SCALAR_H
#define FFI_TYPES_SCALAR_H

#include "ffi/types/type.h"

/* The built-in type that a symbol names, such as size_t or |unsigned long|; ABSENT or FAILED. */
value c_find_scalar(context *cx, value name);

/* The same, for a name that is known to be built in. */
const c_type *c_scalar(context *cx, const char *name);
const c_type *c_void_pointer(context *cx);

/* `size` is 1, 2, 4, 8 or 16. */
const c_type *c_integer_of_size(context *cx, size_t size, bool is_signed);

/* A new type like that integer type, for the caller to finish. */
c_type *make_enum_type(context *cx, const c_type *integer, const char *spelling);

/* The type that stands for an undeclared name. */
const c_type *c_unknown_type(context *cx, value name);

/* Makes the pointers that were declared while the name was unknown point to this type. */
void c_resolve_unknown(const context *cx, value name, const c_type *type);

#endif
