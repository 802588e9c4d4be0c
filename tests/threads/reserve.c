/* Allocation during a collection, which draws on the reserve: its shares, and the heap limit. */
/* link: libfoster-threads.o */
#include "tests/threads/stages.h"

/* ---- New objects ---- */

static void *allocate_filled(foster_thread *thread, size_t size, bool scanned, int filling) {
    unsigned char *object =
        scanned ? foster_allocate(thread, size) : foster_allocate_pointer_free(thread, size);
    REQUIRE(object != NULL);
    for (size_t i = 0; scanned && i < size; i++) {
        REQUIRE(object[i] == 0);
    }
    return memset(object, filling, size);
}

/* The sizes that batches serve, and then a few larger ones, up to the largest. */
static const size_t granule_counts[] = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11,
                                        12, 13, 14, 15, 16, 17, 30, 64, 65, 128};

static void allocate_each_size(foster_thread *thread) {
    char **objects = make_vector(thread, 2 * COUNT(granule_counts));
    for (size_t i = 0; i < 2 * COUNT(granule_counts); i++) {
        objects[i] = allocate_filled(thread, granule_counts[i / 2] * FOSTER_GRANULE, i % 2, 1);
    }
    global_root = (char *)objects;
}

static void check_each_size(foster_thread *thread) {
    for (size_t i = 0; i < 2 * COUNT(granule_counts); i++) {
        const size_t size = granule_counts[i / 2] * FOSTER_GRANULE;
        for (size_t bytes = 0; bytes < 32 * KIB; bytes += size) {
            allocate_filled(thread, size, i % 2, 2);
        }
    }
    for (size_t i = 0; i < 2 * COUNT(granule_counts); i++) {
        const char *object = ((char **)(void *)global_root)[i];
        REQUIRE(GC_base((void *)object) == object && GC_is_marked(object));
        REQUIRE(object[0] == 1 && object[granule_counts[i / 2] * FOSTER_GRANULE - 1] == 1);
    }
}

static void new_objects_survive(void) {
    start_staged(0);
    for (stage where = BEFORE_SNAPSHOT; where <= WHILE_CLEARING; where++) {
        call_light_at(where, allocate_each_size);
        call_on_new_thread(check_each_size);
    }
    REQUIRE(own_waits() == 0);
}

static void allocate_a_pair(foster_thread *thread) {
    *root_of(thread) = cons(thread, 0, NULL);
}

static void allocate_and_require_mark(foster_thread *thread) {
    allocate_a_pair(thread);
    REQUIRE(GC_is_marked(untag(*root_of(thread))));
}

/* The thread's batch from before the snapshot has objects left, which are not marked. */
static void older_batches_are_dropped(void) {
    start_staged(0);
    collect_until(BEFORE_SNAPSHOT);
    call_light(allocate_a_pair);
    continue_until(AFTER_TRACING);
    call_light(allocate_and_require_mark);
    finish_collection();
}

/* ---- Waits ---- */

static void allocate_large_object(foster_thread *thread) {
    resume_soon();
    REQUIRE(foster_allocate(thread, FOSTER_LARGEST_LIGHT_OBJECT + 1) != NULL);
    REQUIRE(!foster_barrier_is_on(&barrier) && foster_thread_is_light(thread));
}

static void allocate_large_during_marking(void) {
    call_light_at(BEFORE_TRACING, allocate_large_object);
}

static void large_object_waits(void) {
    start_staged(0);
    require_one_wait(FOSTER_WAITED_FOR_LARGE_OBJECT, allocate_large_during_marking);
}

enum { END = 1 << 24 }; /* the list's numbers run up to this */

static void allocate_while_suspended(foster_thread *thread) {
    char *list = NULL;
    resume_soon();
    for (uintptr_t number = END - 1; is_suspended(); number--) {
        list = cons(thread, number, list);
        REQUIRE(list != NULL);
    }
    *root_of(thread) = list;
}

static void check_allocated(foster_thread *thread) {
    char *list = *root_of(thread);
    overwrite_freed_pairs(thread);
    REQUIRE(list == NULL || is_list(list, untag(list)->number, END - untag(list)->number));
}

static void exhaust_reserve(void) {
    call_light_at(BEFORE_TRACING, allocate_while_suspended);
}

static void much_allocation_waits(void) {
    start_staged(0);
    require_one_wait(FOSTER_WAITED_FOR_MEMORY, exhaust_reserve);
    call(check_allocated);
}

/* ---- Shares ---- */

enum { GREEDY_THREADS = 4 };

static atomic_int greedy_threads_ready, greedy_allocations;

static void allocate_a_little(foster_thread *thread) {
    make_list(thread, 0, 64 * KIB / sizeof(pair));
}

static void allocate_much(foster_thread *thread) {
    make_list(thread, 0, MIB / sizeof(pair));
}

static void allocate_until_made_to_wait(foster_thread *thread) {
    while (foster_thread_waits(FOSTER_WAITED_FOR_MEMORY) == 0) {
        cons(thread, 0, NULL);
        greedy_allocations++;
    }
}

static void be_greedy(void) {
    call_light(allocate_much);
    greedy_threads_ready++;
    await_count(&greedy_threads_ready, GREEDY_THREADS + 1);
    call_light(allocate_until_made_to_wait);
}

static void await_end_of_greed(void) {
    await_count(&greedy_allocations, 1);
    for (int seen = 0; seen != greedy_allocations; nap(20)) {
        seen = greedy_allocations;
    }
}

