/* Pairs and lists. A pair is two words, with no header. */
#ifndef RUNTIME_VALUE_PAIR_H
#define RUNTIME_VALUE_PAIR_H

#include "runtime/value/heap.h"

typedef struct {
    value car, cdr;
} pair;

static inline bool is_pair(value v) {
    return has_tag(v, TAG_PAIR);
}

static inline pair *as_pair(value v) {
    return untag_pointer(v, TAG_PAIR);
}

static inline value car(value v) {
    return slot_get(&as_pair(v)->car);
}

static inline value cdr(value v) {
    return slot_get(&as_pair(v)->cdr);
}

static inline void set_car(value v, value first) {
    slot_set(&as_pair(v)->car, first);
}

static inline void set_cdr(value v, value rest) {
    slot_set(&as_pair(v)->cdr, rest);
}

/* For parts that cannot be FAILED. */
static inline value make_pair(context *cx, value first, value rest) {
    pair *made = allocate(cx, sizeof(pair));
    if (UNLIKELY(made == NULL)) {
        return FAILED;
    }
    *made = (pair){first, rest};
    return tag_pointer(made, TAG_PAIR);
}

static inline value cons(context *cx, value first, value rest) {
    return UNLIKELY(first == FAILED || rest == FAILED) ? FAILED : make_pair(cx, first, rest);
}

value list_from_array(context *cx, const value *items, size_t count);

/* A list of one or more values. */
#define LIST(cx, ...) \
    list_from_array(cx, (const value[]){__VA_ARGS__}, COUNT_OF(((const value[]){__VA_ARGS__})))

enum { LIST_IMPROPER = -1, LIST_CIRCULAR = -2, LIST_INTERRUPTED = -3 };

/* The length, or one of the three above; with the last, the condition is stored. Another thread may
 * change a list that Scheme code can reach, so a later walk of it still checks each pair. */
intptr_t measure_list(context *cx, value list);

/* The same for a caller that cannot fail. An interrupt waits for the next safepoint. */
intptr_t list_length(context *cx, value list);

/* A new list, of the elements of the leading pairs of `list` in reverse. */
value list_reverse(context *cx, value list);

/* Builds a list from first to last. It starts as EMPTY_LIST_BUILDER; `head` is the list so far,
 * and is FAILED from the first failure on. */
typedef struct {
    value head, last;
} list_builder;

#define EMPTY_LIST_BUILDER ((list_builder){NIL, NIL})

static inline bool list_add(context *cx, list_builder *builder, value item) {
    const value last = builder->head == FAILED ? FAILED : cons(cx, item, NIL);
    if (builder->head == NIL || last == FAILED) {
        builder->head = last;
    } else {
        slot_set_unlogged(&as_pair(builder->last)->cdr, last);
    }
    builder->last = last;
    return last != FAILED;
}

/* The list, with `tail` as its last cdr. */
static inline value list_finish(list_builder *builder, value tail) {
    if (builder->head == NIL || tail == FAILED) {
        return tail;
    }
    if (builder->head != FAILED) {
        slot_set_unlogged(&as_pair(builder->last)->cdr, tail);
    }
    return builder->head;
}

#endif
