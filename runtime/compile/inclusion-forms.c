/* include, include-ci and cond-expand. */
#include "runtime/compile/inclusion-forms.h"

#include "runtime/compile/body.h"
#include "runtime/compile/confine.h"
#include "runtime/compile/features.h"
#include "runtime/compile/forms.h"
#include "runtime/compile/search.h"
#include "runtime/text/source.h"
#include "runtime/value/c-text.h"
#include "runtime/value/string.h"

enum { MAX_INCLUDE_DEPTH = 100 };

static value read_builtin_file(expander *x, value form, value name, bool fold_case) {
    const value path = path_beside(x->cx, x->builtin_file, name);
    const char *text = path == FAILED ? NULL : string_to_c(x->cx, path);
    if (text == NULL) {
        return FAILED;
    }
    const builtin_source *source = find_builtin_source(text);
    return source != NULL ? read_builtin_source(x->cx, source, fold_case)
                          : syntax_error(x, head(form), "no source is built in as", path);
}

static value find_file(expander *x, value name) {
    context *cx = x->cx;
    const value including = is_string(x->where.file) ? x->where.file : string_from_c(cx, "");
    const value paths = cons(cx, path_beside(cx, including, name), paths_on_library_path(cx, name));
    const value path = first_existing(cx, paths);
    if (!is_true(path)) {
        return fail_at(cx, x->where, ERROR_FILE, paths,
                       "the file to include was not found; it was sought as");
    }
    return path;
}

/* The right to read is that of the environment being expanded, whichever macro wrote the form. */
static value read_included_file(expander *x, value form, value name, bool fold_case) {
    const value allowed = may_read_files(x->cx, x->home);
    if (allowed != TRUE_VALUE) {
        return allowed == FAILED ? FAILED
                                 : syntax_error(x, head(form),
                                                "this environment imports nothing that opens "
                                                "files, so it may not read",
                                                name);
    }
    const value outer_depth = map_get(&x->include_depths, x->where.file);
    const intptr_t depth = outer_depth == ABSENT ? 1 : fixnum_of(outer_depth) + 1;
    if (depth > MAX_INCLUDE_DEPTH) {
        return syntax_error(x, head(form),
                            "files are included too deep, or one includes itself, at", name);
    }
    const value path = find_file(x, name);
    const value source_map = is_true(x->source_map) ? x->source_map : make_source_map(x->cx);
    if (path == FAILED || source_map == FAILED) {
        return FAILED;
    }
    x->source_map = source_map;
    const value forms = read_source_file(x->cx, path, fold_case, source_map);
    /* Each reading gives its places a new string, which tells this inclusion from any other. */
    return !is_pair(forms) ||
                   map_set(x->cx, &x->include_depths, place_of(x, forms).file, make_fixnum(depth))
               ? forms
               : FAILED;
}

/* Adds a list that nothing else refers to. Its own pairs are kept, since they have the places. */
static void add_fresh_list(list_builder *all, value list) {
    all->head = list_finish(all, list);
    for (; is_pair(list); list = cdr(list)) {
        all->last = list;
    }
}

value included_forms(expander *x, value form, bool fold_case) {
    list_builder all = EMPTY_LIST_BUILDER;
    for (value rest = tail(form); is_pair(rest) && all.head != FAILED; rest = cdr(rest)) {
        const value name = car(rest);
        if (!is_string(name)) {
            return malformed(x, form, "a file's name, as a string", rest);
        }
        if (!spend(x, COST_MACRO)) {
            return FAILED;
        }
        add_fresh_list(&all, is_true(x->builtin_file)
                                 ? read_builtin_file(x, form, name, fold_case)
                                 : read_included_file(x, form, name, fold_case));
    }
    return all.head;
}

static value has_feature(context *cx, value name) {
    value features = feature_list(cx);
    while (is_pair(features) && car(features) != name) {
        features = cdr(features);
    }
    return features == FAILED ? FAILED : make_boolean(is_pair(features));
}

