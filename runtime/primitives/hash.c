/* Hashing of Scheme data.
 *
 * Equal data must hash alike however its parts are shared, so each choice here depends only on the
 * tree that the data unfolds to. A small tree is hashed directly. A larger one is hashed from the
 * bottom up, each object once. An endless one is left to hash-graph.c. */
#include "runtime/primitives/hash.h"

#include "runtime/number/number.h"
#include "runtime/primitives/hash-graph.h"
#include "runtime/primitives/string-part.h"
#include "runtime/value/buffer.h"
#include "runtime/value/map.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"

/* A small tree. The depth bounds the C stack that hashing takes. */
enum { SMALL_STEPS = 1 << 14, SMALL_DEPTH = 24 };

/* These enclose the cars of a chain of pairs, and its last cdr follows. */
enum { WORD_OPEN = TAG_PAIR, WORD_CLOSE = 1 << 3 | TAG_PAIR };

typedef struct {
    context *cx;
    hasher state;
    size_t steps;
    bool interrupted;
} small_walk;

static bool hash_small_leaf(small_walk *walk, value leaf) {
    walk->steps += is_object(leaf) ? 1 + leaf_steps(leaf) : 1;
    if (walk->steps > SMALL_STEPS) {
        return false;
    }
    uint64_t word;
    walk->interrupted = !leaf_word(walk->cx, leaf, &word);
    add_to_hash(&walk->state, word);
    return !walk->interrupted;
}

/* False if the tree is not small, or after an interrupt. */
static bool hash_small(small_walk *walk, value v, unsigned depth) {
    if (depth > SMALL_DEPTH) {
        return false;
    }
    if (is_pair(v)) {
        add_to_hash(&walk->state, WORD_OPEN);
        for (; is_pair(v); v = cdr(v)) {
            if (!hash_small(walk, car(v), depth + 1)) {
                return false;
            }
        }
        add_to_hash(&walk->state, WORD_CLOSE);
    }
    if (!is_vector(v)) {
        return hash_small_leaf(walk, v);
    }
    add_to_hash(&walk->state, (uint64_t)vector_length(v) << 3 | TAG_CLOSURE);
    for (size_t i = 0; i < vector_length(v); i++) {
        if (!hash_small(walk, vector_ref(v, i), depth + 1)) {
            return false;
        }
    }
    return ++walk->steps <= SMALL_STEPS;
}

typedef struct {
    context *cx;
    value_buffer pending;
    map hashes; /* of each object whose hash is costly: a fixnum, or OPEN */
    bool circular;
} large_walk;

/* Marks an object whose parts are being hashed. */
#define OPEN TRUE_VALUE

static bool open_object(large_walk *walk, value object) {
    bool going = map_set(walk->cx, &walk->hashes, object, OPEN);
    for (size_t i = 0; going && i < count_parts(object); i++) {
        const value part = part_at(object, i);
        if (is_costly(part)) {
            walk->circular |= map_get(&walk->hashes, part) == OPEN;
            going = buffer_push(walk->cx, &walk->pending, part);
        }
        going = going && safepoint(walk->cx);
    }
    return going;
}

static bool close_object(large_walk *walk, value object) {
    hasher state;
    bool going = begin_object_hash(walk->cx, object, &state);
    for (size_t i = 0; going && i < count_parts(object); i++) {
        const value part = part_at(object, i);
        uint64_t word;
        if (is_costly(part)) {
            word = (uint64_t)bits_of(map_get(&walk->hashes, part)) << 1 | TAG_PAIR;
        } else {
            going = leaf_word(walk->cx, part, &word);
        }
        add_to_hash(&state, word);
        going = going && safepoint(walk->cx);
    }
    return going && map_set(walk->cx, &walk->hashes, object, end_object_hash(state, object));
}

static bool hash_large(context *cx, value root, uint32_t *hash) {
    large_walk walk = {.cx = cx};
    bool going = buffer_push(cx, &walk.pending, root);
    while (going && walk.pending.count > 0 && !walk.circular) {
        const value object = walk.pending.items[walk.pending.count - 1];
        const value known = map_get(&walk.hashes, object);
        if (known == ABSENT) {
            going = open_object(&walk, object);
        } else {
            buffer_pop(&walk.pending);
            going = known != OPEN || close_object(&walk, object);
        }
        going = going && safepoint(cx);
    }
    *hash = hash_eq(map_get(&walk.hashes, root));
    return going && (!walk.circular || hash_graph(cx, root, hash));
}

bool hash_equal(context *cx, value v, uint32_t *hash) {
    if (!is_branch(v)) {
        return hash_leaf(cx, v, hash);
    }
    small_walk walk = {.cx = cx, .state = begin_hash()};
    const bool small = hash_small(&walk, v, 0);
    *hash = (uint32_t)end_hash(walk.state, KIND_VECTOR, 0) & HASH_MASK;
    return small || (!walk.interrupted && hash_large(cx, v, hash));
}

/* A hash that is a fixnum on every machine, and less than the bound if there is one. */
static value bounded(context *cx, uint32_t hash, value bound) {
    const intptr_t result = (intptr_t)(hash >> 3);
    if (is_fixnum(bound) && fixnum_of(bound) > 0) {
        return make_fixnum(result % fixnum_of(bound));
    }
    double size = 0;
    if (bound == ABSENT ||
        (is_kind(bound, KIND_BIGNUM) && real_to_double(cx, bound, &size) && size > 0)) {
        return make_fixnum(result);
    }
    return wrong_type(cx, "a positive exact integer", bound);
}

LIGHT_PRIMITIVE(
    hash, "(hash object [bound])",
    "A natural number, less than bound, that is the same for objects that are equal?.") {
    uint32_t hash;
    return hash_equal(cx, args[0], &hash) ? bounded(cx, hash, OPTIONAL(1, ABSENT)) : FAILED;
}

LIGHT_PRIMITIVE(
    string_hash, "(string-hash string [bound start end])",
    "A natural number, less than bound, that is the same for strings that are string=?. A bound "
    "of 0 is no bound.") {
    range part;
    uint32_t hash;
    if (!string_part(cx, args, count, 2, &part) ||
        !hash_characters(cx, KIND_STRING, as_string(args[0])->characters + part.start,
                         range_size(part), &hash)) {
        return FAILED;
    }
    const value bound = OPTIONAL(1, ABSENT);
    return bounded(cx, hash, bound == make_fixnum(0) ? ABSENT : bound);
}

LIGHT_PRIMITIVE(hash_by_identity, "(hash-by-identity object [bound])",
                "A natural number, less than bound, that is the same for objects that are eqv?.") {
    uint32_t hash;
    return hash_eqv(cx, args[0], &hash) ? bounded(cx, hash, OPTIONAL(1, ABSENT)) : FAILED;
}
