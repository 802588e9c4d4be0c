/* What a sandbox's code can reach: its imports, its own ports, and nothing else. */
#include "tests/api/sandbox.h"

static transcript process_output;

static void heard(transcript *self, const char *wanted, const char *claim) {
    tap_string(self->text, wanted, "%s", claim);
    *self = (transcript){0};
}

static void default_imports(void) {
    foster_ref box;
    MUST(foster_sandbox(NULL, &box));
    gives_in(box,
             "(list (cadddr '(1 2 3 4)) (char-upcase #\\a) (exact->inexact 1/2) (force (delay 1)))",
             "(4 #\\A 0.5 1)", "the default imports are R7RS-small's");
    static const char *const absent[] = {
        "open-input-file",          "delete-file",  "load",       "exit",
        "get-environment-variable", "command-line", "c-function", "thread-start!"};
    for (size_t i = 0; i < sizeof absent / sizeof *absent; i++) {
        fails_with(run_in(box, absent[i]), FOSTER_RAISED, "unbound", absent[i]);
    }
    fails_with(run_in(box, "(include \"/etc/passwd\")"), FOSTER_RAISED, "may not read",
               "it includes no file");
    MUST(foster_eval("(define secret 1)", NULL));
    MUST(run_in(box, "(define own 2)"));
    gives_in(box, "(list (eval 'own) (eval 'own (interaction-environment)))", "(2 2)",
             "eval works inside it");
    fails_with(run_in(box, "(eval 'secret (interaction-environment))"), FOSTER_RAISED, "unbound",
               "but does not see the host's variables");
    fails_with(run_in(box, "(eval 'delete-file (environment '(scheme file)))"), FOSTER_RAISED,
               "unbound", "nor a library that it was not given");
    fails_with(run_in(box, "(eval 'load (scheme-report-environment 5))"), FOSTER_RAISED, "unbound",
               "nor R5RS's files");
    gives_in(box, "(import (scheme base) (prefix (scheme char) c:)) (c:digit-value #\\7)", "7",
             "a script may import what it has been given");
    fails_with(run_in(box, "(import (only (scheme file) delete-file))"), FOSTER_RAISED,
               "script.scm:1:1: import: the host has not given this sandbox delete-file",
               "and nothing more");
    fails_with(run_in(box, "(define-library (mine))"), FOSTER_RAISED, "allowed only",
               "it defines no library");

    MUST(run_in(box, "(define (car x) 'mine) (define-syntax if (syntax-rules () ((_ . x) 0)))"));
    const foster_ref other = sandbox_with(NULL, 0, 0);
    gives_in(other, "(if #t (car '(1)) 2)", "1", "what it redefines is not redefined for another");
    fails_with(run_in(other, "own"), FOSTER_RAISED, "unbound", "which has variables of its own");
    fails_with(run_in(other, "(set! car cdr)"), FOSTER_RAISED, "cannot be assigned",
               "an import cannot be assigned");
}

static void parameters(void) {
    MUST(foster_eval("(define-library (settings) (export level) (import (scheme base))"
                     "  (begin (define level (make-parameter 'first))))"
                     "(import (settings))",
                     NULL));
    const foster_ref box = sandbox_with("(scheme base) (settings)", MIB, 0);
    const foster_ref other = sandbox_with("(scheme base) (settings)", 0, 0);
    MUST(run_in(box, "(level 'mine)"));
    gives_in(box, "(level)", "mine", "a parameter that a sandbox sets keeps its value there");
    evaluates_to("(level)", "first", "the host does not see that");
    MUST(foster_eval("(level 'second)", NULL));
    gives_in(other, "(level)", "second", "another sandbox sees what the host sets");
    gives_in(box, "(level)", "mine", "but not the one that has its own value");
    gives_in(box,
             "(do ((i 0 (+ i 1))) ((= i 100) 'done) ((make-parameter 0) (make-bytevector 100000)))",
             "done", "what it has set is garbage once the parameter is");
    fails_with(run_in(box, "(do () (#f) (level (cons (make-bytevector 100000) (level))))"),
               FOSTER_OUT_OF_MEMORY, "memory", "and counts toward its limit until then");
    MUST(run_in(other, "(current-output-port (open-output-string))"));
    evaluates_to("(current-output-port)", "#<port <stdout>>", "its ports are its own");
}

