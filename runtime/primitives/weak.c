/* Weak references. */
#include "runtime/value/weak.h"
#include "runtime/value/primitive.h"

PRIMITIVE(make_weak_reference, "(make-weak-reference object)",
          "A reference to the object that does not keep it alive.") {
    return make_weak(cx, args[0]);
}

LIGHT_PRIMITIVE(is_weak_reference, "(weak-reference? object)",
                "Whether the object is a weak reference.") {
    return make_boolean(is_weak(args[0]));
}

LIGHT_PRIMITIVE(weak_reference_ref, "(weak-reference-ref reference [default])",
                "The reference's object, or once that has been collected, the default or #f.") {
    EXPECT(is_weak, args[0], "a weak reference");
    const value target = weak_target(args[0]);
    return target != ABSENT ? target : OPTIONAL(1, FALSE_VALUE);
}
