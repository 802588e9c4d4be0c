/* Serves the request bits that a safepoint has taken, whether it is in the interpreter or in C. */
#ifndef RUNTIME_VM_WORLD_REQUESTS_H
#define RUNTIME_VM_WORLD_REQUESTS_H

#include "runtime/value/context.h"

/* The world's hook of the same name. False, with an abort stored, stops the running code. */
bool serve_requests(context *cx, uint32_t requests);

#endif
