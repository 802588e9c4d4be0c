/* Lists the built-in procedures that may be inlined. A procedure's own portable form is what is
 * copied, so it behaves the same either way. */
#include "runtime/optimise/built-ins.h"

#include "runtime/optimise/shape.h"
#include "runtime/value/label.h"
#include "runtime/value/symbol.h"

/* To be listed, a procedure must be small, and must not call itself or assign a variable. It must
 * not give its caller a closure of its own, which an image could not save. Nor may it change the
 * winds, handlers or parameters, since an escape from the procedure that it calls may be a plain
 * jump. */
static const char *const names[] = {
    "map",        "for-each", "vector-map", "vector-for-each", "string-map", "string-for-each",
    "member",     "assoc",    "fold",       "fold-right",      "count",      "filter-map",
    "append-map", "filter",   "remove",     "partition",       "find",       "find-tail",
    "any",        "every",    "list-index"};

value inlinable_built_in(const node *call, source_finder *source_of) {
    const value callee = known_value(call->parts[0]);
    if (as_node(call->parts[0])->type != NODE_GLOBAL || !is_closure(callee)) {
        return FALSE_VALUE;
    }
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (is_symbol_named(label_of(callee), names[i])) {
            return source_of(callee);
        }
    }
    return FALSE_VALUE;
}
