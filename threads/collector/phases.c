/* The phases of a collection: the hooks by which bdwgc has the library stop managed threads, push
 * roots, resolve ephemerons, and resume the threads. on_event gives their order. The hooks run
 * under bdwgc's lock on whichever thread collects, which may be one of the host's.
 *
 * The library's own collections are normally concurrent (concurrent.h). In any other, managed
 * threads stay stopped until the sweep has been set up, a little longer than bdwgc stops registered
 * ones. So none can read a weak link between the end of marking and the clearing of that link. */
#include "threads/collector/phases.h"

#include "threads/base/event-count.h"
#include "threads/base/hooks.h"
#include "threads/base/host-state.h"
#include "threads/bdwgc/sharing.h"
#include "threads/bdwgc/static-data.h"
#include "threads/bdwgc/warnings.h"
#include "threads/check/gc-verify.h"
#include "threads/collector/concurrent.h"
#include "threads/collector/roots.h"
#include "threads/collector/schedule.h"
#include "threads/heap/batches.h"
#include "threads/heap/dependent.h"
#include "threads/heap/ephemeron.h"
#include "threads/heap/lent.h"
#include "threads/heap/limit.h"
#include "threads/heap/pause.h"
#include "threads/heap/reserve.h"
#include "threads/heap/statistics.h"
#include "threads/heap/usage.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/handshake.h"

/* The hooks that bdwgc had before the library's. */
static struct {
    GC_on_collection_event_proc on_event;
    GC_push_other_roots_proc push_roots;
} chained;

/* The collection that is under way. */
static struct {
    bool begun, is_concurrent, pushed, marked;
    bool has_events; /* bdwgc's events reach on_event, so ephemerons will be resolved */
    GC_push_other_roots_proc hosts_push; /* the hook that was set as the collection began */
    bool push_was_lost;                  /* the host's hook has failed to chain to the library's */
} current;

/* Thread-local, since a collection of the host's may get bdwgc's lock first. */
static SYS_THREAD_LOCAL bool wants_concurrent;

static event_count collections_ended;

static void log_once(bool *said, const char *line) {
    if (!*said) {
        *said = true;
        hooks_log(line);
    }
}

void phases_set_concurrent(bool is_concurrent) {
    wants_concurrent = is_concurrent;
}

static void begin_collection(bool is_concurrent) {
    current.begun = true;
    current.is_concurrent = is_concurrent;
    current.marked = false;
    if (is_concurrent) {
        concurrent_prepare();
    } else {
        pause_begin(REQUEST_COLLECT);
        batches_drop_all();
        reserve_drop();
        lent_begin_collection();
    }
}

static void end_collection(void) {
    current.begun = current.is_concurrent = current.has_events = false;
    statistics_count_collection();
    const foster_threads_statistics heap = statistics_read();
    heap_note_collection((size_t)heap.heap_in_use, (size_t)heap.heap_size);
    dependents_note_collection();
    event_count_signal(&collections_ended);
    pause_end(REQUEST_PAUSE | REQUEST_COLLECT | REQUEST_LOG_FULL | FOSTER_REQUEST_ONLY_LIGHT);
    const foster_threads_statistics now = statistics_read();
    hooks_report_collection(FOSTER_COLLECTION_ENDED, &now);
}

uint32_t foster_collections_ended(uint32_t seen, int64_t deadline) {
    if (sys_clock() < deadline) {
        event_count_wait(&collections_ended, seen, deadline);
    }
    return atomic_load(&collections_ended.count);
}

/* ---- Roots ---- */

static void *GC_CALLBACK end_eventless_collection(void *data) {
    static bool said;
    handshake_set_recovery(NULL);
    if (current.begun) {
        log_once(&said, "the host replaced bdwgc's collection-event hook without chaining it");
        end_collection();
    }
    return data;
}

/* A stopped thread runs this when the host has replaced on_event, so that the library is not told
 * when the collection ends. Getting bdwgc's lock proves that the collection is over. */