static void chosen_imports(void) {
    static const char *const unsafe[] = {"(foster ffi)", "(scheme base) (foster repl)",
                                         "(only (foster image) save-image)", "(foster remote)"};
    foster_ref box = 1;
    for (size_t i = 0; i < sizeof unsafe / sizeof *unsafe; i++) {
        const foster_sandbox_options options = {sizeof options, unsafe[i], 0, 0};
        fails_with(foster_sandbox(&options, &box), FOSTER_RAISED, "reaches everything", unsafe[i]);
    }
    tap_ok(box == FOSTER_NONE, "a refusal gives no reference");
    evaluates_to("(import (foster repl) (only (srfi 1) filter))"
                 "(filter (lambda (name) (eq? (library-reach name) 'everything))"
                 "        (built-in-libraries))",
                 "((foster ffi) (foster image) (foster remote) (foster repl))",
                 "every other built-in library declares a lesser reach");

    gives_in(sandbox_with("(scheme base) (scheme bytevector)", 0, 0),
             "(import (scheme bytevector))"
             "(let ((to (bytevector 0))) (bytevector-copy! to 0 #u8(5)) to)",
             "#u8(5)", "a script may import a library of which one name has given way");

    MUST(foster_eval("(define-library (shapes) (export area) (import (scheme base))"
                     "  (begin (define (area r) (* 3 r r))))",
                     NULL));
    const char *imports = "(scheme base) (shapes)";
    box = sandbox_with(imports, 0, 0);
    gives_in(box, "(area 2)", "12", "it can be given a user's library");
    MUST(foster_eval("(define-library (shapes) (export area sides) (import (scheme base))"
                     "  (begin (define (area r) (* 4 r r)) (define sides 4)))",
                     NULL));
    gives_in(box, "(area 2)", "16", "whose reloads it sees");
    gives_in(sandbox_with(imports, 0, 0), "sides", "4", "a later sandbox has the new exports");

    MUST(foster_export("(host api)", "first", value_of("1")));
    imports = "(scheme base) (host api)";
    box = sandbox_with(imports, 0, 0);
    MUST(foster_export("(host api)", "first", value_of("10")));
    MUST(foster_export("(host api)", "second", value_of("2")));
    gives_in(box, "first", "10", "it can be given the host's library, and sees a new value there");
    gives_in(sandbox_with(imports, 0, 0), "second", "2", "a later sandbox has the new names too");

    char script[4200];
    snprintf(script, sizeof script, "(load \"%s\") loaded",
             write_file("own.scm", "(define loaded 5)"));
    gives_in(sandbox_with("(scheme base) (scheme load)", 0, 0), script, "5",
             "a sandbox that is given load loads into itself");
    fails_with(foster_eval("loaded", NULL), FOSTER_RAISED, "unbound", "and not into the host");
}

static void random_sources(void) {
    const char *imports = "(scheme base) (scheme eval) (srfi 27)";
    const foster_ref a = sandbox_with(imports, 0, 0), b = sandbox_with(imports, 0, 0);
    MUST(foster_eval(
        "(import (srfi 27)) (define before (random-source-state-ref default-random-source))",
        NULL));
    const char *draw = "(random-source-pseudo-randomize! default-random-source 1 2)";
    MUST(run_in(a, draw));
    MUST(run_in(b, draw));
    MUST(foster_define(b, "first", value_in(a, "(random-integer 1000000000)")));
    gives_in(b, "(= first (random-integer 1000000000))", "#t",
             "each sandbox draws from a default source of its own");
    MUST(run_in(a, "(random-real) (eval '(random-real) (environment '(srfi 27)))"));
    evaluates_to("(equal? before (random-source-state-ref default-random-source))", "#t",
                 "and the host's is left alone");
}

