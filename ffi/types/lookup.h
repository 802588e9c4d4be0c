/* What a name means in a scope, which need not have declared it.
 *
 * Every declaration is also *shared*: a scope that lacks a name takes it from whichever has
 * declared it. If scopes have declared the name differently, it is taken from the libraries that
 * the scope's environment imports, or else from the global environment. */
#ifndef FFI_TYPES_LOOKUP_H
#define FFI_TYPES_LOOKUP_H

#include "ffi/types/scope.h"

/* Finds a declaration, a built-in type's too, or NULL. One that cannot be chosen among several has
 * a `problem`. Returns false, with a condition stored, if the heap is full or after an interrupt.
 */
bool scope_find(context *cx, c_scope *scope, value name, const c_declaration **out);

/* Shares a declaration that `owner` has made, or has included. */
bool share_declaration(context *cx, const c_scope *owner, const c_declaration *declaration);

/* The shared declaration of the name, whether or not others differ from it; or NULL. */
const c_declaration *first_shared_declaration(const context *cx, value name);

/* Gives the scope the names of a header's scope, and shares them. `prefix` is a symbol. */
bool scope_include(context *cx, c_scope *scope, const c_scope *header, value prefix);

/* Returns false, with a condition that says why, if the type has no size. A struct that its own
 * scope has not defined takes its members now, for good, from a scope that has. */
bool c_require_size_slowly(context *cx, const c_type *type);

static inline bool c_require_size(context *cx, const c_type *type) {
    return LIKELY(c_size(type) != 0) || c_require_size_slowly(cx, type);
}

#endif
