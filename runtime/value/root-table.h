/* Tables in the world's roots, which are made on first use. */
#ifndef RUNTIME_VALUE_ROOT_TABLE_H
#define RUNTIME_VALUE_ROOT_TABLE_H

#include "runtime/value/table.h"

/* The table, or FAILED. */
static inline value root_weak_table(context *cx, world_root root, key_strength strength) {
    if (root_get(cx, root) == FALSE_VALUE) {
        const value table = make_weak_table(cx, strength);
        if (table == FAILED) {
            return FAILED;
        }
        slot_replace(&cx->world->roots[root], FALSE_VALUE, table);
    }
    return root_get(cx, root);
}

static inline value root_table(context *cx, world_root root) {
    return root_weak_table(cx, root, STRONG_KEYS);
}

/* ABSENT if the key is missing, or the table is. */
static inline value root_table_get(const context *cx, world_root root, value key) {
    const value table = root_get(cx, root);
    return table != FALSE_VALUE ? table_get(table, key) : ABSENT;
}

#endif
