/* Builds and prints thread dumps. The other threads are held only while their raw traces are
 * captured. A thread that is in C or asleep need not stop for that, so a deadlock does not block a
 * dump. */
#include "runtime/trace/dump.h"

#include "runtime/text/print.h"
#include "runtime/trace/resolve.h"
#include "runtime/value/map.h"
#include "runtime/vm/stack/stack.h"
#include "runtime/vm/state/fiber-table.h"

#include <inttypes.h>

enum { LONGEST_AWAITED = 100 };

static void measure_stacks(thread_report *report, const vm_thread *thread) {
    const activation *innermost = innermost_activation(thread);
    if (innermost != NULL) {
        const void *deepest = is_in_foreign_call(innermost)
                                  ? (const void *)innermost->state.foreign.call
                                  : (const void *)innermost->entry->span_base;
        if (on_own_stack(thread, deepest)) {
            report->c_stack_used = (uintptr_t)report->info.stack.high - (uintptr_t)deepest;
        }
    }
    for (const vm_entry *entry = NULL; (entry = next_entry_of(thread, entry)) != NULL;) {
        for (const activation *each = entry->current; each != NULL; each = outer_in_entry(each)) {
            report->scheme_stack_used += stack_slots_in_use(each) * sizeof(value);
        }
    }
}

/* Reports on a held thread, or on the caller. The report's `frames` are still a raw trace. */
static thread_report *report_thread(context *cx, vm_thread *thread) {
    const scheme_thread *identity = identity_of(cx, thread);
    thread_report *report = identity != NULL ? allocate(cx, sizeof *report) : NULL;
    if (report != NULL) {
        report->thread = identity;
        report->info.size = sizeof report->info;
        foster_thread_describe(thread->record, &report->info);
        report->activity = activity_of(thread);
        report->wait = report_wait(identity);
        report->frames =
            thread == thread_of(cx) ? capture_whole_trace(cx) : capture_held_trace(cx, thread);
        measure_stacks(report, thread);
    }
    return report;
}

/* foster_thread_next gives the newest thread first, so the list is built oldest first. */
static thread_report *report_held_threads(context *cx) {
    thread_report *reports = NULL;
    for (const foster_thread *each = foster_thread_next(NULL); each != NULL;
         each = foster_thread_next(each)) {
        if (belongs_to_world(cx, each->object)) {
            thread_report *older = report_thread(cx, each->object);
            if (older == NULL) {
                return NULL;
            }
            older->next = reports;
            reports = older;
        }
    }
    return reports;
}

/* Sets each report's `blocker`. The map can store a report's address, which looks like a fixnum. */
static bool link_blockers(context *cx, thread_report *reports) {
    map by_thread = {0};
    for (thread_report *each = reports; each != NULL; each = each->next) {
        if (!map_set(cx, &by_thread, object_value(each->thread), (value)each)) {
            return false;
        }
    }
    for (thread_report *each = reports; each != NULL; each = each->next) {
        const value blocker = map_get(&by_thread, each->wait.blocker);
        each->blocker = blocker != ABSENT ? (const thread_report *)blocker : NULL;
    }
    return true;
}

/* Floyd's cycle detection. If `start` is on a cycle, the slow and the fast pointer first meet at
 * `start`. */
static bool is_on_cycle(const thread_report *start) {
    const thread_report *slow = start;
    const thread_report *fast = start;
    do {
        if (fast->blocker == NULL || fast->blocker->blocker == NULL) {
            return false;
        }
        slow = slow->blocker;
        fast = fast->blocker->blocker;
    } while (slow != fast);
    return slow == start;
}

thread_report *report_threads(context *cx) {
    foster_thread_hold_others(cx->thread);
    thread_report *reports = report_held_threads(cx);
    foster_thread_release_others(cx->thread);
    if (reports == NULL || !link_blockers(cx, reports)) {
        return NULL;
    }
    for (thread_report *each = reports; each != NULL; each = each->next) {
        each->deadlocked = is_on_cycle(each);
        each->frames = resolve_trace(cx, each->frames);
        if (each->frames == FAILED) {
            return NULL;
        }
        yield_to_collector(cx);
    }
    return reports;
}

bool print_wait(context *cx, byte_buffer *out, const thread_report *report) {
    const wait_report wait = report->wait;
    return buffer_format(cx, out, "%s", wait_kind_name(wait.kind)) &&
           (!is_true(wait.object) ||
            (buffer_format(cx, out, " ") &&
             print_value(cx, out, wait.object, PRINT_WRITE, LONGEST_AWAITED)));
}

static bool print_name(context *cx, byte_buffer *out, const thread_report *report) {
    return buffer_format(cx, out, "thread %" PRIu64 " \"%s\"", (uint64_t)report->thread->id,
                         report->info.name);
}

static bool print_heading(context *cx, byte_buffer *out, const thread_report *report) {
    return print_name(cx, out, report) &&
           buffer_format(cx, out, " (%s, OS id %" PRIu64 "): %s%s\n",
                         report->thread->adopted ? "adopted" : "native", report->info.os_id,
                         activity_name(report->activity), report->deadlocked ? ", deadlocked" : "");
}

static bool print_wait_line(context *cx, byte_buffer *out, const thread_report *report) {
    const char *link = report->wait.kind == WAIT_JOIN ? ", which is " : ", held by ";
    return report->wait.kind == WAIT_NONE ||
           (buffer_format(cx, out, "  ") && print_wait(cx, out, report) &&
            (report->blocker == NULL ||
             (buffer_format(cx, out, "%s", link) && print_name(cx, out, report->blocker))) &&
            buffer_format(cx, out, "\n"));
}

static bool print_stacks(context *cx, byte_buffer *out, const thread_report *report) {
    const foster_stack stack = report->info.stack;
    return buffer_format(cx, out, "  C stack 0x%" PRIxPTR "-0x%" PRIxPTR, (uintptr_t)stack.low,
                         (uintptr_t)stack.high) &&
           (report->c_stack_used == 0 ||
            buffer_format(cx, out, ", at least %zu bytes used", report->c_stack_used)) &&
           buffer_format(cx, out, "; Scheme stack %zu bytes\n", report->scheme_stack_used);
}

bool print_thread_reports(context *cx, byte_buffer *out, const thread_report *reports,
                          const scheme_thread *left_out) {
    const size_t start = out->size;
    bool succeeded = true;
    for (const thread_report *each = reports; succeeded && each != NULL; each = each->next) {
        succeeded = each->thread == left_out ||
                    ((out->size == start || buffer_format(cx, out, "\n")) &&
                     print_heading(cx, out, each) && print_wait_line(cx, out, each) &&
                     print_stacks(cx, out, each) && print_frames(cx, out, each->frames, 4));
    }
    return succeeded;
}
