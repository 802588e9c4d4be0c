/* Commits a reload. Importers and callbacks point to the old version's cells and macros, so those
 * stay in use, and take the contents of their namesakes in the draft. The draft's code names the
 * draft's cells, which are forwarded to the old ones. No node or bytecode changes.
 *
 * Everything that can fail comes first, and changes only the draft. The commit itself happens
 * during a hold, while every other thread is stopped. */
#include "runtime/compile/reload.h"

#include "runtime/compile/environment.h"
#include "runtime/compile/host-library.h"
#include "runtime/compile/library.h"
#include "runtime/compile/macro.h"
#include "runtime/value/buffer.h"
#include "runtime/value/map.h"
#include "runtime/value/symbol.h"
#include "runtime/value/table.h"

/* What the commit will do. */
typedef struct {
    context *cx;
    value old, draft;       /* the environments of the two versions */
    map counterparts;       /* from a cell or macro of the draft to the old one of that name */
    value_buffer copies;    /* pairs (to . from) of cells or of macros, to be copied in order */
    value_buffer forwarded; /* the draft's cells that are to be forwarded to their counterparts */
    value_buffer old_cells; /* the old environment's own cells, which pass to the draft */
} reload_plan;

/* The old cell or macro that takes the place of `v`, or `v` if there is none. */
static value counterpart(const reload_plan *self, value v) {
    const value old = is_object(v) ? map_get(&self->counterparts, v) : ABSENT;
    return old != ABSENT ? old : v;
}

static bool plan_copy(reload_plan *self, value to, value from) {
    return buffer_push(self->cx, &self->copies, cons(self->cx, to, from));
}

/* ---- Matching the two versions by name ---- */

static bool pair_up(reload_plan *self, value old, value fresh) {
    return map_set(self->cx, &self->counterparts, fresh, old) && plan_copy(self, old, fresh);
}

/* Only a cell that the draft made is forwarded. A draft from an image lists running cells too,
 * which others share, and forwarding one of those would lose its value. */
static bool pair_up_cells(reload_plan *self, value old, value fresh) {
    return pair_up(self, old, fresh) &&
           (as_cell(fresh)->home != self->draft || buffer_push(self->cx, &self->forwarded, fresh));
}

/* Makes an old cell the draft's own. If the draft does not bind the name, it is bound to the old
 * cell too, so a variable that the new version lacks keeps its value. */
static bool match_cell(reload_plan *self, value name, value old) {
    const top_level *draft = as_environment(self->draft);
    const value fresh = table_get(draft->cells, name);
    const bool dropped = table_get(as_environment(self->old)->bindings, name) == old &&
                         table_get(draft->bindings, name) == ABSENT;
    return buffer_push(self->cx, &self->old_cells, old) &&
           (fresh == ABSENT || pair_up_cells(self, old, fresh)) &&
           table_set(self->cx, draft->cells, name, old) &&
           (!dropped || table_set(self->cx, draft->bindings, name, old));
}

static bool match_macro(reload_plan *self, value name, value old) {
    const value fresh = table_get(as_environment(self->draft)->bindings, name);
    return !is_macro_of(old, self->old, name) || !is_macro_of(fresh, self->draft, name) ||
           pair_up(self, old, fresh);
}

/* Aliases are skipped: a name that a macro inserted belongs to one version only. */
static bool match_each(reload_plan *self, value table, bool (*match)(reload_plan *, value, value)) {
    value entries = table_entries(self->cx, table);
    for (; is_pair(entries); entries = cdr(entries)) {
        const value name = car(car(entries));
        if (!safepoint(self->cx) || (is_symbol(name) && !match(self, name, cdr(car(entries))))) {
            return false;
        }
    }
    return entries != FAILED;
}

/* Replaces each binding in a table of the draft's with its counterpart. This needs no hold, since
 * the draft is not yet published. */
static bool rebind(const reload_plan *self, value table) {
    value entries = table_entries(self->cx, table);
    for (; is_pair(entries); entries = cdr(entries)) {
        if (!safepoint(self->cx) ||
            !table_set(self->cx, table, car(car(entries)), counterpart(self, cdr(car(entries))))) {
            return false;
        }
    }
    return entries != FAILED;
}