static void test_suites(void) {
    const char *imports = "(scheme base) (srfi 64)";
    const foster_ref a = sandbox_with(imports, 0, 0), b = sandbox_with(imports, 0, 0);
    MUST(foster_eval("(import (srfi 64)) (test-runner-current (test-runner-null))", NULL));
    MUST(run_in(a, "(define own 1) (test-begin \"a\")"));
    gives_in(b, "(test-runner-current)", "#f", "each sandbox has a test runner of its own");
    MUST(run_in(a, "(test-eqv \"b\" 1 (test-read-eval-string \"own\")) (test-end)"));
    heard(&process_output, "# a\nok 1 - b\n# of expected passes      1\n1..1\n",
          "which lasts from call to call");
    fails_with(run_in(a, "(test-read-eval-string \"delete-file\")"), FOSTER_RAISED, "unbound",
               "test-read-eval-string stays in the sandbox");
}

static void dates_and_folders(void) {
    const foster_ref box = sandbox_with("(scheme base) (scheme eval) (srfi 19) (srfi 170)", 0, 0);
    gives_in(box, "(list (date? (current-date)) (file-info-directory? (file-info \".\" #t)))",
             "(#t #t)", "a sandbox can be given dates and folders");
    static const char *const absent[] = {"set-current-directory!",    "set-umask!", "fd->port",
                                         "set-environment-variable!", "user-info",  "nice"};
    for (size_t i = 0; i < sizeof absent / sizeof *absent; i++) {
        fails_with(run_in(box, absent[i]), FOSTER_RAISED, "unbound", absent[i]);
    }
    fails_with(run_in(box, "(eval 'exit (environment '(scheme process-context)))"), FOSTER_RAISED,
               "unbound", "reading files leads it to no other library");
    fails_with(run_in(box, "(file-info (current-output-port) #t)"), FOSTER_RAISED,
               "a port on a file", "a port that the host routes leads to no file");
}

static void own_ports(void) {
    const foster_ref a = sandbox_with(NULL, 0, 0), b = sandbox_with(NULL, 0, 0);
    MUST(run_in(a, "(display 1) (display 2 (current-error-port))"));
    heard(&process_output, "1!2", "by default its output goes where the process's does");
    transcript routed = {0};
    MUST(foster_sandbox_set_output(a, record_output, &routed));
    MUST(run_in(a, "(display 3) (display 4 (current-error-port))"));
    MUST(run_in(b, "(display 5)"));
    heard(&routed, "3!4", "the host can route it");
    heard(&process_output, "5", "for that sandbox alone");
    MUST(foster_sandbox_set_output(a, NULL, NULL));

    gives_in(a, "(eof-object? (read-line))", "#t", "its input is empty");
    MUST(foster_sandbox_set_input(a, "one\n(2 3)", 9));
    gives_in(a, "(let* ((line (read-line)) (datum (read))) (list line datum))", "(\"one\" (2 3))",
             "until the host gives it some");

    MUST(run_in(a, "(for-each close-port (list (current-input-port) (current-output-port)"
                   " (current-error-port)))"));
    fails_with(run_in(a, "(display 6)"), FOSTER_RAISED, "open port", "it can close its ports");
    MUST(run_in(b, "(display 7)"));
    MUST(foster_eval("(display 8)", NULL));
    heard(&process_output, "78", "and everyone else's stay open");
    MUST(foster_sandbox_set_output(a, record_output, &routed));
    MUST(run_in(a, "(display 0)"));
    heard(&routed, "0", "routing a port opens it again");

    MUST(foster_define(b, "given", value_of("(current-output-port)")));
    MUST(run_in(b, "(close-port given)"));
    MUST(foster_eval("(display 9)", NULL));
    heard(&process_output, "9", "even one that the host has handed to it");
}

