/* Reads a frame's variables, for a debugger. */
#ifndef RUNTIME_VM_INSPECT_LOCALS_H
#define RUNTIME_VM_INSPECT_LOCALS_H

#include "runtime/vm/stack/frame.h"

/* A new list of the frame's variables that are in scope, innermost first: (variable value) for
 * each, or (variable) if it is no longer live. The frame must belong to the calling thread, and not
 * be a launch frame. `shown` picks one of the inlined calls that it is in, or 0 for none. */
value frame_variables(context *cx, const frame *which, inlining_number shown);

#endif
