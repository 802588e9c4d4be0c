/* An image finds the host's exports by name, whether they come before the load or after it. */
#include "tests/image/support.h"

#define CLAIMS                                                                               \
    "(list (scaled 1) limit (plus 1 2) ((car kept) 3 4) ((cadr kept) 5 6) (defined-add 7 8)" \
    "      (eq? (car kept) add) (eq? (cadr kept) exported-add))"
#define TRUTH "(101 100 3 7 11 15 #t #t)"

static void export_all(int64_t limit) {
    foster_ref object;
    must(foster_from_procedure(2, 2, add_integers, NULL, NULL, &object));
    must(foster_export("(host api)", "add", object));
    must(foster_from_integer(limit, &object));
    must(foster_export("(host api)", "limit", object));
    must(foster_define_procedure(FOSTER_GLOBAL, "defined-add", 2, 2, add_integers, NULL));
    must(foster_lookup(FOSTER_GLOBAL, "defined-add", &object));
    must(foster_export("(host api)", "exported-add", object));
}

/* The value as text, or else the failure's message. It lasts until the next call. */
static const char *outcome_of(const char *source) {
    static char outcome[512];
    foster_ref result;
    char *text = NULL;
    const bool failed = foster_eval(source, &result) || foster_to_text(result, &text);
    snprintf(outcome, sizeof outcome, "%s", failed ? foster_last_message() : text);
    foster_free(text);
    return outcome;
}

static void restart(void) {
    must(foster_shutdown(-1));
    must(foster_init(NULL));
}

static void check_both_orders(const char *how, const char *path) {
    restart();
    export_all(100);
    must(foster_load_image(path));
    tap_string(outcome_of(CLAIMS), TRUTH, "%s: exports before the load", how);

    restart();
    must(foster_load_image(path));
    export_all(100);
    tap_string(outcome_of(CLAIMS), TRUTH, "%s: exports after the load", how);
}

static void check_waiting(const char *path) {
    restart();
    must(foster_load_image(path));
    tap_contains(outcome_of("limit"), "the host has not exported it from (host api)",
                 "a variable says that it is not exported yet");
    tap_contains(outcome_of("((car kept) 1 2)"), "the host has not defined this procedure",
                 "so does a procedure in the image's data");
    must(foster_save_image(temporary("waiting.image"), FOSTER_NONE));

    foster_ref object;
    must(foster_eval("(lambda (a b) (* a b))", &object));
    must(foster_export("(host api)", "add", object));
    tap_string(outcome_of("(list (plus 3 4) ((car kept) 3 4))"), "(12 12)",
               "a Scheme procedure may be exported in place of a host procedure");
    must(foster_export("(host api)", "exported-add", object));
    must(foster_define_procedure(FOSTER_GLOBAL, "defined-add", 2, 2, add_integers, NULL));
    tap_string(outcome_of("(list (exported-add 3 4) (defined-add 3 4))"), "(12 7)",
               "a later definition does not change an export");
}

static void check_others(void) {
    restart();
    foster_ref object;
    must(foster_from_procedure(2, 2, add_integers, NULL, NULL, &object));
    must(foster_define(FOSTER_GLOBAL, "nameless", object));
    const foster_procedure_options named = {
        .size = sizeof named, .name = "named", .environment = FOSTER_GLOBAL};
    must(foster_from_procedure(2, 2, add_integers, NULL, &named, &object));
    must(foster_eval("(define alias named) (define-library (host api) (export))", NULL));
    must(foster_save_image(temporary("others.image"), FOSTER_NONE));

    restart();
    must(foster_load_image(temporary("others.image")));
    must(foster_from_procedure(2, 2, add_integers, NULL, &named, &object));
    tap_string(outcome_of("(alias 1 2)"), "3", "a procedure with an environment is found again");
    tap_string(outcome_of("(import (foster image)) (dead-object? nameless)"), "#t",
               "one with neither that nor an export is dead");

    restart();
    export_all(100);
    tap_int(foster_load_image(temporary("others.image")), FOSTER_RAISED,
            "an image that defines one of the host's libraries is refused");
    tap_contains(foster_last_message(), "the host provides: (host api)", "and says which");
    tap_contains(outcome_of("alias"), "unbound variable", "and adds nothing");
}

int main(void) {
    must(foster_init(NULL));
    export_all(10);
    must(foster_load(FOSTER_GLOBAL, "tests/image/version-2/exports.scm", NULL));
    must(foster_save_image(temporary("fresh.image"), FOSTER_NONE));
    check_both_orders("saved now", temporary("fresh.image"));
    must(foster_save_image(temporary("again.image"), FOSTER_NONE));
    check_both_orders("saved again", temporary("again.image"));
    check_both_orders("as it was kept", "tests/image/version-2/exports.image");
    check_waiting("tests/image/version-2/exports.image");
    check_both_orders("saved before any export", temporary("waiting.image"));
    check_others();
    must(foster_shutdown(-1));
    return tap_done();
}
