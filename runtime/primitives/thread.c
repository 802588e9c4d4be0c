/* The primitives that inspect and control threads. ffi/embed/spawn.c starts them. */
#include "runtime/vm/threads/thread.h"

#include "runtime/number/number.h"
#include "runtime/os/yield.h"
#include "runtime/value/c-text.h"
#include "runtime/value/label.h"
#include "runtime/value/light.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/value/table.h"
#include "runtime/vm/boundary/runtime-to-scheme.h"
#include "runtime/vm/deadline/interrupt.h"
#include "runtime/vm/threads/waiting.h"

/* Whether the running code is in a sandbox that did not make the thread. A host's thread runs the
 * calls of many sandboxes, so none of them may change it. */
static bool is_foreign_thread(const context *cx, value object) {
    const sandbox *box = current_activation(cx)->sandbox;
    return box != NULL && is_thread(object) && as_thread(object)->sandbox != box;
}

static value refuse_foreign_thread(context *cx, value thread) {
    return wrong_type(cx, "a thread that this sandbox has made", thread);
}

typedef enum { SPECIFIC_FIELD, LOCALS_FIELD } user_field;

/* The place of one of an object's fields for the user. For a foreign thread, that lies in a pair of
 * the sandbox's. NULL, with a condition stored, on failure. */
static value *place_of_field(context *cx, value object, user_field which) {
    if (LIKELY(!is_foreign_thread(cx, object))) {
        return which == LOCALS_FIELD ? &as_thread(object)->locals
                                     : &((named_object *)object_of(object))->specific;
    }
    const value known = slot_get(&current_activation(cx)->sandbox->thread_data);
    if (!is_true(known)) {
        fail(cx, ERROR_DEAD_OBJECT, NIL, "the sandbox has been released");
        return NULL;
    }
    value own = table_get(known, object);
    if (own == ABSENT) {
        const bool was_light = end_light(cx);
        own = table_add(cx, known, object, cons(cx, FALSE_VALUE, FALSE_VALUE));
        restore_light(cx, was_light);
    }
    if (own == FAILED) {
        return NULL;
    }
    return which == LOCALS_FIELD ? &as_pair(own)->cdr : &as_pair(own)->car;
}

/* Sets the field unless `contents` is ABSENT, and gives what it then has. */
static value use_field(context *cx, value object, user_field which, value contents) {
    value *place = object != FAILED ? place_of_field(cx, object, which) : NULL;
    if (place != NULL && contents != ABSENT) {
        slot_set(place, contents);
    }
    return place != NULL ? slot_get(place) : FAILED;
}

PRIMITIVE(make_thread, "(%make-thread thunk name)", "A new thread, with the parameters in force.") {
    scheme_thread *made = make_thread(cx, args[1]);
    if (made != NULL) {
        made->thunk = args[0];
        made->parameters = cx->parameters;
        made->sandbox = current_activation(cx)->sandbox;
    }
    return object_value(made);
}

LIGHT_PRIMITIVE(thread_p, "(thread? obj)", "Whether obj is a thread.") {
    return make_boolean(is_thread(args[0]));
}

LIGHT_PRIMITIVE(current_thread, "(current-thread)",
                "The thread that calls it, native or adopted.") {
    return object_value(current_thread(cx));
}

PRIMITIVE(all_threads, "(all-threads)",
          "A new list of the threads that have started or been adopted, and have not ended. In a "
          "sandbox, it has only that sandbox's.") {
    list_builder visible = EMPTY_LIST_BUILDER;
    value rest = live_threads(cx);
    for (; is_pair(rest); rest = cdr(rest)) {
        if (!is_foreign_thread(cx, car(rest))) {
            list_add(cx, &visible, car(rest));
        }
    }
    return rest != FAILED ? visible.head : FAILED;
}

/* The Scheme callers of the next three primitives have checked the object's type. */

LIGHT_PRIMITIVE(name, "(%name object)",
                "The name of a thread, mutex, condition variable or channel.") {
    return label_of(args[0]);
}

LIGHT_PRIMITIVE(specific, "(%specific object)", "The object's SRFI 18 specific field.") {
    return use_field(cx, args[0], SPECIFIC_FIELD, ABSENT);
}

LIGHT_PRIMITIVE(set_specific, "(%set-specific! object obj)", "Sets the object's specific field.") {
    return use_field(cx, args[0], SPECIFIC_FIELD, args[1]) != FAILED ? UNSPECIFIED : FAILED;
}

