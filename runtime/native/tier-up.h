/* Compiles a procedure to machine code once it is hot. */
#ifndef RUNTIME_NATIVE_TIER_UP_H
#define RUNTIME_NATIVE_TIER_UP_H

#include "runtime/native/exit/routines.h"

/* For the interpreter, at a junction that has no machine code: counts the visit, and compiles the
 * procedure if that is due. `procedure` is the frame's first slot.
 *
 * It is light code and a safepoint, and cannot fail: a procedure that cannot be compiled stays in
 * the interpreter. No other thread waits for it. */
void warm_up(context *cx, const code *body, value procedure, const vm_routines *routines);

#endif
