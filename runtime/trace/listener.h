/* Dumps all threads to standard error when a signal comes. */
#ifndef RUNTIME_TRACE_LISTENER_H
#define RUNTIME_TRACE_LISTENER_H

#include "runtime/value/context.h"

/* Chooses the signal, for the whole process, in place of any earlier choice. Zero means none.
 * False, with a condition stored, if that signal cannot be used. */
bool dump_on_signal(context *cx, int number);

#endif