LIGHT_PRIMITIVE(thread_adopted_p, "(thread-adopted? thread)",
                "Whether C code made it, rather than make-thread.") {
    EXPECT(is_thread, args[0], "a thread");
    return make_boolean(as_thread(args[0])->adopted);
}

LIGHT_PRIMITIVE(thread_os_id, "(thread-os-id thread)",
                "Its number as the system's tools show it, or #f if it never ran.") {
    EXPECT(is_thread, args[0], "a thread");
    const scheme_thread *self = as_thread(args[0]);
    return self->id != 0 ? integer_from_uint64(cx, self->os_id) : FALSE_VALUE;
}

LIGHT_PRIMITIVE(
    thread_stack_bounds, "(thread-stack-bounds thread)",
    "A pair of the low and the high address of its C stack, or #f if it has none now or the "
    "system would not say.") {
    EXPECT(is_thread, args[0], "a thread");
    const scheme_thread *self = as_thread(args[0]);
    if (self->id == 0 || has_ended(self) || is_foreign_thread(cx, args[0])) {
        return FALSE_VALUE;
    }
    const foster_stack stack = flip_stack_bounds(self->hidden_stack);
    return stack.high != NULL ? cons(cx, integer_from_uint64(cx, (uintptr_t)stack.low),
                                     integer_from_uint64(cx, (uintptr_t)stack.high))
                              : FALSE_VALUE;
}

/* The thread's state, as thread-state names it. The caller holds the other threads. */
static const char *state_of(const scheme_thread *self) {
    if (self->stage != THREAD_STARTED) {
        return has_ended(self) ? "ended" : "new";
    }
    const vm_thread *thread = find_thread(self->id);
    return activity_name(thread != NULL ? activity_of(thread) : ACTIVITY_RUNNING);
}

PRIMITIVE(thread_state, "(thread-state thread)",
          "One of the symbols new, running, waiting, in-c, idle and ended.") {
    EXPECT(is_thread, args[0], "a thread");
    foster_thread_hold_others(cx->thread);
    const char *state = state_of(as_thread(args[0]));
    foster_thread_release_others(cx->thread);
    return intern_c(cx, state);
}

LIGHT_PRIMITIVE(thread_waiting_for, "(thread-waiting-for thread)",
                "The mutex, condition variable, channel or thread that it waits for, or #f.") {
    EXPECT(is_thread, args[0], "a thread");
    return report_wait(as_thread(args[0])).object;
}

static void yield_outside(void *unused __attribute__((unused))) {
    os_yield();
}

LIGHT_PRIMITIVE(thread_yield, "(thread-yield!)", "Lets another thread have this processor.") {
    foster_thread_outside(cx->thread, yield_outside, NULL);
    return UNSPECIFIED;
}

static value never(context *cx __attribute__((unused)), const value *args __attribute__((unused))) {
    return FALSE_VALUE;
}

LIGHT_PRIMITIVE(sleep, "(%sleep deadline)",
                "Sleeps until the deadline or a request, and gives #f.") {
    event nothing = {0};
    return attempt_or_wait(cx, (wait_plan){WAIT_SLEEP, FALSE_VALUE, &nothing, args[0]}, never,
                           args);
}

static value check_end(context *cx __attribute__((unused)), const value *args) {
    return make_boolean(has_ended(as_thread(args[0])));
}

LIGHT_PRIMITIVE(await_end, "(%await-end thread deadline)", "Whether the thread has ended.") {
    EXPECT(is_thread, args[0], "a thread");
    const wait_plan plan = {WAIT_JOIN, args[0], &as_thread(args[0])->ended, args[1]};
    return attempt_or_wait(cx, plan, check_end, args);
}

/* Makes an error and returns it without raising it. SRFI 18 wants it raised so that the handler may
 * return, which Scheme code does. */
static value exception(context *cx, const char *who, error_kind kind, value irritant,
                       const char *text, const char *detail) {
    const value name = detail != NULL ? kept_symbol(cx, who) : FAILED;
    if (name == FAILED) {
        return FAILED;
    }
    fail(cx, kind, LIST(cx, irritant), "%s%s", detail, text);
    if (!is_mutable(cx->condition, KIND_CONDITION)) {
        return FAILED;
    }
    as_condition(cx->condition)->who = name;
    return cx->condition;
}

LIGHT_PRIMITIVE(join_timeout, "(%join-timeout thread)",
                "The exception for a join that timed out.") {
    return exception(cx, "thread-join!", ERROR_JOIN_TIMEOUT, args[0], "timed out waiting for", "");
}

