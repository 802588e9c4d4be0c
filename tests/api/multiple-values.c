/* The host gets all the values of a call or an evaluation, and returns several of its own. */
#include "tests/api/check.h"

static foster_status echo(const foster_ref *args, size_t count, foster_ref *result,
                          void *data MAYBE_UNUSED) {
    return foster_from_values(args, count, result);
}

static void are_results(foster_ref *results, size_t count, const char *wanted, const char *claim) {
    foster_ref list;
    MUST(foster_from_list(results, count, &list));
    prints_as(list, wanted, claim);
    tap_ok(results[count] == FOSTER_NONE, "and FOSTER_NONE follows");
    foster_free(results);
}

static void receiving(void) {
    foster_ref *results;
    size_t count;
    const foster_ref args[] = {value_of("7"), value_of("2")};
    MUST(foster_call_values(value_of("floor/"), args, 2, &results, &count));
    are_results(results, count, "(3 1)", "a call gives two values");
    MUST(foster_call_values(value_of("list"), args, 2, &results, &count));
    are_results(results, count, "((7 2))", "or one");
    MUST(foster_call_values(value_of("values"), NULL, 0, &results, &count));
    are_results(results, count, "()", "or none");
    MUST(foster_eval_values(FOSTER_GLOBAL, NULL, "(define n 1) (values n 'b \"c\")", &results,
                            &count));
    are_results(results, count, "(1 b \"c\")", "an evaluation gives its last form's");

    fails_with(foster_eval_values(FOSTER_GLOBAL, "x.scm", "(car 1)", &results, &count),
               FOSTER_RAISED, "x.scm:1:1: car", "a failure is reported");
    tap_ok(results == NULL && count == 0, "and the outputs are cleared");
    has_status(foster_call_values(args[0], NULL, 0, &results, NULL), FOSTER_WRONG_TYPE,
               "a number cannot be called");
    has_status(foster_eval_values(FOSTER_GLOBAL, NULL, "(set! n 2)", NULL, &count),
               FOSTER_INVALID_ARGUMENT, "the results need a place");
    evaluates_to("n", "1", "and without one nothing runs");
}

static void returning(void) {
    MUST(foster_define_procedure(FOSTER_GLOBAL, "echo", 0, SIZE_MAX, echo, NULL));
    evaluates_to("(define (all . args) (call-with-values (lambda () (apply echo args)) list))"
                 "(list (all) (all 1) (all 1 2 3) (+ 1 (echo 2)))",
                 "(() (1) (1 2 3) 3)", "a host procedure returns any number of values");
    evaluates_to("(do ((i 0 (+ i 1)) (sum 0 (let-values (((a b) (echo i 1))) (+ sum b))))"
                 "    ((= i 3000) sum))",
                 "3000", "to hot code too");
    foster_ref items[] = {value_of("1"), FOSTER_NONE};
    fails_with(foster_from_values(items, 2, &items[0]), FOSTER_INVALID_ARGUMENT, "`items`",
               "each must be a value");
    has_status(foster_from_values(NULL, 0, NULL), FOSTER_INVALID_ARGUMENT, "and they need a place");
}

int main(void) {
    MUST(foster_init(NULL));
    receiving();
    returning();
    MUST(foster_shutdown(-1));
    return tap_done();
}
