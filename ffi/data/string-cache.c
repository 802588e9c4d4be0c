/* A weak table maps each string to a pair, whose car is the string's latest copy. */
#include "ffi/data/string-cache.h"

#include "runtime/value/c-text.h"
#include "runtime/value/pair.h"
#include "runtime/value/root-table.h"
#include "runtime/value/table.h"
#include "runtime/value/vector.h"
#include "runtime/value/work.h"

/* Returns the cached copy if it equals `fresh`, and otherwise caches `fresh`. So threads that race
 * to copy one text all get the first one's copy. */
static value reuse_or_replace(context *cx, value latest, value fresh) {
    const bytevector *wanted = as_bytevector(fresh);
    for (;;) {
        const value known = car(latest);
        const value same =
            as_bytevector(known)->length == wanted->length
                ? same_bytes(cx, as_bytevector(known)->bytes, wanted->bytes, wanted->length)
                : FALSE_VALUE;
        if (same != FALSE_VALUE) {
            return same == FAILED ? FAILED : known;
        }
        if (slot_replace(&as_pair(latest)->car, known, fresh)) {
            return fresh;
        }
    }
}

char *cached_c_text(context *cx, value source) {
    const value fresh = string_to_c_bytevector(cx, source);
    const value table = fresh != FAILED ? root_weak_table(cx, ROOT_C_TEXTS, WEAK_KEYS) : FAILED;
    const value latest =
        table != FAILED ? table_add(cx, table, source, cons(cx, fresh, NIL)) : FAILED;
    const value copy = latest != FAILED ? reuse_or_replace(cx, latest, fresh) : FAILED;
    return copy != FAILED ? (char *)as_bytevector(copy)->bytes : NULL;
}
