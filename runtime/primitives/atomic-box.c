/* Atomic boxes, whose operations all threads see in one order. */
#include "runtime/primitives/atomic-box.h"

#include "runtime/value/heap.h"
#include "runtime/value/primitive.h"

static bool is_atomic_box(value v) {
    return is_kind(v, KIND_ATOMIC_BOX);
}

static _Atomic(value) *contents_of(value box) {
    return &((atomic_box *)object_of(box))->contents;
}

/* The same, for a caller that is about to overwrite the contents. */
static _Atomic(value) *logged_contents_of(value box) {
    if (barrier_is_on()) {
        log_pointer(atomic_load(contents_of(box)));
    }
    return contents_of(box);
}

LIGHT_PRIMITIVE(make_atomic_box, "(make-atomic-box obj)", "A new atomic box that holds obj.") {
    atomic_box *made = allocate_object(cx, KIND_ATOMIC_BOX, sizeof(atomic_box));
    if (made != NULL) {
        atomic_init(&made->contents, args[0]);
    }
    return object_value(made);
}

LIGHT_PRIMITIVE(atomic_box_p, "(atomic-box? obj)", "Whether obj is an atomic box.") {
    return make_boolean(is_atomic_box(args[0]));
}

LIGHT_PRIMITIVE(atomic_box_ref, "(atomic-box-ref box)", "What it holds.") {
    EXPECT(is_atomic_box, args[0], "an atomic box");
    return atomic_load(contents_of(args[0]));
}

LIGHT_PRIMITIVE(atomic_box_set, "(atomic-box-set! box obj)", "Stores obj.") {
    EXPECT(is_atomic_box, args[0], "an atomic box");
    atomic_store(logged_contents_of(args[0]), args[1]);
    return UNSPECIFIED;
}

LIGHT_PRIMITIVE(atomic_box_swap, "(atomic-box-swap! box obj)",
                "Stores obj, and returns what it held.") {
    EXPECT(is_atomic_box, args[0], "an atomic box");
    return atomic_exchange(logged_contents_of(args[0]), args[1]);
}

LIGHT_PRIMITIVE(
    atomic_box_compare_and_swap, "(atomic-box-compare-and-swap! box expected obj)",
    "Stores obj if what it holds is eq? to expected. Either way, returns what it held.") {
    EXPECT(is_atomic_box, args[0], "an atomic box");
    value held = args[1];
    atomic_compare_exchange_strong(logged_contents_of(args[0]), &held, args[2]);
    return held;
}
