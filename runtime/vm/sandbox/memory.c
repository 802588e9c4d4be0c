/* Charges a sandbox as it allocates, and measures it when the charges reach its limit.
 *
 * A sandbox's `room` is its limit, less what it kept when it was last measured, less all that it
 * has allocated since. So garbage uses up the room, but costs only another measurement.
 *
 * Three kinds of C code get a *grace* beyond the room:
 *
 * - A running primitive's data lies in C frames, where stale words look the same. So if only that
 *   data puts the sandbox past its limit, the primitive is put on *probation*. It is refused only
 *   if it goes on allocating, rather than return to Scheme.
 * - The reader and the compiler may go a little further than the sandbox's code may, so that the
 *   host can still evaluate something that frees memory.
 * - What the host allocates to read a sandbox's value is bounded, but is not the sandbox's. */
#include "runtime/vm/sandbox/memory.h"

#include "runtime/value/light.h"
#include "runtime/value/table.h"
#include "runtime/vm/deadline/sandbox-call.h"
#include "runtime/vm/sandbox/measure.h"
#include "runtime/vm/sandbox/measurer.h"

/* What a full sandbox may take in all, to handle the failure. Compiling may take as much again. */
enum { HEADROOM = 256 << 10 };

/* ---- Judging a measurement ---- */

static size_t excess(size_t a, size_t b) {
    return a > b ? a - b : 0;
}

/* The most that a sandbox may be found to keep, and still be granted `bytes`. An eighth of its
 * limit must be free, or one that made garbage would be measured all the time. */
static size_t most_kept(const sandbox *box, size_t bytes) {
    return excess(box->max_memory, bytes > box->max_memory / 8 ? bytes : box->max_memory / 8);
}

static bool is_running_scheme(const activation *self) {
    return self->run.saved.fp != NULL;
}

static void begin_probation(context *cx, const sandbox *box) {
    sandbox_call *call = &modify(current_activation(cx))->sandboxed;
    call->is_on_probation = true;
    call->grace = box->max_memory / 8;
    foster_thread_request(cx->thread, REQUEST_WIPE_STACK); /* see serve_requests */
}

/* Leaves room to handle the failure, though less each time that the sandbox keeps more. */
static void leave_headroom(sandbox *box, size_t kept) {
    const size_t spare = excess(box->max_memory, kept);
    const size_t left = excess(box->kept_when_full + HEADROOM, kept);
    const size_t headroom = left < HEADROOM / 2 ? left : HEADROOM / 2;
    box->room = (intptr_t)(spare > headroom ? spare : headroom);
}

/* For a request that would put the sandbox past its limit. */
static bool judge_full(activation *self, size_t kept, size_t bytes) {
    sandbox *box = self->sandbox;
    const bool was_full = box->kept_when_full != 0;
    if (!was_full) {
        box->kept_when_full = kept > box->max_memory ? kept : box->max_memory;
    }
    const size_t left = excess(box->kept_when_full + 2 * (size_t)HEADROOM, kept);
    if (was_full && !is_running_scheme(self) && bytes != 0 && bytes <= left) {
        modify(self)->sandboxed.grace = left - bytes;
        box->room = 0;
        return true;
    }
    leave_headroom(box, kept);
    return false;
}

static bool measure_and_judge(context *cx, activation *self, size_t bytes) {
    sandbox *box = self->sandbox;
    const bool was_on_probation = self->state.sandboxed.is_on_probation;
    measurement found = {most_kept(box, bytes), .may_collect = true, .wants_temporaries = true};
    if (!measure_sandbox(cx, box, &found)) {
        return false;
    }
    modify(self)->sandboxed.is_on_probation = false;
    modify(self)->sandboxed.grace = 0;
    if (found.kept > found.limit) {
        return judge_full(self, found.kept, bytes);
    }
    box->kept_when_full = 0;
    if (found.kept + found.temporaries <= found.limit) {
        box->room = (intptr_t)(box->max_memory - found.kept - found.temporaries - bytes);
    } else if (was_on_probation) {
        leave_headroom(box, found.kept);
        return false;
    } else {
        box->room = 0;
        begin_probation(cx, box);
    }
    return true;
}

/* ---- Charging ---- */

static bool take_room(sandbox *box, size_t bytes) {
    intptr_t room = atomic_load_explicit(&box->room, memory_order_relaxed);
    while (room >= 0 && (size_t)room >= bytes) {
        if (atomic_compare_exchange_weak(&box->room, &room, room - (intptr_t)bytes)) {
            return true;
        }
    }
    return false;
}

static bool take_grace(activation *self, size_t bytes) {
    const sandbox_call *call = &self->state.sandboxed;
    if (bytes == 0 || bytes > call->grace || (is_running_scheme(self) && !call->is_on_probation)) {
        return false;
    }
    modify(self)->sandboxed.grace -= bytes;
    return true;
}

