/* Makes C function pointers, each of which passes its calls to a c_receiver. */
#ifndef RUNTIME_NATIVE_MEMORY_C_ENTRIES_H
#define RUNTIME_NATIVE_MEMORY_C_ENTRIES_H

#include "runtime/native/machine/machine.h"

/* Gives the receiver one of the fixed entries, for good. NULL if none is left. */
void *take_fixed_entry(const c_receiver *receiver);

/* How many further entries are made at a time. They fill a page of 4 KiB. */
enum { C_ENTRIES_AT_A_TIME = 127 };

/* Makes an entry for each receiver. They are never freed, and nor may the receivers be. False if
 * there is no memory, or if the system refuses. Call it outside; it may change errno. */
bool make_c_entries(const c_receiver *const receivers[C_ENTRIES_AT_A_TIME],
                    void *entries[C_ENTRIES_AT_A_TIME]);

#endif
