/* Wraps and unwraps the host's pointers. */
#include "ffi/embed/pointer.h"

#include "ffi/embed/finalizer.h"
#include "runtime/value/pair.h"

value give_wrapper(context *cx, host_pointer *wrapper, void (*finalize)(void *pointer),
                   foster_ref *out) {
    const host_finalizer owner = {finalize, wrapper->pointer, &wrapper->uses};
    const foster_ref ref = reference_make(cx, object_value(wrapper));
    if (ref == FOSTER_NONE ||
        (finalize != NULL && !finalizer_add_host(cx, object_value(wrapper), owner))) {
        reference_release(cx, ref);
        return FAILED;
    }
    *out = ref;
    return UNSPECIFIED;
}

value give_pointer(context *cx, request *self, value found, bool fits, const char *wanted,
                   void **out) {
    if (!fits) {
        return refuse(self, FOSTER_WRONG_TYPE,
                      fail(cx, ERROR_TYPE, LIST(cx, found), "expected a host's %s, got", wanted));
    }
    const host_pointer *wrapper = object_of(found);
    if (is_retired(&wrapper->uses)) {
        return refuse(self, FOSTER_STALE,
                      fail(cx, ERROR_FOREIGN, NIL, "the host's %s has been finalized", wanted));
    }
    *out = wrapper->pointer;
    return found;
}

typedef struct {
    void *pointer;
    const char *tag;
    void (*finalize)(void *pointer);
    foster_ref *out;
} wrapping;

static value wrap(context *cx, request *self, void *data) {
    const wrapping *order = data;
    const value tag = given_symbol(cx, self, order->tag, "tag");
    host_pointer *wrapper =
        tag != FAILED ? allocate_object(cx, KIND_HOST_OBJECT, sizeof *wrapper) : NULL;
    if (wrapper == NULL) {
        return FAILED;
    }
    wrapper->head.name = tag;
    wrapper->pointer = order->pointer;
    return give_wrapper(cx, wrapper, order->finalize, order->out);
}

foster_status foster_from_pointer(void *pointer, const char *tag, void (*finalize)(void *pointer),
                                  foster_ref *out) {
    wrapping order = {pointer, tag, finalize, out};
    return request_fill(REQUEST(wrap, &order), out, sizeof *out);
}

typedef struct {
    foster_ref object;
    const char *tag;
    void **out;
} unwrapping;

static value unwrap(context *cx, request *self, void *data) {
    const unwrapping *order = data;
    const value found = given_value(cx, self, order->object, "object");
    const value tag = found != FAILED ? given_symbol(cx, self, order->tag, "tag") : FAILED;
    if (tag == FAILED) {
        return FAILED;
    }
    const bool fits = is_host_pointer(found) && as_host_object(found)->name == tag;
    return give_pointer(cx, self, found, fits, order->tag, order->out);
}

foster_status foster_to_pointer(foster_ref object, const char *tag, void **out) {
    unwrapping order = {object, tag, out};
    return request_fill(REQUEST(unwrap, &order), (void *)out, sizeof *out);
}
