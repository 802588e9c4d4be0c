/* What becomes of file ports that Scheme never closes: at an exit, at a fork, and once dropped. */
/* posix: fork, fifos and resource limits */
#include "tests/host/writing.h"

enum { LIMIT = 64 };

static void write_two_files(void) {
    run("(define port (open-output-file \"kept\")) (display \"one\" port)"
        "(display \"two\" (open-output-file \"dropped\"))");
}

static void exit_flushes(void) {
    run_to_exit(write_two_files);
    REQUIRE(has_text("kept", "one") && has_text("dropped", "two"));
}

static void write_more(void) {
    run("(display \" more\" port)");
}

static void late_writes_are_flushed(void) {
    const pid_t child = fork();
    if (child == 0) {
        REQUIRE(atexit(write_more) == 0); /* it is first, so it runs after Foster's */
        begin();
        write_two_files();
        exit(0);
    }
    REQUIRE(exits_cleanly(child) && has_text("kept", "one more"));
}

static void write_to_fifo_for_ever(void) {
    run("(let ((port (open-output-file \"fifo\"))) (do () (#f) (display \"text\" port)))");
}

static void write_to_file_for_ever(void) {
    run("(do () (#f) (display \"text\" busy))");
}

static void leave_threads_writing(void) {
    static team stuck, busy;
    const int fifo = hold_fifo();
    write_two_files();
    run("(define busy (open-output-file \"/dev/null\"))");
    start(&stuck, 1, write_to_fifo_for_ever);
    start(&busy, 1, write_to_file_for_ever);
    while (poll(&(struct pollfd){.fd = fifo, .events = POLLOUT}, 1, 0) != 0) {
        nap(1);
    }
}

static void exit_passes_other_threads(void) {
    run_to_exit(leave_threads_writing);
    REQUIRE(has_text("kept", "one"));
}

static void write_to_full_fifo(void) {
    run("(display \"end\" (open-output-file \"fifo\"))");
}

static int fifo;

static void read_late(void) {
    nap(400);
    char byte = 0;
    while (byte != 'd') {
        if (read(fifo, &byte, 1) != 1) {
            nap(1);
        }
    }
}

static void exit_waits_for_reader(void) {
    limit_time(10);
    fill(fifo = hold_fifo());
    const pid_t reader = fork();
    if (reader == 0) {
        limit_time(10);
        read_late();
        _exit(0);
    }
    run_to_exit(write_to_full_fifo);
    REQUIRE(exits_cleanly(reader));
}

static void shutdown_leaves_reader_behind(void) {
    begin();
    fill(fifo = hold_fifo());
    write_to_full_fifo();
    REQUIRE(foster_shutdown(10) == FOSTER_TIMED_OUT);
    REQUIRE(strstr(foster_last_message(), "\"fifo\"") != NULL);
    read_late();
}

static void fork_three_children(void) {
    REQUIRE(freopen("output", "w", stdout) != NULL);
    write_two_files();
    run("(display \"out\")");
    for (int i = 0; i < 3; i++) {
        const pid_t child = fork();
        if (child == 0) {
            run("(display \"+\" port)");
            exit(i == 0 ? (int)foster_shutdown(-1) : 0);
        }
        REQUIRE(exits_cleanly(child));
    }
}

static void forks_write_once(void) {
    run_to_exit(fork_three_children);
    REQUIRE(has_text("kept", "one+++") && has_text("dropped", "two") && has_text("output", "out"));
}

static _Atomic pthread_t writing_thread;
static _Atomic enum { RUNNING, STOPPED, RELEASED, DELAYED } writer_state;

/* Stands in for the scheduler, which may take the processor from the writer at any point. */
static void stop_writer(int signal __attribute__((unused))) {
    const int host_errno = errno;
    for (writer_state = STOPPED; writer_state == STOPPED;) {
        nap(1);
    }
    if (writer_state == DELAYED) {
        nap(100);
    }
    writer_state = RUNNING;
    errno = host_errno;
}

/* Returns while the writer has stdout's lock, which it then keeps for a while. */
static void delay_writer_in_a_write(void) {
    for (bool has_lock = false; !has_lock;) {
        run("(let ((before written)) (do () ((> written before))))");
        REQUIRE(pthread_kill(writing_thread, SIGUSR1) == 0);
        while (writer_state != STOPPED) {
            nap(1);
        }
        has_lock = ftrylockfile(stdout) != 0;
        if (!has_lock) {
            funlockfile(stdout);
        }
        writer_state = has_lock ? DELAYED : RELEASED;
    }
}

static void write_numbers_for_ever(void) {
    writing_thread = pthread_self();
    run("(do ((i 0 (+ i 1))) (#f) (set! written i) (write-string (string-append (number->string i) "
        "\"\\n\")))");
}

