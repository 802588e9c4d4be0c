/* The tables of references and of scopes, and the fast path of making a reference. The functions
 * here need a managed thread but no entry, may be light code, and are not safepoints. */
#ifndef FFI_EMBED_REFERENCE_TABLES_H
#define FFI_EMBED_REFERENCE_TABLES_H

#include "ffi/embed/handle-table.h"
#include "runtime/vm/state/vm-thread.h"

#include <foster/foster.h>

/* The contents of ROOT_REFERENCES. This struct and `open_scope` are aligned, so as values their
 * addresses look like fixnums. */
typedef struct {
    handle_table references, scopes;
} handle_tables;

typedef enum { SCOPE_OF_HOST, SCOPE_OF_PROCEDURE } scope_kind;

typedef struct open_scope {
    struct open_scope *outer;
    foster_scope handle;
    scope_kind kind;
    foster_ref *owned; /* some may have been released already */
    size_t count, capacity;
} open_scope;

static inline handle_tables *handle_tables_of(const world *home) {
    return untag_pointer(slot_get(&home->roots[ROOT_REFERENCES]), TAG_FIXNUM);
}

/* NULL if the scope is not open. */
static inline open_scope *find_scope(const handle_tables *tables, foster_scope handle) {
    const value found = handle_get(&tables->scopes, handle);
    return found != ABSENT ? untag_pointer(found, TAG_FIXNUM) : NULL;
}

/* As reference_make, for a call on the thread's own stack. FOSTER_NONE, with nothing done and no
 * condition stored, if the table or the scope would have to be given room first. */
__attribute__((always_inline)) static inline foster_ref
reference_try_make(handle_tables *tables, vm_thread *thread, value contents) {
    open_scope *owner = thread->scope != 0 ? find_scope(tables, thread->scope) : NULL;
    if (UNLIKELY(!slot_cache_has_slot(&tables->references, &thread->reference_slots)) ||
        (owner != NULL && UNLIKELY(owner->count == owner->capacity))) {
        return FOSTER_NONE;
    }
    const foster_ref ref =
        handle_add_cached(&tables->references, &thread->reference_slots, contents);
    if (owner != NULL) {
        owner->owned[owner->count++] = ref;
    }
    return ref;
}

#endif
