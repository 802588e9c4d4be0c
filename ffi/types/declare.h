/* Adds names and tags to a scope. None of this is light code. */
#ifndef FFI_TYPES_DECLARE_H
#define FFI_TYPES_DECLARE_H

#include "ffi/types/scope.h"

/* Declares a copy, and returns what the name now means; or NULL. An environment may repeat a
 * declaration, but not change it. In a header, which a compiler has accepted, the last one stands.
 */
const c_declaration *scope_declare(context *cx, c_scope *scope, const c_declaration *declaration);

/* Gives one of the scope's own constants another type, which must hold its value. */
bool scope_retype_constant(context *cx, c_scope *scope, value name, const c_type *type);

/* The struct or union that the scope has under `tag`, which it need not have defined. `spelling` is
 * for a new one. */
const c_type *scope_tagged_type(context *cx, c_scope *scope, c_form form, value tag,
                                const char *spelling);

/* Gives such a type its members. It returns the type that the tag now stands for, which is another
 * scope's if that one's is identical. */
const c_type *scope_define_members(context *cx, c_scope *scope, const c_type *type,
                                   const c_layout *layout, c_excerpt source);

#endif