static value has_library(expander *x, value name) {
    const value searches = may_read_files(x->cx, x->home);
    return searches == FAILED
               ? FAILED
               : library_exists(x->cx, name,
                                is_true(searches) ? requester_of(x) : FROM_CONFINED_CODE, x->where);
}

/* Each returns #t, #f or FAILED. */
static value requirement_holds(expander *x, value form, value holder);

/* `deciding` if any of the requirements has that value, and otherwise its opposite. */
static value any_requirement_is(expander *x, value form, value requirements, bool deciding) {
    for (; is_pair(requirements); requirements = cdr(requirements)) {
        const value holds = requirement_holds(x, form, requirements);
        if (holds != make_boolean(!deciding)) {
            return holds;
        }
    }
    return make_boolean(!deciding);
}

static value requirement_here(expander *x, value form, value holder) {
    const value requirement = head(holder);
    if (is_identifier(requirement)) {
        return has_feature(x->cx, name_of(requirement));
    }
    const value word = head(requirement);
    const intptr_t length = measure_list(x->cx, requirement);
    if (length == LIST_INTERRUPTED) {
        return FAILED;
    }
    if (length > 0 && (is_named(word, "and") || is_named(word, "or"))) {
        return any_requirement_is(x, form, tail(requirement), is_named(word, "or"));
    }
    if (length == 2 && is_named(word, "not")) {
        const value holds = requirement_holds(x, form, tail(requirement));
        return holds == FAILED ? FAILED : make_boolean(!is_true(holds));
    }
    if (length == 2 && is_named(word, "library")) {
        return has_library(x, strip_aliases(x->cx, head(tail(requirement))));
    }
    return malformed(x, form, "a feature, or a form with and, or, not or library", holder);
}

static value requirement_holds(expander *x, value form, value holder) {
    const position outer = x->where;
    if (!descend(x, holder)) {
        return FAILED;
    }
    const value holds = requirement_here(x, form, holder);
    ascend(x, outer);
    return holds;
}

value chosen_forms(expander *x, value form) {
    for (value rest = tail(form); is_pair(rest); rest = cdr(rest)) {
        if (!check_list(x, form, rest, 1, ANY_NUMBER, "(requirement form ...)")) {
            return FAILED;
        }
        const value clause = car(rest);
        const bool is_else = is_named(head(clause), "else");
        if (is_else && cdr(rest) != NIL) {
            return malformed(x, form, "no clause after else", cdr(rest));
        }
        const value holds = is_else ? TRUE_VALUE : requirement_holds(x, form, clause);
        if (is_true(holds)) {
            return holds == FAILED ? FAILED : tail(clause);
        }
    }
    return NIL;
}

static value expand_include(expander *x, value form, value scope) {
    return expand_sequence(x, included_forms(x, form, false), scope);
}

static bool scan_include(expander *x, value form, body *into) {
    return scan_forms(x, included_forms(x, form, false), into);
}

static value expand_include_ci(expander *x, value form, value scope) {
    return expand_sequence(x, included_forms(x, form, true), scope);
}

static bool scan_include_ci(expander *x, value form, body *into) {
    return scan_forms(x, included_forms(x, form, true), into);
}

static value expand_cond_expand(expander *x, value form, value scope) {
    return expand_sequence(x, chosen_forms(x, form), scope);
}

static bool scan_cond_expand(expander *x, value form, body *into) {
    return scan_forms(x, chosen_forms(x, form), into);
}

const core_syntax inclusion_forms[] = {
    {"include", "file ...", "Stands for the forms in the files.", 1, ANY_NUMBER,
     .expand = expand_include, .scan = scan_include},
    {"include-ci", "file ...", "Stands for the forms in the files, read with case folded.", 1,
     ANY_NUMBER, .expand = expand_include_ci, .scan = scan_include_ci},
    {"cond-expand", "(requirement form ...) ...",
     "Stands for the forms of the first clause whose requirement holds.", 0, ANY_NUMBER,
     .expand = expand_cond_expand, .scan = scan_cond_expand},
    {0},
};
