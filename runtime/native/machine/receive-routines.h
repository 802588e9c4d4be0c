/* What each back end's receive.c defines in assembly, and the layouts that the assembly assumes.
 * Those are a 64-bit machine's, so only a back end that is built includes this. */
#ifndef RUNTIME_NATIVE_MACHINE_RECEIVE_ROUTINES_H
#define RUNTIME_NATIVE_MACHINE_RECEIVE_ROUTINES_H

#include "runtime/native/machine/c-calls.h"

_Static_assert(sizeof(received_arguments) == 128 && offsetof(received_arguments, floating) == 64 &&
                   offsetof(c_receiver, handler) == 8,
               "the routines know the layout of both structs");
_Static_assert(FIXED_ENTRY_COUNT == 256 && FIXED_ENTRY_SIZE == 32,
               "the fixed entries are written for these");

void machine_fixed_entries(void);
void machine_receive_words(void);
void machine_receive_all(void);

/* The fields of a c_convention that name these, and the back end's table of receivers. */
#define RECEIVE_ROUTINES                                                        \
    .receive_words = machine_receive_words, .receive_all = machine_receive_all, \
    .fixed_entries = machine_fixed_entries, .fixed_receivers = machine_fixed_receivers

#endif
