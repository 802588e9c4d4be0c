/* Makes scopes, finds their own names, and keeps their history. */
#include "ffi/types/scope.h"

#include "runtime/compile/environment.h"
#include "runtime/compile/library.h"
#include "runtime/value/root-table.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/value/weak.h"

static bool make_tables(context *cx, c_scope_tables *out) {
    *out = (c_scope_tables){.names = make_table(cx),
                            .mentioned = make_weak_table(cx, WEAK_NAMES),
                            .lenders = make_table(cx),
                            .memos = make_weak_table(cx, WEAK_NAMES),
                            .noted = make_table(cx),
                            .procedures = make_table(cx)};
    return out->names != FAILED && out->mentioned != FAILED && out->lenders != FAILED &&
           out->memos != FAILED && out->noted != FAILED && out->procedures != FAILED;
}

c_scope *make_c_scope(context *cx, value key, bool is_header) {
    const value all = key != FAILED ? root_weak_table(cx, ROOT_C_SCOPES, WEAK_KEYS) : FAILED;
    c_scope *scope = all != FAILED ? allocate_object(cx, KIND_C_SCOPE, sizeof(c_scope)) : NULL;
    if (scope == NULL || !make_tables(cx, &scope->tables)) {
        return NULL;
    }
    scope->environment = scope->text = scope->expansions = scope->own_names = FALSE_VALUE;
    scope->library = key;
    scope->includes = scope->history = NIL;
    scope->is_header = is_header;
    return table_set(cx, all, object_value(scope), TRUE_VALUE) ? scope : NULL;
}

const c_scope *existing_c_scope(value environment) {
    const value scope = slot_get(&as_environment(environment)->c_scope);
    return is_true(scope) ? object_of(scope) : NULL;
}

/* A scope from an image first learns of its environment here. */
c_scope *c_scope_of(context *cx, value environment) {
    top_level *owner = object_of(environment);
    if (existing_c_scope(environment) == NULL) {
        const bool is_library = owner->kind == ENVIRONMENT_LIBRARY;
        const c_scope *made = make_c_scope(
            cx, is_library ? library_key(cx, owner->head.name, NOWHERE) : FALSE_VALUE, false);
        if (made == NULL) {
            return NULL;
        }
        slot_replace(&owner->c_scope, FALSE_VALUE, object_value(made));
    }
    c_scope *scope = object_of(slot_get(&owner->c_scope));
    if (slot_get(&scope->environment) == FALSE_VALUE) {
        const value reference = make_weak(cx, environment);
        if (reference == FAILED) {
            return NULL;
        }
        slot_replace(&scope->environment, FALSE_VALUE, reference);
    }
    return scope;
}

c_scope *global_c_scope(context *cx) {
    return c_scope_of(cx, root_get(cx, ROOT_INTERACTION_ENVIRONMENT));
}

const c_declaration *scope_find_own(const c_scope *scope, value name) {
    const value found = table_get(scope->tables.names, name);
    return found != ABSENT ? object_of(found) : NULL;
}

const c_declaration *scope_find_included(const c_scope *scope, value name) {
    const c_declaration *found = scope_find_own(scope, name);
    for (value rest = slot_get(&scope->includes); found == NULL && rest != NIL; rest = cdr(rest)) {
        found = scope_find_own(object_of(car(car(rest))), name);
    }
    return found;
}

static bool push(context *cx, value *list, value item) {
    const value link = cons(cx, item, NIL);
    if (link == FAILED) {
        return false;
    }
    do {
        set_cdr(link, slot_get(list));
    } while (!slot_replace(list, cdr(link), link));
    return true;
}

static bool note_event(context *cx, c_scope *scope, c_event_kind kind, value first, value second) {
    c_event *event = allocate_object(cx, KIND_INTERNAL, sizeof(c_event));
    if (event == NULL) {
        return false;
    }
    *event = (c_event){event->header, ++cx->world->c_scope_changes, scope, kind, {first, second}};
    return push(cx, &scope->history, object_value(event));
}

static value with_include_first(context *cx, value includes, value header, value prefix) {
    list_builder all = EMPTY_LIST_BUILDER;
    bool going = list_add(cx, &all, cons(cx, header, prefix));
    for (; going && includes != NIL; includes = cdr(includes)) {
        going = (car(car(includes)) == header && cdr(car(includes)) == prefix) ||
                list_add(cx, &all, car(includes));
    }
    return going ? all.head : FAILED;
}

bool scope_note_include(context *cx, c_scope *scope, const c_scope *header, value prefix) {
    value before, after;
    do {
        before = slot_get(&scope->includes);
        after = with_include_first(cx, before, object_value(header), prefix);
    } while (after != FAILED && !slot_replace(&scope->includes, before, after));
    return after != FAILED && note_event(cx, scope, EVENT_INCLUDE, object_value(header), prefix);
}

/* A text that was read without error can add nothing when it is read again, so it is noted once.
 * One that had an error may get further the next time. */
bool scope_note_text(context *cx, c_scope *scope, c_event_kind kind, value text, bool is_whole) {
    const value key = intern(cx, as_string(text)->characters, as_string(text)->length);
    const value earlier = key != FAILED ? table_get(scope->tables.noted, key) : FAILED;
    if (earlier == FAILED || earlier == TRUE_VALUE || earlier == make_boolean(is_whole)) {
        return earlier != FAILED;
    }
    return note_event(cx, scope, kind, key, make_boolean(is_whole)) &&
           table_set(cx, scope->tables.noted, key, make_boolean(is_whole));
}