LIGHT_PRIMITIVE(abandonment, "(%abandonment mutex)", "The exception for an abandoned mutex.") {
    return exception(cx, "mutex-lock!", ERROR_ABANDONED_MUTEX, args[0],
                     "its last owner ended without unlocking", "");
}

LIGHT_PRIMITIVE(end_exception, "(%end-exception thread)",
                "For a thread that has ended: what its join raises, or #f.") {
    scheme_thread *self = as_thread(args[0]);
    self->joined = true;
    notify_all(&self->join_event);
    if (self->stage == THREAD_RAISED) {
        return exception(cx, "thread-join!", ERROR_UNCAUGHT_EXCEPTION, self->result,
                         "; that thread raised",
                         is_string(self->failure) ? string_to_c(cx, self->failure) : "it failed");
    }
    return self->stage == THREAD_RETURNED
               ? FALSE_VALUE
               : exception(cx, "thread-join!", ERROR_TERMINATED_THREAD, args[0],
                           "there is no result from the terminated", "");
}

LIGHT_PRIMITIVE(thread_result, "(%thread-result thread)",
                "The values of a thread that has returned.") {
    return as_thread(args[0])->result;
}

PRIMITIVE(thread_terminate, "(%thread-terminate! thread)",
          "Terminates a native thread, or interrupts an adopted thread's calls from C.") {
    EXPECT(is_thread, args[0], "a thread");
    if (is_foreign_thread(cx, args[0])) {
        return refuse_foreign_thread(cx, args[0]);
    }
    scheme_thread *self = as_thread(args[0]);
    /* A starting thread stores its id and then reads `terminating`; this code stores `terminating`
     * and then reads the id. So at least one of the two sees the other. */
    if (!end_unstarted_thread(self) && !has_ended(self) &&
        (self->adopted || request_termination(self))) {
        interrupt_thread(cx, self->id);
    }
    return safepoint(cx) ? UNSPECIFIED : FAILED;
}

PRIMITIVE(post_interrupt, "(%post-interrupt! thread thunk server)",
          "Queues the thunk, unless it is #f, and has the thread call the server. False if the "
          "thread has ended.") {
    EXPECT(is_thread, args[0], "a thread");
    if (is_true(args[1]) && is_foreign_thread(cx, args[0])) {
        return refuse_foreign_thread(cx, args[0]);
    }
    scheme_thread *self = as_thread(args[0]);
    if (has_ended(self)) {
        return FALSE_VALUE;
    }
    for (bool queued = !is_true(args[1]); !queued;) {
        const value rest = slot_get(&self->interrupts);
        const value all = cons(cx, args[1], rest);
        if (all == FAILED) {
            return FAILED;
        }
        queued = slot_replace(&self->interrupts, rest, all);
    }
    /* A thread that has no id yet looks at its queue as it starts. */
    return self->id != 0 ? interrupt_thread_with(cx, self->id, args[2]) : TRUE_VALUE;
}

LIGHT_PRIMITIVE(has_interrupts_p, "(%interrupts? thread)",
                "Whether this thread has thunks to run.") {
    const scheme_thread *self = as_thread(args[0]);
    return make_boolean(self->due != NIL ||
                        __atomic_load_n(&self->interrupts, __ATOMIC_SEQ_CST) != NIL);
}

PRIMITIVE(take_interrupt, "(%take-interrupt! thread)", "This thread's oldest thunk, or #f.") {
    scheme_thread *self = as_thread(args[0]);
    if (self->due == NIL) {
        for (value rest = __atomic_exchange_n(&self->interrupts, NIL, __ATOMIC_SEQ_CST), next;
             rest != NIL; rest = next) {
            next = cdr(rest);
            set_cdr(rest, self->due);
            self->due = rest;
            yield_to_collector(cx);
        }
    }
    if (self->due == NIL) {
        return FALSE_VALUE;
    }
    const value thunk = car(self->due);
    self->due = cdr(self->due);
    return thunk;
}

LIGHT_PRIMITIVE(thread_locals, "(%thread-locals [table])",
                "This thread's table, or #f; or sets it.") {
    return use_field(cx, object_value(current_thread(cx)), LOCALS_FIELD, OPTIONAL(0, ABSENT));
}

PRIMITIVE(call_with_deadline, "(%call-before deadline thunk)",
          "Calls thunk, until the deadline at most.") {
    return call_before(cx, args[1], NULL, 0, deadline_of(args[0]));
}
