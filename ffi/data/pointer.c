/* Makes pointers, and memory for them to point to. */
#include "ffi/data/pointer.h"

#include "runtime/value/work.h"

static value count_within(const c_extent *extent, const char *address, size_t size) {
    const uintptr_t room = (uintptr_t)extent->high - (uintptr_t)address;
    const bool is_within = room <= (uintptr_t)extent->high - (uintptr_t)extent->low;
    const uintptr_t count = is_within && size != 0 ? room / size : 0;
    return make_fixnum(count < FIXNUM_MAX ? (intptr_t)count : FIXNUM_MAX);
}

value make_c_pointer(context *cx, const c_type *type, void *address, c_extent extent) {
    if (type == NULL || address == NULL) {
        return type == NULL ? FAILED : FALSE_VALUE;
    }
    c_pointer *pointer = allocate_c_pointer(cx, type, address);
    if (pointer != NULL && extent.low != NULL) {
        pointer->extent = extent;
        pointer->safe_count = count_within(&extent, address, c_size(c_pointee(type)));
    }
    return object_value(pointer);
}

void *c_allocate_lent(context *cx, size_t size) {
    void *memory = allocate(cx, size);
    if (memory != NULL && !foster_barrier_lend(cx->thread, memory)) {
        out_of_memory(cx);
        return NULL;
    }
    return memory;
}

/* Lent memory lengthens each collection's second pause. So an array of structs is lent only if they
 * declare a pointer. One struct always is, since it may stand for a type whose members are hidden.
 */
static void *allocate_scanned(context *cx, const c_type *element, size_t count, size_t size) {
    return count == 1 || c_contains_pointers(element) ? c_allocate_lent(cx, size)
                                                      : allocate(cx, size);
}

value c_allocate_aligned(context *cx, const c_type *element, size_t count, size_t alignment) {
    enum { HEAP_ALIGNMENT = 2 * sizeof(void *) };
    const size_t size = array_size(0, count, c_size(element));
    /* As in a bytevector, a spare NUL follows. So C can take bytes for a string, and the extent's
     * `high` does not point to the next object. */
    const size_t asked = array_size(alignment > HEAP_ALIGNMENT ? alignment : 1, size, 1);
    const bool scanned = element->form == C_POINTER || c_is_aggregate(element);
    char *memory =
        scanned ? allocate_scanned(cx, element, count, asked) : allocate_bytes(cx, asked);
    if (memory == NULL || (!scanned && !fill_bytes(cx, memory, 0, asked))) {
        return FAILED;
    }
    memory += -(uintptr_t)memory & (alignment - 1);
    const c_extent extent = {memory, memory + size, scanned ? MEMORY_SCANNED : MEMORY_BYTES};
    return make_c_pointer(cx, c_pointer_to(cx, element, false), memory, extent);
}

bool c_require_within(context *cx, const c_extent *extent, const char *address, size_t size) {
    const uintptr_t length = (uintptr_t)extent->high - (uintptr_t)extent->low;
    const uintptr_t offset = (uintptr_t)address - (uintptr_t)extent->low;
    if (extent->low == NULL || (offset <= length && size <= length - offset)) {
        return true;
    }
    fail(cx, ERROR_RANGE, NIL,
         "%zu bytes at offset %td are out of bounds: the memory has %zu bytes", size,
         (ptrdiff_t)offset, (size_t)length);
    return false;
}
