/* A call that waits for a pipe, a FIFO, a terminal or a port's lock ends at its deadline. */
/* posix: fifos and terminals */
#include "tests/host/writing.h"

static void begin_quietly(void) {
    begin();
    SUCCEEDS(foster_set_failure_hook(hear_failure, NULL));
}

static void opening_fifo(void) {
    begin_quietly();
    make_fifo();
    REQUIRE(times_out("(lambda () (open-input-file \"fifo\"))"));
    REQUIRE(times_out("(lambda () (open-output-file \"fifo\"))"));
    REQUIRE(times_out("(lambda () (load \"fifo\"))"));
}

static void write_late(void) {
    nap(50);
    run("(call-with-output-file \"fifo\" (lambda (port) (write 'hello port)))");
}

static void meeting_at_fifo(void) {
    team writer;
    begin();
    make_fifo();
    start(&writer, 1, write_late);
    run("(unless (eq? (read (open-input-file \"fifo\")) 'hello) (raise 0))");
    join(&writer);
}

static void writing_fifo(void) {
    begin_quietly();
    const int fifo = hold_fifo();
    run("(define port (open-output-file \"fifo\"))");
    fill(fifo);
    REQUIRE(times_out("(lambda () (display (make-string 20000) port))"));
    run("(display \"x\" port)");
    REQUIRE(times_out("(lambda () (flush-output-port port))"));
    REQUIRE(times_out("(lambda () (close-port port))"));
    char bytes[4096];
    while (read(fifo, bytes, sizeof bytes) > 0) {
    }
    run("(close-port port)");
    REQUIRE(read(fifo, bytes, sizeof bytes) == 1 && bytes[0] == 'x');
}

static void read_a_line(void) {
    run("(read-line port)");
}

static void behind_another_thread(void) {
    team reader;
    begin_quietly();
    const int fifo = hold_fifo();
    run("(define port (open-input-file \"fifo\"))");
    start(&reader, 1, read_a_line);
    REQUIRE(write(fifo, "x", 1) == 1);
    while (poll(&(struct pollfd){.fd = fifo, .events = POLLIN}, 1, 0) != 0) {
        nap(1);
    }
    REQUIRE(times_out("(lambda () (read-char port))"));
    REQUIRE(times_out("(lambda () (close-port port))"));
    REQUIRE(write(fifo, "\n", 1) == 1);
    join(&reader);
}

/* It ends the process by exit, which must not wait for the reader either. */
static void write_to_stalled(int device, int buffering) {
    REQUIRE(dup2(device, STDOUT_FILENO) >= 0 && dup2(device, STDERR_FILENO) >= 0);
    REQUIRE(setvbuf(stdout, NULL, buffering, BUFSIZ) == 0);
    for (int i = 0; i < 3; i++) {
        REQUIRE(times_out("(lambda () (do () (#f) (display \"a\\tline\") (newline)))"));
    }
    REQUIRE(times_out("(lambda () (display (make-string 200000)))"));
    REQUIRE(times_out("(lambda () (do () (#f) (display 1 (current-error-port))))"));

    const foster_callback_options options = {.size = sizeof options, .timeout_ms = 100};
    foster_ref failing;
    foster_fn function;
    SUCCEEDS(foster_set_failure_hook(NULL, NULL));
    SUCCEEDS(foster_eval("(lambda () (car 0))", &failing));
    SUCCEEDS(foster_callback(failing, "void(void)", &options, &function));
    function(); /* its report ends at its deadline too */
    REQUIRE(foster_last_status() != FOSTER_OK);
}

static void write_to_stalled_pipe(void) {
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    write_to_stalled(ends[1], _IOFBF);
}

static void write_to_stalled_terminal(void) {
    const int master = posix_openpt(O_RDWR | O_NOCTTY);
    REQUIRE(master >= 0 && grantpt(master) == 0 && unlockpt(master) == 0);
    write_to_stalled(open(ptsname(master), O_RDWR | O_NOCTTY), _IOLBF);
}

static void standard_pipe(void) {
    run_to_exit(write_to_stalled_pipe);
}

static void standard_terminal(void) {
    run_to_exit(write_to_stalled_terminal);
}

/* stdout's buffer takes a character for which the pipe has room, and stderr then wants that room.
 */
static void fill_shared_pipe(void) {
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    REQUIRE(dup2(ends[1], STDOUT_FILENO) >= 0 && dup2(ends[1], STDERR_FILENO) >= 0);
    REQUIRE(setvbuf(stdout, NULL, _IOFBF, BUFSIZ) == 0);
    run("(define text (make-string 200000)) (display 1)");
    while (poll(&(struct pollfd){.fd = ends[1], .events = POLLOUT}, 1, 0) != 0) {
        REQUIRE(times_out("(lambda () (display text (current-error-port)))"));
    }
    const int flags = fcntl(ends[1], F_GETFL);
    REQUIRE(fcntl(ends[1], F_SETFL, flags | O_NONBLOCK) == 0);
    while (write(ends[1], "x", 1) == 1) { /* the last page may have had room for a little */
    }
    REQUIRE(fcntl(ends[1], F_SETFL, flags) == 0);
}

static void shared_pipe(void) {
    run_to_exit(fill_shared_pipe);
}

static void display_in_vain(void) {
    REQUIRE(times_out("(lambda () (display 1))"));
}

static void behind_the_host(void) {
    begin_quietly();
    flockfile(stdout);
    on_threads(1, display_in_vain);
    run("(display \"# the lock's holder can write\\n\")");
    funlockfile(stdout);
}

enum { RUN_LENGTH = 30000, WRITERS = 4, RUNS_EACH = 10 };

static void display_runs(void) {
    static atomic_int writers;
    char source[100];
    snprintf(source, sizeof source,
             "(do ((i 0 (+ i 1))) ((= i %d)) (display (make-string %d #\\%c)))", RUNS_EACH,
             RUN_LENGTH, 'a' + writers++);
    run(source);
    run("(flush-output-port)");
}

static void long_displays_stay_whole(void) {
    team writers;
    int ends[2];
    begin();
    REQUIRE(pipe(ends) == 0 && dup2(ends[1], STDOUT_FILENO) >= 0);
    FILE *reading = fdopen(ends[0], "r");
    start(&writers, WRITERS, display_runs);
    for (int i = 0; i < WRITERS * RUNS_EACH; i++) {
        const int first = getc(reading);
        for (int j = 1; j < RUN_LENGTH; j++) {
            REQUIRE(getc(reading) == first);
        }
    }
    join(&writers);
}

int main(void) {
    enter_scratch_folder();
    claim("opening a FIFO ends at the deadline", opening_fifo);
    claim("and otherwise waits for the other end", meeting_at_fifo);
    claim("a write to a full FIFO ends there, and the buffer keeps its bytes", writing_fifo);
    claim("so does a wait behind another thread on the same port", behind_another_thread);
    claim("and a write to stdout or stderr, when that is a full pipe", standard_pipe);
    claim("or a terminal that nobody reads", standard_terminal);
    claim("or locked by the host", behind_the_host);
    claim("exit does not wait when stderr has filled the pipe that stdout shares", shared_pipe);
    claim("displays that wait for a pipe are not mixed", long_displays_stay_whole);
    return tap_done();
}
