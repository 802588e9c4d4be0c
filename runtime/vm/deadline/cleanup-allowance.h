/* The *allowance*: how long dynamic-wind cleanups may run after a deadline or an interrupt. One
 * allowance is shared by all the activations that an abort ends, and by any activations that their
 * cleanups open.
 *
 * The allowance is given out in *turns*. A cleanup that is still running at the end of a turn is
 * aborted, and the remaining cleanups get a new turn. A turn ends a little before the allowance
 * runs out. So even if one cleanup never returns, some time is left for later cleanups, which may
 * have locks to release.
 *
 * The timer, the scheduler or a collection may delay the poll at which a thread notices the end of
 * its turn. Such a delay is *refunded*, that is, added to the allowance. Otherwise it could use up
 * the share of the later cleanups. */
#ifndef RUNTIME_VM_DEADLINE_CLEANUP_ALLOWANCE_H
#define RUNTIME_VM_DEADLINE_CLEANUP_ALLOWANCE_H

#include "runtime/vm/state/vm-thread.h"

/* Starts a turn for an aborting activation, by making the end of the turn its deadline. False if
 * the allowance is used up. */
bool start_turn(activation *self);

/* Whether a running cleanup may continue, although its activation's deadline had passed at `now`.
 * It may in three cases:
 *
 * - The thread may not have run at all during a short turn, so each turn is followed by a grace
 *   period. The deadline stays in the past during that period, and the caller asks again at each
 *   poll.
 * - The first time that the allowance runs out under a running cleanup, it is extended.
 * - If stress mode has forced collections during the turn, the turn starts again. */
bool extend_turn(activation *self, int64_t now);

/* Call this when the activation's foreign call returns or calls back. The time in that call counts
 * against the allowance, even past the end of the turn: it is not refunded as a delay. */
void charge_foreign_call(activation *self);

/* Charges a closing activation's parent for the cleanups that ran after the parent's own deadline.
 * True if anything was charged, in which case the parent must check its deadline. */
bool charge_cleanups(const activation *self, activation *parent);

/* Whether a child of `parent` that opened now would have no time for cleanups. */
bool is_used_up(const activation *parent);

/* Whether a step of that many nanoseconds, begun now, would end after the allowance. */
bool would_overrun(const activation *self, int64_t duration);

#endif
