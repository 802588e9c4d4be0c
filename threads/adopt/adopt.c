/* Adopts a thread for the embedder, so that it can run managed code. */
#include "threads/adopt/adoption.h"
#include "threads/base/host-state.h"
#include "threads/base/library.h"
#include "threads/base/status.h"
#include "threads/heap/batches.h"
#include "threads/heap/limit.h"

/* The thread is managed while create_thread runs, so that a hold or a fork never sees an object
 * that is half built and still changing. */
static foster_status build_object(thread_record *r) {
    foster_thread_enter(&r->head, __builtin_frame_address(0));
    /* A profiler's ticks from before now were spent in registered calls. */
    foster_thread_take_ticks(&r->head, EMBEDDER_REQUESTS);
    r->stage = STAGE_BUILDING;
    r->headroom = HEADROOM;
    foster_status status = atomic_load(&the_embedder)->create_thread(&r->head);
    if (status == FOSTER_OK) {
        r->stage = STAGE_BUILT;
    } else {
        r->stage = STAGE_UNADOPTED;
        r->head.object = NULL;
        batches_drop(r);
    }
    foster_thread_leave(&r->head);
    return status;
}

/* Kept out of line, so that the fast path saves no registers for it. */
__attribute__((noinline)) static foster_status adopt_slowly(foster_thread **out) {
    if (atomic_load(&the_embedder) == NULL) {
        return refuse_with(FOSTER_NOT_RUNNING, "no runtime has called foster_threads_embed");
    }
    if (record_current() != NULL &&
        (record_is_managed(this_record) || this_record->stage == STAGE_BUILDING)) {
        return refuse_with(FOSTER_CONFLICT,
                           "the thread is already inside the runtime, as it is when a "
                           "signal handler interrupts a call");
    }
    saved_host_state saved = host_state_save();
    foster_status status = record_prepare();
    if (status == FOSTER_OK && this_record->stage == STAGE_UNADOPTED) {
        status = adoption_run(this_record, build_object);
    }
    if (status == FOSTER_OK) {
        *out = &this_record->head;
    }
    host_state_restore(saved);
    return status;
}

foster_status foster_thread_adopt(foster_thread **out) {
    thread_record *r = this_record;
    if (r == NULL || r->stage != STAGE_BUILT || record_is_managed(r) ||
        record_lacks_room(r, __builtin_frame_address(0), FOSTER_STACK_RESERVE)) {
        return adopt_slowly(out);
    }
    *out = &r->head;
    return FOSTER_OK;
}
