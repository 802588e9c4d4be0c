/* The operations on a hash table that call no procedure of the table's own. They may be light. */
#ifndef RUNTIME_PRIMITIVES_HASH_TABLE_H
#define RUNTIME_PRIMITIVES_HASH_TABLE_H

#include "runtime/value/context.h"

/* Call it before each change from Scheme, so that a thread which sees the change sees this too. */
void note_writer(const context *cx, value table);

/* Whether the object is a table whose comparison is built in, and takes that key. The functions
 * below are only for such a table and key. */
bool is_built_in_key(value object, value key);

/* The key's item, `otherwise` if it has none, or FAILED. */
value built_in_key_get(context *cx, value table, value key, value otherwise);

/* Adds the key, or if asked replaces its item. #t if it did either, #f if not, or FAILED. */
value built_in_key_store(context *cx, value table, value key, value item, bool replaces);

/* Removes the key if it is there. Gives the number of keys removed, a fixnum, or FAILED. */
value built_in_key_delete(context *cx, value table, value key);

#endif
