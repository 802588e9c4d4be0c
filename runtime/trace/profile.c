/* Names the frames of a call tree, merges the stacks that then read alike, and prints them. */
#include "runtime/trace/profile.h"

#include "runtime/text/print.h"
#include "runtime/trace/line.h"
#include "runtime/value/map.h"
#include "runtime/value/pair.h"
#include "runtime/value/symbol.h"
#include "runtime/vm/state/counters.h"

#include <stdlib.h>
#include <string.h>

/* ---- From the tree ---- */

/* Stacks share their tails, so two that read alike are the same list. */
typedef struct {
    frame_reader reader; /* first, so that a frame_reader can be cast to a merger */
    context *cx;
    value_buffer names; /* the names of the latest item's frames */
    map extensions;     /* from a stack, to a list of the stacks that add one frame to it */
    map entries;        /* from a stack, to its (ticks . stack) */
    list_builder stacks;
} merger;

/* Replaces semicolons in the name, since they separate the frames of a folded stack. */
static bool take_name(frame_reader *reader, const trace_frame *shown) {
    merger *self = (merger *)reader;
    line name = {0};
    line_add_procedure(&name, shown);
    for (char *each = name.text; (each = strchr(each, ';')) != NULL;) {
        *each = ',';
    }
    return buffer_push(self->cx, &self->names, intern_c(self->cx, name.text));
}

static value extend(merger *self, value stack, value name) {
    const value known = map_get(&self->extensions, stack);
    for (value rest = known; is_pair(rest); rest = cdr(rest)) {
        if (car(car(rest)) == name) {
            return car(rest);
        }
    }
    const value longer = cons(self->cx, name, stack);
    return map_set(self->cx, &self->extensions, stack, cons(self->cx, longer, known)) ? longer
                                                                                      : FAILED;
}

static bool add_ticks(merger *self, value stack, size_t ticks) {
    if (ticks == 0) {
        return true;
    }
    const value known = map_get(&self->entries, stack);
    if (known != ABSENT) {
        set_car(known, make_fixnum(fixnum_of(car(known)) + (intptr_t)ticks));
        return true;
    }
    const value entry = cons(self->cx, make_fixnum((intptr_t)ticks), stack);
    return map_set(self->cx, &self->entries, stack, entry) &&
           list_add(self->cx, &self->stacks, entry);
}

/* `caller` is NULL for an outermost frame. */
static value push_frames(merger *self, value stack, const call_node *callee,
                         const call_node *caller) {
    const trace_item items[] = {callee->item, (caller != NULL ? caller : callee)->item};
    if (!read_item(&self->reader, &(raw_trace){items, caller != NULL ? 2 : 1, NULL, 0}, 0)) {
        return FAILED;
    }
    while (self->names.count > 0 && stack != FAILED) {
        stack = extend(self, stack, buffer_pop(&self->names));
    }
    return stack;
}

/* The recursion is bounded: the tree is no deeper than a recording is long. */
static bool merge_callees(merger *self, value stack, const call_node *first,
                          const call_node *caller) {
    for (const call_node *each = first; each != NULL; each = each->next) {
        const value longer = push_frames(self, stack, each, caller);
        if (longer == FAILED || !add_ticks(self, longer, each->ticks) ||
            !merge_callees(self, longer, each->first_callee, each)) {
            return false;
        }
        yield_to_collector(self->cx);
    }
    return true;
}

value profile_of(context *cx, const call_tree *tree) {
    const int64_t start = foster_clock();
    merger self = {
        .reader = {cx->world, cx->thread, take_name, 0}, .cx = cx, .stacks = EMPTY_LIST_BUILDER};
    bool whole = add_ticks(&self, NIL, tree->root.ticks) &&
                 merge_callees(&self, NIL, tree->root.first_callee, NULL);
    const value frameless = map_get(&self.entries, NIL);
    if (whole && frameless != ABSENT) {
        const value stack = LIST(cx, intern_c(cx, "[Foster]"));
        whole = stack != FAILED;
        set_cdr(frameless, whole ? stack : NIL);
    }
    count_trace_time(cx, start);
    return whole ? cons(cx, make_fixnum((intptr_t)tree->rate), self.stacks.head) : FAILED;
}

