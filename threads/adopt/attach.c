/* foster_thread_call, attach and detach: registration with bdwgc at the host's request, for C code
 * that uses bdwgc itself. */
#include "threads/adopt/adapter.h"
#include "threads/adopt/adoption.h"
#include "threads/base/host-state.h"
#include "threads/base/library.h"
#include "threads/base/status.h"
#include "threads/bdwgc/access.h"
#include "threads/bdwgc/registration.h"
#include "threads/bdwgc/sharing.h"

/* A host that asks for registration is another user of bdwgc. */
static void announce(thread_record *r) {
    if (!sharing_has_begun()) {
        access_lock();
        sharing_announce(false);
        sharing_update(r);
        access_unlock();
    }
}

/* An adapter may have been set since the thread's first call. */
static foster_status adopt_if_new(thread_record *r) {
    if (r->adapter_stage != STAGE_UNADOPTED) {
        return FOSTER_OK;
    }
    if (atomic_load(&the_adapter) != NULL) {
        return adoption_run(r, adapter_build_object);
    }
    return r->is_adopted ? FOSTER_OK : adoption_run(r, NULL);
}

/* Registers the caller. `whole_stack` says that the frames above `frame` must be scanned too. It is
 * inlined, since every return that follows a system call is mispredicted. */
__attribute__((always_inline)) static inline foster_status begin_for_host(void *frame,
                                                                          bool whole_stack) {
    foster_status status = library_check();
    if (status != FOSTER_OK) {
        return status;
    }
    saved_host_state saved = host_state_save();
    status = record_prepare();
    if (status == FOSTER_OK && whole_stack && !record_stack_contains(this_record, frame)) {
        status =
            refuse_with(FOSTER_CONFLICT, "the bottom of this stack is unknown, as on a fiber: use "
                                         "foster_thread_call instead of attaching");
    }
    if (status == FOSTER_OK) {
        announce(this_record);
        registration_begin(this_record, registration_bottom(this_record, frame));
        status = adopt_if_new(this_record);
        if (status != FOSTER_OK) {
            registration_end(this_record);
        }
    }
    host_state_restore(saved);
    return status;
}

static void end_for_host(void) {
    saved_host_state saved = host_state_save();
    registration_end(this_record);
    host_state_restore(saved);
}

__attribute__((noinline)) foster_status foster_thread_call(void (*body)(void *), void *data) {
    if (body == NULL) {
        return refuse_with(FOSTER_INVALID_ARGUMENT, "foster_thread_call was given no function");
    }
    /* On a fiber the caller's frames are not scanned, so this frame keeps `data` alive. */
    void *volatile kept[1] = {data};
    char *frame = __builtin_frame_address(0);
    foster_status status = begin_for_host(frame, false);
    if (status == FOSTER_OK) {
        body(kept[0]);
        end_for_host();
    }
    return status;
}

foster_status foster_thread_attach(void) {
    foster_status status = begin_for_host(__builtin_frame_address(0), true);
    if (status == FOSTER_OK) {
        this_record->attachments++;
    }
    return status;
}

foster_status foster_thread_detach(void) {
    if (record_current() == NULL || this_record->attachments == 0) {
        return refuse_with(FOSTER_NOT_ATTACHED, "foster_thread_detach has no attach to match");
    }
    this_record->attachments--;
    end_for_host();
    return FOSTER_OK;
}
