/* Options come from the host and from the environment, and a wrong one is explained. */
#include "tests/api/check.h"

#define MIB ((size_t)1 << 20)

static foster_status init_with(const char *variable) {
    set_variable("FOSTER_OPTIONS", variable);
    const foster_status status = foster_init(NULL);
    set_variable("FOSTER_OPTIONS", NULL);
    return status;
}

static void spellings(void) {
    static const char *const same[] = {"max-heap-size=64m",
                                       "max-heap-size=64M",
                                       "max-heap-size=65536k",
                                       "max-heap-size=67108864",
                                       "max-heap-size=64 MiB",
                                       " max-heap-size = 64mb ,, \r\n",
                                       "max-heap-size=1g,max-heap-size=64m,share-collector=no"};
    for (size_t i = 0; i < sizeof same / sizeof same[0]; i++) {
        MUST(init_with(same[i]));
        tap_int((intmax_t)statistics().max_heap_size, 64 * MIB, "spelling %zu means 64 MiB", i);
        MUST(foster_shutdown(-1));
    }
}

static void mistakes(void) {
    fails_with(init_with("heap=64m"), FOSTER_INVALID_ARGUMENT,
               "no option is named \"heap\"; the options are max-heap-size=SIZE, "
               "max-stack-size=SIZE, marker-threads=NUMBER, share-collector, gc-stress[=FRAMES], "
               "gc-verify[=trap], native=no|always, optimise=no, perf-map, nrepl=SOCKET, "
               "nrepl-port=PORT, nrepl-any-user, library-path=FOLDERS",
               "an unknown option lists the good ones");
    static const char *const bad[] = {"max-heap-size",
                                      "max-heap-size=",
                                      "max-heap-size=-1",
                                      "max-heap-size=64x",
                                      "max-heap-size=1.5g",
                                      "max-stack-size=m",
                                      "max-stack-size=99999999999999999999",
                                      "max-stack-size=99999999999g",
                                      "marker-threads=2k",
                                      "share-collector=perhaps",
                                      "gc-stress=17",
                                      "gc-stress=often",
                                      "gc-verify=2",
                                      "native=sometimes",
                                      "optimise=2",
                                      "perf-map=here",
                                      "library-path"};
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++) {
        fails_with(init_with(bad[i]), FOSTER_INVALID_ARGUMENT, ": expected ", bad[i]);
    }
    fails_with(init_with("%s%n"), FOSTER_INVALID_ARGUMENT, "\"%s%n\"", "an option is no format");

    const foster_options unsized = {0};
    fails_with(foster_init(&unsized), FOSTER_INVALID_ARGUMENT, "`size`", "the size must be set");
    const foster_options no_argv = {.size = sizeof no_argv, .argc = 2};
    fails_with(foster_init(&no_argv), FOSTER_INVALID_ARGUMENT, "`argv`", "argc needs argv");
    has_status(foster_shutdown(0), FOSTER_NOT_RUNNING, "none of these started Foster");
}

static void versions(void) {
    const foster_options older = {.size = offsetof(foster_options, argv), .argc = -1};
    has_status(foster_init(&older), FOSTER_OK, "nothing is read past an older host's struct");
    struct {
        foster_options known;
        size_t added;
    } newer = {{.size = sizeof newer}, 0};
    has_status(foster_init(&newer.known), FOSTER_OK, "a newer host's defaults are accepted");
    newer.added = 1;
    fails_with(foster_init(&newer.known), FOSTER_INVALID_ARGUMENT, "later version",
               "but not an option that this version lacks");
    MUST(foster_shutdown(-1));
    MUST(foster_shutdown(-1));
}

static void limits(void) {
    char *const words[] = {"host", "na\xc3\xafve", "\xff"};
    foster_options options = {.size = sizeof options,
                              .max_heap_size = 32 * MIB,
                              .max_stack_size = MIB,
                              .argv = words,
                              .argc = 3};
    MUST(foster_init(&options));
    evaluates_to("(equal? (command-line) '(\"host\" \"na\\xef;ve\" \"\\xfffd;\"))", "#t",
                 "argv is the command line");
    has_status(foster_eval("(let f ((n 500000)) (if (= n 0) 0 (+ 1 (f (- n 1)))))", NULL),
               FOSTER_STACK_OVERFLOW, "the stack limit holds");
    has_status(foster_eval("(make-bytevector 40000000)", NULL), FOSTER_OUT_OF_MEMORY,
               "the heap limit holds");
    has_status(foster_init(&options), FOSTER_OK, "a second user may repeat the options");
    MUST(foster_shutdown(-1));
    options.max_stack_size = 2 * MIB;
    fails_with(foster_init(&options), FOSTER_CONFLICT, "max-stack-size is 2097152",
               "but not change them");
    MUST(foster_shutdown(-1));
    has_status(foster_eval("1", NULL), FOSTER_NOT_RUNNING, "a refused user is not counted");

    set_variable("FOSTER_OPTIONS", "max-heap-size=48m");
    MUST(foster_init(&options));
    set_variable("FOSTER_OPTIONS", NULL);
    tap_int((intmax_t)statistics().max_heap_size, 48 * MIB, "the variable overrides the host");
    MUST(foster_shutdown(-1));
}

/* Makes a folder that has the libraries (NAME) and (shared), and gives its path. */
static char *library_folder(const char *name) {
    char path[2048], text[128];
    snprintf(path, sizeof path, "%s/%s", getenv("TEST_TMPDIR"), name);
    make_folder(path);
    char *folder = strdup(path);
    const char *const libraries[] = {name, "shared"};
    for (size_t i = 0; i < 2; i++) {
        snprintf(path, sizeof path, "%s/%s.sld", name, libraries[i]);
        snprintf(text, sizeof text,
                 "(define-library (%s) (import (scheme base)) (export %s) (begin (define %s '%s)))",
                 libraries[i], libraries[i], libraries[i], name);
        write_file(path, text);
    }
    return folder;
}

static void library_path(void) {
    char *folders[] = {library_folder("a"), library_folder("b"), library_folder("c"),
                       library_folder("d")};
    char variable[4200];
    snprintf(variable, sizeof variable, "library-path=" PATH_SEPARATOR "%s" PATH_SEPARATOR,
             folders[1]);
    set_variable("FOSTER_OPTIONS", variable);
    set_variable("FOSTER_PATH", folders[2]);
    foster_options options = {.size = sizeof options, .library_path = folders[0]};
    MUST(foster_init(&options));
    options.library_path = folders[3];
    MUST(foster_init(&options));
    evaluates_to("(import (a) (b) (c) (d) (shared)) (list a b c d shared)", "(a b c d a)",
                 "every source of folders counts, and the host's come first");
    for (size_t i = 0; i < sizeof folders / sizeof folders[0]; i++) {
        free(folders[i]);
    }
}

int main(void) {
    spellings();
    mistakes();
    versions();
    limits();
    library_path();
    return tap_done();
}
