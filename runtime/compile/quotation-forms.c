/* quote and quasiquote. The parts of a template that need no evaluation stay constants. */
#include "runtime/compile/expand.h"
#include "runtime/compile/forms.h"
#include "runtime/value/vector.h"

static value expand_quote(expander *x, value form, value scope) {
    (void)scope;
    return build_quotation(x, head(tail(form)));
}

/* A list under construction, as (append segment ... (list item ...) end). */
typedef struct {
    value_buffer segments, items; /* each begins with its operator, once it has an operand */
    value constant_from;          /* the source from here on has needed no evaluation */
} template_list;

static bool add_operand(expander *x, value_buffer *call, const char *primitive_name,
                        value operand) {
    return operand != FAILED &&
           (call->count > 0 || buffer_push(x->cx, call, build_primitive(x, primitive_name))) &&
           buffer_push(x->cx, call, operand);
}

static bool add_item(expander *x, template_list *list, value item) {
    return add_operand(x, &list->items, "list", item);
}

static bool add_segment(expander *x, template_list *list, value segment) {
    if (list->items.count > 0 &&
        !add_operand(x, &list->segments, "append", build_from(x, NODE_CALL, &list->items))) {
        return false;
    }
    list->items.count = 0;
    return add_operand(x, &list->segments, "append", segment);
}

/* Quotes the elements before `end`, which needs evaluation. */
static bool add_constants(expander *x, template_list *list, value end) {
    for (value rest = list->constant_from; rest != end && is_pair(rest); rest = cdr(rest)) {
        if (!spend(x, COST_PAIR) || !add_item(x, list, build_quotation(x, car(rest)))) {
            return false;
        }
    }
    list->constant_from = tail(end);
    return true;
}

/* (append (list a b) rest) is the usual template, and conses need no list to copy. */
static value join_segments(expander *x, const value_buffer *call) {
    enum { MOST_CONSES = 8 };
    const node *first = as_node(call->items[1]);
    const value list = build_primitive(x, "list");
    if (list == FAILED || call->count != 3 || first->type != NODE_CALL ||
        first->count > 1 + MOST_CONSES || as_node(first->parts[0])->type != as_node(list)->type ||
        as_node(first->parts[0])->parts[0] != as_node(list)->parts[0]) {
        return list != FAILED ? build_from(x, NODE_CALL, call) : FAILED;
    }
    value joined = call->items[2];
    for (uint32_t i = first->count - 1; i > 0; i--) {
        joined = BUILD_CALL(x, "cons", first->parts[i], joined);
    }
    return joined;
}

/* `end` is the node for the list's tail, or ABSENT for a constant one. */
static value finish_list(expander *x, template_list *list, value end) {
    if (list->segments.count == 0 && list->items.count == 0) {
        return end;
    }
    if (end == ABSENT && list->constant_from == NIL && list->items.count == 0) {
        return join_segments(x, &list->segments);
    }
    if (end == ABSENT && list->constant_from == NIL && list->segments.count == 0) {
        return build_from(x, NODE_CALL, &list->items);
    }
    end = end == ABSENT ? build_quotation(x, list->constant_from) : end;
    return add_segment(x, list, end) ? join_segments(x, &list->segments) : FAILED;
}

/* A node, or ABSENT if the holder's car is a constant. At `level` 0 an unquote is evaluated. */
static value expand_template(expander *x, value holder, value scope, size_t level);

static bool is_unquote(marker which) {
    return which == MARKER_UNQUOTE || which == MARKER_UNQUOTE_SPLICING;
}

/* As an element, an unquote may have any number of operands, which lets ,,@ work. */
static bool add_unquoted(expander *x, template_list *list, value operands, value scope,
                         marker which) {
    for (; is_pair(operands); operands = cdr(operands)) {
        const value operand = expand(x, operands, scope);
        if (!(which == MARKER_UNQUOTE ? add_item(x, list, operand)
                                      : add_segment(x, list, operand))) {
            return false;
        }
    }
    return true;
}

