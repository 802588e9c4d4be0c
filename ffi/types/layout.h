/* Structs and unions: where their members lie. */
#ifndef FFI_TYPES_LAYOUT_H
#define FFI_TYPES_LAYOUT_H

#include "ffi/types/type.h"

/* Lays out a list of (name . type) for C_STRUCT or C_UNION. NULL, with a condition stored, if C
 * would not accept those members. */
const c_layout *c_lay_out(context *cx, c_form form, value members);

/* Gives a named struct or union its members. It fails if the type already has others. */
bool c_define_members(context *cx, const c_type *type, const c_layout *layout);

/* A struct or union that is spelled with its members. */
const c_type *make_anonymous_c_type(context *cx, c_form form, const c_layout *layout);

/* Finds the member that a symbol names, with its offset from the start of `type`, which must have a
 * size. */
bool c_has_member(const c_type *type, value name, c_member *out);

/* The same for any type and any value, and it stores a condition if there is no such member. */
bool c_find_member(context *cx, const c_type *type, value name, c_member *out);

#endif
