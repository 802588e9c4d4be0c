/* References and scopes. Both are handles, so a thread's own state is one number: a host that jumps
 * out of a scope, or outlives the world, leaves nothing dangling. */
#include "ffi/embed/reference.h"

static handle_tables *tables(const context *cx) {
    return handle_tables_of(cx->world);
}

static void return_cached_slots(const world *home, foster_thread *record) {
    vm_thread *thread = record->object;
    slot_cache_flush(&handle_tables_of(home)->references, &thread->reference_slots);
    slot_cache_flush(&handle_tables_of(home)->scopes, &thread->scope_slots);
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

bool reference_release(context *cx, foster_ref ref) {
    return ref == FOSTER_GLOBAL ||
           handle_remove(&tables(cx)->references, &thread_of(cx)->reference_slots, ref);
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

foster_ref reference_make_unscoped(context *cx, value contents) {
    return contents != FAILED
               ? handle_add(cx, &tables(cx)->references, &thread_of(cx)->reference_slots, contents)
               : FOSTER_NONE;
}

foster_ref reference_make(context *cx, value contents) {
    open_scope *owner = owning_scope(cx);
    if (contents == FAILED ||
        (owner != NULL && owner->count == owner->capacity && !make_room(cx, owner))) {
        return FOSTER_NONE;
    }
    const foster_ref ref = reference_make_unscoped(cx, contents);
    if (ref != FOSTER_NONE && owner != NULL) {
        owner->owned[owner->count++] = ref;
    }
    return ref;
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
