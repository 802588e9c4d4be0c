/* A loan has a reference from a table while its source lives, and one from each place that it has
 * among a thread's recent results. */
#include "ffi/callback/returned-text.h"

#include "ffi/os/scratch.h"
#include "runtime/value/heap.h"
#include "runtime/value/mix.h"
#include "runtime/value/work.h"

#include <stdlib.h>

struct loan {
    atomic_size_t references;
    void *_Atomic source; /* a phantom link, while the loan is in a table */
    struct loan *next;    /* in its bucket */
    size_t size;
    char text[];
};

void loan_retain(loan *self) {
    atomic_fetch_add_explicit(&self->references, 1, memory_order_relaxed);
}

void loan_release(loan *self) {
    if (self != NULL &&
        atomic_fetch_sub_explicit(&self->references, 1, memory_order_acq_rel) == 1) {
        free(self);
    }
}

/* ---- A thread's recent results ---- */

typedef struct {
    loan *ring[RECENT_RESULTS + 1];
    size_t latest;
} recent_loans;

static void release_recent(void *data) {
    recent_loans *recent = data;
    for (size_t i = 0; i < COUNT_OF(recent->ring); i++) {
        loan_release(recent->ring[i]);
    }
}

static recent_loans *thread_loans(void) {
    return thread_scratch(sizeof(recent_loans), release_recent);
}

const char *loan_give(loan *self) {
    recent_loans *recent = thread_loans();
    if (recent == NULL) {
        loan_release(self);
        return NULL;
    }
    recent->latest = (recent->latest + 1) % COUNT_OF(recent->ring);
    loan_release(recent->ring[recent->latest]);
    recent->ring[recent->latest] = self;
    return self->text;
}

/* ---- The tables, by the source's address ---- */

/* There are many, so that threads seldom meet, and no one sweep is long. */
enum { TABLE_COUNT = 64, FEWEST_BUCKETS = 8 };

typedef struct {
    foster_lock lock; /* guards the rest; its holder reaches no safepoint */
    loan **buckets;
    size_t bucket_count, count;
    uint32_t swept; /* the count of collections when dead sources were last dropped */
} loan_table;

static loan_table tables[TABLE_COUNT];

static size_t hash_of(const void *source) {
    return (size_t)((uint64_t)(uintptr_t)source * MIX_MULTIPLIER >> 32);
}

static loan **bucket_of(const loan_table *table, const void *source) {
    return &table->buckets[hash_of(source) / TABLE_COUNT & (table->bucket_count - 1)];
}

static void add(loan_table *table, loan *added, const void *source) {
    loan **bucket = bucket_of(table, source);
    added->next = *bucket;
    *bucket = added;
    table->count++;
}

/* Drops the loans whose sources have died, and leaves room for as many again as there were. */
static void rebuild(loan_table *table) {
    size_t bucket_count = FEWEST_BUCKETS;
    while (bucket_count <= table->count) {
        bucket_count *= 2;
    }
    loan **const old = table->buckets;
    const size_t old_count = table->bucket_count;
    loan **const fresh = (loan **)calloc(bucket_count, sizeof(loan *));
    if (fresh == NULL) {
        return;
    }
    table->buckets = fresh;
    table->bucket_count = bucket_count;
    table->count = 0;
    for (size_t i = 0; i < old_count; i++) {
        for (loan *each = old[i], *next = NULL; each != NULL; each = next) {
            next = each->next;
            const void *source = each->source;
            if (source != NULL) {
                add(table, each, source);
            } else {
                loan_release(each);
            }
        }
    }
    free((void *)old);
}

/* Locks the source's table, and gives the link that leads to its loan or ends its bucket. NULL for
 * want of memory. */
static loan **lock_and_find(context *cx, loan_table *table, const void *source) {
    foster_lock_acquire(cx->thread, &table->lock);
    const uint32_t collections = foster_collections_ended(0, 0);
    if (table->count >= table->bucket_count || table->swept != collections) {
        table->swept = collections;
        rebuild(table);
    }
    loan **link = table->buckets != NULL ? bucket_of(table, source) : NULL;
    while (link != NULL && *link != NULL && (*link)->source != source) {
        link = &(*link)->next;
    }
    return link;
}

static loan_table *table_of(const void *source) {
    return &tables[hash_of(source) % TABLE_COUNT];
}

/* With a reference for the caller; or NULL. */
static loan *look_up(context *cx, const void *source) {
    loan_table *table = table_of(source);
    loan *const *link = lock_and_find(cx, table, source);
    loan *found = link != NULL ? *link : NULL;
    if (found != NULL) {
        loan_retain(found);
    }
    foster_lock_release(&table->lock);
    return found;
}

/* For a loan that is in no table. */
static void unlink_source(context *cx, loan *self) {
    foster_phantom_link(cx->thread, (void **)&self->source, NULL);
}

/* Puts a new loan in the place of `outdated`, which may be NULL. Gives #t or FAILED; or #f if
 * another thread has got there first. */
static value replace(context *cx, void *source, loan *outdated, loan *fresh) {
    loan_table *table = table_of(source);
    if (!foster_phantom_link(cx->thread, (void **)&fresh->source, source)) {
        return out_of_memory(cx);
    }
    loan **link = lock_and_find(cx, table, source);
    const bool replaces = link != NULL && *link == outdated;
    if (replaces) {
        fresh->next = outdated != NULL ? outdated->next : NULL;
        *link = fresh;
        loan_retain(fresh);
        table->count += outdated == NULL;
    }
    foster_lock_release(&table->lock);
    if (!replaces) {
        unlink_source(cx, fresh);
    } else if (outdated != NULL) {
        unlink_source(cx, outdated);
        outdated->references--; /* the table's, which is not the last: the caller has one */
    }
    return link != NULL ? make_boolean(replaces) : out_of_memory(cx);
}

static loan *make_loan(context *cx, void *source, const void *bytes, size_t size) {
    loan *made = malloc(sizeof(loan) + size + 1);
    if (made == NULL) {
        out_of_memory(cx);
        return NULL;
    }
    *made = (loan){1, source, NULL, size};
    made->text[size] = '\0';
    if (!move_bytes(cx, made->text, bytes, size)) {
        free(made);
        return NULL;
    }
    return made;
}

loan *loan_of(context *cx, value source, const void *bytes, size_t size) {
    for (;;) {
        loan *found = look_up(cx, object_of(source));
        value settled = found != NULL && found->size == size
                            ? same_bytes(cx, found->text, bytes, size)
                            : FALSE_VALUE;
        if (settled == TRUE_VALUE) {
            return found;
        }
        loan *fresh = settled != FAILED ? make_loan(cx, object_of(source), bytes, size) : NULL;
        settled = fresh != NULL ? replace(cx, object_of(source), found, fresh) : FAILED;
        loan_release(found);
        if (settled == TRUE_VALUE) {
            return fresh;
        }
        loan_release(fresh);
        if (settled == FAILED) {
            return NULL;
        }
    }
}
