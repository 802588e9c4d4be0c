/* Turns a trace's items into frames. Finds inlined procedures, merges the unwinder's frames with
 * the recorded foreign calls, and leaves out the helpers of built-in procedures and the glue code
 * between C and Scheme. */
#include "runtime/trace/frames.h"

#include "runtime/value/cell.h"
#include "runtime/value/label.h"
#include "runtime/value/symbol.h"

#include <string.h>

/* Deeper in a procedure's tree than this, code counts as the procedure's own. */
enum { DEEPEST_SEARCH = 128 };

static trace_frame blank_frame(frame_kind kind, value name) {
    return (trace_frame){.kind = kind, .name = name, .where = NOWHERE, .start = NOWHERE};
}

static bool give(frame_reader *reader, const trace_frame *shown) {
    reader->taken++;
    return reader->take(reader, shown);
}

static bool has_kind(const raw_trace *trace, size_t index, item_kind kind) {
    return index < trace->count && kind_of_item(trace->items[index]) == kind;
}

/* ---- Scheme ---- */

typedef struct {
    frame_reader *reader;
    const node *sought;
    position where; /* the position to show in the next frame that is given */
    bool failed;
} inline_search;

static void give_inlined(inline_search *search, const node *lambda, const node *letrec) {
    trace_frame shown = blank_frame(FRAME_INLINED, lambda->parts[LAMBDA_NAME]);
    shown.where = search->where;
    shown.start = lambda->position;
    search->failed = search->failed || !give(search->reader, &shown);
    const node *body = as_node(letrec->parts[letrec->count - 1]);
    search->where = body->type == NODE_CALL ? body->position : lambda->position;
}

/* Whether that part of `parent` is a local procedure that the user named. A loop that a macro such
 * as `do` generated is not. */
static bool is_named_local(const node *parent, uint32_t index) {
    const node *lambda = as_node(parent->parts[index]);
    return parent->type == NODE_LETREC && index % 2 == 1 && lambda->type == NODE_LAMBDA &&
           is_true(lambda->parts[LAMBDA_NAME]) && !is_hidden_variable(parent->parts[index - 1]);
}

/* Finds the sought node, and gives a frame for each named local procedure around it, innermost
 * first. Any lambda between a procedure and one of its own instructions has been inlined. */
static bool search_tree(inline_search *search, const node *tree, size_t depth) {
    if (tree == search->sought) {
        return true;
    }
    for (uint32_t i = 0; i < tree->count && depth < DEEPEST_SEARCH; i++) {
        const node *part = is_kind(tree->parts[i], KIND_NODE) ? as_node(tree->parts[i]) : NULL;
        if (part != NULL && search_tree(search, part, depth + 1)) {
            if (part != search->sought && is_named_local(tree, i)) {
                give_inlined(search, part, tree);
            }
            return true;
        }
    }
    return false;
}

static bool is_built_in(const raw_trace *trace, size_t index) {
    return has_kind(trace, index, ITEM_SCHEME) &&
           is_built_in_lambda(frame_of_item(trace->items[index]).lambda);
}

/* The name of the built-in procedure that the caller's source names. The callee's own frame cannot
 * say, since a tail call may have replaced it with a helper's. */
static value name_called(trace_item caller, value otherwise) {
    const node *call = frame_of_item(caller).source;
    const node *callee = call->type == NODE_CALL ? as_node(call->parts[0]) : call;
    if (callee == call || callee->type != NODE_GLOBAL || !as_cell(callee->parts[0])->sealed) {
        return otherwise;
    }
    const value procedure = slot_get(&as_cell(callee->parts[0])->contents);
    return is_closure(procedure) ? label_of(procedure) : otherwise;
}

/* Of consecutive built-in frames, shows only the outermost, which the user's code called. */
static bool read_built_in(frame_reader *reader, const raw_trace *trace, size_t index) {
    const size_t caller = index + (has_kind(trace, index + 1, ITEM_REPEAT) ? 2 : 1);
    if (!has_kind(trace, caller, ITEM_SCHEME) || is_built_in(trace, caller)) {
        return true;
    }
    const value own_name = frame_of_item(trace->items[index]).lambda->parts[LAMBDA_NAME];
    const trace_frame shown =
        blank_frame(FRAME_BUILT_IN, name_called(trace->items[caller], own_name));
    return !is_true(shown.name) || give(reader, &shown);
}

static bool read_procedure(frame_reader *reader, trace_item item) {
    const node *lambda = frame_of_item(item).lambda;
    const node *sought = frame_of_item(item).source;
    inline_search search = {reader, sought, sought->position, false};
    search_tree(&search, lambda, 0);
    trace_frame shown = blank_frame(FRAME_SCHEME, lambda->parts[LAMBDA_NAME]);
    shown.where = search.where;
    shown.start = lambda->position;
    return !search.failed && give(reader, &shown);
}

/* ---- C ---- */

static void locate_outside(void *data) {
    os_place *place = data;
    *place = os_place_of(place->offset);
}

static os_place locate(const frame_reader *reader, uintptr_t address) {
    os_place place = {NULL, NULL, address};
    if (reader->thread != NULL) {
        foster_thread_outside(reader->thread, locate_outside, &place);
    } else {
        locate_outside(&place);
    }
    return place;
}

const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

static bool is_in_module(os_place place, const char *prefix) {
    return place.module != NULL && strncmp(base_name(place.module), prefix, strlen(prefix)) == 0;
}

