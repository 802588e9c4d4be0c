/* foster_call and the conversions of numbers behave alike on their fast paths and off them. */
#include "tests/api/check.h"

#include <fenv.h>
#include <inttypes.h>

enum { MOST_ARGUMENTS = 40 };

static foster_ref integer(int64_t number) {
    foster_ref made;
    MUST(foster_from_integer(number, &made));
    return made;
}

static int64_t integer_of(foster_ref object) {
    int64_t number;
    MUST(foster_to_integer(object, &number));
    return number;
}

static void arguments(void) {
    const foster_ref digest = value_of("(lambda all (apply + (length all) (map * all all)))");
    foster_ref args[MOST_ARGUMENTS];
    foster_ref result;
    int64_t squares = 0;
    int wrong = 0;
    for (int count = 0; count < MOST_ARGUMENTS; count++) {
        MUST(foster_call(digest, args, (size_t)count, &result));
        wrong += integer_of(result) != squares + count;
        args[count] = integer(count);
        squares += (int64_t)count * count;
    }
    tap_int(wrong, 0, "a call takes any number of arguments");

    const foster_ref subtract = value_of("(lambda (x y) (- x y))");
    MUST(foster_call(subtract, &args[7], 2, &args[7]));
    tap_int(integer_of(args[7]), -1, "its result may replace one of them");

    MUST(foster_release(args[1]));
    fails_with(foster_call(subtract, args, 2, &result), FOSTER_STALE,
               "foster_call: the reference in `args` was released", "a stale one is refused");
    tap_ok(result == FOSTER_NONE, "and the result is then FOSTER_NONE");
    fails_with(foster_call(subtract, NULL, 2, NULL), FOSTER_INVALID_ARGUMENT, "`args` is NULL",
               "so is a missing array");
    MUST(foster_call(value_of("(lambda (x) (number? x))"), &(foster_ref){FOSTER_GLOBAL}, 1,
                     &result));
    prints_as(result, "#f", "FOSTER_GLOBAL is an argument like any other");
}

static void results(void) {
    const foster_ref two_values = value_of("(lambda () (values 3 4))");
    const foster_ref seven = value_of("(lambda () 7)");
    foster_ref made[MOST_ARGUMENTS];
    MUST(foster_call(two_values, NULL, 0, made));
    tap_int(integer_of(made[0]), 3, "of several values, the result is the first");

    foster_scope scope;
    MUST(foster_scope_open(&scope));
    for (int i = 0; i < MOST_ARGUMENTS; i++) {
        MUST(foster_call(seven, NULL, 0, &made[i]));
    }
    MUST(foster_scope_close(scope));
    int live = 0;
    for (int i = 0; i < MOST_ARGUMENTS; i++) {
        live += foster_release(made[i]) != FOSTER_STALE;
    }
    tap_int(live, 0, "a scope owns each result");
}

static void floating_point(void) {
#if defined(FE_UPWARD) && defined(FE_INEXACT)
    const foster_ref third = value_of("(lambda (x) (/ x 3.0))");
    foster_ref ones[2] = {integer(1)};
    MUST(foster_from_double(1.0, &ones[1]));
    for (size_t i = 0; i < sizeof ones / sizeof *ones; i++) {
        foster_ref result;
        double quotient;
        fesetround(FE_UPWARD);
        feclearexcept(FE_ALL_EXCEPT);
        MUST(foster_call(third, &ones[i], 1, &result));
        MUST(foster_to_double(result, &quotient));
        const bool is_kept = fegetround() == FE_UPWARD && fetestexcept(FE_ALL_EXCEPT) == 0;
        fesetround(FE_TONEAREST);
        tap_ok(is_kept && quotient == 0x1.5555555555555p-2,
               "given %s, a procedure rounds to nearest, and the host keeps its environment",
               i == 0 ? "an integer" : "a flonum");
    }
#endif
}

static void conversions(void) {
    int wrong = 0;
    for (int bits = 0; bits < 63; bits++) {
        const int64_t power = INT64_C(1) << bits;
        const int64_t edges[] = {power, power - 1, -power, -power - 1};
        for (size_t i = 0; i < sizeof edges / sizeof *edges; i++) {
            char wanted[32];
            char *text;
            const foster_ref made = integer(edges[i]);
            (void)snprintf(wanted, sizeof wanted, "%" PRId64, edges[i]);
            MUST(foster_to_text(made, &text));
            wrong += integer_of(made) != edges[i] || strcmp(text, wanted) != 0;
            foster_free(text);
        }
    }
    tap_int(wrong, 0, "integers of every size make the round trip");

    wrong = 0;
    for (uint64_t exponent = 0; exponent < 0x7ff; exponent++) {
        const uint64_t bits = exponent << 52 | 1;
        uint64_t bits_back;
        double number;
        foster_ref made;
        memcpy(&number, &bits, sizeof number);
        MUST(foster_from_double(number, &made));
        MUST(foster_to_double(made, &number));
        memcpy(&bits_back, &number, sizeof number);
        wrong += bits_back != bits;
    }
    tap_int(wrong, 0, "so do doubles");
}

static void bookkeeping(void) {
    const foster_ref negate = value_of("-");
    foster_counters before = {.size = sizeof before};
    foster_counters after = before;
    foster_ref result;
    MUST(foster_get_counters(&before));
    const foster_ref one = integer(1);
    MUST(foster_call(negate, &one, 1, &result));
    integer_of(result);
    MUST(foster_release(result));
    MUST(foster_get_counters(&after));
    tap_int((intmax_t)(after.entries - before.entries), 5, "each call counts as an entry");

    foster_release(result);
    integer_of(one);
    has_status(foster_last_status(), FOSTER_OK, "a conversion replaces a failure's status");
    foster_release(result);
    MUST(foster_call(negate, &one, 1, NULL));
    has_status(foster_last_status(), FOSTER_OK, "so does a call");
}

int main(void) {
    MUST(foster_init(NULL));
    arguments();
    results();
    floating_point();
    conversions();
    bookkeeping();
    return tap_done();
}
