/* Expands expressions: variables, constants, calls, and uses of macros and core syntax. */
#include "runtime/compile/expand.h"

#include "runtime/compile/local-version.h"
#include "runtime/compile/renaming.h"
#include "runtime/compile/rules.h"
#include "runtime/value/table.h"

value keyword_of(expander *x, value form, value scope) {
    const value first = head(form);
    const value binding = is_identifier(first) ? resolve(x->cx, first, scope).binding : ABSENT;
    return binding == FAILED || is_macro(binding) ? binding : FALSE_VALUE;
}

value use_macro(expander *x, value keyword, value form, value scope) {
    const macro *self = as_macro(keyword);
    if (!spend(x, COST_MACRO)) {
        return FAILED;
    }
    const value holder = is_procedure(self->transformer) ? apply_renaming(x, self, form, scope)
                                                         : apply_rules(x, self, form, scope);
    x->where = place_of(x, holder);
    return holder;
}

value expand_macros(expander *x, value *form, value scope) {
    for (;;) {
        const value keyword = keyword_of(x, *form, scope);
        if (!is_macro(keyword) || as_macro(keyword)->core != NULL) {
            return keyword;
        }
        const value holder = use_macro(x, keyword, *form, scope);
        if (holder == FAILED) {
            return FAILED;
        }
        *form = car(holder);
    }
}

value variable_for(expander *x, meaning found, value scope) {
    if (found.binding == FAILED) {
        return FAILED;
    }
    if (is_macro(found.binding)) {
        return syntax_error(x, FALSE_VALUE, "expected a variable, got the keyword",
                            found.identifier);
    }
    if (!is_environment(found.home)) {
        return can_reach(scope, found.home)
                   ? found.binding
                   : syntax_error(x, FALSE_VALUE,
                                  "a macro's transformer, and code outside its scope, cannot use "
                                  "the local variable",
                                  found.identifier);
    }
    const value used =
        local_version(x->cx, found.home, x->home,
                      cell_to_use(x->cx, found.home, found.identifier, found.binding));
    if (used != FAILED && as_cell(used)->home == found.home) {
        x->own_references++;
    }
    return used;
}

static value expand_core(expander *x, const core_syntax *core, value form, value scope) {
    if (core->expand != NULL) {
        return check_operands(x, core, form) ? core->expand(x, form, scope) : FAILED;
    }
    const char *message = "this keyword has a meaning only inside another form, got";
    if (core->scan != NULL) {
        message = "expected an expression, got the definition";
    } else if (core->transform != NULL) {
        message = "expected an expression, got the transformer";
    }
    return syntax_error(x, head(form), message, form);
}

/* Whether the operator is a name that nothing defines, so far or later in the text. */
static bool is_unknown(expander *x, value first, value scope) {
    if (!is_identifier(first)) {
        return false;
    }
    const meaning found = resolve(x->cx, first, scope);
    return found.binding == ABSENT &&
           table_get(as_environment(found.home)->announced, found.identifier) == ABSENT;
}

/* It may be a macro that was not imported, whose operands are no expressions. So the name is to be
 * blamed before they are, both now and when the call runs. */
static value call_unknown(expander *x, value form, value scope) {
    context *cx = x->cx;
    const position where = x->where;
    value_buffer parts = {0};
    if (expand_each(x, form, scope, &parts)) {
        return BUILD(x, NODE_SEQUENCE, expand(x, form, scope), build_from(x, NODE_CALL, &parts));
    }
    const value name = name_of(car(form));
    const bool malformed_operand = is_error_of_kind(cx->condition, ERROR_SYNTAX);
    return malformed_operand && cx->world->find_exporter != NULL &&
                   is_pair(cx->world->find_exporter(cx, name))
               ? fail_at(cx, where, ERROR_UNBOUND, LIST(cx, name), "unbound variable:")
               : FAILED;
}

static value expand_call(expander *x, value form, value scope) {
    const intptr_t length = measure_list(x->cx, form);
    if (length <= 0) {
        return length == LIST_INTERRUPTED
                   ? FAILED
                   : syntax_error(x, FALSE_VALUE, "expected (operator operand ...), got", form);
    }
    if (is_unknown(x, car(form), scope)) {
        return call_unknown(x, form, scope);
    }
    value_buffer parts = {0};
    return expand_each(x, form, scope, &parts) ? build_from(x, NODE_CALL, &parts) : FAILED;
}

static value expand_form(expander *x, value form, value scope) {
    const value keyword = expand_macros(x, &form, scope);
    if (keyword == FAILED) {
        return FAILED;
    }
    if (is_macro(keyword)) {
        return expand_core(x, as_macro(keyword)->core, form, scope);
    }
    if (is_identifier(form)) {
        return build_reference(x, variable_for(x, resolve(x->cx, form, scope), scope));
    }
    return is_pair(form) || form == NIL ? expand_call(x, form, scope) : build_quotation(x, form);
}

value expand(expander *x, value holder, value scope) {
    const position outer = x->where;
    if (holder == FAILED || scope == FAILED || !descend(x, holder)) {
        return FAILED;
    }
    const value result = expand_form(x, head(holder), scope);
    ascend(x, outer);
    return result;
}

bool expand_each(expander *x, value list, value scope, value_buffer *nodes) {
    for (; is_pair(list); list = cdr(list)) {
        if (!buffer_push(x->cx, nodes, expand(x, list, scope))) {
            return false;
        }
    }
    return list != FAILED;
}

value expand_sequence(expander *x, value list, value scope) {
    value_buffer nodes = {0};
    return expand_each(x, list, scope, &nodes) ? build_sequence(x, &nodes) : FAILED;
}
