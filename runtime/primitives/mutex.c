/* The primitives of mutexes and condition variables. A wait here sleeps only once, and (foster
 * private threads) repeats it. */
#include "runtime/vm/threads/mutex.h"

#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/symbol.h"
#include "runtime/vm/threads/waiting.h"

static bool is_condition_variable(value v) {
    return is_kind(v, KIND_CONDITION_VARIABLE);
}

static condition_variable *as_condition_variable(value v) {
    return object_of(v);
}

static bool is_abandoned_by(const scheme_mutex *self, value owner) {
    return is_thread(owner) && has_ended(as_thread(owner)) && self->locking_entry == NULL;
}

LIGHT_PRIMITIVE(make_mutex, "(make-mutex [name])", "A new mutex, which is unlocked.") {
    scheme_mutex *made =
        make_named_object(cx, KIND_MUTEX, sizeof(scheme_mutex), OPTIONAL(0, FALSE_VALUE));
    if (made != NULL) {
        made->owner = MUTEX_UNLOCKED;
    }
    return object_value(made);
}

LIGHT_PRIMITIVE(mutex_p, "(mutex? obj)", "Whether obj is a mutex.") {
    return make_boolean(is_mutex(args[0]));
}

LIGHT_PRIMITIVE(
    mutex_state, "(mutex-state mutex)",
    "The thread that owns it, or one of the symbols not-owned, abandoned and not-abandoned.") {
    EXPECT(is_mutex, args[0], "a mutex");
    const value owner = mutex_owner(as_mutex(args[0]));
    if (is_thread(owner)) {
        return is_abandoned_by(as_mutex(args[0]), owner) ? kept_symbol(cx, "abandoned") : owner;
    }
    return kept_symbol(cx, owner == MUTEX_UNOWNED ? "not-owned" : "not-abandoned");
}

static void count_mutexes(value owner, int change) {
    if (is_thread(owner)) {
        as_thread(owner)->mutexes += (uint32_t)change;
    }
}

/* An attempt for attempt_or_wait. The arguments are the mutex and its next owner. */
static value try_to_lock(context *cx __attribute__((unused)), const value *args) {
    scheme_mutex *self = as_mutex(args[0]);
    const value next = is_thread(args[1]) ? args[1] : MUTEX_UNOWNED;
    for (value last; (last = mutex_owner(self)) == MUTEX_UNLOCKED || is_abandoned_by(self, last);) {
        count_mutexes(next, 1);
        if (slot_replace(&self->owner, last, next)) {
            if (is_abandoned_by(self, next)) {
                /* The new owner may have ended too early to wake this mutex's waiters.. */
                notify_all(&self->freed);
            }
            return last == MUTEX_UNLOCKED ? TRUE_VALUE : last;
        }
        count_mutexes(next, -1);
    }
    return FALSE_VALUE;
}

/* Adds the mutex to the current entry's list, after dropping the mutexes that the entry no longer
 * has locked. False if the heap is full. */
static bool add_to_entry_mutexes(context *cx, value mutex) {
    vm_entry *entry = entry_of(cx);
    for (value *rest = &entry->fiber.mutexes; *rest != NIL;) {
        if (as_mutex(car(*rest))->locking_entry == entry) {
            rest = &as_pair(*rest)->cdr;
        } else {
            slot_set(rest, cdr(*rest));
        }
    }
    const value longer = cons(cx, mutex, entry->fiber.mutexes);
    entry->fiber.mutexes = longer != FAILED ? longer : entry->fiber.mutexes;
    return longer != FAILED;
}

LIGHT_PRIMITIVE(mutex_lock, "(%mutex-lock! mutex owner deadline)",
                "#t once it is locked, or the thread that had abandoned it; otherwise #f.") {
    EXPECT(is_mutex, args[0], "a mutex");
    if (is_true(args[1])) {
        EXPECT(is_thread, args[1], "a thread or #f as the owner");
    }
    const bool follows_entry =
        entry_of(cx)->on_fiber && is_true(args[1]) && as_thread(args[1]) == thread_of(cx)->identity;
    if (follows_entry && !add_to_entry_mutexes(cx, args[0])) {
        return FAILED;
    }
    const wait_plan plan = {WAIT_MUTEX, args[0], &as_mutex(args[0])->freed, args[2]};
    const value locked = attempt_or_wait(cx, plan, try_to_lock, args);
    if (follows_entry && locked != FALSE_VALUE && locked != FAILED) {
        as_mutex(args[0])->locking_entry = entry_of(cx);
    }
    return locked;
}