static bool match_names(reload_plan *self, value which, value draft) {
    self->old = slot_get(&as_library(which)->environment);
    self->draft = as_library(draft)->environment;
    return check_replaceable(self->cx, which) &&
           match_each(self, as_environment(self->old)->cells, match_cell) &&
           match_each(self, as_environment(self->old)->bindings, match_macro) &&
           rebind(self, as_environment(self->draft)->bindings) &&
           rebind(self, library_exports(draft));
}

/* ---- Exports whose binding has changed ---- */

/* Existing importers keep the binding `old`, though the draft exports `fresh` under that name. If
 * `old` is a variable of the library that the draft no longer has, as when a definition has moved
 * to another library, it gets a copy of the new value. Any other change is refused, since those
 * importers would not see it. */
static bool follow_export(reload_plan *self, value name, value old, value fresh) {
    old = force_binding(self->cx, old);
    fresh = old != FAILED ? force_binding(self->cx, fresh) : FAILED;
    if (fresh == FAILED || fresh == old) {
        return fresh != FAILED;
    }
    bool moved = is_cell(old) && is_cell(fresh) && as_cell(old)->home == self->old;
    for (size_t i = 0; moved && i < self->copies.count; i++) {
        moved = car(self->copies.items[i]) != old;
    }
    if (!moved) {
        fail(self->cx, ERROR_GENERAL, LIST(self->cx, name),
             "importers would not see an export's new binding. Leave it out of one reload, and "
             "import it again after the next:");
        return false;
    }
    return plan_copy(self, old, fresh);
}

static bool follow_exports(reload_plan *self, value which, value draft) {
    value entries = table_entries(self->cx, library_exports(which));
    for (; is_pair(entries); entries = cdr(entries)) {
        const value name = car(car(entries));
        const value fresh = table_get(library_exports(draft), name);
        if (!safepoint(self->cx) || (fresh != ABSENT && fresh != cdr(car(entries)) &&
                                     !follow_export(self, name, cdr(car(entries)), fresh))) {
            return false;
        }
    }
    return entries != FAILED;
}

/* ---- Committing ---- */

void redefine_macro(value old, value fresh) {
    macro *target = as_macro(old);
    const macro *source = as_macro(fresh);
    slot_set(&target->scope, source->scope);
    slot_set(&target->transformer, source->transformer);
    slot_set(&target->documentation, source->documentation);
    slot_set(&target->ellipsis, source->ellipsis);
    slot_set(&target->literals, source->literals);
    slot_set(&target->rules, source->rules);
    target->position = source->position;
    target->uses_definitions = source->uses_definitions;
}

void copy_definition(value to, value from) {
    if (is_macro(to)) {
        redefine_macro(to, from);
    } else if (cell_value(from) != ABSENT) {
        set_cell_value(to, cell_value(from));
        resolve_cell(to)->is_default = resolve_cell(from)->is_default;
    }
}

static void apply_plan(const reload_plan *self) {
    for (size_t i = 0; i < self->copies.count; i++) {
        copy_definition(car(self->copies.items[i]), cdr(self->copies.items[i]));
    }
    for (size_t i = 0; i < self->forwarded.count; i++) {
        forward_cell(self->forwarded.items[i], counterpart(self, self->forwarded.items[i]));
    }
    for (size_t i = 0; i < self->old_cells.count; i++) {
        slot_set(&as_cell(self->old_cells.items[i])->home, self->draft);
    }
}

static bool commit(const reload_plan *self, value which, value draft) {
    library *target = as_library(which);
    foster_thread_hold_others(self->cx->thread);
    const bool first = target->environment == self->old;
    if (first) {
        apply_plan(self);
        slot_set(&((top_level *)object_of(self->old))->replaced_in, which);
        slot_set(&target->environment, self->draft);
        slot_set(&target->exports, library_exports(draft));
        self->cx->world->c_scope_changes++;
    }
    foster_thread_release_others(self->cx->thread);
    if (!first) {
        fail(self->cx, ERROR_GENERAL, LIST(self->cx, target->name),
             "another thread has just replaced");
    }
    return first;
}

bool commit_reload(context *cx, value which, value draft) {
    reload_plan self = {.cx = cx};
    return match_names(&self, which, draft) && follow_exports(&self, which, draft) &&
           commit(&self, which, draft);
}

bool supersede_library(context *cx, value which, value draft) {
    reload_plan self = {.cx = cx};
    return match_names(&self, which, draft) && commit(&self, which, draft);
}
