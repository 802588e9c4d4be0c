/* Running a callback: everything between C's call of the function pointer and its return. */
#ifndef FFI_CALLBACK_RUN_H
#define FFI_CALLBACK_RUN_H

#include "ffi/callback/trampoline.h"

/* The functions that every callback's trampoline calls. */
extern const trampoline_handlers callback_handlers;

#endif
