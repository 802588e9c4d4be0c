/* Environments and the compiler, for (foster private eval). */
#include "runtime/compile/compile.h"
#include "runtime/compile/confine.h"
#include "runtime/compile/environment.h"
#include "runtime/text/source.h"
#include "runtime/value/c-text.h"
#include "runtime/value/pair.h"
#include "runtime/value/string.h"

static bool is_source_map(value v) {
    return is_kind(v, KIND_SOURCE_MAP);
}

PRIMITIVE(restricted_environment, "(environment import-set ...)",
          "Returns a new environment, for eval, that has just these imports.") {
    return make_restricted_environment(cx, list_from_array(cx, args, count));
}

PRIMITIVE(inner_sandbox, "(%inner-sandbox import-sets outer)",
          "Returns a new environment with those of the imports that the outer one has too.") {
    EXPECT(is_environment, args[1], "an environment");
    return make_inner_environment(cx, args[0], args[1]);
}

PRIMITIVE(sandbox_state, "(%sandbox-state environment key object)",
          "Returns what the environment's sandbox keeps under the key, a symbol. If it had "
          "nothing there, it now keeps this object.") {
    value *state = &sandbox_of_home(args[0])->library_state;
    for (;;) {
        const value known = slot_get(state);
        for (value rest = known; is_pair(rest); rest = cdr(rest)) {
            if (car(car(rest)) == args[1]) {
                return cdr(car(rest));
            }
        }
        const value longer = cons(cx, cons(cx, args[1], args[2]), known);
        if (longer == FAILED) {
            return FAILED;
        }
        slot_replace(state, known, longer);
    }
}

PRIMITIVE(built_in_value, "(%built-in-value library name)",
          "Returns what a built-in library exports, and loads it if need be. Both are strings.") {
    const char *library_name = string_to_c(cx, args[0]);
    const char *name = library_name != NULL ? string_to_c(cx, args[1]) : NULL;
    return name != NULL ? library_value(cx, library_name, name) : FAILED;
}

PRIMITIVE(interaction_environment, "(interaction-environment)",
          "Returns the environment of the REPL, which starts with all of R7RS-small.") {
    return root_get(cx, ROOT_INTERACTION_ENVIRONMENT);
}

PRIMITIVE(program_environment, "(%program-environment)",
          "Returns a new environment that is empty, and accepts imports.") {
    return make_environment(cx, ENVIRONMENT_PROGRAM, FALSE_VALUE);
}

PRIMITIVE(compile, "(%compile holder environment [source-map variables])",
          "Returns a procedure that evaluates the form that is the holder's car.") {
    EXPECT(is_pair, args[0], "a pair");
    EXPECT(is_environment, args[1], "an environment");
    if (count > 2) {
        EXPECT(is_source_map, args[2], "a source map");
    }
    return compile_form_among(cx, args[0], args[1], OPTIONAL(2, FALSE_VALUE), OPTIONAL(3, NIL));
}

PRIMITIVE(announce_definitions, "(%announce-definitions forms environment)",
          "Prepares an environment for the definitions among a list of forms.") {
    EXPECT(is_environment, args[1], "an environment");
    return announce_definitions(cx, args[0], args[1]) ? UNSPECIFIED : FAILED;
}

PRIMITIVE(read_source_file, "(%read-source-file path)",
          "Returns the pair of a source map and the list of a file's forms.") {
    EXPECT(is_string, args[0], "a string");
    const value source_map = make_source_map(cx);
    return source_map == FAILED
               ? FAILED
               : cons(cx, source_map, read_source_file(cx, args[0], false, source_map));
}
