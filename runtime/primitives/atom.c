/* Booleans and symbols: the data that is known by identity alone. */
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/value/work.h"

static value all_identical(context *cx, const value *args, size_t count, bool (*test)(value),
                           const char *wanted) {
    bool identical = true;
    for (size_t i = 0; i < count; i++) {
        if (!count_step(cx, i)) {
            return FAILED;
        }
        EXPECT(test, args[i], wanted);
        identical &= args[i] == args[0];
    }
    return make_boolean(identical);
}

LIGHT_PRIMITIVE(is_false, "(not object)", "Whether the object is #f.") {
    return make_boolean(args[0] == FALSE_VALUE);
}

LIGHT_PRIMITIVE(is_boolean, "(boolean? object)", "Whether the object is #t or #f.") {
    return make_boolean(is_boolean(args[0]));
}

LIGHT_PRIMITIVE(booleans_equal, "(boolean=? a b more ...)",
                "Whether the booleans are all the same.") {
    return all_identical(cx, args, count, is_boolean, "a boolean");
}

LIGHT_PRIMITIVE(is_symbol, "(symbol? object)", "Whether the object is a symbol.") {
    return make_boolean(is_symbol(args[0]));
}

LIGHT_PRIMITIVE(symbols_equal, "(symbol=? a b more ...)", "Whether the symbols are all the same.") {
    return all_identical(cx, args, count, is_symbol, "a symbol");
}

LIGHT_PRIMITIVE(symbol_to_string, "(symbol->string symbol)",
                "The symbol's name, an immutable string.") {
    EXPECT(is_symbol, args[0], "a symbol");
    return symbol_name(args[0]);
}

LIGHT_PRIMITIVE(string_to_symbol, "(string->symbol string)", "The symbol with that name.") {
    EXPECT(is_string, args[0], "a string");
    return intern(cx, as_string(args[0])->characters, as_string(args[0])->length);
}
