/* A host procedure's data is destroyed exactly once, and never while it is in use. */
#include "tests/api/check.h"

#include <stdatomic.h>

enum { MADE = 40, MOST_MADE = 30, MOST_TRIES = 5000 };

typedef struct {
    atomic_int destroyed, running;
} state;

static state states[MADE];
static atomic_int total, misuses, visits;

static void destroy(void *data) {
    state *self = data;
    misuses += self->running;
    self->destroyed++;
    total++;
}

static void collect(void) {
    MUST(foster_eval("(collect-garbage)", NULL));
    nap();
}

/* The collector is conservative, so a few objects may linger. */
static bool collect_until(const atomic_int *counter, int wanted) {
    for (int i = 0; i < MOST_TRIES && *counter < wanted; i++) {
        collect();
    }
    return *counter >= wanted;
}

/* It drops the last variable that has it, and then collects. */
static foster_status work(const foster_ref *args MAYBE_UNUSED, size_t count MAYBE_UNUSED,
                          foster_ref *result MAYBE_UNUSED, void *data) {
    state *self = data;
    self->running++;
    misuses += self->destroyed;
    MUST(foster_eval("(define latest #f)", NULL));
    collect();
    self->running--;
    return FOSTER_OK;
}

static foster_ref make_work(state *data) {
    const foster_procedure_options options = {.size = sizeof options, .destroy = destroy};
    foster_ref made;
    MUST(foster_from_procedure(0, 0, work, data, &options, &made));
    return made;
}

static void start(void) {
    MUST(foster_init(NULL));
    MUST(foster_eval("(import (foster gc))", NULL));
    for (int i = 0; i < MADE; i++) {
        states[i].destroyed = 0;
    }
    total = 0;
}

static void finish(void) {
    MUST(foster_shutdown(-1));
    int wrong = 0;
    for (int i = 0; i < MADE; i++) {
        wrong += states[i].destroyed != 1;
    }
    tap_int(wrong, 0, "after the shutdown, each was destroyed once");
    tap_int(misuses, 0, "none during a call, and none before one");
}

static void garbage(void) {
    start();
    make_work(&states[0]);
    for (int i = 1; i < MADE; i++) {
        const foster_ref made = make_work(&states[i]);
        MUST(foster_define(FOSTER_GLOBAL, "latest", made));
        MUST(foster_release(made));
        MUST(foster_eval("(latest)", NULL));
    }
    tap_ok(collect_until(&total, MADE / 2), "a garbage procedure's data is destroyed");
    tap_int(states[0].destroyed, 0, "but not while a reference keeps it");
    finish();
}

static foster_status visit(const foster_ref *args MAYBE_UNUSED, size_t count MAYBE_UNUSED,
                           foster_ref *result MAYBE_UNUSED, void *data MAYBE_UNUSED) {
    visits++;
    return FOSTER_OK;
}

/* Gives each object a finalizer in Scheme, which puts it in the list `revived`. */
static void revive_all(foster_ref (*make)(state *data)) {
    visits = 0;
    MUST(foster_define_procedure(FOSTER_GLOBAL, "visit", 0, 0, visit, NULL));
    const foster_ref arrange =
        value_of("(define revived '())"
                 "(define (revive x) (set! revived (cons x revived)) (visit))"
                 "(lambda (x) (add-finalizer! x revive))");
    for (int i = 0; i < MADE; i++) {
        const foster_ref made = make(&states[i]);
        MUST(foster_call(arrange, &made, 1, NULL));
        MUST(foster_release(made));
    }
    /* More than half have had each finalizer, so some have had both. */
    tap_ok(collect_until(&visits, MOST_MADE) && collect_until(&total, MOST_MADE),
           "finalizers in Scheme bring garbage back");
}

static void revived_procedures(void) {
    start();
    revive_all(make_work);
    fails_with(foster_eval("(for-each (lambda (procedure) (procedure)) revived)", NULL),
               FOSTER_RAISED, "has destroyed its data", "a call of it is then refused");
    finish();
}

static _Atomic foster_ref handed_over;
static atomic_bool may_go_on;

/* A finalizer that lends its procedure to the main thread, and holds up the finalizers behind it
 * until that thread's call has begun. */
static foster_status hand_over(const foster_ref *args, size_t count MAYBE_UNUSED,
                               foster_ref *result MAYBE_UNUSED, void *data MAYBE_UNUSED) {
    foster_ref kept;
    MUST(foster_retain(args[0], &kept));
    handed_over = kept;
    while (!atomic_exchange(&may_go_on, false)) {
        nap();
    }
    return FOSTER_OK;
}

static int lent;

