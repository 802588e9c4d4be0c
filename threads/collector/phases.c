/* The hooks through which each of bdwgc's collections stops managed threads and finds their roots.
 * All here runs under bdwgc's lock, on whichever thread collects.
 *
 * Threads stay stopped until the sweep has been set up, which is a little longer than bdwgc stops
 * its own. They could not refill a batch any sooner, and so no managed thread ever sees a weak link
 * between marking and its clearing. */
#include "threads/collector/phases.h"

#include "threads/allocate/slow-path.h"
#include "threads/base/hooks.h"
#include "threads/base/status.h"
#include "threads/bdwgc/registration.h"
#include "threads/bdwgc/sharing.h"
#include "threads/bdwgc/static-data.h"
#include "threads/check/gc-verify.h"
#include "threads/heap/ephemeron.h"
#include "threads/heap/finalizer.h"
#include "threads/heap/limit.h"
#include "threads/heap/statistics.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/handshake.h"
#include "threads/safepoint/lock.h"

#include <stdio.h>
#include <string.h>

static struct {
    GC_on_collection_event_proc on_event;
    GC_push_other_roots_proc push_roots;
    GC_warn_proc warn;
} chained;

static struct {
    bool stopped, pushed, marked;
    int64_t start, time_to_safepoint;
    GC_push_other_roots_proc hosts_push; /* what the host has since put in this library's place */
    bool push_was_lost;
    bool has_events; /* its events come, so ephemerons will be resolved */
} current;

static void log_once(bool *said, const char *line) {
    if (!*said) {
        *said = true;
        hooks_log(line);
    }
}

static void stop_threads(void) {
    current.start = sys_clock();
    handshake_stop(REQUEST_COLLECT, NULL);
    current.time_to_safepoint = sys_clock() - current.start;
    current.stopped = true;
    current.marked = false;
    batches_drop_all();
}

static event_count collections_ended;

uint32_t foster_collections_ended(uint32_t seen, int64_t deadline) {
    if (sys_clock() < deadline) {
        event_count_wait(&collections_ended, seen, deadline);
    }
    return atomic_load(&collections_ended.count);
}

static void resume_threads(void) {
    current.stopped = current.has_events = false;
    statistics_count_collection(current.time_to_safepoint);
    statistics_count_pause(sys_clock() - current.start);
    foster_threads_statistics now = statistics_read();
    heap_note_collection((size_t)now.heap_in_use);
    event_count_signal(&collections_ended);
    handshake_resume(REQUEST_COLLECT);
    hooks_report_collection(FOSTER_COLLECTION_ENDED, &now);
}

static void *GC_CALLBACK end_eventless_collection(void *data) {
    static bool said;
    handshake_set_recovery(NULL);
    if (current.stopped) {
        log_once(&said, "the host replaced bdwgc's collection-event hook without chaining it");
        resume_threads();
    }
    return data;
}

/* Whoever gets bdwgc's lock knows that the collection is over. */
static void recover(void) {
    saved_host_state saved = host_state_save();
    GC_call_with_alloc_lock(end_eventless_collection, NULL);
    host_state_restore(saved);
}

void foster_push_roots(const void *low, const void *high) {
    if ((uintptr_t)low < (uintptr_t)high) {
        GC_push_all_eager((void *)low, (void *)high);
    }
}

static void push_thread(thread_record *r, const foster_embedder *embedder) {
    for (const span *s = &r->span; s != NULL; s = s->outer) {
        foster_push_roots(s->low, s->high);
    }
    if (r->stage == STAGE_BUILT && embedder->push_thread_roots != NULL) {
        embedder->push_thread_roots(&r->head);
    }
}

static void GC_CALLBACK push_roots(void) {
    if (!current.stopped) { /* no event came */
        stop_threads();
        handshake_set_recovery(recover);
    }
    current.pushed = true;
    static_data_push_roots();
    const foster_embedder *embedder = atomic_load(&the_embedder);
    if (embedder != NULL) {
        for (thread_record *r = thread_list_first; r != NULL; r = r->next) {
            push_thread(r, embedder);
        }
        if (embedder->push_global_roots != NULL) {
            embedder->push_global_roots();
        }
        finalizers_push_roots();
        if (!current.has_events) {
            ephemerons_push_roots();
        }
    }
    if (chained.push_roots != NULL) {
        chained.push_roots();
    }
    if (!current.has_events || current.hosts_push == push_roots) {
        static_data_note_marking();
    }
}

