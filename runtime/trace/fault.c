/* Reports a hardware fault. The report runs in the signal handler, so the faulting thread's frames
 * do not change under it. It uses neither malloc nor the collected heap, since either may be
 * damaged. */
#include "runtime/trace/fault.h"

#include "runtime/os/catch.h"
#include "runtime/trace/line.h"
#include "runtime/vm/state/vm-thread.h"

#include <string.h>

/* These buffers are static, since the handler's stack may be small. Faults are reported one at a
 * time. */
static recording seen;
static os_caller callers[MOST_CALLERS];
static volatile size_t caller_count;

static void write_line(line *words) {
    line_add(words, "\n");
    os_write_error(words->text, words->size);
}

static bool write_frame(frame_reader *reader, const trace_frame *shown) {
    (void)reader;
    line words = {0};
    line_add(&words, "  ");
    line_add_frame(&words, shown);
    write_line(&words);
    return true;
}

static void write_heading(const os_fault *fault, bool in_foreign_call) {
    line words = {0};
    line_add(&words, "foster: ");
    line_add(&words, fault->name);
    if (!fault->sent) {
        line_add(&words, " at address 0x");
        line_add_number(&words, fault->address, 16);
    }
    line_add(&words, in_foreign_call ? " in foreign code" : " in Foster, as from a bad C pointer");
    write_line(&words);
}

static void unwind(void *unused) {
    (void)unused;
    os_callers_of_signal(callers, &caller_count);
}

/* Writes the C frames between the fault and the innermost foreign call. No entry lies below them,
 * so the recording has no ITEM_HOST for them. */
static void write_foreign_frames(frame_reader *reader, const activation *caller) {
    const uintptr_t below = callers[0].low - sizeof(value);
    const trace_item items[] = {host_item((const void *)below, caller), seen.items[0]};
    read_item(reader, &(raw_trace){items, COUNT_OF(items), callers, caller_count}, 0);
}

static void report_fault(const os_fault *fault) {
    const vm_thread *thread = this_vm_thread();
    const activation *innermost = thread != NULL ? innermost_activation(thread) : NULL;
    if (innermost == NULL || (fault->sent && !is_in_foreign_call(innermost))) {
        return;
    }
    write_heading(fault, is_in_foreign_call(innermost));
    os_attempt(unwind, NULL);
    record_walk(&seen, walk_from(innermost), WALK_WHOLLY, NULL);
    frame_reader reader = {innermost->entry->cx.world, NULL, write_frame, 0};
    if (is_in_foreign_call(innermost) && caller_count > 0) {
        write_foreign_frames(&reader, innermost);
    }
    read_frames(&reader, &(raw_trace){seen.items, seen.count, callers, caller_count});
    memset(&seen, 0, sizeof seen); /* or a collector that scans static data would keep it all */
}

typedef struct {
    bool wanted;
    const char *refusal;
} change;

static void change_outside(void *data) {
    change *request = data;
    request->refusal = os_catch_faults(request->wanted ? report_fault : NULL);
}

bool trace_faults(context *cx, bool wanted) {
    static foster_lock lock;
    change request = {wanted, NULL};
    foster_lock_acquire(cx->thread, &lock);
    foster_thread_outside(cx->thread, change_outside, &request);
    foster_lock_release(&lock);
    if (request.refusal != NULL) {
        fail(cx, ERROR_GENERAL, NIL, "cannot trace faults: %s", request.refusal);
    }
    return request.refusal == NULL;
}