static bool add_element(expander *x, template_list *list, value holder, value scope, size_t level) {
    const value element = head(holder);
    const marker first = level == 0 ? marker_of(x, head(element), scope) : MARKER_NONE;
    const intptr_t length = is_unquote(first) ? measure_list(x->cx, element) : 0;
    if (first == MARKER_FAILED || length == LIST_INTERRUPTED) {
        return false;
    }
    if (length > 1) {
        return add_constants(x, list, holder) && add_unquoted(x, list, tail(element), scope, first);
    }
    const value item = expand_template(x, holder, scope, level);
    return item == ABSENT || (add_constants(x, list, holder) && add_item(x, list, item));
}

/* The reader makes (a . ,b) into (a unquote b), so a marker can turn up at any of a list's pairs.
 */
static marker marker_at(expander *x, value rest, value scope) {
    return is_pair(tail(rest)) && tail(tail(rest)) == NIL ? marker_of(x, head(rest), scope)
                                                          : MARKER_NONE;
}

static value expand_elements(expander *x, value source, value scope, size_t level, bool in_vector) {
    template_list list = {.constant_from = source};
    value rest = source;
    for (; is_pair(rest); rest = cdr(rest)) {
        const marker here = in_vector ? MARKER_NONE : marker_at(x, rest, scope);
        if (here == MARKER_UNQUOTE_SPLICING && level == 0) {
            return syntax_error(x, head(rest), "expected a list or a vector around", rest);
        }
        if (here == MARKER_UNQUOTE && level == 0) {
            return add_constants(x, &list, rest)
                       ? finish_list(x, &list, expand(x, cdr(rest), scope))
                       : FAILED;
        }
        if (here == MARKER_FAILED || !add_element(x, &list, rest, scope, level)) {
            return FAILED;
        }
        level = level + (here == MARKER_QUASIQUOTE) - is_unquote(here);
    }
    const value holder = is_vector(rest) ? cons(x->cx, rest, NIL) : FALSE_VALUE;
    const value end = is_true(holder) ? expand_template(x, holder, scope, level) : ABSENT;
    if (end == FAILED || (end != ABSENT && !add_constants(x, &list, rest))) {
        return FAILED;
    }
    return finish_list(x, &list, end);
}

static value expand_vector_template(expander *x, value source, value scope, size_t level) {
    const value items = list_from_vector(x->cx, source, 0, vector_length(source));
    const value list = items == FAILED ? FAILED : expand_elements(x, items, scope, level, true);
    return list == ABSENT ? ABSENT : BUILD_CALL(x, "list->vector", list);
}

static value expand_template(expander *x, value holder, value scope, size_t level) {
    const position outer = x->where;
    if (holder == FAILED || !descend(x, holder)) {
        return FAILED;
    }
    const value source = head(holder);
    const intptr_t length = measure_list(x->cx, source);
    value result = ABSENT;
    if (is_vector(source)) {
        result = expand_vector_template(x, source, scope, level);
    } else if (length == LIST_INTERRUPTED) {
        result = FAILED;
    } else if (length == LIST_CIRCULAR) {
        result = syntax_error(x, FALSE_VALUE, "a quasiquote cannot be circular, got", source);
    } else if (is_pair(source)) {
        result = expand_elements(x, source, scope, level, false);
    }
    ascend(x, outer);
    return result;
}

static value expand_quasiquote(expander *x, value form, value scope) {
    const value result = expand_template(x, tail(form), scope, 0);
    return result == ABSENT ? expand_quote(x, form, scope) : result;
}

const core_syntax quotation_forms[] = {
    {"quote", "datum", "Returns the datum, unevaluated.", 1, 1, .expand = expand_quote},
    {"quasiquote", "template", "Returns the template, with the values of its unquoted parts.", 1, 1,
     .expand = expand_quasiquote, .marker = MARKER_QUASIQUOTE},
    {"unquote", "expression", "Inserts the expression's value in a quasiquote.",
     .marker = MARKER_UNQUOTE},
    {"unquote-splicing", "expression", "Inserts the elements of a list in a quasiquote.",
     .marker = MARKER_UNQUOTE_SPLICING},
    {0},
};
