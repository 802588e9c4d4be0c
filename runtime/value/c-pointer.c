/* Makes pointers to C data. */
#include "runtime/value/c-pointer.h"

#include "runtime/value/label.h"

c_pointer *allocate_c_pointer(context *cx, const c_type *type, void *address) {
    log_pointer(address); /* it may have come out of lent memory, which has no barrier */
    c_pointer *pointer = allocate(cx, sizeof(c_pointer));
    if (pointer != NULL) {
        *pointer = (c_pointer){.header = header_for(KIND_C_DATA),
                               .label = label_of(object_value(type)),
                               .type = type,
                               .address = address,
                               .extent = UNKNOWN_EXTENT,
                               .safe_count = UNBOUNDED_COUNT};
    }
    return pointer;
}
