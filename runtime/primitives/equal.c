/* The equivalence predicates.
 *
 * equal? walks both structures in step. To end on cycles, it may note that two objects are being
 * compared, in a union-find forest, and take them for equal when it meets them again. Notes are
 * costly, so stretches without them alternate with short runs of them. Each run merges classes,
 * which can happen only once for each object, and that bounds the whole walk. The idea is from
 * Adams and Dybvig, "Efficient nondestructive equality checking for trees and graphs". */
#include "runtime/primitives/equal.h"

#include "runtime/value/buffer.h"
#include "runtime/value/host-object.h"
#include "runtime/value/map.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"
#include "runtime/value/vector.h"
#include "runtime/value/work.h"

enum {
    STRETCH = 1024,     /* the work between two runs of notes, in pairs or vector elements */
    RUN = 16,           /* the merges in a row that end a run */
    BYTES_PER_STEP = 64 /* the text that counts as one pair's worth of work */
};

typedef enum { SAME, DIFFERENT, UNKNOWN, BROKEN_OFF } verdict;

typedef struct {
    context *cx;
    value_buffer pending; /* by threes: two objects, and #f or the vector index to go on from */
    map classes;          /* an object's parent, or for a root the size of its class */
    size_t fuel;          /* what is left of the stretch */
    unsigned merges;      /* in this run */
} comparison;

static value find_class(const map *classes, value member, intptr_t *size) {
    value parent = map_get(classes, member);
    while (parent != ABSENT && !is_fixnum(parent)) {
        member = parent;
        parent = map_get(classes, member);
    }
    *size = parent == ABSENT ? 1 : fixnum_of(parent);
    return member;
}

static verdict note(comparison *self, value a, value b) {
    intptr_t size_a, size_b;
    const value root_a = find_class(&self->classes, a, &size_a);
    const value root_b = find_class(&self->classes, b, &size_b);
    if (root_a == root_b) {
        self->merges = 0;
        return SAME;
    }
    if (++self->merges == RUN) {
        self->merges = 0;
        self->fuel = STRETCH;
    }
    const value larger = size_a < size_b ? root_b : root_a;
    const value smaller = size_a < size_b ? root_a : root_b;
    return map_set(self->cx, &self->classes, smaller, larger) &&
                   map_set(self->cx, &self->classes, larger, make_fixnum(size_a + size_b)) &&
                   safepoint(self->cx)
               ? UNKNOWN
               : BROKEN_OFF;
}

/* SAME if the two are being compared already. UNKNOWN if the caller must compare their contents,
 * at that cost. */
static inline verdict recall(comparison *self, value a, value b, size_t cost) {
    if (LIKELY(cost <= self->fuel)) {
        self->fuel -= cost;
        return UNKNOWN;
    }
    return note(self, a, b);
}

static verdict compare_bytes(comparison *self, value a, value b, const void *bytes_a,
                             const void *bytes_b, size_t size) {
    const verdict known = recall(self, a, b, size / BYTES_PER_STEP);
    if (known != UNKNOWN) {
        return known;
    }
    const value same = same_bytes(self->cx, bytes_a, bytes_b, size);
    return same == TRUE_VALUE ? SAME : same == FAILED ? BROKEN_OFF : DIFFERENT;
}

/* For two objects that are not the same one, unless both are pairs or both are vectors. */
static verdict compare_leaves(comparison *self, value a, value b) {
    if (is_string(a) && is_string(b)) {
        const string *x = as_string(a), *y = as_string(b);
        return x->length != y->length ? DIFFERENT
                                      : compare_bytes(self, a, b, x->characters, y->characters,
                                                      x->length * sizeof(uint32_t));
    }
    if (is_bytevector(a) && is_bytevector(b)) {
        const bytevector *x = as_bytevector(a), *y = as_bytevector(b);
        return x->length != y->length ? DIFFERENT
                                      : compare_bytes(self, a, b, x->bytes, y->bytes, x->length);
    }
    if (has_host_type(a)) {
        const value same = as_host_object(a)->hooks->is_equal(self->cx, a, b);
        return same == TRUE_VALUE ? SAME : same == FAILED ? BROKEN_OFF : DIFFERENT;
    }
    return are_eqv(a, b) ? SAME : DIFFERENT;
}

