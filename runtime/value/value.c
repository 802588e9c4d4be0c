/* The slow path of a store to a slot, which it takes during a collection. */
#include "runtime/value/value.h"

void log_slots_slowly(const value *slots, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const value old = slot_get(&slots[i]);
        if (is_heap_value(old)) {
            log_pointer(old);
        }
    }
}