static void fork_beside_writer(void) {
    static team writer;
    REQUIRE(freopen("output", "w", stdout) != NULL);
    run("(define written 0)");
    start(&writer, 1, write_numbers_for_ever);
    REQUIRE(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = stop_writer}, NULL) == 0);
    for (int i = 0; i < 40; i++) {
        run("(let ((before written)) (do () ((> written before))))");
        if (i == 0) {
            delay_writer_in_a_write();
        }
        const pid_t child = fork();
        if (child == 0) {
            _exit(fflush(stdout));
        }
        REQUIRE(exits_cleanly(child));
    }
}

static void busy_output_is_written_once(void) {
    run_to_exit(fork_beside_writer);
    FILE *output = fopen("output", "r");
    REQUIRE(output != NULL);
    long lines = 0;
    for (char line[32]; fgets(line, sizeof line, output) != NULL && strchr(line, '\n') != NULL;) {
        REQUIRE(strtol(line, NULL, 10) == lines++);
    }
    REQUIRE(lines >= 40 && fclose(output) == 0);
}

static void fork_and_vanish(void) {
    write_two_files();
    const pid_t child = fork();
    if (child != 0) {
        _exit(exits_cleanly(child) ? 0 : 1);
    }
}

static void daemon_loses_nothing(void) {
    run_to_exit(fork_and_vanish);
    REQUIRE(has_text("kept", "one"));
}

static int free_descriptors(void) {
    int count = 0;
    for (int i = 0; i < LIMIT; i++) {
        count += fcntl(i, F_GETFD) < 0;
    }
    return count;
}

static void fail_with_ports(int count) {
    char source[200];
    snprintf(source, sizeof source,
             "(let loop ((ports '()))"
             "  (if (= (length ports) %d) (error \"failed\" (length ports)))"
             "  (loop (cons (open-input-file \"/dev/null\") ports)))",
             count);
    set_limit(RLIMIT_NOFILE, LIMIT);
    REQUIRE(foster_eval(source, NULL) == FOSTER_RAISED);
}

static void fail_with_some_ports(void) {
    fail_with_ports(20);
}

/* The script has a thread of its own, so that no stale word on this one's stack keeps its ports. */
static void collection_closes(void) {
    begin();
    const int before = free_descriptors();
    on_threads(1, fail_with_some_ports);
    run("(collect-garbage)");
    REQUIRE(free_descriptors() == before);
}

static void any_collection_closes(void) {
    begin();
    write_two_files();
    const int before = free_descriptors();
    on_threads(1, fail_with_some_ports);
    while (free_descriptors() < before) {
        run("(make-vector 100000 0)");
    }
}

static void idle_host_recovers(void) {
    begin();
    fail_with_ports(LIMIT);
    REQUIRE(strstr(foster_last_message(), strerror(EMFILE)) != NULL);
    while (free_descriptors() < LIMIT / 2) {
        nap(1);
    }
}

static void dropped_ports_leave_room(void) {
    begin();
    set_limit(RLIMIT_NOFILE, LIMIT);
    for (int i = 0; i < 3 * LIMIT; i++) {
        run("(open-input-file \"/dev/null\") #f");
        REQUIRE(free_descriptors() > LIMIT / 2);
    }
}

static void finalizer_keeps_port(void) {
    begin();
    run("(define done 0)"
        "(do ((i 0 (+ i 1))) ((= i 20))"
        "  (add-finalizer! (list (open-output-file \"/dev/null\"))"
        "    (lambda (owner)"
        "      (collect-garbage)"
        "      (display \"last\" (car owner))"
        "      (flush-output-port (car owner))"
        "      (set! done (+ done 1)))))"
        "(do () ((> done 10)) (collect-garbage))");
}

int main(void) {
    enter_scratch_folder();
    claim("an exit flushes file ports", exit_flushes);
    claim("and what a later exit handler writes", late_writes_are_flushed);
    claim("it does not wait for threads that are writing", exit_passes_other_threads);
    claim("it waits for a slow reader, as stdio does", exit_waits_for_reader);
    claim("a shutdown does not wait past its timeout for a reader, who still gets everything",
          shutdown_leaves_reader_behind);
    claim_of_fork("what was buffered at a fork is written once", forks_write_once);
    claim_of_fork("even if the parent ends by _exit", daemon_loses_nothing);
    claim("collect-garbage closes the ports that a failed script dropped", collection_closes);
    claim("so does a collection that allocation starts", any_collection_closes);
    claim("standard output is written once, though a thread writes during forks",
          busy_output_is_written_once);
    claim("a script that took every descriptor does not starve an idle host", idle_host_recovers);
    claim("dropped ports never bring the host near its limit", dropped_ports_leave_room);
    claim("a port stays open for a finalizer that reaches it", finalizer_keeps_port);
    return tap_done();
}
