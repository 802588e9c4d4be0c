/* Uses the library's fixed entries first, and then makes a page of entries at a time. An entry
 * serves any signature, since it leaves all to its receiver. A short-lived callback gets no fixed
 * entry: such callbacks would soon take them all. */
#include "ffi/callback/entry-stock.h"

#include "runtime/native/memory/c-entries.h"
#include "runtime/native/memory/code-memory.h"
#include "runtime/os/errors.h"

#include <stdlib.h>

static foster_lock lock;
static trampoline *unused; /* guarded by the lock */

static bool is_scalar(const ffi_type *type) {
    return type->type != FFI_TYPE_STRUCT && type->size <= sizeof(uint64_t);
}

/* Sets the routine that saves all of the signature's arguments. False if there is none. */
static bool choose_routine(const ffi_cif *cif, c_receiver *receiver) {
    argument_cursor used = {.convention = machine_back_end()->convention};
    bool suits = is_scalar(cif->rtype);
    receiver->routine = used.convention->receive_words;
    for (unsigned i = 0; suits && i < cif->nargs; i++) {
        suits = is_scalar(cif->arg_types[i]);
        if (next_argument(&used, is_floating_ffi_type(cif->arg_types[i])).is_floating) {
            receiver->routine = used.convention->receive_all;
        }
    }
    return suits && are_locations_known(&used);
}

/* Leaves in `*made` an array of C_ENTRIES_AT_A_TIME new trampolines, or NULL. */
static void make_outside(void *made) {
    const sys_errors errors = sys_errors_read();
    trampoline *fresh = calloc(C_ENTRIES_AT_A_TIME, sizeof *fresh);
    const c_receiver *receivers[C_ENTRIES_AT_A_TIME];
    void *entries[C_ENTRIES_AT_A_TIME];
    for (size_t i = 0; fresh != NULL && i < C_ENTRIES_AT_A_TIME; i++) {
        receivers[i] = &fresh[i].receiver;
    }
    if (fresh != NULL && !make_c_entries(receivers, entries)) {
        free(fresh);
        fresh = NULL;
    }
    for (size_t i = 0; fresh != NULL && i < C_ENTRIES_AT_A_TIME; i++) {
        fresh[i].code = entries[i];
    }
    *(trampoline **)made = fresh;
    sys_errors_write(errors);
}

/* Adds any `fresh` trampolines to the stock, and takes one from it. NULL if it is empty. */
static trampoline *take_unused(context *cx, trampoline *fresh) {
    foster_lock_acquire(cx->thread, &lock);
    for (size_t i = C_ENTRIES_AT_A_TIME; fresh != NULL && i-- > 0;) {
        fresh[i].next = unused;
        unused = &fresh[i];
    }
    trampoline *taken = unused;
    unused = taken != NULL ? taken->next : NULL;
    foster_lock_release(&lock);
    return taken;
}

static trampoline *take_generated(context *cx) {
    if (cx->world->settings.native == NATIVE_NEVER || is_executable_memory_refused()) {
        return NULL;
    }
    trampoline *self = take_unused(cx, NULL);
    if (self == NULL) {
        trampoline *fresh = NULL;
        foster_thread_outside(cx->thread, make_outside, (void *)&fresh);
        self = take_unused(cx, fresh);
    }
    return self;
}

static trampoline *take_fixed(void) {
    trampoline *self = calloc(1, sizeof *self);
    if (self != NULL && (self->code = take_fixed_entry(&self->receiver)) == NULL) {
        free(self);
        return NULL;
    }
    return self;
}

trampoline *take_with_entry(context *cx, const ffi_cif *cif, bool short_lived, c_handler *handler) {
    c_receiver receiver = {.handler = handler};
    if (machine_back_end() == NULL || !choose_routine(cif, &receiver)) {
        return NULL;
    }
    trampoline *self = short_lived ? NULL : take_fixed();
    self = self != NULL ? self : take_generated(cx);
    if (self != NULL) {
        self->receiver = receiver;
    }
    return self;
}
