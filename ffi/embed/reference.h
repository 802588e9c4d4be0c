/* The host's references to values, and the scopes that own them. */
#ifndef FFI_EMBED_REFERENCE_H
#define FFI_EMBED_REFERENCE_H

#include "ffi/embed/origin.h"
#include "ffi/embed/reference-tables.h"
#include "runtime/value/heap.h"

#include <foster/foster.h>

/* Fills ROOT_REFERENCES. */
bool references_start(context *cx);

/* A new reference, which the thread's innermost scope owns, if it has one. FOSTER_NONE if the heap
 * is full, or if `contents` is FAILED. Its origin is the running sandbox. */
foster_ref reference_make(context *cx, value contents);

/* Like reference_make, for a value that came out of `source`, which may be NULL. */
foster_ref reference_make_from(context *cx, value contents, const sandbox *source);

/* Like reference_make, for the environment of a new sandbox, which the reference owns. */
foster_ref reference_make_owner(context *cx, value environment);

/* A new reference, which no scope owns, with the same value and origin as another. FOSTER_NONE,
 * with a condition stored only if `is_live`, on failure. */
foster_ref reference_copy(context *cx, foster_ref original, bool *is_live);

/* The sandbox that a live reference's value came from, or NULL. */
sandbox *reference_origin(const context *cx, foster_ref ref);

/* The reference's value; ABSENT if the reference is not live. */
value reference_get(const context *cx, foster_ref ref);

/* Releases the reference, and returns whether it was live. */
bool reference_release(context *cx, foster_ref ref);

/* Releases each of the references that is live. */
void references_release(context *cx, const foster_ref *refs, size_t count);

/* Opens a scope inside the innermost one. Returns zero if the heap is full. */
foster_scope scope_open(context *cx, scope_kind kind);

/* Closes the scope, and releases its references. Returns false, with no condition stored, unless it
 * is a scope of that kind that is open on this thread. */
bool scope_close(context *cx, foster_scope handle, scope_kind kind);

#endif
