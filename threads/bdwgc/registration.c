/* Registers and unregisters threads with bdwgc, and keeps bdwgc's signals unblocked while a thread
 * is registered. */
#include "threads/bdwgc/registration.h"

#include "threads/bdwgc/allocation-audit.h"
#include "threads/os/bdwgc.h"

static atomic_bool uses_signals;

int foster_threads_use_signal(int number) {
    const sys_stop_signals used = bdwgc_signals();
    return number > 0 && (number == used.suspend || number == used.restart);
}

void registration_use_signals(void) {
    atomic_store(&uses_signals, true);
}

void *registration_bottom(const thread_record *r, void *frame) {
    return record_stack_contains(r, frame) ? r->head.stack.high : frame;
}

/* Registers the caller, and returns false if it was registered already. GC_get_my_stackbottom
 * returns the object that bdwgc allocated for the thread, which the audit must be told of. */
static bool register_with(void *bottom) {
    struct GC_stack_base base = {.mem_base = bottom};
    const bool is_new = GC_register_my_thread(&base) == GC_SUCCESS;
    if (is_new && !atomic_load(&uses_signals)) {
        audit_note_object(GC_get_my_stackbottom(&base));
    }
    return is_new;
}

/* Reading the mask costs less than changing it, and a thread seldom changes its habit. */
static void unblock_signals(thread_record *r) {
    const sys_stop_signals signals = bdwgc_signals();
    if (sys_signals_any(r->unblocked) || sys_signals_are_blocked(signals)) {
        r->unblocked = sys_signals_unblock(signals);
    }
    r->has_unblocked = true;
}

void registration_begin(thread_record *r, void *bottom) {
    if (!r->has_unblocked && atomic_load(&uses_signals)) {
        unblock_signals(r);
    }
    if (r->registrations++ == 0) {
        r->owns_registration = register_with(bottom);
        record_set_state(r, FOSTER_THREAD_REGISTERED);
    }
}

void registration_end(thread_record *r) {
    if (--r->registrations > 0) {
        return;
    }
    if (r->owns_registration) {
        GC_unregister_my_thread();
    }
    if (r->has_unblocked) {
        sys_signals_block(r->unblocked);
        r->has_unblocked = false;
    }
    record_set_state(r, FOSTER_THREAD_OUTSIDE);
}

bool registration_make_permanent(thread_record *r) {
    if (r->registrations > 0 || !record_stack_contains(r, __builtin_frame_address(0)) ||
        sys_signals_are_blocked(bdwgc_signals())) {
        return false;
    }
    r->stays_registered = register_with(r->head.stack.high);
    return true;
}

void registration_end_at_exit(thread_record *r) {
    if (r->stays_registered) {
        /* The host may have unregistered the thread, and bdwgc can no longer say reliably whether
         * the thread is registered. So the thread is registered again before it is unregistered. */
        registration_begin(r, __builtin_frame_address(0));
        r->owns_registration = true;
    }
    while (r->registrations > 0) {
        registration_end(r);
    }
}