/* Another thread's measurement may have made room. */
static bool charge_slowly(context *cx, activation *self, size_t bytes) {
    sandbox *box = self->sandbox;
    while (!try_to_begin_measuring(cx, box)) {
        if (!await_measurement(cx, box)) {
            return false;
        }
    }
    const bool granted = take_room(box, bytes) || measure_and_judge(cx, self, bytes);
    end_measuring(box);
    return granted;
}

static bool charge(context *cx, size_t bytes) {
    activation *self = current_activation(cx);
    cx->is_unmetered = true;
    settle_if_needed(self);
    bool granted = take_grace(self, bytes) || take_room(self->sandbox, bytes);
    if (!granted && bytes <= self->sandbox->max_memory) {
        const bool was_light = end_light(cx);
        const refund time = begin_refund(cx);
        granted = charge_slowly(cx, self, bytes);
        end_refund(cx, time);
        restore_light(cx, was_light);
    }
    cx->is_unmetered = false;
    cx->sandbox_is_full = !granted;
    return granted;
}

/* A thread's `current` may be stale after a foreign call from machine code, except on a fiber. */
static vm_entry *allocating_entry(const vm_thread *thread) {
    return on_own_stack(thread, thread->record->span_base) ? thread->open : thread->current;
}

bool admit_allocation(foster_thread *record, size_t bytes) {
    vm_entry *entry = allocating_entry(record->object);
    if (entry == NULL) {
        return true;
    }
    entry->cx.sandbox_is_full = false;
    return entry->current->sandbox == NULL || entry->cx.is_unmetered || charge(&entry->cx, bytes);
}

static bool fail_for_time_or_memory(context *cx) {
    if (safepoint(cx)) {
        out_of_memory(cx);
    }
    return false;
}

bool charge_for_gift(context *cx, size_t bytes) {
    sandbox *box = current_activation(cx)->sandbox;
    if (take_room(box, bytes)) {
        return true;
    }
    box->room = -1; /* so that a charge of nothing has it measured */
    return charge(cx, 0) || fail_for_time_or_memory(cx);
}

/* The primitive that was on probation has returned, and what it made is in Scheme's frames, or is
 * garbage. The room is set by those frames alone, since a stale word may still be in C's. */
static void end_probation(context *cx, activation *self) {
    sandbox *box = self->sandbox;
    modify(self)->sandboxed.is_on_probation = false;
    modify(self)->sandboxed.grace = 0;
    if (try_to_begin_measuring(cx, box)) {
        measurement found = {.limit = most_kept(box, 0)};
        if (measure_sandbox(cx, box, &found) && found.kept <= found.limit) {
            box->room = (intptr_t)(box->max_memory - found.kept);
        }
        end_measuring(box);
    }
}

void poll_in_sandbox(context *cx) {
    activation *self = current_activation(cx);
    if (self->sandbox->measurer != 0) {
        settle_if_needed(self);
        const refund time = begin_refund(cx);
        await_measurement(cx, self->sandbox);
        end_refund(cx, time);
    }
    if (self->state.sandboxed.is_on_probation) {
        const bool was_light = end_light(cx);
        end_probation(cx, self);
        restore_light(cx, was_light);
    }
}

/* ---- For the host ---- */

/* Printing takes the most: a table of what it has seen, and a buffer, each of which doubles. */
void allow_reading(context *cx) {
    enum { FACTOR = 8 };
    activation *self = current_activation(cx);
    const size_t limit = self->sandbox->max_memory;
    modify(self)->sandboxed.grace = limit < SIZE_MAX / FACTOR ? limit * FACTOR : SIZE_MAX;
}

bool note_entry_point(context *cx, sandbox *box, value procedure) {
    const value known = slot_get(&box->entry_points);
    return !is_true(known) || table_get(known, procedure) != ABSENT ||
           table_add(cx, known, procedure, procedure) != FAILED;
}

bool note_gift(context *cx, sandbox *box, value name, value gift) {
    const value gifts = slot_get(&box->gifts);
    size_t bytes = 0;
    if (!is_true(gifts)) {
        return true;
    }
    if (is_heap_value(gift) && !weigh_gift(cx, gift, &bytes)) {
        return fail_for_time_or_memory(cx);
    }
    if (bytes == 0) {
        table_remove(cx, gifts, name);
        return true;
    }
    return table_set(cx, gifts, name,
                     cons(cx, make_fixnum((intptr_t)(bytes / sizeof(value))), gift));
}

bool sandbox_memory(context *cx, sandbox *box, size_t *bytes) {
    measurement found = {.limit = most_kept(box, 0), .may_collect = true};
    if (!measure_sandbox(cx, box, &found)) {
        return fail_for_time_or_memory(cx);
    }
    *bytes = found.kept;
    return true;
}
