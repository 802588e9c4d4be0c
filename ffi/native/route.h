/* A *route* is the path of a c-ref or its like, resolved for one type of pointer: what is left of
 * it for the machine code to do. It follows the rules of ffi/data/access.c, but may check more,
 * since a failed check is only a miss. */
#ifndef FFI_NATIVE_ROUTE_H
#define FFI_NATIVE_ROUTE_H

#include "ffi/types/type.h"
#include "runtime/native/compile/operation.h"

/* Each step may take a register. The pointer, two addresses, and a result or a value take five
 * more. */
enum { LONGEST_ROUTE = FEWEST_REGISTERS - 5 };

typedef struct {
    bool follows; /* it first goes to where the pointer at the place points */

    /* It then moves by `offset` to a member; or, if `stride` is not 0, to the element whose index
     * is in that slot. The length is C_OPEN_LENGTH unless the place is an array that has one. */
    size_t offset;
    slot_index index;
    size_t stride, length;
} route_step;

typedef struct {
    slot_index pointer;
    const c_type *pointer_type;
    uint32_t count;
    route_step steps[LONGEST_ROUTE];

    /* The place that it leads to. */
    const c_type *type;
    bool is_const;
    bool is_followed; /* a pointer has been followed, so the first one's bounds do not apply */
    bool is_in_array; /* the bounds are those of an array on the way */

    bool checks_bounds; /* for the caller to set: it need not, if it touches no memory */
} route;

/* Plans the route of a call whose first `length` arguments are a pointer of that type and its
 * steps. False if the path is not valid, or is not one for machine code. */
bool plan_route(const compiler *c, const operation *call, uint32_t length,
                const c_type *pointer_type, route *out);

/* Emits the route's checks and moves. The place's register must not be written. */
machine_place emit_route(compiler *c, const route *way);

#endif
