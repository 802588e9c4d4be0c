/* Accepts the adapter, and has it build and free each thread's object. */
#include "threads/adopt/adapter.h"

#include "common/sized-struct.h"
#include "threads/base/library.h"
#include "threads/base/status.h"
#include "threads/bdwgc/registration.h"
#include "threads/safepoint/lock.h"

foster_status foster_threads_set_adapter(const foster_adapter *adapter) {
    static foster_lock lock;
    static foster_adapter accepted;
    if (adapter == NULL || !sized_is_understood(adapter, sizeof *adapter)) {
        return refuse_with(
            FOSTER_INVALID_ARGUMENT,
            "the adapter is NULL, its size is not set, or it is from a later release");
    }
    foster_adapter given = {.size = sizeof given};
    sized_copy(&given, adapter);
    if (given.create_thread == NULL) {
        return refuse_with(FOSTER_INVALID_ARGUMENT, "the adapter has no create_thread");
    }
    lock_acquire_outside(&lock);
    if (atomic_load(&the_adapter) == NULL) {
        accepted = given;
        atomic_store(&the_adapter, &accepted);
    }
    foster_lock_release(&lock);
    if (given.create_thread != accepted.create_thread ||
        given.destroy_thread != accepted.destroy_thread) {
        return refuse_with(FOSTER_CONFLICT, "the process already has another adapter");
    }
    return FOSTER_OK;
}

void *foster_adapter_object(void) {
    const thread_record *r = record_current();
    return r != NULL ? r->adapter_object : NULL;
}

foster_status adapter_build_object(thread_record *r) {
    r->adapter_stage = STAGE_BUILDING;
    const foster_status status =
        atomic_load(&the_adapter)->create_thread(&r->head.stack, &r->adapter_object);
    if (status == FOSTER_OK) {
        r->adapter_stage = STAGE_BUILT;
    } else {
        r->adapter_stage = STAGE_UNADOPTED;
        r->adapter_object = NULL;
    }
    return status;
}

/* Not inlined, since on a fiber bdwgc scans only the frames below this one. */
__attribute__((noinline)) void adapter_destroy_object(thread_record *r) {
    if (r->adapter_stage != STAGE_BUILT || r->adapter_object == NULL) {
        return;
    }
    const foster_adapter *adapter = atomic_load(&the_adapter);
    registration_begin(this_record, registration_bottom(this_record, __builtin_frame_address(0)));
    if (adapter->destroy_thread != NULL) {
        adapter->destroy_thread(r->adapter_object);
    }
    r->adapter_object = NULL;
    registration_end(this_record);
}
