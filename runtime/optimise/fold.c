/* The table of primitives that may be folded, each with the arguments on which it cannot raise.
 * Flonums are left out: the thread may be in the host's floating-point mode. */
#include "runtime/optimise/fold.h"

#include "runtime/optimise/shape.h"
#include "runtime/value/primitive.h"
#include "runtime/value/symbol.h"

typedef enum { ON_ANYTHING, ON_FIXNUMS, ON_FIXNUMS_AND_DIVISOR, ON_CHARACTERS } domain;

static const struct {
    const char *name;
    domain domain;
} foldable[] = {
    {"+", ON_FIXNUMS},
    {"-", ON_FIXNUMS},
    {"*", ON_FIXNUMS},
    {"=", ON_FIXNUMS},
    {"<", ON_FIXNUMS},
    {">", ON_FIXNUMS},
    {"<=", ON_FIXNUMS},
    {">=", ON_FIXNUMS},
    {"abs", ON_FIXNUMS},
    {"min", ON_FIXNUMS},
    {"max", ON_FIXNUMS},
    {"zero?", ON_FIXNUMS},
    {"positive?", ON_FIXNUMS},
    {"negative?", ON_FIXNUMS},
    {"even?", ON_FIXNUMS},
    {"odd?", ON_FIXNUMS},
    {"quotient", ON_FIXNUMS_AND_DIVISOR},
    {"remainder", ON_FIXNUMS_AND_DIVISOR},
    {"modulo", ON_FIXNUMS_AND_DIVISOR},
    {"char->integer", ON_CHARACTERS},
    {"char=?", ON_CHARACTERS},
    {"not", ON_ANYTHING},
    {"null?", ON_ANYTHING},
    {"pair?", ON_ANYTHING},
    {"symbol?", ON_ANYTHING},
    {"eq?", ON_ANYTHING},
    {"eqv?", ON_ANYTHING},
};

static bool is_in_domain(domain wanted, value argument, size_t index) {
    switch (wanted) {
    case ON_FIXNUMS:
        return is_fixnum(argument);
    case ON_FIXNUMS_AND_DIVISOR:
        return is_fixnum(argument) && (index == 0 || argument != make_fixnum(0));
    case ON_CHARACTERS:
        return is_character(argument);
    case ON_ANYTHING:
        break;
    }
    return has_identity(argument);
}

value fold_call(context *cx, value procedure, const value *arguments, size_t count) {
    if (!primitive_accepts(procedure, count)) {
        return ABSENT;
    }
    const primitive *callee = as_primitive(procedure);
    size_t row = 0;
    while (row < COUNT_OF(foldable) && !is_symbol_named(callee->name, foldable[row].name)) {
        row++;
    }
    if (row == COUNT_OF(foldable)) {
        return ABSENT;
    }
    for (size_t i = 0; i < count; i++) {
        if (!is_in_domain(foldable[row].domain, arguments[i], i)) {
            return ABSENT;
        }
    }
    const value result = callee->function(cx, arguments, count);
    return result == FAILED || has_identity(result) ? result : ABSENT;
}
