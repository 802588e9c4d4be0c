/* A variadic callback is made as if it had more fixed parameters: one for each argument register
 * that its own leave over, and then one on the stack, whose address shows where the rest are. */
#ifndef FFI_CALLBACK_VARIADIC_H
#define FFI_CALLBACK_VARIADIC_H

#include "ffi/types/type.h"

/* How many of the added parameters are for each kind of register. The floating ones come first. */
typedef struct {
    unsigned floating, general;
} spare_registers;

spare_registers spare_registers_of(const c_type *function);

/* The function type with those parameters. NULL, with a condition stored, if there can be none. */
const c_type *with_spare_parameters(context *cx, const c_type *function);

#endif
