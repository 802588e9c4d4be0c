/* The entries of hash tables. An entry is a pair (key . item), or an ephemeron if it is weak. It
 * stays the same as its table grows. Its item is ABSENT, for good, once it has been removed or the
 * collector has broken it. Every read of a weak entry is made here. */
#ifndef RUNTIME_VALUE_TABLE_ENTRY_H
#define RUNTIME_VALUE_TABLE_ENTRY_H

#include "runtime/value/pair.h"

typedef enum {
    STRONG_KEYS,
    /* An entry lasts, and keeps its item, while something else leads to its key. That of a symbol
     * is strong, as that of a fixnum is, since the key can be made again from its name. */
    WEAK_KEYS,
    /* The same, but a symbol's entry keeps nothing alive, and lasts until the symbol or the item is
     * freed. So no finalizer can be given a symbol or a cell that has lost its entry. */
    WEAK_NAMES
} key_strength;

/* FAILED if the heap is full, or if `key` or `item` is. */
value make_entry(context *cx, key_strength strength, value key, value item);

/* Of anything that may stand in place of an entry. */
static inline bool is_entry(value v) {
    return is_pair(v) || is_object(v);
}

static inline foster_ephemeron *as_ephemeron(value entry) {
    return object_of(entry);
}

/* Whether the collector has broken a weak entry. Unlike entry_key, it does not make the collection
 * that is under way keep the key, so it may miss an entry that is being broken. */
static inline bool is_broken(value entry) {
    return is_object(entry) && foster_ephemeron_read(&as_ephemeron(entry)->key) == NULL;
}

/* ABSENT if the entry is broken. */
static inline value entry_key(value entry) {
    if (LIKELY(is_pair(entry))) {
        return car(entry);
    }
    void *key = foster_barrier_read_ephemeron(&heap_barrier, &as_ephemeron(entry)->key);
    return key != NULL ? (value)key : ABSENT;
}

static inline value entry_item(value entry) {
    if (LIKELY(is_pair(entry))) {
        return cdr(entry);
    }
    return entry_key(entry) != ABSENT
               ? (value)foster_barrier_read_ephemeron(&heap_barrier, &as_ephemeron(entry)->value)
               : ABSENT;
}

/* Stores the item if the entry still has `old`, and says whether it did. */
static inline bool entry_replace(value entry, value old, value item) {
    if (LIKELY(is_pair(entry))) {
        return slot_replace(&as_pair(entry)->cdr, old, item);
    }
    return entry_item(entry) == old && foster_ephemeron_replace(as_ephemeron(entry), old, item);
}

/* False if the entry has been removed or broken. */
static inline bool entry_set(value entry, value item) {
    for (value old = entry_item(entry); old != ABSENT; old = entry_item(entry)) {
        if (entry_replace(entry, old, item)) {
            return true;
        }
    }
    return false;
}

#endif