/* Calls each procedure that is handed over, until most have been. */
static void call_lent(void) {
    for (int i = 0; i < MOST_TRIES && lent < MOST_MADE; i++) {
        collect();
        const foster_ref procedure = atomic_exchange(&handed_over, FOSTER_NONE);
        if (procedure == FOSTER_NONE) {
            continue;
        }
        if (++lent == MOST_MADE) {
            MUST(foster_eval("(set! lending #f)", NULL));
        }
        if (foster_call(procedure, NULL, 0, NULL) != FOSTER_OK) {
            may_go_on = true;
        }
    }
}

/* The next call is made inside this one, so all are under way as the finalizers go on. */
static foster_status linger(const foster_ref *args, size_t count, foster_ref *result, void *data) {
    state *self = data;
    self->running++;
    may_go_on = true;
    call_lent();
    const foster_status status = work(args, count, result, data);
    self->running--;
    return status;
}

static void revived_and_running(void) {
    start();
    const foster_procedure_options options = {.size = sizeof options, .destroy = destroy};
    MUST(foster_define_procedure(FOSTER_GLOBAL, "hand-over", 1, 1, hand_over, NULL));
    /* The finalizer is on a vector that holds the procedure, so that either may be first. The order
     * follows addresses, and vectors of many sizes lie in many places. */
    const foster_ref arrange =
        value_of("(define lending #t)"
                 "(define (lend box) (when lending (hand-over (vector-ref box 0))))"
                 "(define size 0)"
                 "(lambda (x) (set! size (+ size 2)) (add-finalizer! (make-vector size x) lend))");
    for (int i = 0; i < MADE; i++) {
        foster_ref made;
        MUST(foster_from_procedure(0, 0, linger, &states[i], &options, &made));
        MUST(foster_call(arrange, &made, 1, NULL));
        MUST(foster_release(made));
    }
    call_lent();
    tap_int(lent, MOST_MADE, "another thread calls procedures that were garbage");
    finish();
}

static int print_state(void *pointer, char *buffer, size_t size) {
    misuses += ((state *)pointer)->destroyed;
    return snprintf(buffer, size, "alive");
}

static const foster_host_type thing = {.size = sizeof thing, .name = "thing", .print = print_state};

static foster_ref make_thing(state *data) {
    foster_ref made;
    MUST(foster_from_host_object(data, &thing, destroy, &made));
    return made;
}

static void revived_objects(void) {
    start();
    revive_all(make_thing);
    const foster_ref revived = value_of("revived");
    char *text;
    MUST(foster_to_text(revived, &text));
    tap_contains(text, "#<thing>", "a finalized object prints without its printer");
    foster_free(text);
    foster_ref *objects;
    MUST(foster_to_list(revived, &objects, NULL));
    int stale = 0;
    for (const foster_ref *each = objects; *each != FOSTER_NONE; each++) {
        void *pointer;
        stale += foster_to_host_object(*each, &thing, &pointer) == FOSTER_STALE;
    }
    foster_free(objects);
    tap_ok(stale > 0, "and its pointer is refused");
    finish();
}

static void refusals(void) {
    start();
    foster_procedure_options options = {.size = sizeof options, .destroy = destroy};
    foster_ref made;
    fails_with(foster_from_procedure(2, 1, work, states, &options, &made), FOSTER_INVALID_ARGUMENT,
               "`minimum`", "an impossible arity is refused");
    fails_with(foster_from_procedure(0, 0, NULL, states, &options, &made), FOSTER_INVALID_ARGUMENT,
               "`function` is NULL", "as is no function");
    has_status(foster_from_procedure(0, 0, work, states, &options, NULL), FOSTER_INVALID_ARGUMENT,
               "and no output");
    options.environment = FOSTER_GLOBAL;
    fails_with(foster_from_procedure(0, 0, work, states, &options, &made), FOSTER_INVALID_ARGUMENT,
               "`name` is NULL", "and a definition with no name");
    options.size = 0;
    fails_with(foster_from_procedure(0, 0, work, states, &options, &made), FOSTER_INVALID_ARGUMENT,
               "`size`", "and options with no size");

    MUST(foster_from_procedure(0, 0, visit, NULL, NULL, &made));
    prints_as(made, "#<procedure>", "a procedure needs no name");
    fails_with(foster_call(made, &made, 1, NULL), FOSTER_RAISED, "expected 0 arguments, got 1",
               "and still checks its arguments");
    MUST(foster_shutdown(-1));
    tap_int(total, 0, "a failure leaves the data with the host");
}

int main(void) {
    garbage();
    revived_procedures();
    revived_and_running();
    revived_objects();
    refusals();
    return tap_done();
}
