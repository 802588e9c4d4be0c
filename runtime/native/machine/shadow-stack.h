/* The variant of the back end for a thread that has a shadow stack: Intel's CET or Arm's GCS. */
#ifndef RUNTIME_NATIVE_MACHINE_SHADOW_STACK_H
#define RUNTIME_NATIVE_MACHINE_SHADOW_STACK_H

#include "runtime/native/machine/machine.h"

/* Encodes every call and return as a plain jump. Its code runs on any thread, but must not call or
 * be called by the other variant's. machine_back_end gives it where it is needed. NULL if there is
 * no back end. */
const back_end *shadow_stack_back_end(void);

#endif
