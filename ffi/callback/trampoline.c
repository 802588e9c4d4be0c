/* Makes slots, and reuses released ones, oldest first. A slot stays with its signature, so its
 * closure is written only once: a forked child may share that memory, but has slots of its own. */
#include "ffi/callback/trampoline.h"

#include "ffi/os/closure.h"

#include <stdlib.h>

/* Guards the slots' lists, and the making of closures. Its holder never reaches a safepoint. */
static foster_lock lock;

/* Leak checkers do not look in closures, so all slots are listed where they do. */
static callback_slot *made_last;

static void *make_closure_code(ffi_cif *cif, closure_handler *handler, void *data) {
    void *code = NULL;
    ffi_closure *closure = closure_allocate(&code);
    if (closure == NULL || ffi_prep_closure_loc(closure, cif, handler, data, code) != FFI_OK) {
        return NULL;
    }
    /* libffi flushes the executable address only of memory that it has mapped itself. */
    __builtin___clear_cache(code, (char *)code + FFI_TRAMPOLINE_SIZE);
    return code;
}

void *make_lasting_closure(context *cx, ffi_cif *cif, closure_handler *handler, void *data) {
    foster_lock_acquire(cx->thread, &lock);
    void *code = make_closure_code(cif, handler, data);
    foster_lock_release(&lock);
    return code;
}

/* Precompiled entries are few, and short-lived callbacks would soon take them all. */
static void *make_code(callback_slot *slot, ffi_cif *cif, bool short_lived,
                       const slot_handler *handler) {
    void *code = short_lived ? NULL : direct_closure(cif, handler->direct, slot);
    return code != NULL ? code : make_closure_code(cif, handler->general, slot);
}

static callback_slot *make_slot(signature *shape, bool short_lived, const slot_handler *handler) {
    callback_slot *slot = calloc(1, sizeof(callback_slot));
    if (slot == NULL || (slot->code = make_code(slot, &shape->cif, short_lived, handler)) == NULL) {
        free(slot);
        return NULL;
    }
    slot->signature = shape;
    slot->short_lived = short_lived;
    slot->made_before = made_last;
    made_last = slot;
    return slot;
}

static callback_slot *reuse_slot(slot_queue *queue, size_t kept) {
    if (queue->count <= kept) {
        return NULL;
    }
    callback_slot *slot = queue->oldest;
    queue->oldest = slot->next;
    queue->count--;
    return slot;
}

static void release_locked(callback_slot *slot) {
    slot_queue *queue = &slot->signature->released[slot->short_lived];
    if (queue->count++ == 0) {
        queue->oldest = slot;
    } else {
        queue->newest->next = slot;
    }
    queue->newest = slot;
    slot->is_taken = false;
}

/* A shutdown ends its world's callbacks without releasing them one by one. */
static void release_earlier_worlds(uint32_t generation) {
    static uint32_t latest;
    if (generation <= latest) {
        return;
    }
    latest = generation;
    for (callback_slot *each = made_last; each != NULL; each = each->made_before) {
        if (each->is_taken) {
            __atomic_store_n(&each->callback, NULL, __ATOMIC_RELEASE);
            release_locked(each);
        }
    }
}

static void free_fallback(fallback *copy) {
    if (copy != NULL) {
        loan_release(copy->lent);
        free(copy);
    }
}

callback_slot *slot_take(context *cx, signature *shape, bool short_lived, const fallback *declared,
                         const slot_handler *handler) {
    fallback *copy = NULL;
    if (declared != NULL) {
        copy = malloc(sizeof(fallback) + declared->size);
        if (copy == NULL) {
            out_of_memory(cx);
            return NULL;
        }
        memcpy(copy, declared, sizeof(fallback) + declared->size);
        if (copy->lent != NULL) {
            loan_retain(copy->lent);
        }
    }
    foster_lock_acquire(cx->thread, &lock);
    release_earlier_worlds(cx->world->generation);
    callback_slot *slot = reuse_slot(&shape->released[short_lived],
                                     short_lived ? SLOTS_KEPT_EXPIRED : SLOTS_KEPT_RELEASED);
    if (slot == NULL) {
        slot = make_slot(shape, short_lived, handler);
    }
    if (slot != NULL) {
        slot->is_taken = true;
        __atomic_store_n(&slot->generation, cx->world->generation, __ATOMIC_RELAXED);
    }
    foster_lock_release(&lock);
    if (slot == NULL) {
        free_fallback(copy);
        fail(cx, ERROR_FOREIGN, NIL, "the system gave no executable memory for a callback");
        return NULL;
    }
    free_fallback(__atomic_exchange_n(&slot->fallback, copy, __ATOMIC_ACQ_REL));
    return slot;
}

/* A call that outlasted its world may release a slot that the next world has already. */
void slot_release(context *cx, callback_slot *slot) {
    foster_lock_acquire(cx->thread, &lock);
    if (slot->is_taken && slot->generation == cx->world->generation) {
        release_locked(slot);
    }
    foster_lock_release(&lock);
}
