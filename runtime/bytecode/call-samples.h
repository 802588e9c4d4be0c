/* Feedback that does not fit an instruction's byte: for a call that involves C, the foreign
 * function that it has called, or the type of the pointer that it has given to a primitive. A call
 * is named by its return address. */
#ifndef RUNTIME_BYTECODE_CALL_SAMPLES_H
#define RUNTIME_BYTECODE_CALL_SAMPLES_H

#include "runtime/bytecode/code.h"

/* Notes what a call in `body` has seen. Only a guess depends on it, so it cannot fail, but may do
 * nothing. It is light code, and a safepoint. */
void note_call_sample(context *cx, const code *body, const unit *call, value seen);

/* The latest thing that the call has seen, or NULL. A call that sees several is found out by its
 * misses. */
value call_sample_at(const code *body, const unit *call);

#endif
