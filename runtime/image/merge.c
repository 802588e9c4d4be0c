/* Joins an image's variables and libraries to those that the running world already has. */
#include "runtime/image/merge.h"

#include "runtime/code/node.h"
#include "runtime/compile/environment.h"
#include "runtime/compile/host-library.h"
#include "runtime/compile/library.h"
#include "runtime/compile/macro.h"
#include "runtime/compile/reload.h"
#include "runtime/compile/state.h"
#include "runtime/value/table.h"

value running_counterpart(const image_reader *in, value v) {
    const value running = is_cell(v) || is_macro(v) ? map_get(&in->counterparts, v) : ABSENT;
    return running != ABSENT ? running : v;
}

static bool match_cells(image_reader *in, value stored, value running) {
    value entries = table_entries(in->cx, as_environment(stored)->cells);
    for (; is_pair(entries); entries = cdr(entries)) {
        const value known = table_get(as_environment(running)->cells, car(car(entries)));
        if (!safepoint(in->cx) ||
            (known != ABSENT && !map_set(in->cx, &in->counterparts, cdr(car(entries)), known))) {
            return false;
        }
    }
    return entries != FAILED;
}

/* Pairs the macros that both versions of a library define. A reload updates the running macro, so
 * the image's importers must come to share that one. */
static bool match_macros(image_reader *in, value stored, value running) {
    value entries = table_entries(in->cx, as_environment(stored)->bindings);
    for (; is_pair(entries); entries = cdr(entries)) {
        const value name = car(car(entries));
        const value binding = cdr(car(entries));
        const value known = table_get(as_environment(running)->bindings, name);
        if (!safepoint(in->cx) ||
            (is_macro_of(binding, stored, name) && is_macro_of(known, running, name) &&
             !map_set(in->cx, &in->counterparts, binding, known))) {
            return false;
        }
    }
    return entries != FAILED;
}

static bool match_library(image_reader *in, value stored, value running) {
    const value from = as_library(stored)->environment;
    const value to = slot_get(&as_library(running)->environment);
    return check_replaceable(in->cx, running) && match_cells(in, from, to) &&
           match_macros(in, from, to);
}

/* Copies the entries of `table`, with each cell or macro replaced by its running counterpart.
 * `into` may be the table itself, and then only the entries that change are written. */
static bool copy_bindings(const image_reader *in, value table, value into) {
    value entries = table_entries(in->cx, table);
    for (; is_pair(entries); entries = cdr(entries)) {
        yield_to_collector(in->cx);
        const value binding = running_counterpart(in, cdr(car(entries)));
        if ((into != table || binding != cdr(car(entries))) &&
            !table_set(in->cx, into, car(car(entries)), binding)) {
            return false;
        }
    }
    return entries != FAILED;
}

static bool copy_environment(const image_reader *in, value environment, value into) {
    return copy_bindings(in, as_environment(environment)->cells, as_environment(into)->cells) &&
           copy_bindings(in, as_environment(environment)->bindings, as_environment(into)->bindings);
}

static bool redirect(const image_reader *in, value object) {
    if (is_kind(object, KIND_NODE)) {
        set_unlowered_part(object, 0, running_counterpart(in, as_node(object)->parts[0]));
    } else if (is_kind(object, KIND_LIBRARY) && !is_builtin_library(object)) {
        return copy_bindings(in, library_exports(object), library_exports(object));
    } else if (is_environment(object) && object != in->home) {
        return copy_environment(in, object, object);
    }
    return true;
}

bool match_running_cells(image_reader *in, const value *libraries, size_t count) {
    bool going = match_cells(in, in->stored_home, in->home);
    for (size_t i = 0; going && i < count; i++) {
        const library *stored = as_library(libraries[i]);
        const value key = library_key(in->cx, stored->name, NOWHERE);
        const value running = key != FAILED ? loaded_user_library(in->cx, key) : FALSE_VALUE;
        going = key != FAILED && (!is_true(running) || match_library(in, libraries[i], running));
    }
    for (size_t i = 0; going && in->counterparts.count > 0 && i < in->count; i++) {
        going = redirect(in, in->objects[i]) && safepoint(in->cx);
    }
    return going;
}

/* Copies the image's values and transformers to the running cells and macros. A variable that the
 * image uses but does not define keeps its value. */
static void move_contents(const image_reader *in) {
    foster_thread_hold_others(in->cx->thread);
    for (size_t i = 0; i < in->counterparts.capacity; i++) {
        const map_entry each = in->counterparts.entries[i];
        if (is_cell(each.key) || is_macro(each.key)) {
            copy_definition(each.item, each.key);
        }
    }
    foster_thread_release_others(in->cx->thread);
}

static bool commit_library(context *cx, value stored) {
    const value key = library_key(cx, as_library(stored)->name, NOWHERE);
    const value running = key != FAILED ? loaded_user_library(cx, key) : FALSE_VALUE;
    return is_true(running) ? supersede_library(cx, running, stored)
                            : key != FAILED && table_set(cx, state_get(cx, STATE_DEFINED_LIBRARIES),
                                                         key, stored);
}

bool commit_to_running_world(image_reader *in, const value *libraries, size_t count) {
    if (in->counterparts.count > 0) {
        move_contents(in);
    }
    bool going = copy_environment(in, in->stored_home, in->home);
    for (size_t i = 0; going && i < count; i++) {
        going = commit_library(in->cx, libraries[i]);
    }
    return going;
}
