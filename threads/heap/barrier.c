/* The barrier's phases, its logs, and the slow paths of stores and weak reads.
 *
 * A thread logs only objects that are not marked yet, in malloc'd chunks of its own. The collector
 * reads the chunks while they fill, so that next to nothing is left to trace once it has stopped
 * the threads. */
#include "threads/heap/barrier.h"

#include "threads/base/event-count.h"
#include "threads/base/host-state.h"
#include "threads/base/library.h"
#include "threads/base/wait-counts.h"

#include <stdlib.h>

enum { OFF, MARKING, CLEARING };

enum {
    CHUNK_ENTRIES = 960,
    REMEMBERED_ENTRIES = 64,
    /* A thread that fills this many chunks in one collection waits, at its next poll, for the
     * collection to end. That is about 2 MiB, and a quarter of a million objects. */
    MOST_CHUNKS = 256
};

typedef struct log_chunk {
    struct log_chunk *next;
    atomic_size_t count; /* raised by the chunk's thread, after it has written the entry */
    size_t traced;       /* how many entries the collector has read */
    /* Some recent entries, by address, so that a loop does not log the same few objects for ever.
     */
    const void *remembered[REMEMBERED_ENTRIES];
    const void *entries[CHUNK_ENTRIES];
} log_chunk;

static log_chunk *_Atomic all_chunks;
static atomic_bool lost_entry;
static uint64_t collection; /* counts marking phases; it changes only while threads are stopped */
static event_count cleared;

static uint32_t phase(void) {
    const foster_barrier *barrier = library_barrier();
    return barrier != NULL ? atomic_load(&barrier->phase) : OFF;
}

static void set_phase(uint32_t next) {
    atomic_store(&library_barrier()->phase, next);
}

bool barrier_is_marking(void) {
    return phase() == MARKING;
}

/* ---- Logging ---- */

static log_chunk *add_chunk(thread_record *r) {
    log_chunk *chunk = calloc_keeping_errno(sizeof *chunk);
    if (chunk != NULL) {
        chunk->next = atomic_load(&all_chunks);
        while (!atomic_compare_exchange_weak(&all_chunks, &chunk->next, chunk)) {
        }
    }
    if (chunk == NULL || ++r->log.chunk_count > MOST_CHUNKS) {
        atomic_fetch_or(&r->head.request, REQUEST_LOG_FULL);
    }
    return chunk;
}

/* The thread's chunk, with room for an entry. NULL if there is no memory for one. */
static log_chunk *chunk_with_room(thread_record *r) {
    barrier_log *log = &r->log;
    if (log->collection != collection) {
        *log = (barrier_log){.collection = collection};
    }
    if (log->chunk == NULL ||
        atomic_load_explicit(&log->chunk->count, memory_order_relaxed) == CHUNK_ENTRIES) {
        log->chunk = add_chunk(r);
    }
    return log->chunk;
}

/* Marks are read here while bdwgc's markers set them. During marking none is ever cleared, so a
 * stale read only logs an object that need not have been. */
static void log_pointer(const void *pointer) {
    const void *object = unmarked_object(pointer);
    if (object == NULL) {
        return;
    }
    log_chunk *chunk = chunk_with_room(record_current());
    if (chunk == NULL) {
        atomic_store(&lost_entry, true);
        return;
    }
    const void **known =
        &chunk->remembered[(uintptr_t)object / FOSTER_GRANULE % REMEMBERED_ENTRIES];
    if (*known != object) {
        const size_t count = atomic_load_explicit(&chunk->count, memory_order_relaxed);
        *known = chunk->entries[count] = object;
        atomic_store_explicit(&chunk->count, count + 1, memory_order_release);
    }
}

void foster_barrier_log_slowly(const void *old) {
    if (barrier_is_marking()) {
        log_pointer(old);
    }
}

/* Sanitizers are off, since the first and the last word may reach past the range. */
__attribute__((no_sanitize("address", "thread"))) void
foster_barrier_log_range_slowly(const void *start, size_t size) {
    if (size == 0 || !barrier_is_marking()) {
        return;
    }
    const uintptr_t end = (uintptr_t)start + size;
    for (uintptr_t at = (uintptr_t)start & ~(sizeof(void *) - 1); at < end; at += sizeof(void *)) {
        log_pointer(*(void *const volatile *)at);
    }
}

/* ---- Weak reads ---- */

void barrier_await_clearing(void) {
    if (phase() != CLEARING) {
        return;
    }
    wait_counts_add(FOSTER_WAITED_FOR_WEAK_READ);
    for (uint32_t seen = atomic_load(&cleared.count); phase() == CLEARING;
         seen = atomic_load(&cleared.count)) {
        event_count_wait(&cleared, seen, FOSTER_NEVER);
    }
}

/* A weakly held object may have been unreachable at the snapshot. Reading it makes it reachable
 * again, so it is logged. */
void *foster_barrier_read_link_slowly(void *const *link) {
    barrier_await_clearing();
    void *target = *link;
    foster_barrier_log_slowly(target);
    return target;
}

void *foster_barrier_read_ephemeron_slowly(const _Atomic uintptr_t *word) {
    barrier_await_clearing();
    void *target = foster_ephemeron_read(word);
    foster_barrier_log_slowly(target);
    return target;
}

/* ---- The collector's side ---- */

void barrier_begin_marking(void) {
    collection++;
    set_phase(MARKING);
}

bool barrier_trace_logs(marker *tracer) {
    bool found = false;
    for (log_chunk *chunk = atomic_load(&all_chunks); chunk != NULL; chunk = chunk->next) {
        const size_t count = atomic_load_explicit(&chunk->count, memory_order_acquire);
        for (; chunk->traced < count; chunk->traced++) {
            marker_add(tracer, chunk->entries[chunk->traced]);
            found = true;
        }
        marker_drain(tracer);
    }
    return found;
}

bool barrier_begin_clearing(void) {
    set_phase(CLEARING);
    return !atomic_exchange(&lost_entry, false);
}

void barrier_end(void) {
    set_phase(OFF);
    event_count_signal(&cleared);
    for (log_chunk *chunk = atomic_exchange(&all_chunks, NULL), *next = NULL; chunk != NULL;
         chunk = next) {
        next = chunk->next;
        free(chunk);
    }
}
