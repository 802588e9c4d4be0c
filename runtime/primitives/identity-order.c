/* An order for the objects that have no natural one, such as records and procedures. SRFI 128's
 * default comparator needs it. */
#include "runtime/number/number.h"
#include "runtime/primitives/hash-leaf.h"
#include "runtime/value/primitive.h"
#include "runtime/value/record.h"

/* The same for all objects of one type. Numbers are one type, however they are stored. */
static uintptr_t type_of(value v) {
    if (is_record(v)) {
        return bits_of(as_record(v)->type);
    }
    if (is_procedure(v)) {
        return FIRST_PROCEDURE_KIND;
    }
    if (is_number(v)) {
        return KIND_FLONUM;
    }
    return is_object(v) ? kind_of(v) : KIND_COUNT + (bits_of(v) & TAG_MASK);
}

static int order_of(uintptr_t a, uintptr_t b) {
    return (a > b) - (a < b);
}

/* The hash comes before the address, so that objects which are equal? take one place, and so that
 * the order tells a script next to nothing about the heap. */
LIGHT_PRIMITIVE(identity_order, "(%identity-order a b)",
                "-1, 0 or 1, by an order that lasts as long as the process, and keeps each type "
                "together. It is 0 for one object alone.") {
    uint32_t a, b;
    if (!hash_leaf(cx, args[0], &a) || !hash_leaf(cx, args[1], &b)) {
        return FAILED;
    }
    const int by_type = order_of(type_of(args[0]), type_of(args[1]));
    const int by_object = a != b ? order_of(a, b) : order_of(bits_of(args[0]), bits_of(args[1]));
    return make_fixnum(by_type != 0 ? by_type : by_object);
}
