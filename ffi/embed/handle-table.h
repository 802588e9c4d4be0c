/* A table that names values by 64-bit handles, and knows a released handle from a live one. A
 * handle's low 32 bits are the index of a slot, and its high 32 bits are the stamp that the slot
 * had when the handle was made.
 *
 * Each thread keeps some free slots in a cache, which it passes to the functions here. Only
 * refilling a cache takes a lock, or allocates. Everything else may be light code, and is not a
 * safepoint. */
#ifndef FFI_EMBED_HANDLE_TABLE_H
#define FFI_EMBED_HANDLE_TABLE_H

#include "runtime/value/heap.h"
#include "runtime/vm/state/slot-cache.h"

enum { HANDLE_PAGE_SLOTS = 128, MOST_CACHED_SLOTS = 64 };

typedef struct {
    _Atomic uint32_t stamp; /* odd while in use; it steps at each add and each remove */
    uint32_t next_free;     /* the next slot's index, while this one is in a list of free slots */
    value contents;
    value origin; /* for the table's user; zero in a free slot, and unless it is set */
} handle_slot;

/* A table lies in the collected heap. */
typedef struct {
    uint32_t serial;

    /* Both change under `lock`, the count last. Slots never move, so a reader may go on using an
     * array of pages that has been replaced. */
    _Atomic uint32_t slot_count;
    _Atomic(handle_slot **) pages;

    char apart[64]; /* keeps the fields that every read needs in a cache line of their own */

    foster_lock lock;
    uint32_t first_free;             /* a list of free slots, guarded by `lock` */
    _Atomic uint32_t first_returned; /* another, which caches push onto without the lock */
} handle_table;

/* Makes a zeroed table ready. Tables with different serials do not take each other's handles, but
 * for a chance of one in 2^31. */
void handle_table_start(handle_table *table, uint32_t serial);

/* Makes sure that the cache has a slot of the table's. False, with a condition stored, on
 * failure. Not for light code. */
bool slot_cache_refill(context *cx, handle_table *table, slot_cache *cache);

/* Empties the cache, and gives its slots back to the table if they are the table's. It never
 * waits. */
void slot_cache_flush(handle_table *table, slot_cache *cache);

static inline bool slot_cache_has_slot(const handle_table *table, const slot_cache *cache) {
    return LIKELY(cache->serial == table->serial) && LIKELY(cache->count != 0);
}

/* Without this limit, free slots would pile up with a thread that only releases. */
static inline bool slot_cache_has_room(const handle_table *table, const slot_cache *cache) {
    return LIKELY(cache->serial == table->serial) && LIKELY(cache->count != MOST_CACHED_SLOTS);
}

/* The slot with that index, which must be less than the table's count. */
static inline handle_slot *handle_slot_at(const handle_table *table, uint32_t index) {
    handle_slot *const *pages = atomic_load_explicit(&table->pages, memory_order_acquire);
    return &pages[index / HANDLE_PAGE_SLOTS][index % HANDLE_PAGE_SLOTS];
}

static inline uint32_t handle_stamp(uint64_t handle) {
    return (uint32_t)(handle >> 32);
}

/* Whether the number names one of the table's slots, with a stamp that a live handle could have. */
static inline bool is_plausible_handle(const handle_table *table, uint64_t handle) {
    return LIKELY(handle_stamp(handle) % 2 != 0) &&
           LIKELY((uint32_t)handle <
                  atomic_load_explicit(&table->slot_count, memory_order_acquire));
}

/* Adds a value in a slot from the cache, which must have one. Returns the handle, which is at least
 * 2^32. */
static inline uint64_t handle_add_cached(handle_table *table, slot_cache *cache, value contents) {
    const uint32_t index = cache->first;
    handle_slot *slot = handle_slot_at(table, index);
    const uint32_t stamp = atomic_load_explicit(&slot->stamp, memory_order_relaxed) + 1;
    cache->first = slot->next_free;
    cache->count--;
    slot_set_unlogged(&slot->contents, contents); /* a free slot has no pointer in it */
    atomic_store_explicit(&slot->stamp, stamp, memory_order_release);
    return (uint64_t)stamp << 32 | index;
}

/* Adds a value, and returns its handle; or zero, with a condition stored. Not for light code. */
static inline uint64_t handle_add(context *cx, handle_table *table, slot_cache *cache,
                                  value contents) {
    return slot_cache_refill(cx, table, cache) ? handle_add_cached(table, cache, contents) : 0;
}

/* Sets the `origin` of a handle that no other thread has seen yet. */
static inline void handle_set_origin(const handle_table *table, uint64_t handle, value origin) {
    slot_set_unlogged(&handle_slot_at(table, (uint32_t)handle)->origin, origin);
}

/* The handle's value; ABSENT for any number that is not a live handle. For a live one, it also
 * gives its `origin`, unless that pointer is NULL. */
static inline value handle_read(const handle_table *table, uint64_t handle, value *origin) {
    if (!is_plausible_handle(table, handle)) {
        return ABSENT;
    }
    const handle_slot *slot = handle_slot_at(table, (uint32_t)handle);
    if (UNLIKELY(atomic_load(&slot->stamp) != handle_stamp(handle))) {
        return ABSENT;
    }
    /* handle_remove changes the stamp before it touches the contents. So if the stamp is unchanged
     * after this load, the contents are this handle's. */
    const value contents = __atomic_load_n(&slot->contents, __ATOMIC_ACQUIRE);
    if (origin != NULL) {
        *origin = __atomic_load_n(&slot->origin, __ATOMIC_ACQUIRE);
    }
    return LIKELY(atomic_load(&slot->stamp) == handle_stamp(handle)) ? contents : ABSENT;
}

static inline value handle_get(const handle_table *table, uint64_t handle) {
    return handle_read(table, handle, NULL);
}

/* Removes the handle, and returns whether it was live. Of threads that race to remove it, one
 * wins. */
bool handle_remove(handle_table *table, slot_cache *cache, uint64_t handle);

/* The last step of a removal: if the handle is live, puts its slot in the cache, which must have
 * room. The caller has logged what the slot has, if the barrier needs that. */
static inline bool free_handle_slot(handle_slot *slot, slot_cache *cache, uint64_t handle) {
    uint32_t stamp = handle_stamp(handle);
    if (UNLIKELY(!atomic_compare_exchange_strong(&slot->stamp, &stamp, stamp + 1))) {
        return false;
    }
    slot_set_unlogged(&slot->contents, FALSE_VALUE);
    slot_set_unlogged(&slot->origin, NULL);
    slot->next_free = cache->first;
    cache->first = (uint32_t)handle;
    cache->count++;
    return true;
}

/* The fast path of handle_remove. It is also false, with nothing done, if the cache has no room,
 * the handle has an origin, or the contents would have to be logged. */
static inline bool handle_try_remove(handle_table *table, slot_cache *cache, uint64_t handle) {
    if (!slot_cache_has_room(table, cache) || !is_plausible_handle(table, handle)) {
        return false;
    }
    handle_slot *slot = handle_slot_at(table, (uint32_t)handle);
    return slot_get(&slot->origin) == NULL &&
           !(barrier_is_on() && is_heap_value(slot_get(&slot->contents))) &&
           free_handle_slot(slot, cache, handle);
}

#endif
