/* Charges a sandbox as it allocates, and measures it when the charges reach its limit.
 *
 * A sandbox's `room` is its limit, less what it kept when it was last measured, less all that it
 * has allocated since. So garbage uses up the room, but costs only another measurement.
 *
 * Two kinds of C code get a *grace* beyond the room:
 *
 * - A running primitive's data lies in C frames, where stale words look the same. So if only that
 *   data puts the sandbox past its limit, the primitive is put on *probation*. It is refused only
 *   if it goes on allocating, rather than return to Scheme.
 * - The reader and the compiler may go a little further than the sandbox's code may, so that the
 *   host can still evaluate something that frees memory. */
#include "runtime/vm/sandbox/memory.h"

#include "runtime/value/light.h"
#include "runtime/value/table.h"
#include "runtime/vm/deadline/sandbox-call.h"
#include "runtime/vm/sandbox/measure.h"

/* What a full sandbox may take in all, to handle the failure. Compiling may take as much again. */
enum { HEADROOM = 256 << 10 };

/* How often a thread that waits for a measurement checks that its measurer is alive, in ns. */
#define MEASURER_CHECK_INTERVAL INT64_C(100000000)

/* ---- Taking turns to measure ---- */

static uint32_t measurer_id(const vm_thread *thread) {
    return (uint32_t)(thread->id % UINT32_MAX) + 1;
}

/* A measurer is missing from the child of a fork. */
static void forget_dead_measurer(const context *cx, sandbox *box) {
    bool is_alive = false;
    foster_thread_hold_others(cx->thread);
    for (const foster_thread *each = foster_thread_next(NULL); each != NULL;
         each = foster_thread_next(each)) {
        is_alive = is_alive || measurer_id(each->object) == box->measurer;
    }
    if (!is_alive) {
        box->measurer = 0;
    }
    foster_thread_release_others(cx->thread);
}

/* Waits until no thread is measuring the sandbox; false if the caller's deadline comes first. The
 * thread's requests are put off until then. */
static bool await_measurement(const context *cx, sandbox *box) {
    uint32_t requests = 0;
    bool has_time = true;
    for (uint32_t measurer; has_time && (measurer = box->measurer) != 0;) {
        if (foster_thread_wait(cx->thread, &box->measurer, measurer,
                               foster_clock() + MEASURER_CHECK_INTERVAL) == FOSTER_WAIT_TIMED_OUT) {
            forget_dead_measurer(cx, box);
        }
        requests |= foster_thread_safepoint(cx->thread);
        has_time = foster_clock() < current_activation(cx)->state.deadline.time;
    }
    if (requests != 0 || !has_time) {
        foster_thread_request(cx->thread, requests | (has_time ? 0 : REQUEST_ALARM));
    }
    return has_time;
}

static bool try_to_begin_measuring(const context *cx, sandbox *box) {
    uint32_t none = 0;
    return atomic_compare_exchange_strong(&box->measurer, &none, measurer_id(thread_of(cx)));
}

static void end_measuring(sandbox *box) {
    box->measurer = 0;
    foster_wake_all(&box->measurer);
}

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
    while (room >= (intptr_t)bytes) {
        if (atomic_compare_exchange_weak(&box->room, &room, room - (intptr_t)bytes)) {
            return true;
        }
    }
    return false;
}

static bool take_grace(activation *self, size_t bytes) {
    const sandbox_call *call = &self->state.sandboxed;
    if (call->grace == 0 || bytes > call->grace ||
        (is_running_scheme(self) && !call->is_on_probation)) {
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

/* The host may have the only reference to the procedure that it has called, and the sandbox may
 * keep data in that. A top level has no such procedure. It cannot fail: a later call tries again.
 */
static void note_entry_point(context *cx, activation *self) {
    while (parent_of(self) != NULL && !crosses_boundary(self) && outer_in_entry(self) != NULL) {
        self = parent_of(self);
    }
    const value procedure = self->run.origin.kept;
    const value known = slot_get(&self->sandbox->entry_points);
    if (self->state.sandboxed.has_noted_entry || self->run.origin.kind == ENTRY_TOP_LEVEL ||
        !is_heap_value(procedure) || !is_true(known)) {
        return;
    }
    modify(self)->sandboxed.has_noted_entry = true;
    if (table_get(known, procedure) == ABSENT) {
        const value stored = cx->condition;
        const bool was_light = end_light(cx);
        table_add(cx, known, procedure, procedure);
        restore_light(cx, was_light);
        cx->condition = stored;
    }
}

static bool charge(context *cx, size_t bytes) {
    activation *self = current_activation(cx);
    cx->is_unmetered = true;
    settle_if_needed(self);
    note_entry_point(cx, self);
    bool granted = bytes <= self->sandbox->max_memory;
    if (granted && !take_grace(self, bytes) && !take_room(self->sandbox, bytes)) {
        const bool was_light = end_light(cx);
        granted = charge_slowly(cx, self, bytes);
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
    if (entry == NULL || entry->cx.world == NULL || entry->cx.is_unmetered) {
        return true;
    }
    if (entry->current->sandbox != NULL) {
        return charge(&entry->cx, bytes);
    }
    if (!is_running_scheme(entry->current)) {
        atomic_fetch_add_explicit(&entry->cx.world->made_by_host, bytes, memory_order_relaxed);
    }
    return true;
}

static bool fail_for_time_or_memory(context *cx) {
    if (safepoint(cx)) {
        out_of_memory(cx);
    }
    return false;
}

bool charge_for_host_values_slowly(context *cx, sandbox *box) {
    const size_t total = cx->world->made_by_host;
    const size_t made = total - atomic_exchange(&box->made_by_host, total);
    if (made <= box->max_memory && take_room(box, made)) {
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
    await_measurement(cx, self->sandbox);
    if (self->state.sandboxed.is_on_probation) {
        const bool was_light = end_light(cx);
        end_probation(cx, self);
        restore_light(cx, was_light);
    }
}

/* ---- For the host ---- */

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
