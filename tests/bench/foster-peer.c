/* Foster, for the benchmarks. Its threads never prepare anything. */
#include "tests/bench/measure.h"

#include <foster/foster.h>

#include <stdio.h>
#include <stdlib.h>

static const char prelude[] = "(import (foster ffi) (rename (foster gc) (collect-garbage collect)))"
                              "(define c-labs (c-function \"long labs(long)\"))";

int main(int argc, char **argv) {
    foster_fn function = NULL;
    if (argc != 3 || foster_init(NULL) != FOSTER_OK || foster_eval(prelude, NULL) != FOSTER_OK ||
        foster_function(work_source(argv[1]), "long(long)", &function) != FOSTER_OK) {
        fprintf(stderr, "foster-peer WORK SIZE: %s\n", foster_last_message());
        return EXIT_FAILURE;
    }
    return measure(argv[1], argv[2], (long_function *)function, NULL, NULL);
}
