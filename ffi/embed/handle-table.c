/* Grows a table of handles, and moves free slots between it and the threads' caches. */
#include "ffi/embed/handle-table.h"

#include "runtime/value/condition.h"
#include "runtime/value/mix.h"

#include <inttypes.h>

/* Ends the table's two lists of free slots. No slot has this index. */
#define NO_SLOT UINT32_MAX

enum { MOST_PAGES = UINT32_MAX / HANDLE_PAGE_SLOTS, SLOTS_IN_REFILL = MOST_CACHED_SLOTS / 2 };

void handle_table_start(handle_table *table, uint32_t serial) {
    table->serial = serial;
    table->first_free = NO_SLOT;
    atomic_init(&table->first_returned, NO_SLOT);
}

/* The array of pages has room for one less than a power of two. */
static bool is_array_full(uint32_t page_count) {
    return (page_count & (page_count + 1)) == 0;
}

/* Makes `page` the table's last, and frees its slots. `larger` replaces the array of pages, unless
 * it is NULL. The caller has the lock. */
static void install_page(handle_table *table, handle_slot *page, handle_slot **larger) {
    const uint32_t first_stamp = (uint32_t)((table->serial * MIX_MULTIPLIER) >> 32) & ~1U;
    const uint32_t first_index = atomic_load(&table->slot_count);
    const uint32_t page_count = first_index / HANDLE_PAGE_SLOTS;
    for (uint32_t i = HANDLE_PAGE_SLOTS; i > 0; i--) {
        atomic_init(&page[i - 1].stamp, first_stamp);
        page[i - 1].next_free = table->first_free;
        table->first_free = first_index + i - 1;
    }
    handle_slot **pages = atomic_load(&table->pages);
    if (larger != NULL) {
        for (uint32_t i = 0; i < page_count; i++) {
            larger[i] = pages[i];
        }
        pages = larger;
    }
    pages[page_count] = page;
    atomic_store(&table->pages, pages);
    atomic_store(&table->slot_count, first_index + HANDLE_PAGE_SLOTS);
}

/* Adds a page, unless another thread does so first. It allocates before it takes the lock, so that
 * a thread that waits for memory holds up no other. */
static bool grow(context *cx, handle_table *table) {
    const uint32_t slot_count = atomic_load(&table->slot_count);
    const uint32_t page_count = slot_count / HANDLE_PAGE_SLOTS;
    if (page_count == MOST_PAGES) {
        fail(cx, ERROR_LIMIT, NIL, "too many references: %" PRIu32 " are not yet released",
             slot_count);
        return false;
    }
    handle_slot **larger = NULL;
    if (is_array_full(page_count)) {
        const size_t capacity = (size_t)page_count * 2 + 1;
        larger = (handle_slot **)allocate(cx, array_size(0, capacity, sizeof(handle_slot *)));
        if (larger == NULL) {
            return false;
        }
    }
    handle_slot *page = allocate(cx, HANDLE_PAGE_SLOTS * sizeof *page);
    if (page == NULL) {
        return false;
    }
    foster_lock_acquire(cx->thread, &table->lock);
    if (atomic_load(&table->slot_count) == slot_count) {
        install_page(table, page, larger);
    }
    foster_lock_release(&table->lock);
    return true;
}

/* Moves some of the table's free slots, if it has any, to a cache that has none of them. */
static void take_free_slots(const context *cx, handle_table *table, slot_cache *cache) {
    foster_lock_acquire(cx->thread, &table->lock);
    if (table->first_free == NO_SLOT) {
        table->first_free = atomic_exchange(&table->first_returned, NO_SLOT);
    }
    *cache = (slot_cache){.serial = table->serial, .first = table->first_free};
    for (; cache->count < SLOTS_IN_REFILL && table->first_free != NO_SLOT; cache->count++) {
        table->first_free = handle_slot_at(table, table->first_free)->next_free;
    }
    foster_lock_release(&table->lock);
}

bool slot_cache_refill(context *cx, handle_table *table, slot_cache *cache) {
    while (!slot_cache_has_slot(table, cache)) {
        take_free_slots(cx, table, cache);
        if (cache->count == 0 && !grow(cx, table)) {
            return false;
        }
    }
    return true;
}

/* The returned list is only ever pushed onto or taken whole, so the push has no ABA problem. */
void slot_cache_flush(handle_table *table, slot_cache *cache) {
    if (slot_cache_has_slot(table, cache)) {
        handle_slot *last = handle_slot_at(table, cache->first);
        for (uint32_t i = 1; i < cache->count; i++) {
            last = handle_slot_at(table, last->next_free);
        }
        uint32_t rest = atomic_load(&table->first_returned);
        do {
            last->next_free = rest;
        } while (!atomic_compare_exchange_weak(&table->first_returned, &rest, cache->first));
    }
    *cache = (slot_cache){.serial = table->serial};
}

bool handle_remove(handle_table *table, slot_cache *cache, uint64_t handle) {
    if (!is_plausible_handle(table, handle)) {
        return false;
    }
    if (!slot_cache_has_room(table, cache)) {
        slot_cache_flush(table, cache);
    }
    handle_slot *slot = handle_slot_at(table, (uint32_t)handle);
    log_slots(&slot->contents, 1);
    log_slots(&slot->origin, 1);
    return free_handle_slot(slot, cache, handle);
}
