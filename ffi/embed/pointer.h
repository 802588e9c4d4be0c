/* The host's pointers, wrapped as Scheme objects. */
#ifndef FFI_EMBED_POINTER_H
#define FFI_EMBED_POINTER_H

#include "ffi/embed/request.h"
#include "ffi/embed/use-count.h"
#include "runtime/value/host-object.h"

typedef struct {
    host_object head;
    void *pointer;
    use_count uses;
} host_pointer;

/* Whether `v` is a pointer that has a tag, and not a type. */
static inline bool is_host_pointer(value v) {
    return is_kind(v, KIND_HOST_OBJECT) && !has_host_type(v);
}

/* The last step of wrapping, since a finalizer cannot be taken back. Adds `finalize`, which may be
 * NULL, and gives the host a reference to the new wrapper. */
value give_wrapper(context *cx, host_pointer *wrapper, void (*finalize)(void *pointer),
                   foster_ref *out);

/* Gives the host the pointer in `found` if `fits` says that it is a wrapper of the right sort.
 * Otherwise refuses the request; `wanted` is the tag or the type's name. */
value give_pointer(context *cx, request *self, value found, bool fits, const char *wanted,
                   void **out);

#endif