static void restricted_environments(void) {
    static const char *const closers[] = {"(close-port (current-output-port))",
                                          "(close-output-port (current-output-port))",
                                          "(call-with-port (current-output-port) values)",
                                          "(eval '(close-port (current-output-port)))"};
    for (size_t i = 0; i < sizeof closers / sizeof *closers; i++) {
        foster_ref box;
        MUST(foster_environment("(scheme base) (scheme write) (scheme eval)", &box));
        MUST(run_in(box, closers[i]));
        fails_with(run_in(box, "(display 1)"), FOSTER_RAISED, "open port", closers[i]);
        gives_in(box, "(output-port-open? (current-output-port))", "#f", "it is closed there");
        MUST(foster_eval("(display 2)", NULL));
        heard(&process_output, "2", "and there alone");
    }
    evaluates_to("(eval '(close-input-port (current-input-port)) (environment '(scheme base)))"
                 "(input-port-open? (current-input-port))",
                 "#t", "likewise in an environment that Scheme made");
    evaluates_to("(eval '(let ((p (open-input-string \"\"))) (close-port p) (input-port-open? p))"
                 "      (environment '(scheme base)))",
                 "#f", "where other ports close as ever");
}

/* However the host comes by a procedure, it runs with the sandbox's ports. */
static void ways_in(void) {
    const foster_ref box = sandbox_with(NULL, 0, 0);
    transcript routed = {0};
    MUST(foster_sandbox_set_output(box, record_output, &routed));
    const foster_ref say = value_in(box, "(define (say . x) (display x) 0) say");
    MUST(foster_call(say, NULL, 0, NULL));
    foster_fn callback;
    MUST(foster_callback_named(box, "say", "int(int)", NULL, &callback));
    ((int (*)(int))callback)(1);
    MUST(foster_define(FOSTER_GLOBAL, "say", say));
    MUST(foster_define(FOSTER_GLOBAL, "box", box));
    MUST(foster_eval("(parameterize ((current-output-port (open-output-string))) (say 2 3))"
                     "(eval '(say 4) box) (display 'host)",
                     NULL));
    heard(&routed, "()(1)(2 3)(4)", "by a call, a callback, the host's Scheme code, or eval");
    heard(&process_output, "host", "after which the host has its own again");

    foster_ref *items;
    MUST(foster_to_list(value_in(box, "(list newline)"), &items, NULL));
    MUST(foster_call(items[0], NULL, 0, NULL));
    foster_free(items);
    heard(&routed, "\n", "so does a built-in procedure that the sandbox has handed out");
    MUST(run_in(box, "(define on-event newline)"));
    MUST(foster_callback_named(box, "on-event", "void(void)", NULL, &callback));
    callback();
    foster_ref first;
    MUST(foster_lookup(box, "on-event", &first));
    MUST(foster_call(first, NULL, 0, NULL));
    heard(&routed, "\n\n", "or left in a variable");
    MUST(foster_car(value_in(box, "(list newline)"), &first));
    MUST(foster_call_values(first, NULL, 0, &items, NULL));
    foster_free(items);
    heard(&routed, "\n", "whichever calls of the API it has been through");

    evaluates_to("(guard (e (#t (list 'caught e))) (eval '(raise 'up) box))", "(caught up)",
                 "what it raises reaches the host's handlers");
    MUST(foster_define(FOSTER_GLOBAL, "k", value_in(box, "(call/cc values)")));
    fails_with(foster_eval("(k 1)", NULL), FOSTER_RAISED, "sandbox",
               "its continuation cannot be resumed outside it");
}

static foster_status host_speaks(const foster_ref *args MAYBE_UNUSED, size_t count MAYBE_UNUSED,
                                 foster_ref *result MAYBE_UNUSED, void *data MAYBE_UNUSED) {
    return foster_eval("(display 'host)", NULL);
}

