/* Decides when to collect, and when to have bdwgc unmap, in order to return memory (see trim.h).
 *
 * Nothing says when a program drops its data, so the collector has to look. It looks a second after
 * the live heap has changed much, and then at intervals that double. So memory stays for about as
 * long again as the spike lasted, and a steady heap soon costs a hundredth of a core at most. */
#include "threads/collector/trim.h"

#include "threads/base/library.h"
#include "threads/bdwgc/sharing.h"
#include "threads/collector/schedule.h"
#include "threads/heap/batches.h"
#include "threads/heap/pace.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/lock.h"

#define SECOND (INT64_C(1000) * MILLISECOND)

enum {
    /* The interval stops doubling at this many seconds, or at so many times the length of a
     * collection if that is more. From then on the collector looks only after some allocation. */
    LONG_INTERVAL_SECONDS = 8,
    INTERVAL_PER_DURATION = 100,

    SPARE_BYTES = 32 << 20, /* free memory that is never worth returning */

    /* bdwgc unmaps a free block two collections later. It starts counting again whenever the block
     * merges with one that has just been freed, so it may need more. */
    MOST_ROUNDS = 4
};

static atomic_bool is_asked_for;

/* Used by one collecting thread at a time. */
static struct {
    bool is_trimming;     /* the pending collection is one that nobody else has asked for */
    unsigned rounds_left; /* how many more of those are to follow at once */
    int64_t interval;
    int64_t began_at, ended_at, duration; /* of the latest collection */
    size_t settled_live;                  /* the live bytes when the interval was last reset */
    int64_t excess_since; /* since when collections have left far too much free, or FOSTER_NEVER */
    int was_forcing_unmap;
} trim = {.interval = SECOND, .excess_since = FOSTER_NEVER};

void foster_threads_trim(void) {
    atomic_store(&is_asked_for, true);
    event_count_signal(&schedule.wanted);
}

void trim_note_large_object(size_t size) {
    if (size >= SMALLEST_TRIMMED_HEAP / 4) {
        event_count_signal(&schedule.wanted);
    }
}

/* ---- When to collect ---- */

static bool has_settled(void) {
    return trim.interval >= LONG_INTERVAL_SECONDS * SECOND;
}

/* When the next unasked collection should run, as far as is known now. */
static int64_t next_time(int64_t now) {
    const heap_usage usage = heap_measure();
    if (atomic_exchange(&is_asked_for, false)) {
        trim.rounds_left = 1 + MOST_ROUNDS;
        trim.interval = SECOND;
    }
    if (usage.in_use + usage.free_and_mapped < SMALLEST_TRIMMED_HEAP) {
        trim.rounds_left = 0;
        return FOSTER_NEVER;
    }
    if (trim.rounds_left > 0) {
        return now;
    }
    if (library_barrier() == NULL) { /* an unasked collection would stop the whole runtime */
        return FOSTER_NEVER;
    }
    if (has_settled() && !batches_were_taken && usage.allocated_since_collection == 0) {
        return now + SECOND;
    }
    return trim.ended_at + trim.interval;
}

/* If bdwgc is shared, an unexpected collection would interrupt the host's threads with signals, and
 * no thread would run its finalizers. */
static bool may_trim(void) {
    return pace_is_ours() && !sharing_has_begun();
}

int64_t trim_schedule(void) {
    if (!may_trim() || schedule.pending || !atomic_load(&library_running)) {
        return FOSTER_NEVER;
    }
    foster_lock_release(&schedule.lock);
    const int64_t now = sys_clock();
    const int64_t time = next_time(now);
    lock_acquire_outside(&schedule.lock);
    if (time > now) {
        return time;
    }
    if (schedule.rest_until > now && trim.rounds_left > 0) {
        return schedule.rest_until;
    }
    if (schedule.inhibitors > 0 || schedule.fork != NO_FORK) {
        return now + SECOND;
    }
    trim.is_trimming = !schedule.pending;
    schedule.pending = true;
    event_count_signal(&schedule.wanted); /* for the loader thread */
    return FOSTER_NEVER;
}

/* ---- Around each collection ---- */

void trim_before_collection(void) {
    trim.began_at = sys_clock();
    if (pace_is_ours()) {
        trim.was_forcing_unmap = GC_get_force_unmap_on_gcollect();
        if (trim.is_trimming || trim.began_at - SECOND >= trim.excess_since) {
            GC_set_force_unmap_on_gcollect(1);
        }
    }
}

static void adapt_interval(size_t live) {
    const size_t tolerance = trim.settled_live / 4 + SPARE_BYTES / 4;
    if (live > trim.settled_live + tolerance || live + tolerance < trim.settled_live) {
        trim.settled_live = live;
        trim.interval = SECOND;
    } else if (trim.is_trimming && trim.rounds_left == 0 &&
               (!has_settled() || trim.interval < INTERVAL_PER_DURATION * trim.duration)) {
        trim.interval *= 2;
    }
}

/* A busy program needs about as much free memory as it has live, and a quiet one needs little. */
void trim_after_collection(void) {
    if (!pace_is_ours()) {
        return;
    }
    GC_set_force_unmap_on_gcollect(trim.was_forcing_unmap);
    trim.ended_at = sys_clock();
    trim.duration = trim.ended_at - trim.began_at;
    const heap_usage usage = heap_measure();
    const size_t surplus =
        usage.free_and_mapped > SPARE_BYTES ? usage.free_and_mapped - SPARE_BYTES : 0;
    adapt_interval(usage.in_use);
    if (surplus / 2 <= usage.in_use) {
        trim.excess_since = FOSTER_NEVER;
    } else if (trim.excess_since == FOSTER_NEVER) {
        trim.excess_since = trim.ended_at;
    }
    if (surplus <= usage.in_use / 4) {
        trim.rounds_left = 0;
    } else if (trim.rounds_left > 0) {
        trim.rounds_left--;
    } else if (trim.is_trimming) {
        trim.rounds_left = MOST_ROUNDS;
    }
    trim.is_trimming = false;
}
