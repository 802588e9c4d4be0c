/* The time that cleanups get after a deadline or an interrupt. There is one allowance for all the
 * activations that an abort ends, and for those that their cleanups open.
 *
 * Cleanups take turns. A turn ends a little before the allowance does, so that one cleanup that
 * never returns does not take all of it from those that release locks.
 *
 * The timer, the scheduler or a collection may delay the poll at which a thread notices the end of
 * its turn. Such a delay is not charged, or it could use up the share of the later cleanups. */
#ifndef RUNTIME_VM_DEADLINE_CLEANUP_ALLOWANCE_H
#define RUNTIME_VM_DEADLINE_CLEANUP_ALLOWANCE_H

#include "runtime/vm/state/vm-thread.h"

/* For an activation that is aborting: makes the end of the next turn its deadline. False if the
 * allowance is used up. */
bool start_turn(activation *self);

/* For one whose deadline had passed at `now`: whether a cleanup may go on all the same.
 *
 * - The thread may not have run at all during a short turn, so each turn is followed by a grace
 *   period. The deadline stays passed during it, and the caller asks again at each poll.
 * - The first time that the allowance runs out under a running cleanup, it is extended.
 * - After the collections of stress, the turn starts again. */
bool extend_turn(activation *self, int64_t now);

/* For one whose foreign call has returned or called back. The time in that call is charged, even
 * past the end of the turn. */
void charge_foreign_call(activation *self);

/* For one that is closing: charges its parent for the cleanups that ran after the parent's own
 * deadline. True if that has passed. */
bool charge_cleanups(const activation *self, activation *parent);

/* Whether a child that began now would have no time for cleanups. */
bool is_used_up(const activation *parent);

/* Whether a step of that many nanoseconds, begun now, would end after the allowance. */
bool would_overrun(const activation *self, int64_t duration);

#endif
