/* Keeps the copies of returned text. Each copy is made from a *source*, the Scheme string or
 * bytevector that a callback returned. A hash table has one reference to the copy while the source
 * lives. Each slot that points to the copy, in any thread's ring of recent results, is another
 * reference. */
#include "ffi/callback/returned-text.h"

#include "ffi/os/scratch.h"
#include "runtime/value/heap.h"
#include "runtime/value/mix.h"
#include "runtime/value/work.h"

#include <stdlib.h>

struct returned_text {
    atomic_size_t references;
    void *_Atomic source; /* while in a table, a phantom link: NULL once the source has died */
    struct returned_text *next; /* in its bucket */
    size_t size;
    char text[];
};

void returned_text_retain(returned_text *self) {
    atomic_fetch_add_explicit(&self->references, 1, memory_order_relaxed);
}

void returned_text_release(returned_text *self) {
    if (self != NULL &&
        atomic_fetch_sub_explicit(&self->references, 1, memory_order_acq_rel) == 1) {
        free(self);
    }
}

/* ---- A thread's recent results ---- */

typedef struct {
    returned_text *ring[RECENT_RESULTS + 1];
    size_t latest;
} recent_texts;

static void release_recent(void *data) {
    recent_texts *recent = data;
    for (size_t i = 0; i < COUNT_OF(recent->ring); i++) {
        returned_text_release(recent->ring[i]);
    }
}

static recent_texts *thread_recent_texts(void) {
    return thread_scratch(sizeof(recent_texts), release_recent);
}

const char *returned_text_give(returned_text *self) {
    recent_texts *recent = thread_recent_texts();
    if (recent == NULL) {
        returned_text_release(self);
        return NULL;
    }
    recent->latest = (recent->latest + 1) % COUNT_OF(recent->ring);
    returned_text_release(recent->ring[recent->latest]);
    recent->ring[recent->latest] = self;
    return self->text;
}

/* ---- The tables, by the source's address ---- */

/* There are many tables, so that threads seldom contend for one, and each sweep is short. */
enum { TABLE_COUNT = 64, FEWEST_BUCKETS = 8 };

typedef struct {
    foster_lock lock; /* guards the other fields; no safepoint is reached while it is locked */
    returned_text **buckets;
    size_t bucket_count, count;
    uint32_t swept; /* the count of collections when dead sources were last dropped */
} text_table;

static text_table tables[TABLE_COUNT];

static size_t hash_of(const void *source) {
    return (size_t)((uint64_t)(uintptr_t)source * MIX_MULTIPLIER >> 32);
}

static returned_text **bucket_of(const text_table *table, const void *source) {
    return &table->buckets[hash_of(source) / TABLE_COUNT & (table->bucket_count - 1)];
}

static void add(text_table *table, returned_text *added, const void *source) {
    returned_text **bucket = bucket_of(table, source);
    added->next = *bucket;
    *bucket = added;
    table->count++;
}

/* Drops the copies whose sources have died, and resizes the table so that it has more buckets than
 * it had copies. If memory is short, it changes nothing. */
static void rebuild(text_table *table) {
    size_t bucket_count = FEWEST_BUCKETS;
    while (bucket_count <= table->count) {
        bucket_count *= 2;
    }
    returned_text **const old = table->buckets;
    const size_t old_count = table->bucket_count;
    returned_text **const fresh = (returned_text **)calloc(bucket_count, sizeof(returned_text *));
    if (fresh == NULL) {
        return;
    }
    table->buckets = fresh;
    table->bucket_count = bucket_count;
    table->count = 0;
    for (size_t i = 0; i < old_count; i++) {
        for (returned_text *each = old[i], *next = NULL; each != NULL; each = next) {
            next = each->next;
            const void *source = each->source;
            if (source != NULL) {
                add(table, each, source);
            } else {
                returned_text_release(each);
            }
        }
    }
    free((void *)old);
}

/* Locks the table, and returns the link that points to the source's copy. If there is no copy,
 * returns the null link at the end of the source's bucket. Returns NULL for want of memory. Either
 * way, the caller unlocks. */
static returned_text **lock_and_find(context *cx, text_table *table, const void *source) {
    foster_lock_acquire(cx->thread, &table->lock);
    const uint32_t collections = foster_collections_ended(0, 0);
    if (table->count >= table->bucket_count || table->swept != collections) {
        table->swept = collections;
        rebuild(table);
    }
    returned_text **link = table->buckets != NULL ? bucket_of(table, source) : NULL;
    while (link != NULL && *link != NULL && (*link)->source != source) {
        link = &(*link)->next;
    }
    return link;
}

static text_table *table_of(const void *source) {
    return &tables[hash_of(source) % TABLE_COUNT];
}

/* The source's copy, with a reference for the caller; or NULL if it has none. */
static returned_text *look_up(context *cx, const void *source) {
    text_table *table = table_of(source);
    returned_text *const *link = lock_and_find(cx, table, source);
    returned_text *found = link != NULL ? *link : NULL;
    if (found != NULL) {
        returned_text_retain(found);
    }
    foster_lock_release(&table->lock);
    return found;
}

/* Removes the phantom link of a copy that is in no table. */
static void unlink_source(context *cx, returned_text *self) {
    foster_phantom_link(cx->thread, (void **)&self->source, NULL);
}

/* Puts `fresh` in the table in place of `outdated`, which may be NULL. Returns #t, or FAILED; or #f
 * if another thread has changed the source's entry meanwhile. */
static value replace(context *cx, void *source, returned_text *outdated, returned_text *fresh) {
    text_table *table = table_of(source);
    if (!foster_phantom_link(cx->thread, (void **)&fresh->source, source)) {
        return out_of_memory(cx);
    }
    returned_text **link = lock_and_find(cx, table, source);
    const bool replaces = link != NULL && *link == outdated;
    if (replaces) {
        fresh->next = outdated != NULL ? outdated->next : NULL;
        *link = fresh;
        returned_text_retain(fresh);
        table->count += outdated == NULL;
    }
    foster_lock_release(&table->lock);
    if (!replaces) {
        unlink_source(cx, fresh);
    } else if (outdated != NULL) {
        unlink_source(cx, outdated);
        outdated->references--; /* drops the table's reference; the caller still has one */
    }
    return link != NULL ? make_boolean(replaces) : out_of_memory(cx);
}

static returned_text *make_returned_text(context *cx, void *source, const void *bytes,
                                         size_t size) {
    returned_text *made = malloc(sizeof(returned_text) + size + 1);
    if (made == NULL) {
        out_of_memory(cx);
        return NULL;
    }
    *made = (returned_text){1, source, NULL, size};
    made->text[size] = '\0';
    if (!move_bytes(cx, made->text, bytes, size)) {
        free(made);
        return NULL;
    }
    return made;
}

returned_text *returned_text_of(context *cx, value source, const void *bytes, size_t size) {
    for (;;) {
        returned_text *found = look_up(cx, object_of(source));
        value settled = found != NULL && found->size == size
                            ? same_bytes(cx, found->text, bytes, size)
                            : FALSE_VALUE;
        if (settled == TRUE_VALUE) {
            return found;
        }
        returned_text *fresh =
            settled != FAILED ? make_returned_text(cx, object_of(source), bytes, size) : NULL;
        settled = fresh != NULL ? replace(cx, object_of(source), found, fresh) : FAILED;
        returned_text_release(found);
        if (settled == TRUE_VALUE) {
            return fresh;
        }
        returned_text_release(fresh);
        if (settled == FAILED) {
            return NULL;
        }
    }
}
