/* Accepts the hooks of the embedder, the runtime that runs managed code. */
#include "common/sized-struct.h"
#include "threads/adopt/init.h"
#include "threads/base/host-state.h"
#include "threads/base/library.h"
#include "threads/base/record.h"
#include "threads/base/status.h"
#include "threads/heap/size-class.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/lock.h"

static foster_lock embed_lock; /* guards the variables below */
static const foster_embedder *embedder_as_given;
static foster_embedder embedder_in_full;

/* `given` is a copy of `embedder` that has every field of this release. */
static foster_status take_embedder(const foster_embedder *embedder, const foster_embedder *given) {
    if (embedder_as_given != NULL) {
        return embedder == embedder_as_given
                   ? FOSTER_OK
                   : refuse_with(FOSTER_CONFLICT, "the process already has another runtime");
    }
    if (!GC_get_all_interior_pointers() && !given->needs_no_interior_pointers) {
        return refuse_with(
            FOSTER_CONFLICT,
            "another user of bdwgc has turned interior pointers off, and the runtime needs them");
    }
    if (given->create_thread == NULL) {
        return refuse_with(FOSTER_INVALID_ARGUMENT, "the embedder has no create_thread");
    }
    const foster_status status = record_prepare();
    if (status != FOSTER_OK) {
        return status;
    }
    embedder_as_given = embedder;
    embedder_in_full = *given;
    bdwgc_kind_prepare();
    atomic_store(&the_embedder, &embedder_in_full);
    return FOSTER_OK;
}

foster_status foster_threads_embed(const foster_embedder *embedder) {
    if (embedder == NULL || !sized_is_understood(embedder, sizeof *embedder)) {
        return refuse_with(
            FOSTER_INVALID_ARGUMENT,
            "the embedder is NULL, its size is not set, or it is from a later release");
    }
    foster_embedder given = {.size = sizeof given};
    sized_copy(&given, embedder);
    /* A runtime that the library may be waiting for could not share bdwgc with most embedders. */
    foster_status status = given.needs_no_interior_pointers ? FOSTER_OK : init_stop_waiting();
    if (status == FOSTER_OK) {
        status = library_check();
    }
    if (status == FOSTER_OK) {
        saved_host_state saved = host_state_save();
        lock_acquire_outside(&embed_lock);
        status = take_embedder(embedder, &given);
        foster_lock_release(&embed_lock);
        host_state_restore(saved);
    }
    return status;
}
