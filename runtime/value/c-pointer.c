/* Makes pointers to C data. */
#include "runtime/value/c-pointer.h"

#include "runtime/value/label.h"

value make_c_pointer(context *cx, const c_type *type, void *address, c_extent extent) {
    if (type == NULL || address == NULL) {
        return type == NULL ? FAILED : FALSE_VALUE;
    }
    log_pointer(address); /* it may have come out of lent memory, which has no barrier */
    c_pointer *pointer = allocate(cx, sizeof(c_pointer));
    if (pointer != NULL) {
        *pointer = (c_pointer){header_for(KIND_C_DATA), label_of(object_value(type)), type, address,
                               extent};
    }
    return object_value(pointer);
}
