/* Finalizers, of the host and of Scheme, and the thread that runs them. */
#ifndef FFI_EMBED_FINALIZER_H
#define FFI_EMBED_FINALIZER_H

#include "ffi/embed/use-count.h"
#include "runtime/value/context.h"

typedef struct {
    void (*finalize)(void *pointer);
    void *pointer;
    use_count *uses; /* of the pointer; it lies in the object that is to be finalized */
} host_finalizer;

/* Fills ROOT_FINALIZERS. The thread starts only with the first finalizer. */
bool finalizers_start(context *cx);

/* Has the finalizer called once `object` is garbage. Returns false, with a condition stored, if it
 * could not be added. */
bool finalizer_add_host(context *cx, value object, host_finalizer finalizer);

/* Asks the thread to exit, and removes the finalizers that have not run. Returns the host's, in a
 * malloc'd array that ends with a NULL function; or NULL, with a condition stored. */
host_finalizer *finalizers_stop(context *cx);

/* In the child of a fork, has the next finalizer that is added start the thread again. */
void finalizers_after_fork(void);

#endif
