/* The table of handles. A handle's low 32 bits say which slot it names, and its high 32 bits are
 * the stamp that the slot had when the handle was made. */
#include "ffi/embed/handle-table.h"

#include "runtime/value/condition.h"
#include "runtime/value/mix.h"
#include "runtime/vm/deadline/interrupt.h"

enum {
    STRIPES = 64,
    PAGE_SLOTS = 128,
    MOST_PAGES = UINT32_MAX / STRIPES / PAGE_SLOTS,
    CACHE_LINE = 64
};

typedef struct {
    _Atomic uint32_t stamp; /* odd while in use; it steps at each add and each remove */
    uint32_t next_free;     /* guarded by the stripe's lock */
    value contents;
} handle_slot;

/* A stripe's pages of slots. Slots never move, so a reader may go on using a directory that has
 * been replaced. */
typedef struct {
    size_t capacity;
    _Atomic(handle_slot *) pages[];
} directory;

typedef struct {
    _Atomic(directory *) directory;
    foster_lock lock; /* guards the rest, and changes to the directory */
    uint32_t page_count;
    uint32_t first_free; /* a slot's position plus one, or zero for none */
    char apart[CACHE_LINE];
} stripe;

struct handle_table {
    uint32_t first_stamp;
    stripe stripes[STRIPES];
};

handle_table *make_handle_table(context *cx, uint32_t serial) {
    handle_table *table = allocate(cx, sizeof *table);
    if (table != NULL) {
        table->first_stamp = (uint32_t)((serial * MIX_MULTIPLIER) >> 32) & ~1U;
    }
    return table;
}

/* NULL if the stripe has no such slot. */
static handle_slot *slot_at(const stripe *home, uint32_t place) {
    const directory *index = atomic_load_explicit(&home->directory, memory_order_acquire);
    if (index == NULL || place / PAGE_SLOTS >= index->capacity) {
        return NULL;
    }
    handle_slot *page =
        atomic_load_explicit(&index->pages[place / PAGE_SLOTS], memory_order_acquire);
    return page != NULL ? &page[place % PAGE_SLOTS] : NULL;
}

static directory *directory_with_room(context *cx, stripe *home) {
    directory *old = atomic_load(&home->directory);
    if (old != NULL && home->page_count < old->capacity) {
        return old;
    }
    const size_t capacity = (size_t)home->page_count * 2 + 1;
    directory *fresh = allocate(cx, array_size(sizeof *fresh, capacity, sizeof fresh->pages[0]));
    if (fresh != NULL) {
        fresh->capacity = capacity;
        for (size_t i = 0; old != NULL && i < old->capacity; i++) {
            atomic_init(&fresh->pages[i], atomic_load(&old->pages[i]));
        }
        atomic_store(&home->directory, fresh);
    }
    return fresh;
}

static bool add_page(context *cx, stripe *home, uint32_t first_stamp) {
    if (home->page_count == MOST_PAGES) {
        fail(cx, ERROR_LIMIT, NIL, "too many references: %d are not yet released",
             MOST_PAGES * PAGE_SLOTS);
        return false;
    }
    directory *index = directory_with_room(cx, home);
    handle_slot *page = index != NULL ? allocate(cx, PAGE_SLOTS * sizeof *page) : NULL;
    if (page == NULL) {
        return false;
    }
    for (uint32_t i = PAGE_SLOTS; i > 0; i--) {
        atomic_init(&page[i - 1].stamp, first_stamp);
        page[i - 1].next_free = home->first_free;
        home->first_free = home->page_count * PAGE_SLOTS + i;
    }
    atomic_store(&index->pages[home->page_count++], page);
    return true;
}

uint64_t handle_add(context *cx, handle_table *table, value contents) {
    const uint32_t which = (uint32_t)(thread_of(cx)->id % STRIPES);
    stripe *home = &table->stripes[which];
    uint64_t handle = 0;
    foster_lock_acquire(cx->thread, &home->lock);
    if (home->first_free != 0 || add_page(cx, home, table->first_stamp)) {
        const uint32_t place = home->first_free - 1;
        handle_slot *slot = slot_at(home, place);
        const uint32_t stamp = atomic_load_explicit(&slot->stamp, memory_order_relaxed) + 1;
        home->first_free = slot->next_free;
        slot_set(&slot->contents, contents);
        atomic_store_explicit(&slot->stamp, stamp, memory_order_release);
        handle = (uint64_t)stamp << 32 | (place * STRIPES + which);
    }
    foster_lock_release(&home->lock);
    return handle;
}

static uint32_t stamp_of(uint64_t handle) {
    return (uint32_t)(handle >> 32);
}

static uint32_t place_of(uint64_t handle) {
    return (uint32_t)handle / STRIPES;
}

static handle_slot *slot_of(const handle_table *table, uint64_t handle) {
    return stamp_of(handle) % 2 != 0 ? slot_at(&table->stripes[handle % STRIPES], place_of(handle))
                                     : NULL;
}

value handle_get(const handle_table *table, uint64_t handle) {
    const handle_slot *slot = slot_of(table, handle);
    if (slot == NULL || atomic_load(&slot->stamp) != stamp_of(handle)) {
        return ABSENT;
    }
    /* handle_remove changes the stamp before it touches the contents. So if the stamp is unchanged
     * after this load, the contents are this handle's. */
    const value contents = __atomic_load_n(&slot->contents, __ATOMIC_ACQUIRE);
    return atomic_load(&slot->stamp) == stamp_of(handle) ? contents : ABSENT;
}

bool handle_remove(context *cx, handle_table *table, uint64_t handle) {
    handle_slot *slot = slot_of(table, handle);
    uint32_t stamp = stamp_of(handle);
    if (slot == NULL || !atomic_compare_exchange_strong(&slot->stamp, &stamp, stamp + 1)) {
        return false;
    }
    slot_set(&slot->contents, FALSE_VALUE);

    /* The slot goes back to the stripe that made it. Otherwise free slots would pile up with a
     * thread that only releases. */
    stripe *home = &table->stripes[handle % STRIPES];
    foster_lock_acquire(cx->thread, &home->lock);
    slot->next_free = home->first_free;
    home->first_free = place_of(handle) + 1;
    foster_lock_release(&home->lock);
    return true;
}
