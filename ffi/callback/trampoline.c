/* Makes trampolines, and reuses released ones, oldest first. A trampoline never changes its
 * signature, so its libffi closure is written only once. That matters because a forked child may
 * share the closures' memory with its parent, although the child has its own copy of the trampoline
 * structs. */
#include "ffi/callback/trampoline.h"

#include "ffi/callback/entry-stock.h"
#include "ffi/os/closure.h"

#include <stdlib.h>

/* Guards the lists of trampolines, and the making of closures. No safepoint is reached while it is
 * locked. */
static foster_lock lock;

/* The list of all trampolines. It also keeps them visible to leak checkers, which do not look in
 * closures. */
static trampoline *made_last;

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

void *make_permanent_closure(context *cx, ffi_cif *cif, closure_handler *handler, void *data) {
    foster_lock_acquire(cx->thread, &lock);
    void *code = make_closure_code(cif, handler, data);
    foster_lock_release(&lock);
    return code;
}

static trampoline *make_with_closure(signature *shape, closure_handler *handler) {
    trampoline *self = calloc(1, sizeof(trampoline));
    if (self == NULL || (self->code = make_closure_code(&shape->cif, handler, self)) == NULL) {
        free(self);
        return NULL;
    }
    return self;
}

/* The lock is given up meanwhile. */
static trampoline *make_trampoline(context *cx, signature *shape, bool short_lived,
                                   const trampoline_handlers *handlers) {
    foster_lock_release(&lock);
    trampoline *self = take_with_entry(cx, &shape->cif, short_lived, handlers->compiled);
    foster_lock_acquire(cx->thread, &lock);
    if (self == NULL && (self = make_with_closure(shape, handlers->general)) == NULL) {
        return NULL;
    }
    self->signature = shape;
    self->short_lived = short_lived;
    self->made_before = made_last;
    made_last = self;
    return self;
}

static trampoline *reuse_trampoline(trampoline_list *list, size_t delay) {
    if (list->count <= delay) {
        return NULL;
    }
    trampoline *self = list->oldest;
    list->oldest = self->next;
    list->count--;
    return self;
}

static void release_locked(trampoline *self) {
    trampoline_list *list = &self->signature->released[self->short_lived];
    if (list->count++ == 0) {
        list->oldest = self;
    } else {
        list->newest->next = self;
    }
    list->newest = self;
    self->is_taken = false;
}

/* A shutdown ends its world's callbacks without releasing them one by one, so the first
 * trampoline_take of the next world releases their trampolines. */
static void release_earlier_worlds(uint32_t generation) {
    static uint32_t latest;
    if (generation <= latest) {
        return;
    }
    latest = generation;
    for (trampoline *each = made_last; each != NULL; each = each->made_before) {
        if (each->is_taken) {
            __atomic_store_n(&each->callback, NULL, __ATOMIC_RELEASE);
            release_locked(each);
        }
    }
}

static void free_fallback(fallback *copy) {
    if (copy != NULL) {
        returned_text_release(copy->const_text);
        free(copy);
    }
}

trampoline *trampoline_take(context *cx, signature *shape, bool short_lived,
                            const fallback *declared, const trampoline_handlers *handlers) {
    fallback *copy = NULL;
    if (declared != NULL) {
        copy = malloc(sizeof(fallback) + declared->size);
        if (copy == NULL) {
            out_of_memory(cx);
            return NULL;
        }
        memcpy(copy, declared, sizeof(fallback) + declared->size);
        if (copy->const_text != NULL) {
            returned_text_retain(copy->const_text);
        }
    }
    foster_lock_acquire(cx->thread, &lock);
    release_earlier_worlds(cx->world->generation);
    trampoline *self = reuse_trampoline(&shape->released[short_lived],
                                        short_lived ? SHORT_LIVED_REUSE_DELAY : REUSE_DELAY);
    if (self == NULL) {
        self = make_trampoline(cx, shape, short_lived, handlers);
    }
    if (self != NULL) {
        self->is_taken = true;
        __atomic_store_n(&self->generation, cx->world->generation, __ATOMIC_RELAXED);
    }
    foster_lock_release(&lock);
    if (self == NULL) {
        free_fallback(copy);
        fail(cx, ERROR_FOREIGN, NIL, "the system gave no executable memory for a callback");
        return NULL;
    }
    free_fallback(__atomic_exchange_n(&self->fallback, copy, __ATOMIC_ACQ_REL));
    return self;
}

/* A call that outlasted its world may try to release a trampoline that the next world has taken, so
 * the generation is checked. */
void trampoline_release(context *cx, trampoline *self) {
    foster_lock_acquire(cx->thread, &lock);
    if (self->is_taken && self->generation == cx->world->generation) {
        release_locked(self);
    }
    foster_lock_release(&lock);
}
