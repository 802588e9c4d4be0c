/* Estimates a gift's size. Only a measurement refuses a sandbox, so an estimate need only be near
 * enough to bring that on in time. */
#include "ffi/embed/gift.h"

#include "ffi/embed/reference.h"
#include "runtime/value/light.h"
#include "runtime/value/pair.h"
#include "runtime/value/record.h"
#include "runtime/value/string.h"
#include "runtime/vm/sandbox/measure.h"
#include "runtime/vm/sandbox/memory.h"

enum { MOST_PARTS = 256, DEEPEST_PART = 8, SMALL_OBJECT = 64 };

typedef struct {
    size_t bytes, parts_left;
} estimate;

static bool add_part(estimate *self, value v, unsigned depth);

static bool add_slots(estimate *self, const value *slots, size_t count, unsigned depth) {
    self->bytes += (count + 2) * sizeof(value);
    for (size_t i = 0; i < count; i++) {
        if (!add_part(self, slot_get(&slots[i]), depth + 1)) {
            return false;
        }
    }
    return true;
}

/* False if the value has too many parts, or has one whose size only a survey can find. */
static bool add_part(estimate *self, value v, unsigned depth) {
    for (; self->parts_left > 0 && depth < DEEPEST_PART && is_pair(v); v = cdr(v)) {
        self->parts_left--;
        self->bytes += sizeof(pair);
        if (!add_part(self, car(v), depth + 1)) {
            return false;
        }
    }
    if (self->parts_left == 0 || depth >= DEEPEST_PART) {
        return false;
    }
    self->parts_left--;
    if (is_vector(v)) {
        return add_slots(self, as_vector(v)->items, vector_length(v), depth);
    }
    if (is_record(v)) {
        const size_t count = vector_length(as_record_type(as_record(v)->type)->fields);
        return add_slots(self, as_record(v)->fields, count, depth);
    }
    self->bytes += is_string(v)       ? sizeof(string) + as_string(v)->length * sizeof(uint32_t)
                   : is_bytevector(v) ? sizeof(bytevector) + as_bytevector(v)->length
                   : is_heap_value(v) ? SMALL_OBJECT
                                      : 0;
    return !is_kind(v, KIND_TABLE) && !is_kind(v, KIND_BIGNUM);
}

/* A reference that the host passes again and again is charged for once. */
bool receive_gift_slowly(context *cx, foster_ref ref, value contents) {
    sandbox *box = current_activation(cx)->sandbox;
    _Atomic uint64_t *charged = &box->charged_gifts[ref % CHARGED_GIFTS];
    if (atomic_load_explicit(charged, memory_order_relaxed) == ref ||
        reference_origin(cx, ref) == box) {
        return true;
    }
    estimate size = {.parts_left = MOST_PARTS};
    if (!add_part(&size, contents, 0)) {
        const bool was_light = end_light(cx);
        size.bytes = weigh_gift(cx, contents, &size.bytes) ? size.bytes : SIZE_MAX;
        restore_light(cx, was_light);
    }
    if (!charge_for_gift(cx, size.bytes)) {
        return false;
    }
    atomic_store_explicit(charged, ref, memory_order_relaxed);
    return true;
}
