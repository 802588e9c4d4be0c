/* Dumps the threads on a signal. The signal handler may run on any thread, in any state, so it only
 * wakes a listener thread, which makes the dump. Each choice of a signal starts a new listener, so
 * choosing again works in the child of a fork too. */
#include "runtime/trace/listener.h"

#include "runtime/os/catch.h"
#include "runtime/trace/dump.h"
#include "runtime/vm/boundary/host-to-scheme.h"

#include <string.h>

static _Atomic uint32_t changes; /* counts changes to the next two variables */
static atomic_bool signalled;
static _Atomic uintptr_t active_listener; /* the serial of the listener to use; 0 for none */

static void announce_change(void) {
    changes++;
    foster_wake_all(&changes);
}

static void notice_signal(void) {
    signalled = true;
    announce_change();
}

static void write_outside(void *data) {
    const byte_buffer *text = data;
    os_write_error((const char *)text->bytes, text->size);
}

/* Not inlined, so that its locals lie in the span, where the collector scans them. */
__attribute__((noinline)) static bool write_dump(context *cx) {
    byte_buffer text = {0};
    const thread_report *reports = report_threads(cx);
    if (reports == NULL || !buffer_format(cx, &text, "foster: a dump of all threads\n") ||
        !print_thread_reports(cx, &text, reports, thread_of(cx)->identity)) {
        return false;
    }
    foster_thread_outside(cx->thread, write_outside, &text);
    return true;
}

static void say(const char *text) {
    os_write_error(text, strlen(text));
}

static void dump(void) {
    context *cx;
    foster_status status = host_enter(&cx, __builtin_frame_address(0), ENTRY_CALL);
    if (status == FOSTER_OK) {
        status = write_dump(cx) ? FOSTER_OK : FOSTER_OUT_OF_MEMORY;
        host_leave(cx);
    }
    if (status != FOSTER_OK) {
        say("foster: cannot dump the threads: ");
        say(foster_status_text(status));
        say("\n");
    }
}

static void listen_for_signal(void *serial) {
    foster_thread *thread = NULL;
    if (foster_thread_adopt(&thread) != FOSTER_OK) {
        return;
    }
    for (uint32_t seen = changes; active_listener == (uintptr_t)serial; seen = changes) {
        if (atomic_exchange(&signalled, false)) {
            dump();
        }
        foster_thread_enter(thread, __builtin_frame_address(0));
        foster_thread_wait(thread, &changes, seen, FOSTER_NEVER);
        foster_thread_safepoint(thread);
        foster_thread_leave(thread);
    }
}

typedef struct {
    int number;
    const char *refusal;
} choice;

static void choose_outside(void *data) {
    static uintptr_t latest_serial;
    choice *request = data;
    request->refusal = foster_threads_use_signal(request->number)
                           ? "that signal is the collector's"
                           : os_catch_signal(request->number, notice_signal);
    if (request->refusal != NULL) {
        return;
    }
    active_listener = request->number != 0 ? ++latest_serial : 0;
    announce_change();
    if (request->number != 0 && foster_thread_spawn("foster-dump", 0, listen_for_signal,
                                                    (void *)latest_serial) != FOSTER_OK) {
        os_catch_signal(0, notice_signal);
        request->refusal = "the listener's thread did not start";
    }
}

bool dump_on_signal(context *cx, int number) {
    static foster_lock lock;
    choice request = {number, NULL};
    foster_lock_acquire(cx->thread, &lock);
    foster_thread_outside(cx->thread, choose_outside, &request);
    foster_lock_release(&lock);
    if (request.refusal != NULL) {
        fail(cx, ERROR_GENERAL, NIL, "cannot dump on signal %d: %s", number, request.refusal);
    }
    return request.refusal == NULL;
}
