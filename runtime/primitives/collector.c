/* What Scheme code can ask of the collector. */
#include "runtime/number/number.h"
#include "runtime/text/open-files.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/symbol.h"
#include "runtime/vm/deadline/cleanup-allowance.h"
#include "runtime/vm/state/counters.h"

/* A collection cannot be cut short, so a cleanup starts none that would outlast its allowance. */
static bool has_time_to_collect(const context *cx) {
    foster_threads_statistics now = {.size = sizeof now};
    foster_threads_get_statistics(&now);
    return !would_overrun(current_activation(cx), (int64_t)now.pause_max);
}

PRIMITIVE(collect_garbage, "(collect-garbage)",
          "Runs a full collection, and returns #t; or #f if collection is inhibited, as within "
          "without-collection, or if a cleanup after a deadline has too little time left.") {
    return has_time_to_collect(cx) ? collect_and_close_files(cx) : FALSE_VALUE;
}

typedef struct {
    const char *name;
    uint64_t number;
} figure;

static value alist_of(context *cx, const figure *figures, size_t count) {
    list_builder entries = EMPTY_LIST_BUILDER;
    for (size_t i = 0; i < count; i++) {
        const value name = kept_symbol(cx, figures[i].name);
        list_add(cx, &entries, cons(cx, name, integer_from_uint64(cx, figures[i].number)));
    }
    return entries.head;
}

PRIMITIVE(collector_statistics, "(collector-statistics)",
          "An association list of Foster's counters for the whole process, by symbol. Sizes "
          "are in bytes, and times in nanoseconds.") {
    foster_threads_statistics now = {.size = sizeof now};
    const foster_status status = foster_threads_get_statistics(&now);
    if (status != FOSTER_OK) {
        return fail(cx, ERROR_GENERAL, NIL, "%s", foster_status_text(status));
    }
    const vm_counts counts = read_counts(cx);
    const figure figures[] = {
        {"collections", now.collections},
        {"heap-size", now.heap_size},
        {"heap-in-use", now.heap_in_use},
        {"max-heap-size", now.max_heap_size},
        {"bytes-allocated", now.bytes_allocated},
        {"adoptions", now.adoptions},
        {"live-threads", now.live_threads},
        {"pause-total", now.pause_total},
        {"pause-max", now.pause_max},
        {"time-to-safepoint-total", now.time_to_safepoint_total},
        {"time-to-safepoint-max", now.time_to_safepoint_max},
        {"entries", counts.entries},
        {"trace-time", counts.trace_time},
        {"unique-traces", now.unique_traces},
        {"repeated-traces", now.repeated_traces},
        {"verified-collections", now.verified_collections},
        {"bad-roots", now.bad_roots},
        {"waits-for-memory", now.waits_for_memory},
        {"waits-for-large-object", now.waits_for_large_object},
        {"waits-for-stores", now.waits_for_stores},
        {"waits-for-weak-read", now.waits_for_weak_read},
        {"waits-for-other-code", now.waits_for_other_code},
    };
    return alist_of(cx, figures, COUNT_OF(figures));
}

LIGHT_PRIMITIVE(
    collector_waits, "(collector-waits)",
    "An association list of how often this thread has waited for a collection, by cause: "
    "memory, large-object, stores, weak-read and other-code.") {
    const figure figures[] = {
        {"memory", foster_thread_waits(FOSTER_WAITED_FOR_MEMORY)},
        {"large-object", foster_thread_waits(FOSTER_WAITED_FOR_LARGE_OBJECT)},
        {"stores", foster_thread_waits(FOSTER_WAITED_FOR_STORES)},
        {"weak-read", foster_thread_waits(FOSTER_WAITED_FOR_WEAK_READ)},
        {"other-code", foster_thread_waits(FOSTER_WAITED_FOR_OTHER_CODE)},
    };
    return alist_of(cx, figures, COUNT_OF(figures));
}

PRIMITIVE(inhibit_collection, "(%inhibit-collection)", "Binds GC-inhibit on this thread.") {
    foster_thread_inhibit(cx->thread);
    modify(current_activation(cx))->inhibitions++;
    entry_of(cx)->inhibitions++;
    return UNSPECIFIED;
}

PRIMITIVE(uninhibit_collection, "(%uninhibit-collection)",
          "Undoes one %inhibit-collection, unless a shift has.") {
    activation *self = current_activation(cx);
    if (self->state.inhibitions > 0) {
        modify(self)->inhibitions--;
        entry_of(cx)->inhibitions--;
        foster_thread_uninhibit(cx->thread);
    }
    return UNSPECIFIED;
}
