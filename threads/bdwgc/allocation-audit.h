/* Tells this library's allocations from those of another user of bdwgc, by bdwgc's count of bytes.
 * Every function here is called inside the door.
 *
 * Each call of bdwgc that may allocate is followed by a ledger_note function. Growth outside such a
 * call is another user's for certain. Growth within one that the call does not explain is only a
 * doubt, since a later bdwgc may count in another way. */
#ifndef THREADS_BDWGC_ALLOCATION_AUDIT_H
#define THREADS_BDWGC_ALLOCATION_AUDIT_H

#include <stdbool.h>
#include <stddef.h>

/* While the ledger is closed, the rest do nothing and find nothing. */
void audit_start(void);
void audit_stop(void);

/* Whether something has been allocated since the latest note. */
bool audit_shows_other_user(void);

/* Whether any note so far did not add up. */
bool audit_has_mismatch(void);

/* For the result of GC_generic_malloc_many, with objects of `size` bytes. It may be NULL. */
void audit_note_batch(void *const *batch, size_t size);

/* For one object, or none if `object` points outside the heap. */
void audit_note_object(void *object);

/* One of bdwgc's own hash tables, such as that of weak links. */
typedef struct {
    size_t entry_size;  /* at most */
    size_t bucket_size; /* the bytes of all its buckets, as last seen */
} audited_table;

void audit_note_entry(audited_table *table);

/* Accepts whatever has been allocated. For calls that are made once. */
void audit_note_anything(void);

#endif
