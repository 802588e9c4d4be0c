/* Emits the allocation of heap objects, and loads and stores in them. */
#ifndef RUNTIME_NATIVE_COMPILE_OBJECTS_H
#define RUNTIME_NATIVE_COMPILE_OBJECTS_H

#include "runtime/native/state/compiler.h"
#include "runtime/value/vector.h"

/* Gives a register with the untagged address of a new scanned object. Its first word is not zero,
 * so the caller writes that. It may stop for a collection, and so may boxing: the values that are
 * to go in the object must be tagged beforehand. */
machine_register emit_allocation(compiler *c, size_t size);

/* Tags the object, which is now filled in, and puts it in the slot. */
void define_object(compiler *c, slot_index slot, machine_register object, unsigned tag,
                   knowledge known);

/* Makes a new list of `count` slots from `first` on, in the slot `result`. */
void emit_list(compiler *c, slot_index result, slot_index first, uint32_t count);

/* Loads the current instruction's result. */
void define_loaded(compiler *c, slot_index slot, machine_place place);

/* An item of a vector or of multiple values, from a register that has that tag. */
static inline machine_place item_of(machine_register object, unsigned tag, uint32_t index) {
    return word_at(object, (ptrdiff_t)(offsetof(vector, items) + index * sizeof(value)) - tag);
}

/* Emits slot_set, with its barrier. The place must not use TEMPORARY. */
void emit_slot_set(compiler *c, machine_place place, machine_register contents);

#endif
