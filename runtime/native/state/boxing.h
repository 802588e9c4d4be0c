/* Emits conversions between tagged values and *unboxed* ones, which are in floating-point
 * registers. An unboxed flonum is a double. An unboxed pointer is a C address, of a known type and
 * with no known bounds, that has no heap object yet.
 *
 * A flonum may be boxed any number of times. A pointer is boxed only once, since eq? could tell the
 * copies apart: then every slot that has it gets the object, and gives up the register. */
#ifndef RUNTIME_NATIVE_STATE_BOXING_H
#define RUNTIME_NATIVE_STATE_BOXING_H

#include "runtime/native/state/compiler.h"

/* Emits code that puts the slot's unboxed value, tagged, in `to`, which may be TEMPORARY. That may
 * stop for a collection. */
void emit_boxing(compiler *c, machine_register to, const slot_state *from);

/* Emits code that unboxes `from`. It branches to `*otherwise` if that is no flonum; `otherwise` is
 * NULL if it is known to be one. */
void emit_unboxing(compiler *c, machine_register to, machine_register from,
                   const machine_label *otherwise);

/* Fills in a new pointer's header, label and type. `object` has its untagged address. */
void emit_pointer_head(listing *out, machine_register object, value type);

/* Branches if a collection needs the write barrier. It uses TEMPORARY. */
void branch_if_marking(listing *out, machine_label marking);

/* The thread's batch of scanned objects of that size, which must have one. */
static inline machine_place batch_for(size_t size) {
    const size_t granules = (size + FOSTER_GRANULE - 1) / FOSTER_GRANULE;
    return word_at(THREAD_REGISTER,
                   (ptrdiff_t)(offsetof(foster_thread, scanned) + granules * sizeof(void *)));
}

/* Whether the slot has the same unboxed pointer in both states, and shares it with the same slots.
 * Only then can it stay unboxed where the two states meet. */
bool is_same_unboxed_pointer(const frame_state *a, const frame_state *b, slot_index slot);

#endif
