/* Builds a finished profile, and prints it in two formats. A profile is plain data: (rate (ticks
 * procedure ...) ...). Each stack appears once, with its procedures as symbols, innermost first. */
#ifndef RUNTIME_TRACE_PROFILE_H
#define RUNTIME_TRACE_PROFILE_H

#include "runtime/value/buffer.h"
#include "runtime/vm/inspect/sample.h"

/* Turns a tree of samples into a profile; FAILED on failure. */
value profile_of(context *cx, const call_tree *tree);

/* Appends a row for each procedure, with its own ticks and those of its callees, the busiest
 * first. */
bool print_profile_table(context *cx, byte_buffer *out, value profile);

/* Appends a line for each stack, "outer;inner ticks", as flame-graph tools read them. */
bool print_folded_stacks(context *cx, byte_buffer *out, value profile);

#endif
