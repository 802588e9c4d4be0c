/* Serves the request bits that a thread has found at a safepoint, whether in the interpreter or in
 * C. */
#ifndef RUNTIME_VM_WORLD_REQUESTS_H
#define RUNTIME_VM_WORLD_REQUESTS_H

#include "runtime/value/context.h"

/* The world's `serve_requests` hook. False, with an abort stored, if the running code must stop. */
bool serve_requests(context *cx, uint32_t requests);

#endif
