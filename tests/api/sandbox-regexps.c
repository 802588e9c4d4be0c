/* The memory that regular expressions use counts toward a sandbox's limit. */
#include "tests/api/sandbox.h"

int main(void) {
    MUST(foster_init(NULL));
    const foster_ref box = sandbox_with("(scheme base) (srfi 115)", (size_t)2 * MIB, NO_TIMEOUT);
    MUST(run_in(box, "(define text (make-string 200000 #\\a)) (define each (rx (* ($ any))))"));
    gives_in(box, "(regexp-matches? each text)", "#t", "the DFA needs little memory");
    tap_ok(run_in(box, "(regexp-matches each text)") == FOSTER_OUT_OF_MEMORY,
           "the backtracker stops at the limit");
    gives_in(box, "(regexp-match-submatch (regexp-matches each \"ab\") 1)", "\"b\"",
             "and the regexp still works");
    tap_ok(run_in(box, "(regexp '(= 400 (= 400 any)))") == FOSTER_OUT_OF_MEMORY,
           "the compiler stops at the limit");
    MUST(foster_shutdown(-1));
    return tap_done();
}
