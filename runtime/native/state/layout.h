/* Turns a listing's fragments into one sequence, for a back end to encode. */
#ifndef RUNTIME_NATIVE_STATE_LAYOUT_H
#define RUNTIME_NATIVE_STATE_LAYOUT_H

#include "runtime/native/state/listing.h"

/* `is_public` says for each label whether control may come to it from outside. The result is in the
 * listing's arena, and has no jump to a jump, no jump to the next instruction, and no code that
 * cannot be reached. */
machine_program lay_out(const listing *in, const bool *is_public);

#endif
