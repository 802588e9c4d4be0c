/* Finds the declaration behind a Scheme name, which may have a prefix. */
#include "ffi/header/describe.h"

#include "ffi/call/named-value.h"
#include "ffi/data/callable.h"
#include "ffi/parse/source.h"
#include "ffi/types/scope.h"
#include "runtime/compile/environment.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"

#include <string.h>

/* The name without the prefix; or #f if it lacks that, or FAILED. */
static value without_prefix(context *cx, value name, value prefix) {
    const string *whole = as_string(symbol_name(name));
    const string *start = as_string(symbol_name(prefix));
    const size_t length = start->length;
    return length < whole->length &&
                   memcmp(whole->characters, start->characters, length * sizeof(uint32_t)) == 0
               ? intern(cx, whole->characters + length, whole->length - length)
               : FALSE_VALUE;
}

/* `include` is an item of a scope's `includes`. */
static const c_declaration *declaration_in(context *cx, value include, value name) {
    return scope_find_own(object_of(car(include)), without_prefix(cx, name, cdr(include)));
}

static const c_declaration *declaration_named(context *cx, value environment, value name) {
    const c_scope *scope =
        is_environment(environment) ? existing_c_scope(latest_environment(environment)) : NULL;
    if (scope == NULL) {
        return NULL;
    }
    const c_declaration *found = scope_find_own(scope, name);
    for (value rest = slot_get(&scope->includes); found == NULL && rest != NIL; rest = cdr(rest)) {
        found = declaration_in(cx, car(rest), name);
    }
    return found != NULL ? found : scope_find_included(scope, name);
}

static const char *why_undefined(const c_declaration *declared) {
    switch (declared->kind) {
    case DECLARED_TYPE:
        return "is a C type, which is written as a string";
    case DECLARED_BLANK:
        return "is a macro with no value";
    case DECLARED_MEMBER:
        return "is a macro for a member, which is written as a quoted symbol";
    default:
        return declared->scope->is_header ? "is declared, but define-c has not defined it; a "
                                            "clause (only name ...) can ask for it"
                                          : "is declared, but not defined under this name";
    }
}

value explain_unbound_c_name(context *cx, value variable) {
    const cell *unbound = resolve_cell(variable);
    const c_declaration *declared = declaration_named(cx, slot_get(&unbound->home), unbound->name);
    const char *words = declared != NULL
                            ? problem_in_words(cx, declared,
                                               declared->problem != NULL ? declared->problem
                                                                         : why_undefined(declared))
                            : NULL;
    return words != NULL ? string_from_c(cx, words) : FALSE_VALUE;
}

static bool is_constant_of(const c_declaration *declared, value v) {
    return declared->kind == DECLARED_CONSTANT && declared->problem == NULL &&
           constants_agree(declared->meaning, v);
}

/* A program may have given the name another value since. */
static const c_declaration *declaration_of_variable(context *cx, value variable) {
    const value contents = cell_value(variable);
    c_origin origin;
    if (find_origin(cx, contents, &origin)) {
        return origin.declaration;
    }
    const c_declaration *named =
        declaration_named(cx, slot_get(&resolve_cell(variable)->home), as_cell(variable)->name);
    if (named == NULL || contents == ABSENT) {
        return named;
    }
    const bool is_its_value = is_constant_of(named, contents) ||
                              (named->kind == DECLARED_FUNCTION && is_foreign_function(contents)) ||
                              (named->kind == DECLARED_VARIABLE && is_c_pointer(contents));
    return is_its_value ? named : NULL;
}

static value text_or_failure(context *cx, const char *text) {
    return text != NULL ? string_from_c(cx, text) : FAILED;
}

PRIMITIVE(c_description, "(%c-description environment name)",
          "The list of the C declaration behind a name, its place, and its problem or #f; or #f if "
          "there is none.") {
    EXPECT(is_environment, args[0], "an environment");
    EXPECT(is_symbol, args[1], "a symbol");
    const value binding = environment_lookup(cx, latest_environment(args[0]), args[1]);
    const c_declaration *declared = is_cell(binding)    ? declaration_of_variable(cx, binding)
                                    : binding == ABSENT ? declaration_named(cx, args[0], args[1])
                                                        : NULL;
    if (declared == NULL) {
        return binding != FAILED ? FALSE_VALUE : FAILED;
    }
    return LIST(
        cx, text_or_failure(cx, declaration_in_words(cx, declared)),
        text_or_failure(cx, place_in_words(cx, declared->source.text, declared->source.name)),
        declared->problem != NULL ? string_from_c(cx, declared->problem) : FALSE_VALUE);
}
