/* Prints values that hold others, without C recursion.
 *
 * Most data has no cycle, so the first attempt keeps no table of what it has seen. It notices a
 * cycle by Brent's method, along the path from the top; only then are labels sought, and the value
 * printed again. */
#include "runtime/text/print.h"

#include "runtime/text/atom.h"
#include "runtime/value/condition.h"
#include "runtime/value/host-object.h"
#include "runtime/value/label.h"
#include "runtime/value/map.h"
#include "runtime/value/pair.h"
#include "runtime/value/record.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/value/vector.h"

#include <limits.h>

/* What the table of labels says of a container. Once it is printed, its label's number. */
#define MARK_ON_PATH make_fixnum(-1)
#define MARK_SEEN make_fixnum(-2)
#define MARK_NEEDS_LABEL make_fixnum(-3)

/* A container, and how far a walk has come in it. */
typedef struct {
    value container;
    size_t index;
    size_t depth; /* along the path from the top, where each pair of a list is a step */
} visit;

enum { VISIT_WORDS = sizeof(visit) / sizeof(value) };

typedef struct {
    writer text;
    bool readable;
    value_buffer stack; /* of visits */
    map labels;         /* empty in the first attempt */
    intptr_t label_count;
    bool cyclic;
    value milestones[sizeof(size_t) * CHAR_BIT]; /* the path's containers at depths 1, 2, 4... */
} printer;

/* Whether all that is shown of `v` is its kind and what it is known by. */
static bool shows_name(value v) {
    return is_closure(v) || (is_object(v) && kind_descriptors[kind_of(v)].labelled &&
                             !is_symbol(v) && !is_condition(v) && !has_host_type(v));
}

/* The values that are printed inside `v`, one by one, and then ABSENT. */
static value part_of(value v, size_t index) {
    if (is_pair(v)) {
        return index == 0 ? car(v) : index == 1 ? cdr(v) : ABSENT;
    }
    if (is_vector(v) || is_values(v)) {
        return index < vector_length(v) ? vector_ref(v, index) : ABSENT;
    }
    if (is_record(v)) {
        const size_t count = vector_length(as_record_type(as_record(v)->type)->fields);
        return index < count ? slot_get(&as_record(v)->fields[index]) : ABSENT;
    }
    if (is_condition(v)) {
        const condition *raised = as_condition(v);
        const bool irritants = index == 1 && raised->irritants != NIL;
        return index == 0 ? raised->message : irritants ? raised->irritants : ABSENT;
    }
    return shows_name(v) && index == 0 && is_true(label_of(v)) ? label_of(v) : ABSENT;
}

static visit *innermost(const printer *self) {
    return (visit *)(void *)(self->stack.items + self->stack.count) - 1;
}

static bool enter(printer *self, value container, size_t depth) {
    if (buffer_add(self->text.cx, &self->stack, VISIT_WORDS) == NULL) {
        return false;
    }
    *innermost(self) = (visit){container, 0, depth};
    return true;
}

static void leave(printer *self) {
    log_slots(&innermost(self)->container, 1); /* the next visit will overwrite it */
    self->stack.count -= VISIT_WORDS;
}

static void leave_all(printer *self) {
    while (self->stack.count != 0) {
        leave(self);
    }
}

static bool mark(printer *self, value v, bool all_shared) {
    if (!is_vector(v) && part_of(v, 0) == ABSENT) {
        return true;
    }
    context *cx = self->text.cx;
    const value known = map_get(&self->labels, v);
    if (known == ABSENT) {
        return map_set(cx, &self->labels, v, MARK_ON_PATH) && enter(self, v, 0);
    }
    return (known == MARK_SEEN && !all_shared) || map_set(cx, &self->labels, v, MARK_NEEDS_LABEL);
}

/* Marks what closes a cycle, or all that is shared. It goes in the order of printing, where each
 * step takes a byte or more, so twice `limit` steps cover all that will be shown. */
static bool find_labels(printer *self, value v, bool all_shared, size_t limit) {
    context *cx = self->text.cx;
    bool going = mark(self, v, all_shared);
    for (size_t steps = 0; going && self->stack.count != 0 && steps / 2 <= limit;) {
        visit *at = innermost(self);
        const value container = at->container;
        const value part = part_of(container, at->index++);
        if (part != ABSENT) {
            steps++;
            going = safepoint(cx) && mark(self, part, all_shared);
        } else {
            leave(self);
            going = safepoint(cx) && (map_get(&self->labels, container) != MARK_ON_PATH ||
                                      map_set(cx, &self->labels, container, MARK_SEEN));
        }
    }
    leave_all(self);
    return going;
}

/* Takes a step down the path. A walk that never ends repeats itself, and so meets a milestone. */
static void watch_for_cycle(printer *self, value container, size_t depth) {
    const unsigned latest = (unsigned)(63 - __builtin_clzll(depth));
    if ((depth & (depth - 1)) == 0) {
        self->milestones[latest] = container;
    } else if (self->milestones[latest] == container && self->labels.count == 0) {
        self->cyclic = true;
    }
}

static bool has_label(const printer *self, value v) {
    const value known = self->labels.count != 0 ? map_get(&self->labels, v) : ABSENT;
    return known == MARK_NEEDS_LABEL || (known != ABSENT && fixnum_of(known) >= 0);
}

