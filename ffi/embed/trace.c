/* Traces, dumps and profiles for the host. */
#include "ffi/embed/request.h"
#include "ffi/status/copy-trace.h"
#include "runtime/trace/dump.h"
#include "runtime/trace/fault.h"
#include "runtime/trace/listener.h"
#include "runtime/trace/profile.h"
#include "runtime/trace/profiler.h"
#include "runtime/trace/resolve.h"
#include "runtime/value/pair.h"

#include <stdlib.h>
#include <string.h>

/* ---- Traces ---- */

typedef struct {
    foster_ref object;
    foster_frame **out;
} trace_arguments;

static value copy_condition_trace(context *cx, request *self, void *data) {
    const trace_arguments *arguments = data;
    const value found =
        given_value_that(cx, self, arguments->object, "object", is_condition, "a condition");
    return done_if(found != FAILED &&
                   copy_trace(cx, slot_get(&as_condition(found)->trace), arguments->out));
}

foster_status foster_condition_trace(foster_ref object, foster_frame **out) {
    trace_arguments arguments = {object, out};
    return request_fill(REQUEST(copy_condition_trace, &arguments), (void *)out,
                        sizeof(foster_frame *));
}

static value copy_current_trace(context *cx, request *self __attribute__((unused)), void *out) {
    const value trace = capture_whole_trace(cx);
    return is_true(trace) ? done_if(copy_trace(cx, trace, out)) : out_of_memory(cx);
}

foster_status foster_current_trace(foster_frame **out) {
    return request_fill(REQUEST(copy_current_trace, (void *)out), (void *)out,
                        sizeof(foster_frame *));
}

static value choose_faults(context *cx, request *self, void *wanted) {
    return refuse(self, FOSTER_SYSTEM_ERROR, done_if(trace_faults(cx, *(const int *)wanted != 0)));
}

foster_status foster_trace_faults(int wanted) {
    return request_run(REQUEST(choose_faults, &wanted), NULL);
}

/* ---- Threads ---- */

static bool add_report(context *cx, host_block *block, const thread_report *report,
                       foster_thread_report *copy) {
    byte_buffer wait = {0};
    if (!print_wait(cx, &wait, report)) {
        return false;
    }
    *copy =
        (foster_thread_report){.thread = report->thread->id,
                               .os_id = report->info.os_id,
                               .adopted = report->thread->adopted,
                               .state = activity_name(report->activity),
                               .stack = report->info.stack,
                               .c_stack_used = report->c_stack_used,
                               .scheme_stack_used = report->scheme_stack_used,
                               .holder = report->blocker != NULL ? report->blocker->thread->id : 0,
                               .deadlocked = report->deadlocked};
    copy->name = block_add_text(block, report->info.name, strlen(report->info.name));
    copy->wait = block_add_text(block, wait.bytes, wait.size);
    return block_add_frames(cx, block, report->frames, &copy->trace);
}

static bool lay_out_reports(context *cx, host_block *block, const void *reports) {
    foster_thread_report *previous = NULL;
    for (const thread_report *each = reports; each != NULL; each = each->next) {
        foster_thread_report unplaced;
        foster_thread_report *place = block_take(block, sizeof *place);
        if (!add_report(cx, block, each, place != NULL ? place : &unplaced)) {
            return false;
        }
        if (previous != NULL) {
            previous->next = place;
        }
        previous = place;
    }
    return true;
}

static value copy_reports(context *cx, request *self __attribute__((unused)), void *out) {
    const thread_report *reports = report_threads(cx);
    void *block = NULL;
    const bool whole = reports != NULL && make_block(cx, lay_out_reports, reports, &block);
    *(foster_thread_report **)out = block;
    return done_if(whole);
}

foster_status foster_thread_reports(foster_thread_report **out) {
    return request_fill(REQUEST(copy_reports, (void *)out), (void *)out,
                        sizeof(foster_thread_report *));
}

static bool copy_text(context *cx, const byte_buffer *text, char **out) {
    *out = copy_for_host(cx, text->size > 0 ? (const char *)text->bytes : "", text->size);
    return *out != NULL;
}

static value copy_dump(context *cx, request *self __attribute__((unused)), void *out) {
    const thread_report *reports = report_threads(cx);
    byte_buffer text = {0};
    return done_if(reports != NULL && print_thread_reports(cx, &text, reports, NULL) &&
                   copy_text(cx, &text, (char **)out));
}

foster_status foster_dump_threads(char **out) {
    return request_fill(REQUEST(copy_dump, (void *)out), (void *)out, sizeof(char *));
}

static value choose_signal(context *cx, request *self, void *number) {
    return refuse(self, FOSTER_INVALID_ARGUMENT, done_if(dump_on_signal(cx, *(const int *)number)));
}

foster_status foster_dump_on_signal(int number) {
    return request_run(REQUEST(choose_signal, &number), NULL);
}

/* ---- The profiler ---- */

static value begin_profile(context *cx, request *self, void *data) {
    const unsigned rate = *(const unsigned *)data;
    if (rate > HIGHEST_SAMPLE_RATE) {
        return refuse(self, FOSTER_INVALID_ARGUMENT,
                      fail(cx, ERROR_RANGE, NIL, "expected at most %d samples a second, got %u",
                           HIGHEST_SAMPLE_RATE, rate));
    }
    return refuse(self, FOSTER_CONFLICT,
                  done_if(start_profiler(cx, rate != 0 ? rate : USUAL_SAMPLE_RATE)));
}

foster_status foster_profile_start(unsigned rate) {
    return request_run(REQUEST(begin_profile, &rate), NULL);
}

typedef struct {
    bool wants_table, wants_folded;
    char *table, *folded;
} profile_arguments;

static value end_profile(context *cx, request *self, void *data) {
    profile_arguments *arguments = data;
    const value profile = refuse(self, FOSTER_CONFLICT, stop_profiler(cx));
    byte_buffer table = {0};
    byte_buffer folded = {0};
    return done_if(profile != FAILED &&
                   (!arguments->wants_table || (print_profile_table(cx, &table, profile) &&
                                                copy_text(cx, &table, &arguments->table))) &&
                   (!arguments->wants_folded || (print_folded_stacks(cx, &folded, profile) &&
                                                 copy_text(cx, &folded, &arguments->folded))));
}

foster_status foster_profile_stop(char **table, char **folded) {
    profile_arguments arguments = {table != NULL, folded != NULL, NULL, NULL};
    const foster_status status = request_run(REQUEST(end_profile, &arguments), NULL);
    if (status != FOSTER_OK) {
        free(arguments.table);
        arguments.table = NULL;
    }
    if (table != NULL) {
        *table = arguments.table;
    }
    if (folded != NULL) {
        *folded = arguments.folded;
    }
    return status;
}
