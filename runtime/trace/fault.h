/* Prints a backtrace when a thread gets a hardware fault. */
#ifndef RUNTIME_TRACE_FAULT_H
#define RUNTIME_TRACE_FAULT_H

#include "runtime/value/context.h"

/* Turns fault reports on or off, for the whole process. False, with a condition stored, if the
 * system refuses. */
bool trace_faults(context *cx, bool wanted);

#endif
