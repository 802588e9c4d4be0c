/* What a trace keeps of a walk: a bounded array of items, with recursion folded. */
#ifndef RUNTIME_VM_INSPECT_RECORDING_H
#define RUNTIME_VM_INSPECT_RECORDING_H

#include "runtime/vm/inspect/walk.h"

/* Each kind of item, with its subject and its number. An aligned address passes for a fixnum. */
typedef enum {
    ITEM_SCHEME,  /* a code object; an offset in it */
    ITEM_FOREIGN, /* the procedure that was called, or #f */
    ITEM_HOST,   /* the C stack above this address is the host's; for so many bytes, or 0 for all */
    ITEM_REPEAT, /* so many more times; for so many items before this one */
    ITEM_OMITTED /* so many frames, or 0 if they were not counted */
} item_kind;

enum { ITEM_KIND_BITS = 3 };

typedef struct {
    value subject;
    value detail; /* a fixnum, of the number and the kind */
} trace_item;

static inline trace_item make_item(item_kind kind, value subject, size_t number) {
    return (trace_item){subject, make_fixnum((intptr_t)(number << ITEM_KIND_BITS | kind))};
}

static inline item_kind kind_of_item(trace_item item) {
    return (item_kind)(fixnum_of(item.detail) & ((1 << ITEM_KIND_BITS) - 1));
}

static inline size_t number_of_item(trace_item item) {
    return (size_t)fixnum_of(item.detail) >> ITEM_KIND_BITS;
}

static inline const node *source_of_item(trace_item scheme_item) {
    const code *body = as_code(scheme_item.subject);
    return site_at(body, body->units + number_of_item(scheme_item))->source;
}

/* The host's frames above `base`, up to the foreign call of `outer`, which may be NULL. */
trace_item host_item(const void *address, const activation *outer);

enum { MOST_ITEMS = 128, LONGEST_CYCLE = 8 };

typedef struct {
    trace_item items[MOST_ITEMS]; /* innermost first */
    size_t count;
    const activation *called_from_c; /* the innermost one that C called, if the walk came to it */

    /* No cycle reaches back past `floor`. The last `period` items have come `times` more times, and
     * `phase` of them once again. */
    size_t floor, period, times, phase;
    uint64_t numbers_seen; /* a bit for each item's number, modulo 64 */
} recording;

/* How many frames to look at. The first two bound the cost of a sample and of a raise under a deep
 * recursion. Any walk goes on until it has met a frame from a user's source. */
typedef enum { WALK_BRIEFLY = 1024, WALK_QUICKLY = 4096, WALK_WHOLLY = 1 << 27 } walk_reach;

/* It does not allocate. Given the caller's context rather than NULL, a long walk stops for other
 * threads' collections, and leaves the rest out once the caller's deadline has passed. */
void record_walk(recording *out, walker step, walk_reach reach, context *polling);

#endif
