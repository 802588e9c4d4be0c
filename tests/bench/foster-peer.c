/* Foster, for the benchmarks. Its threads never prepare anything. */
#include "tests/bench/instruments.h"

#include <foster/foster.h>

#include <string.h>

static const char prelude[] = "(import (foster ffi) (rename (foster gc) (collect-garbage collect)))"
                              "(define c-labs (c-function \"long labs(long)\"))";

static foster_ref procedure;

static void check(foster_status status) {
    if (status != FOSTER_OK) {
        fail(foster_last_message());
    }
}

static long add_one_by_foster_call(long number) {
    foster_ref args[2];
    foster_ref result;
    int64_t sum;
    check(foster_from_integer(number, &args[0]));
    check(foster_from_integer(1, &args[1]));
    check(foster_call(procedure, args, 2, &result));
    check(foster_to_integer(result, &sum));
    foster_release(result);
    foster_release(args[1]);
    foster_release(args[0]);
    return (long)sum;
}

static long make_sandbox(long number) {
    foster_ref sandbox;
    check(foster_sandbox(NULL, &sandbox));
    return number + 1;
}

/* The sandbox has the default limits. */
static any_function *sandboxed_callback(const char *work) {
    foster_ref sandbox;
    foster_fn callback;
    check(foster_sandbox(NULL, &sandbox));
    check(foster_eval_in(sandbox, NULL, work_source(work), &procedure));
    check(foster_callback(procedure, work_type(work), NULL, &callback));
    return callback;
}

static any_function *function_for(const char *work) {
    if (strcmp(work, "sandboxes") == 0) {
        return (any_function *)make_sandbox;
    }
    if (strncmp(work, "sandboxed", strlen("sandboxed")) == 0) {
        return sandboxed_callback(work);
    }
    if (strcmp(work, "host-call") == 0) {
        check(foster_eval(work_source(work), &procedure));
        return (any_function *)add_one_by_foster_call;
    }
    foster_fn callback;
    check(foster_function(work_source(work), work_type(work), &callback));
    return callback;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fail("usage: foster-peer WORK SIZE");
    }
    check(foster_init(NULL));
    check(foster_eval(prelude, NULL));
    return measure(argv[1], argv[2], function_for(argv[1]), NULL, NULL);
}
