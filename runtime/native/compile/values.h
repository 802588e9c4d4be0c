/* Compiles multiple values. They are one heap object, unless the call that gives them is followed
 * at once by the instructions that take them apart. */
#ifndef RUNTIME_NATIVE_COMPILE_VALUES_H
#define RUNTIME_NATIVE_COMPILE_VALUES_H

#include "runtime/native/compile/operation.h"

/* For any call: finds how many values its caller takes apart, tells callees so, and gives the
 * count. 0 if the result is used in another way. */
uint32_t announce_receiver(const compiler *c, const operation *call);

/* Compiles a call of `values`. */
void compile_values(compiler *c, const operation *call);

/* Ends a path on which the inlined callee of `call` has left its values in the window's arguments.
 */
void receive_spread_values(compiler *c, const operation *call);

/* OP_CHECK_VALUES and OP_VALUE. */
void compile_check_values(compiler *c, slot_index slot, uint32_t count);
void compile_value(compiler *c, const operation *op, uint32_t index);

#endif
