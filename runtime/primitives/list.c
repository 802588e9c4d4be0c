/* Lists. Each procedure that needs a list's end refuses an improper or a circular one. */
#include "runtime/primitives/equal.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/symbol.h"
#include "runtime/value/work.h"

/* The steps between two polls, a power of two. */
enum { STRIDE = 256 };

/* A walk along a list, which notices a circle by Brent's method. The mark moves only at a poll. */
typedef struct {
    value list;
    value rest; /* FAILED once the walk has failed */
    value mark;
    size_t steps;
} list_walk;

static list_walk walk_over(value list) {
    return (list_walk){.list = list, .rest = list, .mark = list};
}

static inline void advance(context *cx, list_walk *walk) {
    walk->rest = cdr(walk->rest);
    walk->steps++;
    if (UNLIKELY(walk->rest == walk->mark)) {
        walk->rest = wrong_type(cx, "a list that is not circular", walk->list);
    } else if (UNLIKELY(walk->steps % STRIDE == 0)) {
        if (!safepoint(cx)) {
            walk->rest = FAILED;
        } else if ((walk->steps & (walk->steps - 1)) == 0) {
            walk->mark = walk->rest;
        }
    }
}

/* For a walk that has run out of pairs: `result`, if that was at the end of a proper list. */
static inline value conclude(context *cx, const list_walk *walk, value result) {
    if (LIKELY(walk->rest == NIL)) {
        return result;
    }
    return walk->rest == FAILED ? FAILED : wrong_type(cx, "a list", walk->list);
}

/* Adds the elements of the list's leading pairs, and returns the walk at its end. */
static inline __attribute__((always_inline)) list_walk add_all(context *cx, list_builder *builder,
                                                               value list) {
    list_walk walk = walk_over(list);
    for (; is_pair(walk.rest); advance(cx, &walk)) {
        if (!list_add(cx, builder, car(walk.rest))) {
            walk.rest = FAILED;
            break;
        }
    }
    return walk;
}

LIGHT_PRIMITIVE(is_null, "(null? object)", "Whether the object is the empty list.") {
    return make_boolean(args[0] == NIL);
}

LIGHT_PRIMITIVE(is_list, "(list? object)",
                "Whether the object is a list that ends, in the empty list.") {
    const intptr_t length = measure_list(cx, args[0]);
    return length != LIST_INTERRUPTED ? make_boolean(length >= 0) : FAILED;
}

LIGHT_PRIMITIVE(list, "(list object ...)", "A new list of the objects.") {
    return list_from_array(cx, args, count);
}

LIGHT_PRIMITIVE(make_list, "(make-list length [fill])",
                "A new list, each element of which is fill.") {
    size_t length;
    if (!length_argument(cx, args[0], &length)) {
        return FAILED;
    }
    value list = heap_could_hold(array_size(0, length, sizeof(pair))) ? NIL : out_of_memory(cx);
    for (size_t i = 0; i < length && list != FAILED; i++) {
        list = safepoint(cx) ? cons(cx, OPTIONAL(1, UNSPECIFIED), list) : FAILED;
    }
    return list;
}

LIGHT_PRIMITIVE(length, "(length list)", "The number of elements in the list.") {
    list_walk walk = walk_over(args[0]);
    while (is_pair(walk.rest)) {
        advance(cx, &walk);
    }
    return conclude(cx, &walk, make_fixnum((intptr_t)walk.steps));
}

LIGHT_PRIMITIVE(
    append, "(append list ...)",
    "The elements of the lists, in order. The last list is shared, and may be any object.") {
    list_builder builder = EMPTY_LIST_BUILDER;
    for (size_t i = 0; i + 1 < count; i++) {
        const list_walk walk = add_all(cx, &builder, args[i]);
        if (conclude(cx, &walk, NIL) == FAILED || !safepoint(cx)) {
            return FAILED;
        }
    }
    return list_finish(&builder, count > 0 ? args[count - 1] : NIL);
}

LIGHT_PRIMITIVE(list_copy, "(list-copy object)",
                "A copy of a list's pairs, with the same elements and tail. Any other object is "
                "returned as it is.") {
    list_builder builder = EMPTY_LIST_BUILDER;
    const value tail = add_all(cx, &builder, args[0]).rest;
    return tail != FAILED ? list_finish(&builder, tail) : FAILED;
}

LIGHT_PRIMITIVE(reverse, "(reverse list)", "A new list of the elements in reverse order.") {
    value reversed = NIL;
    list_walk walk = walk_over(args[0]);
    for (; is_pair(walk.rest); advance(cx, &walk)) {
        reversed = make_pair(cx, car(walk.rest), reversed);
        if (reversed == FAILED) {
            return FAILED;
        }
    }
    return conclude(cx, &walk, reversed);
}

