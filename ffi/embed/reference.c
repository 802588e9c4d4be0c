/* References and scopes. Both are handles, so a thread's own state is one number: a host that jumps
 * out of a scope, or outlives the world, leaves nothing dangling. */
#include "ffi/embed/reference.h"

#include "runtime/vm/sandbox/enter.h"
#include "runtime/vm/sandbox/lifetime.h"
#include "runtime/vm/sandbox/memory.h"

static handle_tables *tables(const context *cx) {
    return handle_tables_of(cx->world);
}

static void return_cached_slots(const world *home, foster_thread *record) {
    vm_thread *thread = record->object;
    slot_cache_flush(&handle_tables_of(home)->references, &thread->reference_slots);
    slot_cache_flush(&handle_tables_of(home)->scopes, &thread->scope_slots);
}

/* Other data is left out, since a sandbox could store in it all that it wished to hide. */
static void add_host_data(context *cx, foster_survey *survey) {
    const handle_table *references = &tables(cx)->references;
    for (uint32_t i = 0; i < references->slot_count; i++) {
        const value contents = slot_get(&handle_slot_at(references, i)->contents);
        if (is_kind(contents, KIND_STRING) || is_kind(contents, KIND_BYTEVECTOR)) {
            foster_survey_add(survey, contents);
        }
        yield_to_collector(cx);
    }
}

bool references_start(context *cx) {
    handle_tables *both = allocate(cx, sizeof *both);
    if (both == NULL) {
        return false;
    }
    handle_table_start(&both->references, cx->world->generation * 2);
    handle_table_start(&both->scopes, cx->world->generation * 2 + 1);
    root_set(cx, ROOT_REFERENCES, tag_pointer(both, TAG_FIXNUM));
    cx->world->release_thread = return_cached_slots;
    cx->world->add_host_data = add_host_data;
    return true;
}

static open_scope *scope_of(const context *cx, foster_scope handle) {
    return find_scope(tables(cx), handle);
}

/* The variable that names the innermost scope, for opening or closing one. A foreign call on a
 * fiber has its own, so that its scopes move with it to another thread. */
static foster_scope *innermost_scope_place(const context *cx, scope_kind kind) {
    vm_entry *calling = kind == SCOPE_OF_PROCEDURE ? entry_of(cx) : outer_entry(entry_of(cx));
    return calling != NULL && calling->on_fiber ? &calling->fiber.scope : &thread_of(cx)->scope;
}

/* The scope that is to own a new reference, or NULL. A call that has moved to another thread does
 * not use that thread's scopes. */
static open_scope *owning_scope(const context *cx) {
    bool moved = false;
    for (const vm_entry *entry = entry_of(cx); entry != NULL && entry->on_fiber;
         entry = outer_entry(entry)) {
        if (entry->fiber.scope != 0) {
            return scope_of(cx, entry->fiber.scope);
        }
        moved = entry->fiber.moved;
    }
    return moved ? NULL : scope_of(cx, thread_of(cx)->scope);
}

value reference_get(const context *cx, foster_ref ref) {
    return ref == FOSTER_GLOBAL ? root_get(cx, ROOT_INTERACTION_ENVIRONMENT)
                                : handle_get(&tables(cx)->references, ref);
}

sandbox *reference_origin(const context *cx, foster_ref ref) {
    value origin = NULL;
    return handle_read(&tables(cx)->references, ref, &origin) != ABSENT ? sandbox_of_origin(origin)
                                                                        : NULL;
}

static void give_up_role(context *cx, value origin) {
    if (has_role(origin, AS_OWNER)) {
        drop_owner(cx, sandbox_of_origin(origin));
    } else if (has_role(origin, AS_HANDLE)) {
        drop_handle(cx, sandbox_of_origin(origin));
    }
}

bool reference_release(context *cx, foster_ref ref) {
    handle_table *references = &tables(cx)->references;
    value origin = NULL;
    if (handle_read(references, ref, &origin) == ABSENT ||
        !handle_remove(references, &thread_of(cx)->reference_slots, ref)) {
        return ref == FOSTER_GLOBAL;
    }
    give_up_role(cx, origin);
    return true;
}

void references_release(context *cx, const foster_ref *refs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        reference_release(cx, refs[i]);
        yield_to_collector(cx);
    }
}

/* Forgets the released references first, so that a long-lived scope grows only with live ones. */
static bool make_room(context *cx, open_scope *owner) {
    size_t live = 0;
    for (size_t i = 0; i < owner->count; i++) {
        if (reference_get(cx, owner->owned[i]) != ABSENT) {
            owner->owned[live++] = owner->owned[i];
        }
        yield_to_collector(cx);
    }
    owner->count = live;
    if (live < owner->capacity / 2) {
        return true;
    }
    const size_t capacity = owner->capacity * 2 + 4;
    foster_ref *larger = allocate_bytes(cx, array_size(0, capacity, sizeof *larger));
    if (larger == NULL) {
        return false;
    }
    for (size_t i = 0; i < live; i++) {
        larger[i] = owner->owned[i];
    }
    owner->owned = larger;
    owner->capacity = capacity;
    return true;
}

