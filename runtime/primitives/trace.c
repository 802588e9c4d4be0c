/* What (foster trace) builds on. A frame and a thread's report come as vectors, for it to wrap. */
#include "runtime/number/integer.h"
#include "runtime/trace/dump.h"
#include "runtime/trace/fault.h"
#include "runtime/trace/listener.h"
#include "runtime/trace/profile.h"
#include "runtime/trace/profiler.h"
#include "runtime/trace/resolve.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/value/vector.h"

#include <limits.h>

static value text_if(context *cx, bool whole, byte_buffer *text) {
    return whole && buffer_append(cx, text, "", 1) ? string_from_c(cx, (const char *)text->bytes)
                                                   : FAILED;
}

PRIMITIVE(current_frames, "(%current-frames)", "The frames of this thread.") {
    const value trace = capture_whole_trace(cx);
    return is_true(trace) ? resolve_trace(cx, trace) : out_of_memory(cx);
}

PRIMITIVE(condition_frames, "(%condition-frames obj)",
          "The frames where obj was first raised, if it is an error object.") {
    return is_condition(args[0]) ? resolve_trace(cx, slot_get(&as_condition(args[0])->trace)) : NIL;
}

PRIMITIVE(trace_frames, "(%trace-frames trace)", "The frames of the trace that a failure kept.") {
    return resolve_trace(cx, args[0]);
}

static value report_vector(context *cx, const thread_report *report) {
    const value parts =
        LIST(cx, object_value(report->thread), string_from_c(cx, report->info.name),
             integer_from_uint64(cx, report->info.os_id), make_boolean(report->thread->adopted),
             intern_c(cx, activity_name(report->activity)),
             report->info.stack.high == NULL
                 ? FALSE_VALUE
                 : cons(cx, integer_from_uint64(cx, (uintptr_t)report->info.stack.low),
                        integer_from_uint64(cx, (uintptr_t)report->info.stack.high)),
             integer_from_uint64(cx, report->c_stack_used),
             integer_from_uint64(cx, report->scheme_stack_used), report->wait.object,
             report->wait.blocker, make_boolean(report->deadlocked), report->frames);
    return parts != FAILED ? vector_from_list(cx, parts) : FAILED;
}

PRIMITIVE(thread_reports, "(%thread-reports)", "A vector about each thread, in a list.") {
    const thread_report *reports = report_threads(cx);
    list_builder vectors = EMPTY_LIST_BUILDER;
    for (const thread_report *each = reports; each != NULL; each = each->next) {
        list_add(cx, &vectors, report_vector(cx, each));
    }
    return reports != NULL ? vectors.head : FAILED;
}

PRIMITIVE(thread_dump, "(%thread-dump)", "A dump of all threads, as a string.") {
    const thread_report *reports = report_threads(cx);
    byte_buffer text = {0};
    return text_if(cx, reports != NULL && print_thread_reports(cx, &text, reports, NULL), &text);
}

static bool is_signal_choice(value v) {
    return v == FALSE_VALUE || (is_fixnum(v) && fixnum_of(v) > 0 && fixnum_of(v) <= SHRT_MAX);
}

PRIMITIVE(dump_threads_on_signal, "(dump-threads-on-signal number)",
          "From now on that signal dumps all threads to standard error. #f ends that.") {
    EXPECT(is_signal_choice, args[0], "a signal's number or #f");
    return dump_on_signal(cx, is_true(args[0]) ? (int)fixnum_of(args[0]) : 0) ? UNSPECIFIED
                                                                              : FAILED;
}

PRIMITIVE(trace_faults, "(trace-faults on?)",
          "Sets whether a hardware fault under Scheme code prints a trace before it is handled.") {
    EXPECT(is_boolean, args[0], "a boolean");
    return trace_faults(cx, is_true(args[0])) ? UNSPECIFIED : FAILED;
}

PRIMITIVE(start_profiler, "(start-profiler [rate])",
          "Starts to sample all threads, rate times a second; by default, 1000.") {
    const value rate = OPTIONAL(0, make_fixnum(USUAL_SAMPLE_RATE));
    if (!is_fixnum(rate) || fixnum_of(rate) < 1 || fixnum_of(rate) > HIGHEST_SAMPLE_RATE) {
        return fail(cx, ERROR_RANGE, LIST(cx, rate), "expected from 1 to %d samples a second, got",
                    HIGHEST_SAMPLE_RATE);
    }
    return start_profiler(cx, (unsigned)fixnum_of(rate)) ? UNSPECIFIED : FAILED;
}

PRIMITIVE(stop_profiler, "(%stop-profiler)", "Stops it, and gives its rate and its stacks.") {
    return stop_profiler(cx);
}

PRIMITIVE(profile_table, "(%profile-table data)", "The table of what %stop-profiler gave.") {
    byte_buffer text = {0};
    return text_if(cx, print_profile_table(cx, &text, args[0]), &text);
}

PRIMITIVE(folded_stacks, "(%folded-stacks data)", "The same as folded stacks.") {
    byte_buffer text = {0};
    return text_if(cx, print_folded_stacks(cx, &text, args[0]), &text);
}
