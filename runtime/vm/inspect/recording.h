/* A recording is the summary of a stack walk that a trace or a profile sample keeps: a bounded
 * array of items, in which a recursion is folded into one cycle and a repeat count. */
#ifndef RUNTIME_VM_INSPECT_RECORDING_H
#define RUNTIME_VM_INSPECT_RECORDING_H

#include "runtime/vm/inspect/walk.h"

/* The kinds of item. Each comment gives the item's subject, and then its number if it has one. A
 * subject that is an address is aligned, so that it looks like a fixnum. */
typedef enum {
    ITEM_SCHEME,  /* a code object; which of its frames: see frame_of_item */
    ITEM_FOREIGN, /* the foreign procedure that was called, or #f */
    ITEM_HOST,    /* the low address of some host frames; their size in bytes, or 0 for all */
    ITEM_REPEAT,  /* the count of further repeats; the length of the cycle just before it */
    ITEM_OMITTED  /* how many frames are left out, or 0 if they were not counted */
} item_kind;

enum { ITEM_KIND_BITS = 3 };

typedef struct {
    value subject;
    value detail; /* a fixnum that packs the number and the kind */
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

/* The frame that an ITEM_SCHEME stands for. Its number is even for the offset of an instruction,
 * and odd for the caller of an inlined call. */
static inline shown_frame frame_of_item(trace_item item) {
    const code *body = as_code(item.subject);
    const size_t number = number_of_item(item);
    return number % 2 != 0 ? frame_calling(body, (inlining_number)(number / 2))
                           : frame_at_site(body, body->units + number / 2);
}

/* Makes the item for the host's frames from `address` up to the foreign call of `outer`, or to the
 * end of the C stack if `outer` is NULL. */
trace_item host_item(const void *address, const activation *outer);

enum { MOST_ITEMS = 128, LONGEST_CYCLE = 8 };

typedef struct {
    trace_item items[MOST_ITEMS]; /* innermost first */
    size_t count;
    const activation *called_from_c; /* the innermost activation that C called, or NULL */

    /* The state of cycle detection. No cycle may begin before the index `floor`. If `period` is not
     * zero, the last `period` items are a cycle that has repeated `times` more times, and the first
     * `phase` items of a further repeat have been seen. */
    size_t floor, period, times, phase;
    uint64_t numbers_seen; /* a bit for each item's number, halved and modulo 64 */
} recording;

/* The most frames that a walk looks at. WALK_BRIEFLY bounds the cost of a sample under a deep
 * recursion, and WALK_QUICKLY the cost of a raise. The limit applies only once the walk has met a
 * frame from a user's source. */
typedef enum { WALK_BRIEFLY = 1024, WALK_QUICKLY = 4096, WALK_WHOLLY = 1 << 27 } walk_reach;

/* Records a walk in `out`, without allocating. `polling` is NULL or the caller's context. With a
 * context, a long walk stops for other threads' collections, and omits the remaining frames once
 * the caller's deadline has passed. */
void record_walk(recording *out, walker step, walk_reach reach, context *polling);

#endif
