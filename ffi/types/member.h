/* Finds the members of structs and unions by name. */
#ifndef FFI_TYPES_MEMBER_H
#define FFI_TYPES_MEMBER_H

#include "ffi/types/type.h"

/* Finds the member that a symbol names, with its offset from the start of `type`, which must have a
 * size. The name may be that of a macro from the same header, such as st_mtime. */
bool c_has_member(const c_type *type, value name, c_member *out);

/* The same for any type and any value, and it stores a condition if there is no such member. */
bool c_find_member(context *cx, const c_type *type, value name, c_member *out);

/* Returns false, with a condition stored, for a bit-field. */
bool c_require_address(context *cx, const c_type *type);

#endif
