/* Decides when a collection is due. */
#include "threads/heap/pace.h"

#include "threads/heap/dependent.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/thread-list.h"

enum {
    /* The fewest bytes to allocate between collections. By default bdwgc would collect a small heap
     * every few hundred KiB, though pages cost nothing until they are used. */
    LEAST_CYCLE = 16 << 20,
    LEAST_HOST_CYCLE = 1 << 20, /* the fewest where the host has set the pace */
    /* A collection also takes time for each thread, to scan it and perhaps to wake it. */
    CYCLE_PER_THREAD = 16 << 10,
    /* The most bytes of dependents between collections, however large the heap. What they are made
     * of may be scarcer than memory. */
    MOST_DEPENDENT_CYCLE = 128 << 20
};

static bool controls_pace;

/* bdwgc's defaults. A setting that has another value was made by the host, and stands. */
enum { DEFAULT_DIVISOR = 3, DEFAULT_RETRIES = 0, DEFAULT_LEAST_CYCLE = 1 };

void pace_take_control(void) {
    controls_pace = true;
    if (GC_get_free_space_divisor() == DEFAULT_DIVISOR) {
        GC_set_free_space_divisor(FREE_SPACE_DIVISOR);
    }
    if (GC_get_max_retries() == DEFAULT_RETRIES) {
        GC_set_max_retries(1);
    }
}

void pace_note_limit(size_t limit) {
    static size_t least_cycle = DEFAULT_LEAST_CYCLE; /* as this function last left it */
    if (controls_pace && GC_get_min_bytes_allocd() == least_cycle) {
        least_cycle = limit / 4 < LEAST_CYCLE ? limit / 4 + 1 : LEAST_CYCLE;
        GC_set_min_bytes_allocd(least_cycle);
    }
}

bool pace_is_ours(void) {
    return controls_pace;
}

/* A heap near its limit is collected early. Otherwise the rule is bdwgc's own, except that bdwgc
 * would also wait until the heap was exhausted. */
bool pace_collection_is_due(heap_usage usage, size_t limit) {
    const size_t recent = usage.allocated_since_collection + dependents_recent_size();
    if ((usage.in_use + dependents_size() >= limit - limit / 8 && recent >= limit / 32) ||
        dependents_recent_size() >= dependents_share_of(limit) / 4 ||
        dependents_recent_size() >= MOST_DEPENDENT_CYCLE) {
        return true;
    }
    return recent >= LEAST_HOST_CYCLE && recent / CYCLE_PER_THREAD >= thread_list_length &&
           recent >= GC_get_min_bytes_allocd() &&
           recent / 2 >= heap_in_use_after_collection() / GC_get_free_space_divisor();
}
