/* Starts and stops the sampling profiler. A world has one, for all of its threads. */
#ifndef RUNTIME_TRACE_PROFILER_H
#define RUNTIME_TRACE_PROFILER_H

#include "runtime/value/context.h"

/* In samples per second. */
enum { USUAL_SAMPLE_RATE = 1000, HIGHEST_SAMPLE_RATE = 10000 };

/* Starts the profiler. False, with a condition stored, if it is running already or its clock's
 * thread could not start. */
bool start_profiler(context *cx, unsigned rate);

/* Stops the profiler, and gives a profile, as in profile.h. Fails if the profiler is not
 * running. */
value stop_profiler(context *cx);

#endif