static void share_cannot_be_taken(void) {
    team greedy;
    start_staged(0);
    start(&greedy, GREEDY_THREADS, be_greedy);
    await_count(&greedy_threads_ready, GREEDY_THREADS);
    call_light(allocate_a_little);
    collect_until(BEFORE_TRACING);
    greedy_threads_ready++;
    await_end_of_greed();
    call_light(allocate_a_little);
    finish_collection();
    join(&greedy);
    REQUIRE(own_waits() == 0);
}

static atomic_int served;

static void allocate_until_snapshot(foster_thread *thread) {
    while (!foster_barrier_is_on(&barrier)) {
        cons(thread, 0, NULL);
        greedy_allocations++;
        poll_once(thread);
    }
    served++;
}

static void use_up_early_part(void) {
    call(do_nothing);
    greedy_threads_ready++;
    await_suspension();
    call_light(allocate_until_snapshot);
}

static void snapshot_ends_wait(void) {
    team greedy;
    start_staged(0);
    start(&greedy, 1, use_up_early_part);
    await_count(&greedy_threads_ready, 1);
    collect_until(BEFORE_SNAPSHOT);
    await_end_of_greed();
    continue_until(BEFORE_TRACING);
    await_count(&served, 1);
    finish_collection();
    join(&greedy);
}

/* ---- Starting a collection ---- */

/* The last allocation is of another size, so it needs a new batch. */
static void allocate_until_due(foster_thread *thread) {
    while (GC_get_bytes_since_gc() < GC_get_min_bytes_allocd()) {
        REQUIRE(foster_allocate_pointer_free(thread, KIB) != NULL);
    }
    work(thread);
}

/* If this thread ran the collection or waited for it, it could never resume it. */
static void due_collection_runs_elsewhere(void) {
    start_staged(0);
    suspend_next_collection(BEFORE_TRACING);
    call_light(allocate_until_due);
    await_suspension();
    call_light(work);
    resume_collection();
    REQUIRE(statistics().collections == 1 && own_waits() == 0);
}

static void allocate_far_past_due(foster_thread *thread) {
    second_root = foster_allocate_pointer_free(thread, 4 * GC_get_min_bytes_allocd());
    REQUIRE(second_root != NULL);
}

static void others_garbage_makes_nobody_wait(void) {
    start_staged(0);
    GC_set_min_bytes_allocd(2 * MIB);
    suspend_next_collection(BEFORE_TRACING);
    call_on_new_thread(allocate_far_past_due);
    call_light(work);
    await_suspension();
    resume_collection();
    REQUIRE(own_waits() == 0);
}

/* ---- The heap limit ---- */

#define LIMIT (16 * MIB)
/* This leaves room for bdwgc's own objects, but not for the reserve. */
#define NEARLY_ALL (LIMIT - 128 * KIB)

static atomic_bool latest_was_concurrent;

static void note_concurrency(stage here) {
    if (here == AFTER_TRACING) {
        latest_was_concurrent = foster_barrier_is_on(&barrier);
    }
}

static void start_with_reserve(void) {
    start_staged(LIMIT);
    at_each_stage = note_concurrency;
    call(collect);
    REQUIRE(latest_was_concurrent);
}

static void fill_heap(foster_thread *thread) {
    size_t bytes = 0;
    for (char *list = NULL; (list = cons(thread, 0, list)) != NULL; bytes += sizeof(pair)) {
        *root_of(thread) = list;
    }
    REQUIRE(bytes >= NEARLY_ALL && bytes < LIMIT + MIB && !latest_was_concurrent);
    *root_of(thread) = NULL;
}

static void small_objects_fill_heap(void) {
    start_with_reserve();
    call_light(fill_heap);
    call(collect);
    REQUIRE(latest_was_concurrent);
}

static void allocate_nearly_all(foster_thread *thread) {
    REQUIRE(foster_allocate_pointer_free(thread, NEARLY_ALL) != NULL);
}

static void large_object_displaces_reserve(void) {
    start_with_reserve();
    call_light(allocate_nearly_all);
}

static void charge_nearly_all(foster_thread *thread) {
    REQUIRE(foster_thread_charge(thread, NEARLY_ALL));
}

static void charge_displaces_reserve(void) {
    start_with_reserve();
    call_light(charge_nearly_all);
}

int main(void) {
    claim_alone_and_shared("objects of every light size survive the collection they are made in",
                           new_objects_survive);
    claim_alone_and_shared("no batch from before the snapshot is used after it",
                           older_batches_are_dropped);
    claim_alone_and_shared("a thread that wants a larger object waits", large_object_waits);
    claim_alone_and_shared("so does one that has used up its part of the reserve",
                           much_allocation_waits);
    claim("threads that allocate much cannot take the share of one that allocates little",
          share_cannot_be_taken);
    claim_alone_and_shared("a thread that runs out before the snapshot waits only until then",
                           snapshot_ends_wait);
    claim_alone_and_shared("light code that finds a collection due neither runs it nor waits",
                           due_collection_runs_elsewhere);
    claim_alone_and_shared("nor does it wait if another thread has gone far past that point",
                           others_garbage_makes_nobody_wait);
    claim_alone_and_shared("allocation fails only at the limit, after a collection that stops all",
                           small_objects_fill_heap);
    claim("the reserve gives way to a large object", large_object_displaces_reserve);
    claim("and to a charge", charge_displaces_reserve);
    return tap_done();
}
