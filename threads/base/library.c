/* Whether the library has started, and which runtime it serves. */
#include "threads/base/library.h"

#include "threads/base/status.h"

atomic_bool library_running;
const foster_embedder *_Atomic the_embedder;
const foster_adapter *_Atomic the_adapter;
foster_status (*_Atomic library_finish_start)(void);

foster_barrier *library_barrier(void) {
    const foster_embedder *embedder = atomic_load(&the_embedder);
    return embedder != NULL ? embedder->barrier : NULL;
}

foster_status library_check(void) {
    if (atomic_load_explicit(&library_running, memory_order_acquire)) {
        return FOSTER_OK;
    }
    foster_status (*const finish_start)(void) = atomic_load(&library_finish_start);
    return finish_start != NULL
               ? finish_start()
               : refuse_with(FOSTER_NOT_RUNNING, "foster_threads_init has not been called");
}
