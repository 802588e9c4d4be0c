/* The VM's routines for the calls and returns that machine code cannot make by itself. They lie in
 * a higher folder, so the compiler is given their addresses.
 *
 * Each gives the result of the call, or CONTROLLING. Then the VM's registers have changed, and the
 * machine code goes on at the entry's `onward` address, in the current activation's saved frame. If
 * that address is NULL it leaves instead, with STEPPING. `owner` is the procedure whose machine
 * code is calling, which may lose its last frame meanwhile. */
#ifndef RUNTIME_NATIVE_EXIT_ROUTINES_H
#define RUNTIME_NATIVE_EXIT_ROUTINES_H

#include "runtime/bytecode/code.h"

typedef value vm_routine(context *cx, value operand, const code *owner);

typedef struct {
    vm_routine *call, *tail_call; /* the operand is the callee, and the saved pc is past the call */
    vm_routine
        *return_value; /* from the saved frame, with frames in the heap; always CONTROLLING */
} vm_routines;

#endif