static inline bool defer(comparison *self, value a, value b, value index) {
    value *top = buffer_add(self->cx, &self->pending, 3);
    if (top == NULL) {
        return false;
    }
    top[0] = a;
    top[1] = b;
    top[2] = index;
    return true;
}

static verdict open_vectors(comparison *self, value a, value b) {
    if (vector_length(a) != vector_length(b)) {
        return DIFFERENT;
    }
    const verdict known = recall(self, a, b, vector_length(a));
    if (known != UNKNOWN) {
        return known;
    }
    return defer(self, a, b, make_fixnum(0)) ? SAME : BROKEN_OFF;
}

/* Follows one path down to a leaf, and defers whatever branches off it. */
static verdict descend(comparison *self, value a, value b) {
    while (a != b && is_pair(a) && is_pair(b)) {
        const verdict known = recall(self, a, b, 1);
        if (known != UNKNOWN) {
            return known;
        }
        const value first_a = car(a), first_b = car(b);
        a = cdr(a);
        b = cdr(b);
        if (first_a != first_b) {
            if (a != b && !defer(self, a, b, FALSE_VALUE)) {
                return BROKEN_OFF;
            }
            a = first_a;
            b = first_b;
        }
    }
    if (a == b) {
        return SAME;
    }
    return is_vector(a) && is_vector(b) ? open_vectors(self, a, b) : compare_leaves(self, a, b);
}

static verdict resume_vectors(comparison *self, value a, value b, size_t from) {
    const size_t length = vector_length(a);
    for (size_t i = from; i < length; i++) {
        if (!count_step(self->cx, i - from)) {
            return BROKEN_OFF;
        }
        const value item_a = vector_ref(a, i), item_b = vector_ref(b, i);
        if (item_a != item_b) {
            return i + 1 == length || defer(self, a, b, make_fixnum((intptr_t)i + 1))
                       ? descend(self, item_a, item_b)
                       : BROKEN_OFF;
        }
    }
    return SAME;
}

static verdict resume(comparison *self) {
    const value index = buffer_pop(&self->pending);
    const value b = buffer_pop(&self->pending);
    const value a = buffer_pop(&self->pending);
    return index == FALSE_VALUE ? descend(self, a, b)
                                : resume_vectors(self, a, b, (size_t)fixnum_of(index));
}

static __attribute__((noinline)) value compare_structures(context *cx, value a, value b) {
    value first_pending[96]; /* so that small data is compared with no allocation */
    comparison self = {.cx = cx,
                       .pending = {.items = first_pending, .capacity = COUNT_OF(first_pending)},
                       .fuel = STRETCH};
    verdict result = descend(&self, a, b);
    while (result == SAME && self.pending.count > 0) {
        result = safepoint(cx) ? resume(&self) : BROKEN_OFF;
    }
    return result == BROKEN_OFF ? FAILED : make_boolean(result == SAME);
}

value are_equal(context *cx, value a, value b) {
    if (a == b) {
        return TRUE_VALUE;
    }
    if (is_pair(a) || is_vector(a) || is_bytevector(a) || has_host_type(a)) {
        return compare_structures(cx, a, b);
    }
    return is_string(a) && is_string(b) ? same_strings(cx, a, b) : make_boolean(are_eqv(a, b));
}

LIGHT_PRIMITIVE(is_eq, "(eq? a b)", "Whether a and b are the same object.") {
    return make_boolean(args[0] == args[1]);
}

LIGHT_PRIMITIVE(
    is_eqv, "(eqv? a b)",
    "Whether a and b are the same object, or numbers of the same exactness and value.") {
    return make_boolean(are_eqv(args[0], args[1]));
}

LIGHT_PRIMITIVE(
    is_equal, "(equal? a b)",
    "Whether a and b are eqv?, or are pairs, vectors, strings or bytevectors with equal? "
    "contents. It ends on circular data too.") {
    return are_equal(cx, args[0], args[1]);
}
