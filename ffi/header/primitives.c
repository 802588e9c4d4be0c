/* The primitives with which define-c reads a header and defines its names. */
#include "ffi/call/library.h"
#include "ffi/call/named-value.h"
#include "ffi/header/header.h"
#include "ffi/header/macros.h"
#include "ffi/types/lookup.h"
#include "runtime/compile/environment.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"

PRIMITIVE(c_macro_probes, "(%c-macro-probes text)",
          "The input for the preprocessor's second run, from the output of its first. Both are "
          "bytevectors.") {
    EXPECT(is_bytevector, args[0], "a bytevector");
    return macro_probes(cx, args[0]);
}

PRIMITIVE(c_include, "(%c-include environment prefix text expansions)",
          "Reads a header from the output of the preprocessor's two runs, and gives the "
          "environment its C names. Returns the list of the header and the names that are the "
          "library's own.") {
    EXPECT(is_environment, args[0], "an environment");
    EXPECT(is_symbol, args[1], "a symbol");
    EXPECT(is_bytevector, args[2], "a bytevector");
    EXPECT(is_bytevector, args[3], "a bytevector");
    c_scope *scope = c_scope_of(cx, args[0]);
    const c_scope *header = scope != NULL ? read_c_header(cx, args[2], args[3]) : NULL;
    return header != NULL && scope_include(cx, scope, header, args[1])
               ? cons(cx, object_value(header), header->own_names)
               : FAILED;
}

PRIMITIVE(
    c_name_kind, "(%c-name-kind header name)",
    "One of function, value and other, for what the header declares the name as; or #f. A name of "
    "the last kind has no value in Scheme.") {
    EXPECT(is_c_scope, args[0], "a header");
    const c_declaration *declared = scope_find_own(object_of(args[0]), args[1]);
    if (declared == NULL) {
        return FALSE_VALUE;
    }
    return intern_c(cx, declared->kind == DECLARED_FUNCTION                       ? "function"
                        : has_scheme_value(declared) && declared->problem == NULL ? "value"
                                                                                  : "other");
}

PRIMITIVE(c_unopened_library, "(%c-unopened-library name)",
          "A library that is opened only if a symbol is sought in it.") {
    EXPECT(is_string, args[0], "a string");
    return make_c_library(cx, args[0]);
}

PRIMITIVE(c_named_value, "(%c-named-value header name event-loop library ...)",
          "The value of one of a header's constants, functions or variables.") {
    return c_value_named_by(cx, args, count);
}
