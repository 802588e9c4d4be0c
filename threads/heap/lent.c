/* The list of lent objects. It is in malloc'd chunks, which keep nothing alive. Each thread fills a
 * chunk of its own, until the next collection takes them all over. */
#include "threads/heap/lent.h"

#include "threads/base/host-state.h"
#include "threads/base/library.h"
#include "threads/base/record.h"

#include <stdlib.h>

enum { CHUNK_OBJECTS = 125 };

typedef struct lent_chunk {
    struct lent_chunk *next;
    size_t count;
    size_t marked; /* after lent_sort_out, how many objects are marked; those come first */
    const void *objects[CHUNK_OBJECTS];
} lent_chunk;

static lent_chunk *_Atomic recent; /* the chunks that threads have begun in this period */
static lent_chunk *earlier;        /* all the others; bdwgc's lock guards them */
static uint64_t period = 1;        /* it changes only while threads are stopped */

static lent_chunk *add_chunk(void) {
    lent_chunk *chunk = calloc_keeping_errno(sizeof *chunk);
    if (chunk != NULL) {
        chunk->next = atomic_load(&recent);
        while (!atomic_compare_exchange_weak(&recent, &chunk->next, chunk)) {
        }
    }
    return chunk;
}

bool foster_barrier_lend(foster_thread *thread, const void *object) {
    lent_cursor *own = &record_of(thread)->lent;
    if (library_barrier() == NULL) {
        return true;
    }
    if (own->period != period || own->chunk == NULL || own->chunk->count == CHUNK_OBJECTS) {
        *own = (lent_cursor){add_chunk(), period};
    }
    if (own->chunk != NULL) {
        own->chunk->objects[own->chunk->count++] = object;
    }
    return own->chunk != NULL;
}

void lent_begin_collection(void) {
    period++;
    for (lent_chunk *chunk = atomic_exchange(&recent, NULL), *next = NULL; chunk != NULL;
         chunk = next) {
        next = chunk->next;
        chunk->next = earlier;
        earlier = chunk;
    }
}

void lent_sort_out(void) {
    for (lent_chunk *chunk = earlier; chunk != NULL; chunk = chunk->next) {
        chunk->marked = 0;
        for (size_t i = 0; i < chunk->count; i++) {
            const void *object = chunk->objects[i];
            if (is_marked_object(object)) {
                chunk->objects[i] = chunk->objects[chunk->marked];
                chunk->objects[chunk->marked++] = object;
            }
        }
    }
}

static void rescan_first(marker *tracer, const lent_chunk *chunk, size_t count) {
    for (size_t i = 0; i < count; i++) {
        marker_scan(tracer, chunk->objects[i]);
    }
}

void lent_rescan(marker *tracer) {
    for (const lent_chunk *chunk = earlier; chunk != NULL; chunk = chunk->next) {
        rescan_first(tracer, chunk, chunk->marked);
    }
    for (const lent_chunk *chunk = atomic_load(&recent); chunk != NULL; chunk = chunk->next) {
        rescan_first(tracer, chunk, chunk->count);
    }
}

/* Moves the survivors to the front of the list, and frees the chunks that are left over. */
void lent_end_collection(void) {
    lent_chunk **filling = &earlier;
    size_t filled = 0;
    for (const lent_chunk *chunk = earlier; chunk != NULL; chunk = chunk->next) {
        for (size_t i = 0, count = chunk->count; i < count; i++) {
            if (is_marked_object(chunk->objects[i])) {
                (*filling)->objects[filled++] = chunk->objects[i];
            }
            if (filled == CHUNK_OBJECTS) {
                (*filling)->count = filled;
                filling = &(*filling)->next;
                filled = 0;
            }
        }
    }
    if (filled > 0) {
        (*filling)->count = filled;
        filling = &(*filling)->next;
    }
    while (*filling != NULL) {
        lent_chunk *unused = *filling;
        *filling = unused->next;
        free(unused);
    }
}