/* ---- Folded stacks ---- */

static bool print_folded_stack(context *cx, byte_buffer *out, value entry) {
    const value outward = list_reverse(cx, cdr(entry));
    for (value rest = outward; is_pair(rest); rest = cdr(rest)) {
        if (!print_value(cx, out, symbol_name(car(rest)), PRINT_DISPLAY, SIZE_MAX) ||
            !buffer_append(cx, out, is_pair(cdr(rest)) ? ";" : " ", 1)) {
            return false;
        }
    }
    return outward != FAILED && buffer_format(cx, out, "%zu\n", (size_t)fixnum_of(car(entry)));
}

bool print_folded_stacks(context *cx, byte_buffer *out, value profile) {
    for (value rest = cdr(profile); is_pair(rest); rest = cdr(rest)) {
        if (!safepoint(cx) || !print_folded_stack(cx, out, car(rest))) {
            return false;
        }
    }
    return true;
}

/* ---- The table ---- */

typedef struct {
    value name;
    size_t own, total;
    value counted; /* the latest stack added to `total`, so that a recursion counts once */
} row;

/* `by_name` and `rows` both store addresses of rows, which look like fixnums. */
typedef struct {
    map by_name;
    value_buffer rows;
    size_t ticks;
} tally;

static row *row_for(context *cx, tally *self, value name) {
    const value known = map_get(&self->by_name, name);
    if (known != ABSENT) {
        return (row *)known;
    }
    row *made = allocate(cx, sizeof *made);
    if (made == NULL || !map_set(cx, &self->by_name, name, (value)made) ||
        !buffer_push(cx, &self->rows, (value)made)) {
        return NULL;
    }
    made->name = name;
    return made;
}

static bool count_stack(context *cx, tally *self, value entry) {
    const size_t ticks = (size_t)fixnum_of(car(entry));
    self->ticks += ticks;
    for (value rest = cdr(entry); is_pair(rest); rest = cdr(rest)) {
        row *each = row_for(cx, self, car(rest));
        if (each == NULL) {
            return false;
        }
        each->own += rest == cdr(entry) ? ticks : 0;
        each->total += each->counted != entry ? ticks : 0;
        each->counted = entry;
    }
    return safepoint(cx);
}

static int compare_rows(const void *first, const void *second) {
    const row *a = (const row *)*(const value *)first;
    const row *b = (const row *)*(const value *)second;
    return a->own != b->own ? (a->own < b->own) - (a->own > b->own)
                            : (a->total < b->total) - (a->total > b->total);
}

/* Prints a percentage with integer arithmetic, since printf would follow the host's locale for a
 * fraction. */
static bool print_share(context *cx, byte_buffer *out, size_t ticks, size_t all) {
    const unsigned tenths = (unsigned)(((uint64_t)ticks * 1000 + all / 2) / all);
    return buffer_format(cx, out, "%3u.%u%% %8zu  ", tenths / 10, tenths % 10, ticks);
}

bool print_profile_table(context *cx, byte_buffer *out, value profile) {
    tally counts = {0};
    bool whole = true;
    for (value rest = cdr(profile); whole && is_pair(rest); rest = cdr(rest)) {
        whole = count_stack(cx, &counts, car(rest));
    }
    if (counts.rows.count > 0) {
        qsort((void *)counts.rows.items, counts.rows.count, sizeof(value), compare_rows);
    }
    whole =
        whole && buffer_format(cx, out, "%zu sample%s at %d Hz\n%6s %8s  %6s %8s  procedure\n",
                               counts.ticks, counts.ticks == 1 ? "" : "s",
                               (int)fixnum_of(car(profile)), "self", "samples", "total", "samples");
    for (size_t i = 0; whole && i < counts.rows.count; i++) {
        const row *each = (const row *)counts.rows.items[i];
        whole = print_share(cx, out, each->own, counts.ticks) &&
                print_share(cx, out, each->total, counts.ticks) &&
                print_value(cx, out, symbol_name(each->name), PRINT_DISPLAY, SIZE_MAX) &&
                buffer_append(cx, out, "\n", 1);
    }
    return whole;
}