/* Puts #1= or #1#, and says whether the contents are to follow. */
static bool put_label(printer *self, value v) {
    value number = map_get(&self->labels, v);
    const bool first = number == MARK_NEEDS_LABEL;
    if (first) {
        number = make_fixnum(self->label_count++);
        writer_check(&self->text, map_set(self->text.cx, &self->labels, v, number));
    }
    put_text(&self->text, "#");
    put_digits(&self->text, (uintptr_t)fixnum_of(number), 10);
    put_text(&self->text, first ? "=" : "#");
    return first;
}

/* A type that is named <point> is shown as point. */
static void put_type_name(writer *text, value type) {
    const string *name = as_string(symbol_name(as_record_type(type)->name));
    const size_t trim =
        name->length > 2 && name->characters[0] == '<' && name->characters[name->length - 1] == '>';
    put_characters(text, name->characters + trim, name->length - 2 * trim);
}

static void put_host_object(writer *text, value v) {
    put_text(text, "#<");
    put_atom(text, as_host_object(v)->name, false);
    const value words =
        is_writing(text) ? as_host_object(v)->hooks->describe(text->cx, v) : FALSE_VALUE;
    if (writer_check(text, words != FAILED) && is_true(words)) {
        put_text(text, " ");
        put_atom(text, words, false);
    }
    put_text(text, ">");
}

/* Puts all of an atom, or the start of a container. */
static void begin_value(printer *self, value v, size_t depth, bool readable) {
    writer *text = &self->text;
    if (has_host_type(v)) {
        put_host_object(text, v);
        return;
    }
    if (put_atom(text, v, readable) || (has_label(self, v) && !put_label(self, v))) {
        return;
    }
    put_text(text, is_pair(v) ? "(" : is_vector(v) ? "#(" : "#<");
    if (is_record(v)) {
        put_type_name(text, as_record(v)->type);
    } else if (!is_pair(v) && !is_vector(v)) {
        put_text(text, is_closure(v) ? "procedure" : kind_descriptors[kind_of(v)].name);
    }
    watch_for_cycle(self, v, depth);
    writer_check(text, enter(self, v, depth));
}

static void continue_list(printer *self, visit *at) {
    const value rest = at->index == 1 ? cdr(at->container) : NIL;
    if (at->index == 0) {
        at->index = 1;
        begin_value(self, car(at->container), at->depth + 1, self->readable);
    } else if (rest == NIL) {
        put_text(&self->text, ")");
        leave(self);
    } else if (is_pair(rest) && !has_label(self, rest)) {
        put_text(&self->text, " ");
        log_slots(&at->container, 1);
        *at = (visit){rest, 0, at->depth + 1};
        watch_for_cycle(self, rest, at->depth);
    } else {
        put_text(&self->text, " . ");
        at->index = 2;
        begin_value(self, rest, at->depth + 1, self->readable);
    }
}

static void continue_object(printer *self, visit *at) {
    writer *text = &self->text;
    const value container = at->container;
    const size_t index = at->index++;
    const value part = part_of(container, index);
    if (part == ABSENT) {
        put_text(text, is_vector(container) ? ")" : ">");
        leave(self);
        return;
    }
    put_text(text, is_vector(container) && index == 0 ? "" : " ");
    if (is_record(container)) {
        put_atom(text, vector_ref(as_record_type(as_record(container)->type)->fields, index),
                 false);
        put_text(text, ": ");
    }
    begin_value(self, part, at->depth + 1, self->readable && !shows_name(container));
}

static void put_value(printer *self, value v) {
    begin_value(self, v, 1, self->readable);
    while (self->stack.count != 0 && !self->cyclic &&
           writer_check(&self->text, safepoint(self->text.cx))) {
        visit *at = innermost(self);
        (is_pair(at->container) ? continue_list : continue_object)(self, at);
    }
    leave_all(self);
}

static bool finish(const writer *text) {
    return is_writing(text) ||
           (text->state == WRITER_FULL && buffer_append(text->cx, text->out, "...", 3));
}

static bool print_container(writer text, value v, print_style style, size_t limit) {
    printer self = {.text = text, .readable = style != PRINT_DISPLAY};
    const size_t start = text.out->size;
    if (style != PRINT_WRITE_SHARED) {
        put_value(&self, v);
        if (!self.cyclic || self.text.state == WRITER_FAILED) {
            return finish(&self.text);
        }
    }
    if (style == PRINT_WRITE_SIMPLE) {
        wrong_type(text.cx, "data without a cycle", v);
        return false;
    }
    text.out->size = start;
    self.text = text;
    self.cyclic = false;
    if (!find_labels(&self, v, style == PRINT_WRITE_SHARED, limit)) {
        return false;
    }
    put_value(&self, v);
    return finish(&self.text);
}

bool print_value(context *cx, byte_buffer *out, value v, print_style style, size_t limit) {
    const size_t end = limit < SIZE_MAX - out->size ? out->size + limit : SIZE_MAX;
    writer text = {cx, out, end, WRITER_WRITING};
    return put_atom(&text, v, style != PRINT_DISPLAY) ? finish(&text)
                                                      : print_container(text, v, style, limit);
}
