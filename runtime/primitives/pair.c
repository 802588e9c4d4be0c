/* Pairs, and the compositions of car and cdr. */
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"

#include <string.h>

LIGHT_PRIMITIVE(is_pair, "(pair? object)", "Whether the object is a pair.") {
    return make_boolean(is_pair(args[0]));
}

LIGHT_PRIMITIVE(cons, "(cons first rest)",
                "A new pair, whose car is first and whose cdr is rest.") {
    return cons(cx, args[0], args[1]);
}

LIGHT_PRIMITIVE(car, "(car pair)", "The pair's first field: of a list, its first element.") {
    EXPECT(is_pair, args[0], "a pair");
    return car(args[0]);
}

LIGHT_PRIMITIVE(cdr, "(cdr pair)",
                "The pair's second field: of a list, all but its first element.") {
    EXPECT(is_pair, args[0], "a pair");
    return cdr(args[0]);
}

LIGHT_PRIMITIVE(set_car, "(set-car! pair object)", "Stores the object in the pair's car.") {
    EXPECT(is_pair, args[0], "a pair");
    set_car(args[0], args[1]);
    return UNSPECIFIED;
}

LIGHT_PRIMITIVE(set_cdr, "(set-cdr! pair object)", "Stores the object in the pair's cdr.") {
    EXPECT(is_pair, args[0], "a pair");
    set_cdr(args[0], args[1]);
    return UNSPECIFIED;
}

/* The path is the letters between the c and the r, and is followed from its end. */
static inline value follow(context *cx, value start, const char *path) {
    EXPECT(is_pair, start, "a pair");
    value v = start;
    for (size_t left = strlen(path); left > 0; left--) {
        if (UNLIKELY(!is_pair(v))) {
            return fail(cx, ERROR_TYPE, LIST(cx, start),
                        "expected a pair whose c%sr is a pair, got", path + left);
        }
        v = path[left - 1] == 'a' ? car(v) : cdr(v);
    }
    return v;
}

LIGHT_PRIMITIVE(caar, "(caar pair)", "The car of the car.") {
    return follow(cx, args[0], "aa");
}

LIGHT_PRIMITIVE(cadr, "(cadr pair)", "The car of the cdr.") {
    return follow(cx, args[0], "ad");
}

LIGHT_PRIMITIVE(cdar, "(cdar pair)", "The cdr of the car.") {
    return follow(cx, args[0], "da");
}

LIGHT_PRIMITIVE(cddr, "(cddr pair)", "The cdr of the cdr.") {
    return follow(cx, args[0], "dd");
}

LIGHT_PRIMITIVE(caaar, "(caaar pair)", "The car of the car of the car.") {
    return follow(cx, args[0], "aaa");
}

LIGHT_PRIMITIVE(caadr, "(caadr pair)", "The car of the car of the cdr.") {
    return follow(cx, args[0], "aad");
}

LIGHT_PRIMITIVE(cadar, "(cadar pair)", "The car of the cdr of the car.") {
    return follow(cx, args[0], "ada");
}

LIGHT_PRIMITIVE(caddr, "(caddr pair)", "The car of the cdr of the cdr.") {
    return follow(cx, args[0], "add");
}

LIGHT_PRIMITIVE(cdaar, "(cdaar pair)", "The cdr of the car of the car.") {
    return follow(cx, args[0], "daa");
}

LIGHT_PRIMITIVE(cdadr, "(cdadr pair)", "The cdr of the car of the cdr.") {
    return follow(cx, args[0], "dad");
}

LIGHT_PRIMITIVE(cddar, "(cddar pair)", "The cdr of the cdr of the car.") {
    return follow(cx, args[0], "dda");
}

LIGHT_PRIMITIVE(cdddr, "(cdddr pair)", "The cdr of the cdr of the cdr.") {
    return follow(cx, args[0], "ddd");
}

LIGHT_PRIMITIVE(caaaar, "(caaaar pair)", "The car of the car of the car of the car.") {
    return follow(cx, args[0], "aaaa");
}

LIGHT_PRIMITIVE(caaadr, "(caaadr pair)", "The car of the car of the car of the cdr.") {
    return follow(cx, args[0], "aaad");
}

LIGHT_PRIMITIVE(caadar, "(caadar pair)", "The car of the car of the cdr of the car.") {
    return follow(cx, args[0], "aada");
}

LIGHT_PRIMITIVE(caaddr, "(caaddr pair)", "The car of the car of the cdr of the cdr.") {
    return follow(cx, args[0], "aadd");
}

LIGHT_PRIMITIVE(cadaar, "(cadaar pair)", "The car of the cdr of the car of the car.") {
    return follow(cx, args[0], "adaa");
}

LIGHT_PRIMITIVE(cadadr, "(cadadr pair)", "The car of the cdr of the car of the cdr.") {
    return follow(cx, args[0], "adad");
}

LIGHT_PRIMITIVE(caddar, "(caddar pair)", "The car of the cdr of the cdr of the car.") {
    return follow(cx, args[0], "adda");
}

LIGHT_PRIMITIVE(cadddr, "(cadddr pair)", "The car of the cdr of the cdr of the cdr.") {
    return follow(cx, args[0], "addd");
}

LIGHT_PRIMITIVE(cdaaar, "(cdaaar pair)", "The cdr of the car of the car of the car.") {
    return follow(cx, args[0], "daaa");
}

LIGHT_PRIMITIVE(cdaadr, "(cdaadr pair)", "The cdr of the car of the car of the cdr.") {
    return follow(cx, args[0], "daad");
}

LIGHT_PRIMITIVE(cdadar, "(cdadar pair)", "The cdr of the car of the cdr of the car.") {
    return follow(cx, args[0], "dada");
}

LIGHT_PRIMITIVE(cdaddr, "(cdaddr pair)", "The cdr of the car of the cdr of the cdr.") {
    return follow(cx, args[0], "dadd");
}

LIGHT_PRIMITIVE(cddaar, "(cddaar pair)", "The cdr of the cdr of the car of the car.") {
    return follow(cx, args[0], "ddaa");
}

LIGHT_PRIMITIVE(cddadr, "(cddadr pair)", "The cdr of the cdr of the car of the cdr.") {
    return follow(cx, args[0], "ddad");
}

LIGHT_PRIMITIVE(cdddar, "(cdddar pair)", "The cdr of the cdr of the cdr of the car.") {
    return follow(cx, args[0], "ddda");
}

LIGHT_PRIMITIVE(cddddr, "(cddddr pair)", "The cdr of the cdr of the cdr of the cdr.") {
    return follow(cx, args[0], "dddd");
}
