/* A table that names values by 64-bit handles, and knows a released handle from a live one. Reading
 * takes no lock. Adding and removing lock one stripe, and threads start on different stripes. */
#ifndef FFI_EMBED_HANDLE_TABLE_H
#define FFI_EMBED_HANDLE_TABLE_H

#include "runtime/value/heap.h"

typedef struct handle_table handle_table;

/* A new table in the collected heap, or NULL. Tables with different serials do not take each
 * other's handles, but for a chance of one in 2^31. */
handle_table *make_handle_table(context *cx, uint32_t serial);

/* Adds a value, and returns its handle, which is at least 2^32; or zero, with a condition
 * stored. */
uint64_t handle_add(context *cx, handle_table *table, value contents);

/* The handle's value; ABSENT for any number that is not a live handle. */
value handle_get(const handle_table *table, uint64_t handle);

/* Removes the handle, and returns whether it was live. Of threads that race to remove it, one
 * wins. */
bool handle_remove(context *cx, handle_table *table, uint64_t handle);

#endif
