/* The procedures that go with the syntax that is written in C. */
#include "runtime/compile/features.h"
#include "runtime/compile/identifier.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"

PRIMITIVE(features, "(features)",
          "Returns a list of the feature identifiers that cond-expand takes for true.") {
    return feature_list(cx);
}

LIGHT_PRIMITIVE(no_clauses, "(%no-clauses argument ...)", "Is a case-lambda that has no clause.") {
    return fail(cx, ERROR_ARITY, NIL, "a case-lambda with no clause accepts no call");
}

LIGHT_PRIMITIVE(is_identifier, "(identifier? obj)",
                "Whether it is a symbol, or a name that a macro has inserted or renamed.") {
    return make_boolean(is_identifier(args[0]));
}

LIGHT_PRIMITIVE(identifier_to_symbol, "(identifier->symbol identifier)",
                "The identifier's name, without any renaming.") {
    EXPECT(is_identifier, args[0], "an identifier");
    return name_of(args[0]);
}
