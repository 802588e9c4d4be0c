/* The *origin* of a reference: the sandbox that its value came out of, if any.
 *
 * A sandbox's own procedures know where they belong. But a script can also hand the host a built-in
 * procedure, such as read-line, or data that takes for ever to print. So whatever the host does
 * with a reference is done in the sandbox that it came from. */
#ifndef FFI_EMBED_ORIGIN_H
#define FFI_EMBED_ORIGIN_H

#include "runtime/vm/sandbox/enter.h"

/* What a reference does for its sandbox; see runtime/vm/sandbox/lifetime.h. Each is also a tag with
 * which the collector's barrier takes the origin for a pointer. */
typedef enum { AS_DATA = TAG_OBJECT, AS_HANDLE = TAG_PAIR, AS_OWNER = TAG_CLOSURE } origin_role;

static inline value make_origin(const sandbox *box, origin_role role) {
    return tag_pointer(box, role);
}

/* `origin` is NULL for a reference that has none. The results are then NULL, and no role. */
static inline sandbox *sandbox_of_origin(value origin) {
    return (sandbox *)(bits_of(origin) & ~(uintptr_t)TAG_MASK);
}

static inline bool has_role(value origin, origin_role role) {
    return has_tag(origin, role);
}

/* A sandbox's procedure or environment has that sandbox for its origin, wherever it is found. For
 * any other value this is NULL. */
static inline sandbox *own_sandbox(value v) {
    return is_closure(v) ? sandbox_of_procedure(v) : sandbox_of_home(v);
}

/* Whether a value that comes out of a sandbox needs an origin: it is a procedure, or has parts. */
static inline bool needs_origin(value v) {
    if (!is_object(v)) {
        return is_heap_value(v);
    }
    const object_kind kind = kind_of(v);
    return kind != KIND_STRING && kind != KIND_BYTEVECTOR && kind != KIND_SYMBOL &&
           kind != KIND_FLONUM;
}

#endif
