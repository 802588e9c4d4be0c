/* Hash tables that any number of threads may share. Readers take no lock, and neither does a change
 * to a key's item. Only adding and removing a key lock the table, and no key is hashed or compared
 * while they do. */
#ifndef RUNTIME_VALUE_TABLE_H
#define RUNTIME_VALUE_TABLE_H

#include "runtime/value/keyed-hash.h"
#include "runtime/value/table-entry.h"

/* A table whose keys are compared by identity. */
value make_table(context *cx);
value make_weak_table(context *cx, key_strength strength);

/* ABSENT if the key is missing. */
value table_get(value table, value key);

/* These fail if the heap is full, if `key` or `item` is FAILED, or if a large table is interrupted
 * as it grows. */
bool table_set(context *cx, value table, value key, value item);

/* Adds the entry unless the key has one, and returns the item that the key now has. */
value table_add(context *cx, value table, value key, value item);

/* Whether the key was there. It cannot fail. */
bool table_remove(context *cx, value table, value key);

/* A new list of (key . item), for any table. */
value table_entries(context *cx, value table);

/* The rest is for tables whose owner hashes and compares the keys. */

typedef enum {
    KEYS_EQ,
    KEYS_EQV,
    KEYS_EQUAL,
    KEYS_STRING,
    KEYS_DEFAULT, /* as KEYS_CUSTOM, by SRFI 128's default comparator; C can find simple keys too */
    KEYS_CUSTOM
} key_comparison;

/* `stamp` is the table's clock when the entry was added. The hash is the high half of their word: a
 * small number there would look like an address, and bdwgc shuns every page that one names. */
typedef struct {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    uint32_t hash, stamp;
#else
    uint32_t stamp, hash;
#endif
    value entry; /* or one of these: */
} table_slot;

#define SLOT_UNUSED make_fixnum(0)
#define SLOT_VACATED FALSE_VALUE

/* Open addressing. At least an eighth of the slots stay unused, so that every probe ends. An array
 * that has been replaced never changes again, and serves the readers that are still in it. */
typedef struct {
    size_t mask; /* the number of slots, a power of two, less one */
    size_t used; /* the slots that are filled or vacated */
    table_slot at[];
} slot_array;

typedef struct {
    object_header header;
    key_comparison comparison;
    key_strength strength; /* set while the table is new */
    value procedures;      /* for the Scheme half: how it hashes and compares */
    const void *writer; /* the one thread that has changed it from Scheme, or itself if more have */
    foster_lock lock;   /* guards writes to all that follows */
    slot_array *slots;
    size_t count;
    uint32_t clock; /* counts additions; it wraps before it outgrows a fixnum */
    /* Moving to a new array, and removing broken entries, go a slice at a time. Whoever next adds a
     * key goes on with them. */
    slot_array *successor; /* the array that it is moving to, or NULL */
    size_t unmoved;        /* the slots below this index have yet to move */
    size_t unswept;        /* and those below this, to be swept */
    size_t breakages;      /* foster_ephemeron_breakages, as the latest sweep began */
} hash_table;

static inline bool is_table(value v) {
    return is_kind(v, KIND_TABLE);
}

static inline hash_table *as_table(value v) {
    return object_of(v);
}

/* The number of keys, a fixnum; or FAILED. */
value table_count(context *cx, value table);

/* Lets go of a weak table's broken entries, if there may be many. Adding a key does so too. False
 * after an interrupt. */
bool table_tidy(context *cx, value table);

value make_table_for(context *cx, key_comparison comparison, value procedures);

/* A new, empty table that holds and compares its keys in the same way. */
value make_table_like(context *cx, value table);

/* A new table with the same keys and items. */
value table_copy(context *cx, value table);

/* A walk over all the entries, which takes no lock. */
typedef struct {
    const slot_array *slots;
    size_t passed;
    value key, item;
    bool interrupted; /* the walk ended early, and the condition is stored */
} entry_walk;

static inline entry_walk walk_entries(value table) {
    return (entry_walk){.slots = __atomic_load_n(&as_table(table)->slots, __ATOMIC_ACQUIRE)};
}

/* False at the end, or after an interrupt. */
bool next_entry(context *cx, entry_walk *walk);

/* Like next_entry, for a walk that cannot be interrupted. It does not poll. */
static inline bool next_entry_unpolled(entry_walk *walk) {
    while (walk->passed <= walk->slots->mask) {
        const value entry =
            __atomic_load_n(&walk->slots->at[walk->passed++].entry, __ATOMIC_ACQUIRE);
        if (is_heap_value(entry) && (walk->key = entry_key(entry)) != ABSENT &&
            (walk->item = entry_item(entry)) != ABSENT) {
            return true;
        }
    }
    return false;
}

/* A walk over the entries that have one hash. */
typedef struct {
    slot_array *slots;
    size_t index, step;
    uint32_t hash;
    uint32_t since; /* the clock at the start: the walk sees every entry added before that */
} table_search;

/* The acquires pair with the releases in table_insert and in rebuilding. */
static inline table_search table_begin(value table, uint32_t hash) {
    const uint32_t since = __atomic_load_n(&as_table(table)->clock, __ATOMIC_ACQUIRE);
    slot_array *slots = __atomic_load_n(&as_table(table)->slots, __ATOMIC_ACQUIRE);
    return (table_search){slots, hash, 0, hash, since};
}

/* Steps of 1, 2, 3 and so on reach every slot of an array whose size is a power of two. */
static inline table_slot *table_probe(table_search *search) {
    search->index = (search->index + search->step++) & search->slots->mask;
    return &search->slots->at[search->index];
}

/* The next entry, or ABSENT at the end. It may have been removed by the time its item is read. */
static inline value table_next(table_search *search) {
    for (;;) {
        const table_slot *slot = table_probe(search);
        const value entry = __atomic_load_n(&slot->entry, __ATOMIC_ACQUIRE);
        if (entry == SLOT_UNUSED) {
            return ABSENT;
        }
        if (__atomic_load_n(&slot->hash, __ATOMIC_RELAXED) == search->hash &&
            entry != SLOT_VACATED) {
            return entry;
        }
    }
}

/* Adds an entry for a key that a search, begun when the clock read `since`, did not find. Gives #t,
 * FAILED, or #f if another key with this hash was added meanwhile: the caller searches again. */
value table_insert(context *cx, value table, uint32_t hash, uint32_t since, value key, value item);

/* The item that the entry had as it was removed, or ABSENT if it had been removed already. */
value table_remove_entry(context *cx, value table, uint32_t hash, value entry);

#endif
