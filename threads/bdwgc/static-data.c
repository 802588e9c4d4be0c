/* Gives bdwgc the list of the modules' writable segments, for as long as the thread that made the
 * list owns the loader's lock. That is a *lease*.
 *
 * A lease is provisional at first, and expires unless it is confirmed, since whatever delays the
 * collector thread may be waiting for the loader. The collector thread confirms it under bdwgc's
 * lock, and in the same step has bdwgc skip the modules. From then until the collector thread ends
 * the lease, every collection uses its list, the host's too, and bdwgc does not need the loader. */
#include "threads/bdwgc/static-data.h"

#include "threads/base/clock.h"
#include "threads/bdwgc/sanitizers.h"

#include <stdlib.h>

enum { PROVISIONAL_TIME = 250 * MILLISECOND };

/* Even a confirmed lease eventually expires, since a hook of the host's, or a thread that is slow
 * to reach a safepoint, may be waiting for the loader. The lease's age is counted in periodic
 * checks and not by the clock, so that a pause of the whole process counts as only one check. */
enum { CHECK_INTERVAL = 100 * MILLISECOND, MOST_CHECKS = 10 };

/* The state of the lease, from its confirmation on. It never expires while bdwgc is marking. */
typedef enum { ENDED, CONFIRMED, MARKING } lease_state;

static sys_segments *_Atomic granted_list;      /* freed by whoever takes it out */
static const sys_segments *_Atomic provisional; /* cleared once: by expiry or confirmation */
static _Atomic lease_state state;
static event_count released;

static sys_segments *in_use;           /* the list that the collecting thread has taken */
static bool skips_modules;             /* guarded by bdwgc's lock */
static bool roots_are_added;           /* changed only under that lock */
static atomic_bool bdwgc_wants_loader; /* a collection is about to list the modules for itself */

static atomic_bool is_postponed;

void static_data_postpone(void) {
    if (sys_static_data_can_wait() && !GC_get_no_dls()) {
        is_postponed = true;
        GC_set_no_dls(1);
    }
}

bool static_data_is_postponed(void) {
    return is_postponed;
}

void static_data_enable(void) {
    if (atomic_exchange(&is_postponed, false)) {
        GC_set_no_dls(0);
    }
}

/* ThreadSanitizer passes no signal to a thread that waits for the loader's lock. */
bool static_data_needs_lease(void) {
    return sys_loader_lock_nests() && !GC_get_no_dls() && !sanitizer_watches_threads();
}

uint32_t static_data_release_count(void) {
    return atomic_load(&released.count);
}

void static_data_release(void) {
    event_count_signal(&released);
}

static bool change_state(lease_state from, lease_state to) {
    return atomic_compare_exchange_strong(&state, &from, to);
}

static void await_release(uint32_t releases, int64_t deadline) {
    while (static_data_release_count() == releases && sys_clock() < deadline) {
        event_count_wait(&released, releases, deadline);
    }
}

static void await_lease_end(void) {
    unsigned checks = 0;
    int64_t next_check = sys_clock() + CHECK_INTERVAL;
    for (uint32_t releases = static_data_release_count(); state != ENDED;
         releases = static_data_release_count()) {
        await_release(releases, next_check);
        if (sys_clock() >= next_check) {
            next_check = sys_clock() + CHECK_INTERVAL;
            checks = state == MARKING ? 0 : checks + 1;
        }
        if (checks >= MOST_CHECKS) {
            change_state(CONFIRMED, ENDED);
        }
    }
}

typedef struct {
    uint32_t releases;
    event_count *granted;
} grant;

/* Runs under the loader's lock, and returns when the lease ends. It takes no other lock, since the
 * owner of any other lock may be waiting for bdwgc's lock. */
static void keep_lease(sys_segments *segments, void *data) {
    const grant *g = data;
    atomic_store(&provisional, segments);
    atomic_store(&granted_list, segments);
    event_count_signal(g->granted);
    if (!bdwgc_wants_loader) {
        await_release(g->releases, sys_clock() + PROVISIONAL_TIME);
    }
    if (atomic_exchange(&provisional, NULL) == NULL) {
        await_lease_end();
    }
    free(atomic_exchange(&granted_list, NULL));
}