/* Stands in for the host's hook during one collection, in case that does not chain. */
static void GC_CALLBACK push_roots_after_host(void) {
    current.pushed = false;
    if (current.hosts_push != NULL) {
        current.hosts_push();
    }
    if (!current.pushed) {
        current.push_was_lost = true;
        push_roots();
    }
    static_data_note_marking();
}

/* It makes a stop of its own, since bdwgc may yet give up this collection and not say so. */
static void before_clearing_marks(void) {
    if (verify_is_due()) {
        const int64_t start = sys_clock();
        handshake_stop(REQUEST_COLLECT, NULL);
        allocate_note_unused_batches();
        verify_before_collection();
        batches_drop_all();
        statistics_count_pause(sys_clock() - start);
        handshake_resume(REQUEST_COLLECT);
    }
}

static void before_marking(void) {
    static bool said;
    if (GC_is_incremental_mode()) {
        log_once(&said, "the host turned on bdwgc's incremental mode, which is not supported");
    }
    foster_threads_statistics now = statistics_read();
    hooks_report_collection(FOSTER_COLLECTION_STARTED, &now);
    stop_threads();
    current.has_events = true;
    current.hosts_push = GC_get_push_other_roots();
    if (current.hosts_push != push_roots) {
        GC_set_push_other_roots(push_roots_after_host);
    }
    sys_handlers_renew();
    sys_handlers_expect(bdwgc_signals().suspend);
}

static void after_marking(void) {
    static bool said;
    GC_set_push_other_roots(current.hosts_push);
    if (current.push_was_lost) {
        log_once(&said, "the host replaced bdwgc's push-other-roots hook without chaining it");
    }
    if (!current.marked) { /* the host's stop function gave up, so no sweep follows */
        resume_threads();
    }
}

static void expect_signal(GC_EventType event) {
    if (event == GC_EVENT_PRE_START_WORLD) {
        sys_handlers_expect(bdwgc_signals().restart);
    } else if (event == GC_EVENT_POST_STOP_WORLD || event == GC_EVENT_POST_START_WORLD) {
        sys_handlers_expect(0);
    }
}

static void GC_CALLBACK on_event(GC_EventType event) {
    expect_signal(event);
    static_data_note_event(event);
    if (event == GC_EVENT_START) {
        sharing_note_collection();
        before_clearing_marks();
    } else if (event == GC_EVENT_PRE_STOP_WORLD) {
        before_marking();
    } else if (event == GC_EVENT_MARK_END) {
        current.marked = true;
    } else if (event == GC_EVENT_POST_START_WORLD && current.stopped) {
        after_marking();
    } else if (event == GC_EVENT_RECLAIM_START && current.has_events) {
        ephemerons_resolve();
    } else if (event == GC_EVENT_RECLAIM_END && current.stopped) {
        if (current.has_events) {
            ephemerons_finish();
        }
        verify_after_collection();
        resume_threads();
    }
    if (chained.on_event != NULL) {
        chained.on_event(event);
    }
}

#if GC_VERSION_MAJOR * 100 + GC_VERSION_MINOR > 802
typedef const char *warning_format;
#else
typedef char *warning_format;
#endif

static void GC_CALLBACK on_warning(warning_format format, GC_word argument) {
    char line[LOG_LINE_SIZE];
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral" /* it is one of bdwgc's own */
    (void)snprintf(line, sizeof line, format, argument);
#pragma GCC diagnostic pop
    line[strcspn(line, "\n")] = '\0';
    if (!hooks_try_log(line) && !GC_get_no_dls()) {
        chained.warn(format, argument);
    }
}

static void *GC_CALLBACK install_push_hook(void *data) {
    chained.push_roots = GC_get_push_other_roots();
    GC_set_push_other_roots(push_roots);
    return data;
}

void phases_install_hooks(void) {
    GC_disable(); /* so that no collection finds one hook without the other */
    GC_call_with_alloc_lock(install_push_hook, NULL);
    chained.on_event = GC_get_on_collection_event();
    GC_set_on_collection_event(on_event);
    chained.warn = GC_get_warn_proc();
    GC_set_warn_proc(on_warning);
    GC_enable();
}
