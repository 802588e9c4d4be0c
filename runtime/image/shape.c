/* Checks the parts of a stored object against its shape. */
#include "runtime/image/shape.h"

#include "runtime/code/node.h"
#include "runtime/compile/identifier.h"
#include "runtime/value/work.h"

#include <string.h>

static bool is_node_of(value v, node_type type) {
    return is_kind(v, KIND_NODE) && as_node(v)->type == type;
}

static bool fits(char letter, value v) {
    if (letter >= 'A' && letter <= 'Z') {
        return v == FALSE_VALUE || fits((char)(letter - 'A' + 'a'), v);
    }
    switch (letter) {
    case '.':
        return v != ABSENT;
    case 'b':
        return is_boolean(v);
    case 'c':
        return is_kind(v, KIND_CELL);
    case 'e':
        return is_kind(v, KIND_NODE) && as_node(v)->type != NODE_VARIABLE;
    case 'f':
        return is_node_of(v, NODE_LAMBDA);
    case 'i':
        return is_identifier(v);
    case 'l':
        return is_kind(v, KIND_LIBRARY);
    case 'n':
        return is_fixnum(v) && fixnum_of(v) >= 0;
    case 'o':
        return is_kind(v, KIND_SCOPE) || is_kind(v, KIND_ENVIRONMENT);
    case 'p':
        return is_procedure(v);
    case 'r':
        return is_kind(v, KIND_RECORD_TYPE);
    case 's':
        return is_kind(v, KIND_SYMBOL);
    case 't':
        return is_kind(v, KIND_STRING);
    case 'u':
        return is_kind(v, KIND_BYTEVECTOR);
    case 'v':
        return is_node_of(v, NODE_VARIABLE);
    case 'w':
        return is_kind(v, KIND_ENVIRONMENT);
    case 'x':
        return is_kind(v, KIND_C_SCOPE);
    case 'y':
        return is_kind(v, KIND_C_TYPE);
    default:
        return letter == '?';
    }
}

value has_shape(context *cx, const char *shape, const value *parts, size_t known, size_t count) {
    const size_t before = strcspn(shape, "(");
    const bool repeats = shape[before] != '\0';
    const char *group = shape + before + repeats;
    const size_t period = strcspn(group, ")");
    const char *ending = group + period + repeats;
    const size_t after = strlen(ending);
    if (count < before + after ||
        (period > 0 ? (count - before - after) % period != 0 : count != before)) {
        return FALSE_VALUE;
    }
    for (size_t i = 0; i < known; i++) {
        const char *letter = i < before || period == 0 ? &shape[i]
                             : i < count - after       ? &group[(i - before) % period]
                                                       : &ending[i - (count - after)];
        if (!fits(*letter, parts[i])) {
            return FALSE_VALUE;
        }
        if (!count_step(cx, i)) {
            return FAILED;
        }
    }
    return TRUE_VALUE;
}
