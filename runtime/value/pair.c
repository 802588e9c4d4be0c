/* Measures and builds lists. */
#include "runtime/value/pair.h"

#include "runtime/value/work.h"

value list_from_array(context *cx, const value *items, size_t count) {
    value list = NIL;
    while (count > 0 && list != FAILED) {
        count--;
        list = count_step(cx, count) ? cons(cx, items[count], list) : FAILED;
    }
    return list;
}

/* Brent's cycle test: the mark jumps to the walker at each power of two. */
static inline intptr_t count_pairs(context *cx, value list, bool interruptible) {
    intptr_t length = 0;
    value mark = FALSE_VALUE;
    for (; is_pair(list); list = cdr(list), length++) {
        if (list == mark) {
            return LIST_CIRCULAR;
        }
        if ((length & (length - 1)) == 0) {
            mark = list;
        }
        if (!interruptible) {
            yield_to_collector(cx);
        } else if (!count_step(cx, (size_t)length)) {
            return LIST_INTERRUPTED;
        }
    }
    return list == NIL ? length : LIST_IMPROPER;
}

intptr_t measure_list(context *cx, value list) {
    return count_pairs(cx, list, true);
}

intptr_t list_length(context *cx, value list) {
    return count_pairs(cx, list, false);
}

value list_reverse(context *cx, value list) {
    value reversed = list == FAILED ? FAILED : NIL;
    for (; is_pair(list) && reversed != FAILED; list = cdr(list)) {
        reversed = safepoint(cx) ? cons(cx, car(list), reversed) : FAILED;
    }
    return reversed;
}