static void recover(void) {
    saved_host_state saved = host_state_save();
    GC_call_with_alloc_lock(end_eventless_collection, NULL);
    host_state_restore(saved);
}

/* bdwgc's hook for other roots. The host may have installed its own hook since, which should then
 * call this one. */
static void GC_CALLBACK on_push_roots(void) {
    if (!current.begun) { /* the host has replaced the event hook without chaining */
        begin_collection(false);
        handshake_set_recovery(recover);
    }
    current.pushed = true;
    if (current.is_concurrent) {
        concurrent_take_snapshot();
    } else {
        roots_push(!current.has_events);
    }
    if (chained.push_roots != NULL) {
        chained.push_roots();
    }
    /* Marking begins when the outermost hook for roots returns. If that is push_through_hosts_hook,
     * it makes this call instead. */
    if (!current.has_events || current.hosts_push == on_push_roots) {
        static_data_note_marking();
    }
}

/* If the host has installed its own hook for roots, this one replaces it during marking. It calls
 * the host's hook, and then pushes the library's roots if that hook did not call on_push_roots. It
 * is a separate function because bdwgc may call the host's hook again afterwards, while it marks
 * from finalizable objects. */
static void GC_CALLBACK push_through_hosts_hook(void) {
    current.pushed = false;
    if (current.hosts_push != NULL) {
        current.hosts_push();
    }
    if (!current.pushed) {
        current.push_was_lost = true;
        on_push_roots();
    }
    static_data_note_marking();
}

/* ---- Events ---- */

static void before_marking(void) {
    static bool said;
    if (GC_is_incremental_mode()) {
        log_once(&said, "the host turned on bdwgc's incremental mode, which is not supported");
    }
    foster_threads_statistics now = statistics_read();
    hooks_report_collection(FOSTER_COLLECTION_STARTED, &now);
    begin_collection(wants_concurrent);
    current.has_events = true;
    current.hosts_push = GC_get_push_other_roots();
    if (current.hosts_push != on_push_roots) {
        GC_set_push_other_roots(push_through_hosts_hook);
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
    if (!current.marked) { /* the host's stop function ended marking, so no sweep follows */
        if (current.is_concurrent) {
            concurrent_end();
        }
        end_collection();
    }
}

static void before_sweep(void) {
    if (current.is_concurrent) {
        concurrent_finish_marking();
    }
    ephemerons_resolve();
}

static void after_sweep(void) {
    if (current.has_events) {
        ephemerons_finish();
    }
    heap_refund(dependents_find_dead());
    if (dependents_have_dead()) { /* the collection may be the host's */
        event_count_signal(&schedule.wanted);
    }
    if (current.is_concurrent) {
        concurrent_end();
    }
    lent_end_collection();
    verify_after_collection();
    end_collection();
}

/* Tells the signal relay (os/handlers-posix.c) which signal bdwgc is about to send, if any. */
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
        verify_before_collection();
    } else if (event == GC_EVENT_PRE_STOP_WORLD) {
        before_marking();
    } else if (event == GC_EVENT_MARK_END) {
        current.marked = true;
        if (current.is_concurrent) {
            concurrent_trace_before_restart();
        }
    } else if (event == GC_EVENT_POST_START_WORLD && current.begun) {
        after_marking();
    } else if (event == GC_EVENT_RECLAIM_START && current.has_events) {
        before_sweep();
    } else if (event == GC_EVENT_RECLAIM_END && current.begun) {
        after_sweep();
    }
    if (chained.on_event != NULL) {
        chained.on_event(event);
    }
}

static void *GC_CALLBACK install_push_hook(void *data) {
    chained.push_roots = GC_get_push_other_roots();
    GC_set_push_other_roots(on_push_roots);
    return data;
}

void phases_install_hooks(void) {
    GC_disable(); /* so that no collection finds one hook without the other */
    GC_call_with_alloc_lock(install_push_hook, NULL);
    chained.on_event = GC_get_on_collection_event();
    GC_set_on_collection_event(on_event);
    warnings_install_hook();
    GC_enable();
}
