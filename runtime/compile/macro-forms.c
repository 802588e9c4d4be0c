/* The forms that make macros and bind them. */
#include "runtime/compile/body.h"
#include "runtime/compile/forms.h"
#include "runtime/compile/rules.h"
#include "runtime/value/string.h"

/* Calls the procedure from a place in the source, for the error if it cannot take the arguments. */
static value called_from_here(expander *x, value procedure) {
    value variables[] = {build_temporary(x, "form"), build_temporary(x, "rename"),
                         build_temporary(x, "compare")};
    const value call =
        BUILD(x, NODE_CALL, build_constant(x, procedure), build_reference(x, variables[0]),
              build_reference(x, variables[1]), build_reference(x, variables[2]));
    const value_buffer required = {variables, COUNT_OF(variables), COUNT_OF(variables)};
    return evaluate_now(x, build_lambda(x, &required, FALSE_VALUE, call));
}

/* At top level, a transformer's code may use the definitions before it. */
static value make_renaming_macro(expander *x, value form, value scope) {
    const size_t references_before = x->own_references;
    const value code = expand(x, tail(form), make_transformer_scope(x->cx, scope));
    const bool uses_definitions = x->own_references != references_before;
    if (code == FAILED || (uses_definitions && x->scanning != NULL && x->scanning->scope == scope &&
                           !run_entries(x, x->scanning))) {
        return FAILED;
    }
    const value procedure = evaluate_now(x, code);
    if (procedure != FAILED && !is_procedure(procedure)) {
        return syntax_error(x, head(form), "expected a procedure, got", procedure);
    }
    const value made = make_macro(x->cx, scope, called_from_here(x, procedure));
    if (made != FAILED) {
        as_macro(made)->uses_definitions = uses_definitions;
        as_macro(made)->position = x->where;
        if (as_node(code)->type == NODE_LAMBDA) {
            as_macro(made)->documentation = as_node(code)->parts[LAMBDA_DOCUMENTATION];
        }
    }
    return made;
}

static value transformer_here(expander *x, value form, value holder, value scope) {
    value spec = head(holder);
    value keyword = expand_macros(x, &spec, scope);
    const core_syntax *core = is_macro(keyword) ? as_macro(keyword)->core : NULL;
    if (core != NULL && core->transform != NULL) {
        return check_operands(x, core, spec) ? core->transform(x, spec, scope) : FAILED;
    }
    if (keyword != FAILED) {
        keyword = is_identifier(spec) ? resolve(x->cx, spec, scope).binding : ABSENT;
    }
    return keyword == FAILED || is_macro(keyword)
               ? keyword
               : malformed(x, form, "a transformer, such as (syntax-rules () ...)", holder);
}

/* The macro for `binding`, which is (keyword transformer). A transformer may be another keyword. */
static value macro_for(expander *x, value form, value binding, value identifier, value scope) {
    const position outer = x->where;
    if (identifier == FAILED || !descend(x, tail(binding))) {
        return FAILED;
    }
    const value made = transformer_here(x, form, tail(binding), scope);
    ascend(x, outer);
    if (made != FAILED && !is_true(as_macro(made)->name)) {
        as_macro(made)->name = name_of(identifier);
    }
    return made;
}

static bool scan_define_syntax(expander *x, value form, body *into) {
    const value identifier = identifier_in(x, form, tail(form));
    body *outer = x->scanning;
    x->scanning = is_environment(into->scope) ? into : NULL;
    const value made = macro_for(x, form, tail(form), identifier, into->scope);
    x->scanning = outer;
    return made != FAILED && declare_keyword(x, into, form, identifier, made);
}

static value expand_with_macros(expander *x, value form, value scope, bool is_recursive) {
    const value inner = make_scope(x->cx, scope);
    if (inner == FAILED || !check_list(x, form, tail(form), 0, ANY_NUMBER, "a list of bindings")) {
        return FAILED;
    }
    for (value rest = head(tail(form)); is_pair(rest); rest = cdr(rest)) {
        if (!check_list(x, form, rest, 2, 2, "(keyword transformer)")) {
            return FAILED;
        }
        const value identifier = identifier_in(x, form, car(rest));
        if (identifier != FAILED && scope_get(inner, identifier) != ABSENT) {
            return syntax_error(x, head(form), "duplicate keyword", identifier);
        }
        const value made = macro_for(x, form, car(rest), identifier, is_recursive ? inner : scope);
        if (made == FAILED || !scope_bind(x->cx, inner, identifier, made)) {
            return FAILED;
        }
    }
    return expand_body(x, form, tail(tail(form)), inner);
}

static value expand_let_syntax(expander *x, value form, value scope) {
    return expand_with_macros(x, form, scope, false);
}

static value expand_letrec_syntax(expander *x, value form, value scope) {
    return expand_with_macros(x, form, scope, true);
}

static value expand_syntax_error(expander *x, value form, value scope) {
    (void)scope;
    const value message = head(tail(form));
    if (!is_string(message)) {
        return malformed(x, form, "a string", tail(form));
    }
    const value irritants = strip_aliases(x->cx, tail(tail(form)));
    const value made =
        irritants == FAILED ? FAILED : make_condition(x->cx, ERROR_SYNTAX, message, irritants);
    if (made == FAILED) {
        return FAILED;
    }
    as_condition(made)->position = x->where;
    return fail_with(x->cx, made);
}

static bool scan_syntax_error(expander *x, value form, body *into) {
    return expand_syntax_error(x, form, into->scope) != FAILED;
}

const core_syntax macro_forms[] = {
    {"define-syntax", "keyword transformer", "Defines a macro.", 2, 2, .scan = scan_define_syntax},
    {"let-syntax", "((keyword transformer) ...) body ...", "Evaluates the body with local macros.",
     2, ANY_NUMBER, .expand = expand_let_syntax},
    {"letrec-syntax", "((keyword transformer) ...) body ...",
     "Like let-syntax, but the macros can use each other.", 2, ANY_NUMBER,
     .expand = expand_letrec_syntax},
    {"syntax-rules", "[ellipsis] (literal ...) [docstring] (pattern template) ...",
     "A transformer that rewrites a form by the first rule whose pattern it matches.", 1,
     ANY_NUMBER, .transform = compile_rules},
    {"er-macro-transformer", "procedure",
     "A transformer that calls (procedure form rename compare) for the expansion.", 1, 1,
     .transform = make_renaming_macro},
    {"syntax-error", "message irritant ...", "Raises a syntax error as soon as it is expanded.", 1,
     ANY_NUMBER, .expand = expand_syntax_error, .scan = scan_syntax_error},
    {"_", "", "Matches anything in a pattern.", .marker = MARKER_UNDERSCORE},
    {"...", "template", "Repeats what it follows in a pattern or a template.",
     .marker = MARKER_ELLIPSIS},
    {"<>", "", "Stands for one argument in cut and cute.", .is_optional = true},
    {"<...>", "", "Stands for the remaining arguments in cut and cute.", .is_optional = true},
    {0},
};