/* The list less its first `index` pairs, which must leave `spare` pairs more: none or one. */
static value tail_at(context *cx, value list, value index, size_t spare) {
    if (!is_fixnum(index) || fixnum_of(index) < 0) {
        return wrong_type(cx, "an index", index);
    }
    value rest = list;
    size_t steps = 0;
    for (; steps < (size_t)fixnum_of(index) && is_pair(rest); steps++) {
        rest = count_step(cx, steps) ? cdr(rest) : FAILED;
    }
    if (rest == FAILED || (steps == (size_t)fixnum_of(index) && (spare == 0 || is_pair(rest)))) {
        return rest;
    }
    return rest == NIL ? bad_index(cx, index, 0, steps + 1 - spare)
                       : wrong_type(cx, "a list", list);
}

LIGHT_PRIMITIVE(list_tail, "(list-tail list index)", "The list without its first index elements.") {
    return tail_at(cx, args[0], args[1], 0);
}

LIGHT_PRIMITIVE(list_ref, "(list-ref list index)", "The element at the index, counting from 0.") {
    const value tail = tail_at(cx, args[0], args[1], 1);
    return tail != FAILED ? car(tail) : FAILED;
}

LIGHT_PRIMITIVE(list_set, "(list-set! list index object)",
                "Stores the object in the list at the index.") {
    const value tail = tail_at(cx, args[0], args[1], 1);
    if (tail == FAILED) {
        return FAILED;
    }
    set_car(tail, args[2]);
    return UNSPECIFIED;
}

/* Gives #t, #f or FAILED. */
typedef value equivalence(context *cx, value a, value b);

static value by_eq(context *cx __attribute__((unused)), value a, value b) {
    return make_boolean(a == b);
}

/* These two poll, since each comparison may be long. */
static value by_eqv(context *cx, value a, value b) {
    return safepoint(cx) ? make_boolean(are_eqv(a, b)) : FAILED;
}

static value by_equal(context *cx, value a, value b) {
    return safepoint(cx) ? are_equal(cx, a, b) : FAILED;
}

/* Whether nothing else is eqv? or equal? to `v`, so that a search for it can use eq?. */
static bool is_unique(value v) {
    return is_fixnum(v) || is_symbol(v) || has_tag(v, TAG_IMMEDIATE);
}

static inline value find_member(context *cx, value wanted, value list, equivalence *same) {
    list_walk walk = walk_over(list);
    for (; is_pair(walk.rest); advance(cx, &walk)) {
        const value found = same(cx, wanted, car(walk.rest));
        if (UNLIKELY(found != FALSE_VALUE)) {
            return found != FAILED ? walk.rest : FAILED;
        }
    }
    return conclude(cx, &walk, FALSE_VALUE);
}

static inline value find_association(context *cx, value key, value list, equivalence *same) {
    list_walk walk = walk_over(list);
    for (; is_pair(walk.rest); advance(cx, &walk)) {
        const value association = car(walk.rest);
        EXPECT(is_pair, association, "a pair in the association list");
        const value found = same(cx, key, car(association));
        if (UNLIKELY(found != FALSE_VALUE)) {
            return found != FAILED ? association : FAILED;
        }
    }
    return conclude(cx, &walk, FALSE_VALUE);
}

/* Puts a helper's type error in the name of the procedure that the user called. */
static inline value on_behalf_of(context *cx, const char *who, value result) {
    const value raised = cx->condition;
    if (result == FAILED && is_error_of_kind(raised, ERROR_TYPE)) {
        const value name = kept_symbol(cx, who);
        as_condition(raised)->who = name != FAILED ? name : FALSE_VALUE;
    }
    return result;
}

LIGHT_PRIMITIVE(memq, "(memq object list)",
                "The first tail whose car is eq? to the object, or #f.") {
    return find_member(cx, args[0], args[1], by_eq);
}

LIGHT_PRIMITIVE(memv, "(memv object list)",
                "The first tail whose car is eqv? to the object, or #f.") {
    return is_unique(args[0]) ? call_memq(cx, args, count)
                              : find_member(cx, args[0], args[1], by_eqv);
}

LIGHT_PRIMITIVE(member, "(%member object list)", "member, by equal?.") {
    return on_behalf_of(cx, "member",
                        is_unique(args[0]) ? call_memq(cx, args, count)
                                           : find_member(cx, args[0], args[1], by_equal));
}

LIGHT_PRIMITIVE(assq, "(assq key alist)", "The first pair whose car is eq? to the key, or #f.") {
    return find_association(cx, args[0], args[1], by_eq);
}

LIGHT_PRIMITIVE(assv, "(assv key alist)", "The first pair whose car is eqv? to the key, or #f.") {
    return is_unique(args[0]) ? call_assq(cx, args, count)
                              : find_association(cx, args[0], args[1], by_eqv);
}

LIGHT_PRIMITIVE(assoc, "(%assoc key alist)", "assoc, by equal?.") {
    return on_behalf_of(cx, "assoc",
                        is_unique(args[0]) ? call_assq(cx, args, count)
                                           : find_association(cx, args[0], args[1], by_equal));
}
