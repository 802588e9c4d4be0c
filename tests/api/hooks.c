/* The host hears of output, of failed callbacks, of collections and of threads. */
#include "tests/api/check.h"

#include <stdatomic.h>

static char written[3][64];
static char heard[256];
static atomic_int collections_ended, threads_adopted, threads_ended;

static foster_status take_output(foster_stream stream, const char *bytes, size_t size, void *data) {
    if (bytes[0] == '!') {
        return foster_error(data, NULL, 0);
    }
    MUST(foster_eval("(import (foster gc)) (collect-garbage) (make-list 999 \"garbage\")", NULL));
    const size_t used = strlen(written[stream]);
    snprintf(written[stream] + used, sizeof written[0] - used, "%.*s", (int)size, bytes);
    return FOSTER_OK;
}

static void output(void) {
    MUST(foster_eval("(display \"λ \") (write '(1 \"a\")) (display 'oh (current-error-port))",
                     NULL));
    tap_string(written[FOSTER_STDOUT], "λ (1 \"a\")", "a hook set before init takes the output");
    tap_string(written[FOSTER_STDERR], "oh", "and the errors, and may call Foster");
    evaluates_to("(guard (e (#t (error-object-message e))) (display \"!\"))", "\"log is full\"",
                 "its failure raises in the code that wrote");
    MUST(foster_set_output_hook(NULL, NULL));
    MUST(foster_eval("(display \"# to stdout\\n\")", NULL));
    tap_string(written[FOSTER_STDOUT], "λ (1 \"a\")", "it can be removed");
}

static void hear_failure(foster_status status, const char *message, void *data) {
    foster_ref raised;
    char *text;
    MUST(foster_last_condition(&raised));
    MUST(foster_to_text(raised, &text));
    foster_eval("(error \"the hook's own trouble\")", NULL);
    snprintf(heard, sizeof heard, "%s %s %s %d", (const char *)data, foster_status_name(status),
             text, strstr(message, "ball") != NULL);
    foster_free(text);
}

static void failures(void) {
    MUST(foster_set_failure_hook(hear_failure, "data"));
    foster_eval("(raise 'ball)", NULL);
    tap_string(heard, "", "a call that returns its status is not reported");
    function_of("(lambda () (raise 'ball))", "void(void)")();
    tap_string(heard, "data FOSTER_RAISED ball 1", "a failed callback is, with its condition");
    fails_with(foster_last_status(), FOSTER_RAISED, "ball",
               "what the hook does leaves the caller's status alone");
}

static void count_collection(foster_collection_event event,
                             const foster_threads_statistics *now MAYBE_UNUSED,
                             void *data MAYBE_UNUSED) {
    collections_ended += event == FOSTER_COLLECTION_ENDED;
}

static void count_thread(foster_thread_event event, const foster_thread_info *thread MAYBE_UNUSED,
                         void *data MAYBE_UNUSED) {
    atomic_fetch_add(event == FOSTER_THREAD_ADOPTED ? &threads_adopted : &threads_ended, 1);
}

static void *collect(void *unused) {
    MUST(foster_eval("(collect-garbage)", NULL));
    return unused;
}

static void events(void) {
    MUST(foster_set_collection_hook(count_collection, NULL));
    MUST(foster_set_thread_hook(count_thread, NULL));
    on_new_thread(collect, NULL);
    tap_ok(collections_ended > 0, "a collection is heard of");
    tap_ok(threads_adopted == 1 && threads_ended == 1, "and a thread that comes and goes");
}

int main(void) {
    MUST(foster_set_output_hook(take_output, "log is full"));
    MUST(foster_init(NULL));
    output();
    failures();
    events();
    return tap_done();
}