/* If bdwgc abandons a collection early, it reports no further event, and bdwgc_wants_loader stays
 * set. So the flag is cleared here, under bdwgc's lock, when no collection can be under way. */
static void *GC_CALLBACK note_loader_unwanted(void *data) {
    bdwgc_wants_loader = false;
    return data;
}

bool static_data_grant_lease(uint32_t releases, event_count *granted) {
    if (bdwgc_wants_loader) {
        GC_call_with_alloc_lock(note_loader_unwanted, NULL);
    }
    return sys_with_segments(keep_lease, &(grant){releases, granted});
}

bool static_data_take_lease(void) {
    in_use = atomic_exchange(&granted_list, NULL);
    return in_use != NULL;
}

static void for_each_segment(void(GC_CALL *change)(void *, void *)) {
    for (size_t i = 0; i < in_use->count; i++) {
        change(in_use->ranges[i].low, in_use->ranges[i].high);
    }
}

/* Runs under bdwgc's lock. Returns `segments`, or NULL if their lease has expired. */
static void *GC_CALLBACK confirm_lease(void *segments) {
    const sys_segments *expected = segments;
    /* Set first, since the granting thread reads `state` as soon as it sees `provisional`
     * cleared. */
    state = CONFIRMED;
    if (!atomic_compare_exchange_strong(&provisional, &expected, NULL)) {
        state = ENDED;
        return NULL;
    }
    skips_modules = true;
    GC_set_no_dls(1);
    return segments;
}

static void *GC_CALLBACK end_lease(void *data) {
    if (skips_modules) {
        skips_modules = false;
        GC_set_no_dls(0);
        state = ENDED;
        static_data_release();
    }
    return data;
}

static void *GC_CALLBACK set_roots_are_added(void *value) {
    roots_are_added = *(const bool *)value;
    return NULL;
}

bool static_data_add_roots(void) {
    if (in_use == NULL) {
        return true;
    }
    if (GC_call_with_alloc_lock(confirm_lease, in_use) == NULL) {
        return false;
    }
    for_each_segment(GC_add_roots);
    GC_call_with_alloc_lock(set_roots_are_added, &(bool){true});
    return true;
}

/* The roots are removed before the lease ends, since a dlclose may be waiting to unmap one. */
void static_data_remove_roots(void) {
    if (roots_are_added) {
        GC_call_with_alloc_lock(set_roots_are_added, &(bool){false});
        for_each_segment(GC_remove_roots);
        GC_call_with_alloc_lock(end_lease, NULL);
    }
    free(in_use);
    in_use = NULL;
}

/* A collection of the host's may come while the roots are being added or removed. Such a collection
 * scans whole segments, since only added roots benefit from GC_exclude_static_roots. */
void static_data_push_roots(void) {
    if (skips_modules && !roots_are_added) {
        for_each_segment(GC_push_all_eager);
    }
}

void static_data_note_marking(void) {
    change_state(CONFIRMED, MARKING);
}

static void begin_collection(void) {
    if (state == ENDED) {
        end_lease(NULL); /* the lease may have expired, and the modules changed since */
    }
    if (static_data_needs_lease()) {
        bdwgc_wants_loader = true;
        static_data_release();
    }
}

void static_data_note_event(GC_EventType event) {
    if (event == GC_EVENT_START) {
        begin_collection();
    } else if (event == GC_EVENT_PRE_STOP_WORLD) {
        bdwgc_wants_loader = false;
    } else if (event == GC_EVENT_MARK_END || event == GC_EVENT_POST_START_WORLD) {
        change_state(MARKING, CONFIRMED);
    }
}

/* A fork never comes between static_data_add_roots and static_data_remove_roots, but a lease may
 * have been granted and not yet taken. */
void static_data_after_fork(void) {
    atomic_store(&provisional, NULL);
    free(atomic_exchange(&granted_list, NULL));
}
