/* Enters Scheme, runs a callback's procedure, and leaves. Read it from the bottom up. Once a thread
 * is adopted, these steps take no lock, call no malloc, and write nothing that threads share,
 * unless the call fails, is on a fiber, or returns a string. All of it is light code, which runs on
 * during a collection.
 *
 * On a fiber, a call may end on another thread than it began on. So any code that uses a
 * thread-local after the procedure has run is kept in a function that is not inlined, where the
 * thread-local's address is looked up afresh. */
#include "ffi/callback/run.h"

#include "ffi/callback/apply.h"
#include "ffi/callback/recover.h"
#include "ffi/callback/release.h"
#include "ffi/callback/way-in.h"
#include "ffi/status/status-inline.h"
#include "runtime/vm/boundary/host-to-scheme-inline.h"
#include "runtime/vm/deadline/cleanup-allowance.h"
#include "runtime/vm/run/run-procedure-inline.h"
#include "runtime/vm/sandbox/enter.h"

/* Returns the trampoline's callback, which the activation then keeps alive; or NULL if the callback
 * has been released, or belongs to an earlier world. A racing release is harmless, because no
 * collection can come between the load and activation_keep. */
static inline c_callback *take_callback(const context *cx, const trampoline *from) {
    c_callback *self = __atomic_load_n(&from->callback, __ATOMIC_ACQUIRE);
    if (UNLIKELY(self == NULL ||
                 __atomic_load_n(&from->generation, __ATOMIC_RELAXED) != cx->world->generation)) {
        return NULL;
    }
    activation_keep(callback_activation(cx), tag_pointer(self, TAG_OBJECT));
    return self;
}

/* Whether an earlier callback under the same foreign call has found that call to be out of time, or
 * interrupted. */
static inline bool follows_abort(const context *cx) {
    const activation *caller = parent_of(callback_activation(cx));
    return UNLIKELY(caller != NULL) && caller->state.failure.pending.kind == TRANSFER_ABORT;
}

/* The general path. Returns whether the failure hook is to be told. It is not inlined, so that its
 * locals lie in the span that the collector scans. */
__attribute__((noinline)) static bool run_general(context *cx, const incoming_call *call) {
    c_callback *self = take_callback(cx, call->trampoline);
    if (UNLIKELY(self == NULL || (self->lifetime == CALLBACK_FOR_ONE_USE &&
                                  !callback_release(cx, object_value(self))))) {
        refuse_call(call, FOSTER_STALE);
        return true;
    }
    if (UNLIKELY(follows_abort(cx)) && (self->fallback_procedure == FALSE_VALUE ||
                                        is_used_up(parent_of(callback_activation(cx))))) {
        skip_call_after_abort(cx, self, call);
        return false;
    }
    if (UNLIKELY((self->sandbox != NULL && !enter_sandbox(cx, self->sandbox)) ||
                 !apply_callback(cx, self, call))) {
        return recover_from_failure(cx, call);
    }
    status_succeed_on(thread_of(cx));
    return false;
}

/* Goes on from a way in that has left without C's result. Its own result is as run_general's. */
__attribute__((noinline)) static bool finish_compiled(context *cx, const incoming_call *call,
                                                      value outcome) {
    activation *self = callback_activation(cx);
    if (outcome == DECLINING) {
        self->run.saved.fp = NULL;
        return run_general(cx, call);
    }
    const callback_head *head = object_of(self->run.origin.kept);
    if (UNLIKELY(!return_to_c(cx, head->type, finish_run(cx, self, outcome), call->result))) {
        return recover_from_failure(cx, call);
    }
    status_succeed_on(thread_of(cx));
    return false;
}

/* The compiled path, which leaves every other case to run_general. The collector need not scan its
 * locals, since the activation keeps all that it uses. */
__attribute__((always_inline)) static inline bool run_compiled(vm_entry *entry,
                                                               const incoming_call *call) {
    context *cx = &entry->cx;
    const c_callback *self = take_callback(cx, call->trampoline);
    value outcome;
    if (UNLIKELY(self == NULL) || UNLIKELY(follows_abort(cx)) ||
        (self->sandbox != NULL && UNLIKELY(!try_sandbox_call(entry, self->sandbox))) ||
        UNLIKELY(!run_by_way_in(entry, self, call->received, &outcome))) {
        return run_general(cx, call);
    }
    if (UNLIKELY(entry->base.run.saved.fp != NULL)) {
        return finish_compiled(cx, call, outcome);
    }
    *(uint64_t *)call->result = bits_of(outcome);
    status_succeed_on(entry->thread);
    return false;
}

/* Tells the failure hook, and restores the host's errno. Like the callback's procedure, the hook
 * may move the fiber to another thread. */
__attribute__((cold, noinline)) static void report_failure(sys_errors host_errors) {
    status_report();
    sys_errors_write(host_errors);
}

/* `call` lies in the outermost of the runtime's C frames, so its address is the span's base. */
__attribute__((always_inline)) static inline void enter_and_run(const incoming_call *call,
                                                                bool is_compiled) {
    vm_entry *entry = NULL;
    const foster_status status = host_enter_inline(&entry, call, ENTRY_CALLBACK);
    if (UNLIKELY(status != FOSTER_OK)) {
        const sys_errors host_errors = sys_errors_read();
        refuse_call(call, status);
        report_failure(host_errors);
        return;
    }
    const sys_errors host_errors = os_errors_read(entry->thread->errors);
    entry->base.run.origin.c_caller = call;
    const bool report = is_compiled ? run_compiled(entry, call) : run_general(&entry->cx, call);
    const vm_thread *thread = host_leave_inline(entry);
    if (UNLIKELY(report)) {
        report_failure(host_errors);
    } else {
        os_errors_write(thread->errors, host_errors);
    }
}

static void handle_libffi_call(ffi_cif *cif, void *result, void **arguments, void *from) {
    (void)cif;
    enter_and_run(&(incoming_call){from, result, .addresses = arguments}, false);
}

static uint64_t handle_compiled_call(const received_arguments *arguments, const c_receiver *from) {
    uint64_t result = 0;
    enter_and_run(&(incoming_call){(const trampoline *)from, &result, .received = arguments}, true);
    return result;
}

const trampoline_handlers callback_handlers = {handle_libffi_call, handle_compiled_call};
