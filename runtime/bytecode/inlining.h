/* Records which inlined call each instruction belongs to, so that a trace can show the frames that
 * those calls would have had. */
#ifndef RUNTIME_BYTECODE_INLINING_H
#define RUNTIME_BYTECODE_INLINING_H

#include "runtime/bytecode/frame-plan.h"

/* Marks the calls and loops in tail position of an optimised lambda's body; see `is_tail` in
 * runtime/optimise/term.h. Call it before generating the body's code. */
void mark_tail_calls(frame_plan *plan, const node *lambda);

/* Attributes the instructions from here on to an inlined call of the lambda, if that would have had
 * a frame. `call` is the call, or for a loop its letrec. The caller ends this by restoring
 * `out.inlining`. */
void begin_inlining(frame_plan *plan, const node *lambda, const node *call);

#endif