/* Updates the bookkeeping after an unlock, and wakes a waiter. `last_entry` was read before the
 * unlock, since another entry may have locked the mutex by now. */
static void finish_unlocking(scheme_mutex *self, value last_owner, const vm_entry *last_entry) {
    if (last_entry != NULL) {
        atomic_compare_exchange_strong(&self->locking_entry, &last_entry, NULL);
    }
    count_mutexes(last_owner, -1);
    notify_one(&self->freed);
}

LIGHT_PRIMITIVE(mutex_unlock, "(%mutex-unlock! mutex)", "Unlocks it, whoever owns it.") {
    EXPECT(is_mutex, args[0], "a mutex");
    scheme_mutex *self = as_mutex(args[0]);
    const vm_entry *locking_entry = self->locking_entry;
    finish_unlocking(self, slot_swap(&self->owner, MUTEX_UNLOCKED), locking_entry);
    return TRUE_VALUE;
}

LIGHT_PRIMITIVE(mutex_release, "(%mutex-release! mutex owner)",
                "Unlocks it if that thread owns it, or if this call has taken it to another.") {
    scheme_mutex *self = as_mutex(args[0]);
    const vm_entry *locking_entry = self->locking_entry;
    const value owner = locking_entry == entry_of(cx) ? mutex_owner(self) : args[1];
    if (slot_replace(&self->owner, owner, MUTEX_UNLOCKED)) {
        finish_unlocking(self, owner, locking_entry);
    }
    return UNSPECIFIED;
}

LIGHT_PRIMITIVE(make_condition_variable, "(make-condition-variable [name])",
                "A new condition variable.") {
    return object_value(make_named_object(cx, KIND_CONDITION_VARIABLE, sizeof(condition_variable),
                                          OPTIONAL(0, FALSE_VALUE)));
}

LIGHT_PRIMITIVE(condition_variable_p, "(condition-variable? obj)",
                "Whether obj is a condition variable.") {
    return make_boolean(is_condition_variable(args[0]));
}

static value signal_with(context *cx, value which, void (*notify)(event *)) {
    EXPECT(is_condition_variable, which, "a condition variable");
    as_condition_variable(which)->signals++;
    notify(&as_condition_variable(which)->signalled);
    return UNSPECIFIED;
}

LIGHT_PRIMITIVE(condition_variable_signal, "(condition-variable-signal! variable)",
                "Wakes one of the threads that wait on it.") {
    return signal_with(cx, args[0], notify_one);
}

LIGHT_PRIMITIVE(condition_variable_broadcast, "(condition-variable-broadcast! variable)",
                "Wakes all the threads that wait on it.") {
    return signal_with(cx, args[0], notify_all);
}

static value signals_of(value which) {
    return make_fixnum((intptr_t)(as_condition_variable(which)->signals & (uintptr_t)FIXNUM_MAX));
}

LIGHT_PRIMITIVE(signals, "(%signals variable)",
                "A mark, to be taken before the mutex is unlocked.") {
    EXPECT(is_condition_variable, args[0], "a condition variable");
    return signals_of(args[0]);
}

static value check_signals(context *cx __attribute__((unused)), const value *args) {
    return make_boolean(signals_of(args[0]) != args[1]);
}

LIGHT_PRIMITIVE(await_signal, "(%await-signal variable mark deadline)",
                "Whether it has been signalled since the mark.") {
    const wait_plan plan = {WAIT_CONDITION_VARIABLE, args[0],
                            &as_condition_variable(args[0])->signalled, args[2]};
    return attempt_or_wait(cx, plan, check_signals, args);
}