static void ways_out(void) {
    const foster_ref box = sandbox_with(NULL, 0, 0);
    MUST(foster_define_procedure(box, "speak", 0, 0, host_speaks, NULL));
    gives_in(box,
             "(let ((p (open-output-string)))"
             "  (parameterize ((current-output-port p)) (speak)) (get-output-string p))",
             "\"\"", "a sandbox cannot capture what a host procedure's own code prints");
    heard(&process_output, "host", "which goes to the host's port");
}

static void host_threads(void) {
    const char *imports = "(scheme base) (foster threads)";
    const foster_ref a = sandbox_with(imports, 0, 0), b = sandbox_with(imports, 0, 0);
    gives_in(a, "(thread-specific-set! (current-thread) 'a) (thread-specific (current-thread))",
             "a", "a sandbox can use the specific field of the host's thread");
    gives_in(b, "(thread-specific (current-thread))", "#f", "and another does not see that");
    fails_with(run_in(a, "(thread-terminate! (current-thread))"), FOSTER_RAISED,
               "that this sandbox has made", "it cannot terminate that thread");
    fails_with(run_in(a, "(thread-interrupt! (current-thread) values)"), FOSTER_RAISED,
               "that this sandbox has made", "or interrupt it");
    gives_in(a, "(all-threads)", "()", "and is shown no thread but its own");
}

static void images(void) {
    const foster_ref box = sandbox_with(NULL, 0, 0);
    MUST(foster_define(FOSTER_GLOBAL, "plugin", value_in(box, "(lambda () 1)")));
    foster_ref confined;
    MUST(foster_environment("(scheme base) (scheme eval)", &confined));
    MUST(run_in(confined, "(define (shut) (close-port (current-output-port)))"));
    MUST(foster_define(FOSTER_GLOBAL, "confined", confined));
    const char *path = write_file("world.image", "");
    MUST(foster_save_image(path, FOSTER_NONE));
    MUST(foster_shutdown(-1));
    MUST(foster_init(&(foster_options){.size = sizeof(foster_options), .image_path = path}));
    fails_with(foster_eval("(plugin)", NULL), FOSTER_RAISED, "left behind",
               "a sandbox's procedure does not come back from an image without its limits");
    fails_with(foster_eval("(eval '(eval 'secret) confined)", NULL), FOSTER_RAISED, "unbound",
               "a confined environment comes back confined");
    evaluates_to("(eval '(shut) confined) (output-port-open? (current-output-port))", "#t",
                 "and still closes ports for itself alone");
}

static void bad_arguments(void) {
    foster_ref box;
    size_t bytes;
    fails_with(foster_sandbox(NULL, NULL), FOSTER_INVALID_ARGUMENT, "NULL", "no place for it");
    fails_with(foster_sandbox(&(foster_sandbox_options){0}, &box), FOSTER_INVALID_ARGUMENT, "size",
               "options with no size");
    const foster_sandbox_options unknown = {sizeof unknown, "(no such)", 0, 0};
    fails_with(foster_sandbox(&unknown, &box), FOSTER_RAISED, "(no such) not found",
               "an unknown library");
    fails_with(foster_sandbox_memory(FOSTER_GLOBAL, &bytes), FOSTER_WRONG_TYPE, "of a sandbox",
               "an environment that is no sandbox");
    fails_with(foster_sandbox_set_input(sandbox_with("", 0, 0), NULL, 1), FOSTER_INVALID_ARGUMENT,
               "`bytes` is NULL", "no input");
}

int main(void) {
    MUST(foster_set_output_hook(record_output, &process_output));
    MUST(foster_init(NULL));
    default_imports();
    chosen_imports();
    parameters();
    random_sources();
    test_suites();
    dates_and_folders();
    own_ports();
    restricted_environments();
    ways_in();
    ways_out();
    host_threads();
    bad_arguments();
    images();
    MUST(foster_shutdown(-1));
    return tap_done();
}
