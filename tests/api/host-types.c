/* An object of a host's type prints, compares and hashes as the host says. */
#include "tests/api/check.h"

/* The functions call Foster, and collect, while the runtime's C code is in the middle of a walk. */
static void disturb(void) {
    MUST(foster_eval("(make-list 50 0) (collect-garbage)", NULL));
}

static int print_word(void *pointer, char *buffer, size_t size) {
    disturb();
    return snprintf(buffer, size, "%s", (const char *)pointer);
}

static int same_word(void *a, void *b) {
    disturb();
    return strcmp(a, b) == 0;
}

static uint64_t hash_word(void *pointer) {
    disturb();
    return strlen(pointer);
}

static const foster_host_type word = {sizeof word, "word", print_word, same_word, hash_word};
static const foster_host_type widget = {.size = sizeof widget, .name = "widget"};
static const foster_host_type namesake = {.size = sizeof namesake, .name = "widget"};

static foster_ref define(const char *name, void *pointer, const foster_host_type *type) {
    foster_ref made;
    MUST(foster_from_host_object(pointer, type, NULL, &made));
    MUST(foster_define(FOSTER_GLOBAL, name, made));
    return made;
}

static void by_pointer(void) {
    static int things[2];
    const foster_ref first = define("a", &things[0], &widget);
    define("a-again", &things[0], &widget);
    define("b", &things[1], &widget);
    define("stranger", &things[0], &namesake);
    prints_as(first, "#<widget>", "an object prints with its type's name");
    evaluates_to("(list (equal? a a-again) (eqv? a a-again) (equal? a b) (equal? a stranger)"
                 "      (equal? a 1) (equal? 1 a) (equal? (vector a) (vector a-again)))",
                 "(#t #f #f #f #f #f #t)", "one pointer wrapped twice is equal?");
    evaluates_to("(map (lambda (same?) (let ((table (make-hash-table same?)))"
                 "                       (hash-table-set! table a 1)"
                 "                       (hash-table-ref/default table a-again 'none)))"
                 "     (list equal? eqv?))",
                 "(1 none)", "and is one key of an equal? table");

    void *pointer;
    int fits;
    foster_type type;
    foster_ref made;
    MUST(foster_to_host_object(first, &widget, &pointer));
    tap_ok(pointer == &things[0], "the pointer comes back");
    fails_with(foster_to_host_object(first, &word, &pointer), FOSTER_WRONG_TYPE,
               "expected a host's word, got #<widget>", "but not as another type");
    has_status(foster_to_host_object(first, &namesake, &pointer), FOSTER_WRONG_TYPE,
               "even one of the same name");
    has_status(foster_to_pointer(first, "widget", &pointer), FOSTER_WRONG_TYPE, "nor by a tag");
    MUST(foster_from_pointer(things, "widget", NULL, &made));
    MUST(foster_is_host_object(made, &widget, &fits));
    tap_int(fits, 0, "a tagged pointer is not of the type");
    MUST(foster_type_of(first, &type));
    tap_int(type, FOSTER_TYPE_HOST_OBJECT, "foster_type_of tells the two apart");
    MUST(foster_host_predicate(&widget, FOSTER_GLOBAL, &made));
    evaluates_to("(map widget? (list a stranger 5))", "(#t #f #f)", "Scheme gets a predicate");
    MUST(foster_host_predicate(&word, FOSTER_NONE, &made));
    prints_as(made, "#<procedure word?>", "which need not be defined anywhere");
}

static void by_functions(void) {
    static char tea[] = "tea", more_tea[] = "tea", jam[] = "jam", empty[] = "", bad[] = "\xff%s";
    static char long_word[301];
    memset(long_word, 'x', sizeof long_word - 1);
    define("tea", tea, &word);
    define("more-tea", more_tea, &word);
    define("jam", jam, &word);
    evaluates_to("(list (string #\\a) (vector tea (list 1 jam)) tea)",
                 "(\"a\" #(#<word tea> (1 #<word jam>)) #<word tea>)", "the printer is called");
    evaluates_to("(let ((port (open-output-string)) (ring (list tea)))"
                 "  (set-cdr! ring ring) (display ring port) (get-output-string port))",
                 "\"#0=(#<word tea> . #0#)\"", "by display too, inside a cycle");
    fails_with(foster_eval("(car jam)", NULL), FOSTER_RAISED, "got #<word jam>",
               "and for a message");
    prints_as(define("empty", empty, &word), "#<word>", "it may have nothing to say");
    prints_as(define("bad", bad, &word), "#<word \xef\xbf\xbd%s>", "its text is made UTF-8");
    char *text;
    MUST(foster_to_text(define("long", long_word, &word), &text));
    tap_int((intmax_t)strlen(text), (intmax_t)strlen("#<word >") + 300, "and may be long");
    foster_free(text);

    evaluates_to("(define (nest x) (list (vector (string #\\a) x (list 2)) (list x)))"
                 "(list (equal? (nest tea) (nest more-tea)) (equal? (nest tea) (nest jam))"
                 "      (= (hash (nest tea)) (hash (nest more-tea)))"
                 "      (length (member more-tea (list jam tea 1))))",
                 "(#t #f #t 2)", "equal? and hash ask the host");
    evaluates_to("(define (same? x y) (equal? x y))"
                 "(do ((i 0 (+ i 1))) ((= i 3000)) (same? a a-again))"
                 "(list (same? tea more-tea) (same? tea jam))",
                 "(#t #f)", "from hot code too");
    foster_ref table, found;
    MUST(foster_make_table(FOSTER_NONE, FOSTER_NONE, &table));
    MUST(foster_table_set(table, value_of("tea"), value_of("1")));
    MUST(foster_table_set(table, value_of("jam"), value_of("2")));
    MUST(foster_table_get(table, value_of("more-tea"), &found));
    prints_as(found, "1", "and so does a table");

    MUST(foster_set_failure_hook(ignore_failure, NULL));
    ((void (*)(void))function_of("(lambda () (error \"spilt\" tea))", "void(void)"))();
    tap_contains(foster_last_message(), "spilt #<word tea>", "a callback's failure shows one");
}

static void refusals(void) {
    const foster_host_type nameless = {.size = sizeof nameless};
    const foster_host_type unsized = {.name = "unsized"};
    const foster_host_type unhashed = {.size = sizeof unhashed, .name = "u", .equal = same_word};
    foster_ref made;
    int fits;
    fails_with(foster_from_host_object(&fits, NULL, NULL, &made), FOSTER_INVALID_ARGUMENT,
               "`type` is NULL", "an object needs a type");
    fails_with(foster_from_host_object(&fits, &nameless, NULL, &made), FOSTER_INVALID_ARGUMENT,
               "`name` is NULL", "which needs a name");
    fails_with(foster_host_predicate(&unsized, FOSTER_NONE, &made), FOSTER_INVALID_ARGUMENT,
               "`size`", "and a size");
    fails_with(foster_from_host_object(&fits, &unhashed, NULL, &made), FOSTER_INVALID_ARGUMENT,
               "both `equal` and `hash`", "and a hash for its equality");
    has_status(foster_is_host_object(value_of("1"), NULL, &fits), FOSTER_INVALID_ARGUMENT,
               "a test needs a type too");
    has_status(foster_host_predicate(&word, value_of("1"), &made), FOSTER_WRONG_TYPE,
               "a predicate is defined only in an environment");
}

int main(void) {
    MUST(foster_init(NULL));
    MUST(foster_eval("(import (foster gc) (srfi 69))", NULL));
    by_pointer();
    by_functions();
    refusals();
    MUST(foster_shutdown(-1));
    return tap_done();
}