static bool is_glue_code(os_place place) {
    return is_in_module(place, "libffi.") || is_in_module(place, "libffi-") ||
           (is_in_module(place, "libfoster") && place.symbol == NULL);
}

/* The address of the foreign function that the item at `index` records; 0 if there is none. */
static uintptr_t called_address(const frame_reader *reader, const raw_trace *trace, size_t index) {
    return has_kind(trace, index, ITEM_FOREIGN)
               ? reader->world->foreign_address(trace->items[index].subject)
               : 0;
}

typedef struct {
    const os_caller *first, *end;
} caller_range;

/* The C frames that an ITEM_HOST stands for. A frame ends where the next begins. The frame that
 * contains the foreign_call is the runtime's, and is left out. */
static caller_range callers_of(const raw_trace *trace, size_t index) {
    const uintptr_t base = bits_of(trace->items[index].subject);
    const size_t size = number_of_item(trace->items[index]);
    const os_caller *const last = trace->callers + trace->caller_count;
    caller_range found = {trace->callers, NULL};
    while (found.first < last && found.first->low <= base) {
        found.first++;
    }
    found.end = found.first;
    while (found.end < last &&
           (size == 0 || found.end + 1 == last || found.end[1].low <= base + size)) {
        found.end++;
    }
    return found;
}

static bool give_callers(frame_reader *reader, uintptr_t address, size_t count) {
    trace_frame shown = blank_frame(FRAME_C, FALSE_VALUE);
    shown.place = locate(reader, address);
    if (is_glue_code(shown.place)) {
        return true;
    }
    trace_frame repeat = blank_frame(FRAME_REPEAT, FALSE_VALUE);
    repeat.count = count - 1;
    repeat.period = 1;
    return give(reader, &shown) && (count == 1 || give(reader, count > 2 ? &repeat : &shown));
}

/* Finds the outermost frame of the C function that Scheme called. That frame is not shown, since
 * the ITEM_FOREIGN that follows stands for it. */
static const os_caller *find_called(caller_range range, uintptr_t called) {
    for (const os_caller *each = range.end; each-- > range.first;) {
        if (each->function == called) {
            return each;
        }
    }
    return NULL;
}

static bool read_host(frame_reader *reader, const raw_trace *trace, size_t index) {
    if (trace->caller_count == 0) {
        return true;
    }
    caller_range range = callers_of(trace, index);
    const uintptr_t called = called_address(reader, trace, index + 1);
    const os_caller *declared = called != 0 ? find_called(range, called) : NULL;
    const bool cut_short = range.first < range.end && range.end == trace->callers + MOST_CALLERS;
    range.end = declared != NULL && !cut_short ? declared : range.end;
    for (const os_caller *run = range.first; run < range.end;) {
        const os_caller *start = run;
        while (run < range.end && run->address == start->address) {
            run++;
        }
        if (!give_callers(reader, start->address, (size_t)(run - start))) {
            return false;
        }
    }
    const trace_frame rest = blank_frame(FRAME_OMITTED, FALSE_VALUE);
    return !cut_short || give(reader, &rest);
}

/* Gives the frame of a foreign call. A procedure that was made from a pointer has no name of its
 * own, so its C symbol is shown. */
static bool read_foreign(frame_reader *reader, const raw_trace *trace, size_t index) {
    const uintptr_t address = called_address(reader, trace, index);
    trace_frame shown = blank_frame(FRAME_C, label_of(trace->items[index].subject));
    if (address != 0) {
        shown.place = locate(reader, address);
        shown.name = is_symbol_named(shown.name, "c-function") ? FALSE_VALUE : shown.name;
    }
    return (address == 0 && !is_true(shown.name)) || give(reader, &shown);
}

/* ---- Whole traces ---- */

static bool read_marker(frame_reader *reader, frame_kind kind, trace_item item, size_t period) {
    trace_frame shown = blank_frame(kind, FALSE_VALUE);
    shown.count = (size_t)fixnum_of(item.subject);
    shown.period = period;
    return give(reader, &shown);
}

bool read_item(frame_reader *reader, const raw_trace *trace, size_t index) {
    switch (kind_of_item(trace->items[index])) {
    case ITEM_SCHEME:
        return is_built_in(trace, index) ? read_built_in(reader, trace, index)
                                         : read_procedure(reader, trace->items[index]);
    case ITEM_FOREIGN:
        return read_foreign(reader, trace, index);
    case ITEM_HOST:
        return read_host(reader, trace, index);
    case ITEM_OMITTED:
        return read_marker(reader, FRAME_OMITTED, trace->items[index], 0);
    case ITEM_REPEAT:
        break;
    }
    return true;
}

bool read_frames(frame_reader *reader, const raw_trace *trace) {
    size_t taken_before[LONGEST_CYCLE] = {0}; /* `taken` before each recent item, as a ring */
    for (size_t i = 0; i < trace->count; i++) {
        const trace_item item = trace->items[i];
        const size_t period =
            kind_of_item(item) == ITEM_REPEAT
                ? reader->taken - taken_before[(i - number_of_item(item)) % LONGEST_CYCLE]
                : 0;
        taken_before[i % LONGEST_CYCLE] = reader->taken;
        if (!(period != 0 ? read_marker(reader, FRAME_REPEAT, item, period)
                          : read_item(reader, trace, i))) {
            return false;
        }
    }
    return true;
}
