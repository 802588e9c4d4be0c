/* Detects another user of bdwgc, by checking bdwgc's count of allocated bytes against the library's
 * own allocations. Every function here is called within an access to bdwgc.
 *
 * Each call of bdwgc that may allocate is followed by an audit_note function. If the count grows
 * between such calls, bdwgc certainly has another user. If it grows during a call by an amount that
 * the call does not explain, the audit records only a *mismatch*. A mismatch is not proof, since a
 * later release of bdwgc may count in another way. */
#ifndef THREADS_BDWGC_ALLOCATION_AUDIT_H
#define THREADS_BDWGC_ALLOCATION_AUDIT_H

#include <stdbool.h>
#include <stddef.h>

/* Start and stop the audit. While it is stopped, the other functions do nothing and find
 * nothing. */
void audit_start(void);
void audit_stop(void);

/* Whether something has been allocated since the latest note. */
bool audit_shows_other_user(void);

/* Whether any note so far has found growth that its call does not explain. */
bool audit_has_mismatch(void);

/* Notes the result of GC_generic_malloc_many, which is NULL or a batch of `size`-byte objects. */
void audit_note_batch(void *const *batch, size_t size);

/* Notes one object, or none if `object` points outside the heap. */
void audit_note_object(void *object);

/* One of bdwgc's own hash tables, such as that of weak links. */
typedef struct {
    size_t entry_size;  /* an upper bound, in bytes */
    size_t bucket_size; /* the bytes of all its buckets, as last seen */
} audited_table;

/* Notes a call that may have added an entry to the table, and may have made the table grow. */
void audit_note_entry(audited_table *table);

/* Accepts whatever has been allocated since the latest note. Use it after a rare event, such as a
 * fork, whose allocations are not worth checking. */
void audit_note_anything(void);

#endif
