/* Stands in for a back end where there is none, so that all code stays bytecode. */
#include "runtime/native/machine/machine.h"
#include "runtime/native/machine/processor.h"
#include "runtime/native/machine/shadow-stack.h"

#ifdef NO_BACK_END

const back_end *machine_back_end(void) {
    return NULL;
}

const back_end *shadow_stack_back_end(void) {
    return NULL;
}

/* With no encoder, there is no address to be entered. */
uintptr_t machine_enter(void *frame, void *activation, void *thread, const void *address,
                        uintptr_t first) {
    (void)frame, (void)activation, (void)thread, (void)address, (void)first;
    __builtin_trap();
}

#endif