static foster_ref add_reference(context *cx, value contents, value origin) {
    handle_table *references = &tables(cx)->references;
    const foster_ref ref = handle_add(cx, references, &thread_of(cx)->reference_slots, contents);
    if (ref == FOSTER_NONE || origin == NULL) {
        return ref;
    }
    handle_set_origin(references, ref, origin);
    if (has_role(origin, AS_OWNER)) {
        add_owner(sandbox_of_origin(origin));
    } else if (has_role(origin, AS_HANDLE)) {
        add_handle(sandbox_of_origin(origin));
    }
    return ref;
}

foster_ref reference_copy(context *cx, foster_ref original, bool *is_live) {
    value origin = NULL;
    const value contents = original == FOSTER_GLOBAL
                               ? reference_get(cx, original)
                               : handle_read(&tables(cx)->references, original, &origin);
    *is_live = contents != ABSENT;
    return *is_live ? add_reference(cx, contents, origin) : FOSTER_NONE;
}

static value origin_for(value contents, const sandbox *source) {
    const sandbox *home = own_sandbox(contents);
    if (home != NULL) {
        return make_origin(home, AS_HANDLE);
    }
    if (source == NULL || !needs_origin(contents)) {
        return NULL;
    }
    return make_origin(source, is_procedure(contents) ? AS_HANDLE : AS_DATA);
}

static foster_ref add_to_scope(context *cx, value contents, value origin) {
    open_scope *owner = owning_scope(cx);
    if (contents == FAILED ||
        (owner != NULL && owner->count == owner->capacity && !make_room(cx, owner))) {
        return FOSTER_NONE;
    }
    const foster_ref ref = add_reference(cx, contents, origin);
    if (ref != FOSTER_NONE && owner != NULL) {
        owner->owned[owner->count++] = ref;
    }
    return ref;
}

foster_ref reference_make(context *cx, value contents) {
    return reference_make_from(cx, contents, current_activation(cx)->sandbox);
}

foster_ref reference_make_from(context *cx, value contents, const sandbox *source) {
    const value origin = origin_for(contents, source);
    if (has_role(origin, AS_HANDLE) && is_procedure(contents) &&
        !note_entry_point(cx, sandbox_of_origin(origin), contents)) {
        return FOSTER_NONE;
    }
    return add_to_scope(cx, contents, origin);
}

foster_ref reference_make_owner(context *cx, value environment) {
    return add_to_scope(cx, environment, make_origin(sandbox_of_home(environment), AS_OWNER));
}

foster_scope scope_open(context *cx, scope_kind kind) {
    open_scope *fresh = allocate(cx, sizeof *fresh);
    if (fresh == NULL) {
        return 0;
    }
    foster_scope *place = innermost_scope_place(cx, kind);
    fresh->outer = scope_of(cx, *place);
    fresh->kind = kind;
    fresh->handle = handle_add(cx, &tables(cx)->scopes, &thread_of(cx)->scope_slots,
                               tag_pointer(fresh, TAG_FIXNUM));
    if (fresh->handle != 0) {
        *place = fresh->handle;
    }
    return fresh->handle;
}

static void release_scope(context *cx, const open_scope *closed) {
    references_release(cx, closed->owned, closed->count);
    handle_remove(&tables(cx)->scopes, &thread_of(cx)->scope_slots, closed->handle);
}

bool scope_close(context *cx, foster_scope handle, scope_kind kind) {
    /* A host procedure whose scope lies inside this one has not returned: it may be waiting on
     * another fiber. It keeps its scope, and those that it opened. */
    foster_scope *place = innermost_scope_place(cx, kind);
    open_scope *innermost = scope_of(cx, *place);
    open_scope *survivor = NULL;
    open_scope *target = innermost;
    for (; target != NULL && target->handle != handle; target = target->outer) {
        if (target->kind == SCOPE_OF_PROCEDURE) {
            survivor = target;
        }
    }
    if (target == NULL || target->kind != kind) {
        return false;
    }

    const open_scope *closed = survivor != NULL ? survivor->outer : innermost;
    for (; closed != target->outer; closed = closed->outer) {
        release_scope(cx, closed);
    }
    if (survivor != NULL) {
        survivor->outer = target->outer;
    } else {
        *place = target->outer != NULL ? target->outer->handle : 0;
    }
    return true;
}
