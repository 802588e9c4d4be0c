/* Drives the REPL through a real pseudo-terminal, as a person at a keyboard does. */
/* posix: pseudo-terminals */
#define _GNU_SOURCE
#include "tests/support/tap.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#define UP "\033[A"
#define DOWN "\033[B"
#define LEFT "\033[D"
#define BACKSPACE "\177"
#define CTRL_C "\003"
#define CTRL_D "\004"

enum { TIMEOUT_MS = 60000 };

static int master;
static pid_t child;
static bool edits;
static const char *host_socket; /* to connect to, or NULL */
static char screen[1 << 18];
static size_t shown, passed;

static void become_foster(const char *terminal) {
    const struct winsize size = {.ws_row = 40, .ws_col = 100};
    const char *program = getenv("FOSTER");
    setsid();
    const int slave = open(terminal, O_RDWR);
    ioctl(slave, TIOCSCTTY, 0);
    ioctl(slave, TIOCSWINSZ, &size);
    for (int descriptor = 0; descriptor < 3; descriptor++) {
        dup2(slave, descriptor);
    }
    close(master);
    if (program != NULL) {
        execl(program, program, host_socket != NULL ? "--connect" : NULL, host_socket,
              (char *)NULL);
    }
    _exit(127);
}

static bool see_more(void) {
    if (poll(&(struct pollfd){.fd = master, .events = POLLIN}, 1, TIMEOUT_MS) != 1) {
        return false;
    }
    const ssize_t size = read(master, screen + shown, sizeof screen - 1 - shown);
    shown += size > 0 ? (size_t)size : 0;
    screen[shown] = '\0';
    return size > 0;
}

/* Waits until the text appears, and passes it. */
static void await(const char *text) {
    const char *found;
    while ((found = strstr(screen + passed, text)) == NULL) {
        if (!see_more()) {
            kill(child, SIGKILL);
            tap_contains(screen + passed, text, "the terminal shows what is awaited");
            tap_bail("the session cannot go on");
        }
    }
    passed = (size_t)(found - screen) + strlen(text);
}

/* libedit shows its prompt before it takes the terminal out of line mode. */
static void await_prompt(const char *prompt) {
    await(prompt);
    struct termios modes;
    while (edits && tcgetattr(master, &modes) == 0 && (modes.c_lflag & ICANON) != 0) {
        usleep(1000);
    }
}

static void type(const char *keys) {
    if (write(master, keys, strlen(keys)) != (ssize_t)strlen(keys)) {
        tap_bail("cannot type");
    }
}

/* The keys bring the answer, and then a prompt. */
static void check(const char *keys, const char *answer, const char *claim) {
    type(keys);
    await(answer);
    await_prompt("foster> ");
    tap_ok(true, "%s%s: %s", edits ? "editor" : "plain", host_socket != NULL ? ", connected" : "",
           claim);
}

static void start(bool with_editor) {
    edits = with_editor;
    shown = passed = 0;
    screen[0] = '\0';
    setenv("TERM", edits ? "xterm" : "dumb", 1);
    setenv("INSIDE_EMACS", "comint", 1);
    master = posix_openpt(O_RDWR | O_NOCTTY);
    if (master < 0 || grantpt(master) != 0 || unlockpt(master) != 0) {
        tap_bail("cannot open a pseudo-terminal");
    }
    const char *terminal = ptsname(master);
    if (terminal == NULL || (child = fork()) < 0) {
        tap_bail("cannot start the program");
    }
    if (child == 0) {
        become_foster(terminal);
    }
    await(",help");
    await_prompt("foster> ");
}

static int stop(const char *keys) {
    int status = 0;
    type(keys);
    while (see_more()) {
    }
    struct termios modes;
    tap_ok(tcgetattr(master, &modes) == 0 && (modes.c_lflag & ICANON) != 0 &&
               (modes.c_lflag & ECHO) != 0 && (modes.c_lflag & ISIG) != 0,
           "the terminal is left as it was found");
    close(master);
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void check_evaluation(void) {
    check("(+ 40 2)\r", "$1 = 42", "a result gets a name");
    check("(* $1 2)\r", "$2 = 84", "which later forms can use");
    check("(list 1\r\"a)\" #\\( ; )\r2)\r", "= (1 \"a)\" #\\( 2)", "a form may take several lines");
    check("(string-length \"λ日本\")\r", "= 3", "input is UTF-8, whatever the locale");
    check("(string #\\x3bb)\r", "= \"λ\"", "and so is output");
    check("(car 5)\r", "car: expected a pair, got 5", "an error keeps the REPL");
    check("(display (* 3 7))\r", "21\r\n", "the prompt begins a line of its own");
    type("(begin (write (* 11 11)) (string-upcase (read-line)))\r");
    await("121");
    check("typed\r", "= \"TYPED\"", "code can read the terminal");
}

static void check_interrupts(void) {
    type("(define (spin) (write (* 12 12)) (newline) (do () (#f)))\r");
    await_prompt("foster> ");
    type("(dynamic-wind values (lambda () (guard (e (#t 0)) (spin))) (lambda () (write (* 13 "
         "13))))\r");
    await("144");
    type(CTRL_C);
    await("169");
    check("", "interrupted", "Ctrl-C ends a loop, through its winds and past its handlers");
    check(",bt\r", "0  spin at <stdin>:", "its frames can be listed");
    tap_ok(strstr(screen, "foster_call") == NULL, "without the REPL's own");
    check("$2\r", "= 84", "and keeps the session");
    type("(begin (write (* 14 14)) (read-line))\r");
    await("196");
    check(CTRL_C, "interrupted", "it ends a wait for input too");
}

static void check_editor(void) {
    start(true);
    check_evaluation();
    check_interrupts();
    check("(+ 100 2)" LEFT LEFT "5\r", "= 152", "the cursor moves");
    check(UP "\r", "= 152", "the history recalls a line");
    check("(+ 1000\r200\r30)\r", "= 1230", "a form of several lines");
    check(UP UP BACKSPACE "7" DOWN "\r", "= 1237",
          "is recalled whole, and each line can be edited");
    check("(string-length \"é日\")" LEFT LEFT BACKSPACE "\r", "= 1", "a key deletes a character");
    check("(define zebra-crossing 61) (define zebra-stripes 62) (* 9 9)\r", "= 81",
          "names are made");
    type("zeb\t");
    await("ra-");
    type("c\t");
    await("rossing");
    check("\r", "= 61", "Tab completes as far as they agree");
    type("zebra-\t");
    await("zebra-crossing  zebra-stripes");
    await("foster> zebra-");
    type("s\t");
    await("tripes");
    check("\r", "= 62", "and lists them where they part");
    type(",desc\t");
    await("ribe");
    check(" car\r", "(car pair)", "it completes commands too");
    check("(let ((zeb\t63)) (+ zeb\t1))\r", "= 64", "but a tab that is pasted is a space");
    type("(error\r");
    await("\n");
    check(CTRL_C "(* 6 6)\r", "= 36", "Ctrl-C drops what is being typed");
    tap_int(stop(CTRL_D), 0, "Ctrl-D ends it well");

    start(true);
    check(UP "\r", " = 36", "the history lasts from one run to the next");
    tap_int(stop("(exit 7)\r"), 7, "exit gives its status");
}

static void check_plain_lines(void) {
    start(false);
    check_evaluation();
    check_interrupts();
    type("(list 1\r");
    await("... ");
    check(CTRL_C, "\n", "Ctrl-C drops the lines of an open form");
    check("(* 6 6)\r", "= 36", "so that the next one stands alone");
    tap_ok(strchr(screen, '\033') == NULL, "plain lines have no escape codes");
    tap_int(stop(",quit\r"), 0, "the quit command ends it well");
}

static pid_t start_host(const char *path) {
    const char *program = getenv("FOSTER");
    int output[2];
    const pid_t host = program != NULL && pipe(output) == 0 ? fork() : -1;
    if (host < 0) {
        tap_bail("cannot start a host");
    }
    if (host == 0) {
        dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        execl(program, program, "--nrepl", path, "-e", "(display 'serving) (flush-output-port)",
              (char *)NULL);
        _exit(127);
    }
    close(output[1]);
    char text[16];
    if (read(output[0], text, sizeof text) <= 0) {
        tap_bail("the host does not serve");
    }
    close(output[0]);
    return host;
}

/* The same keys have the same effects in another process. */
static void check_connected(void (*checks)(void)) {
    host_socket = "socket";
    const pid_t host = start_host(host_socket);
    checks();
    kill(host, SIGTERM);
    waitpid(host, NULL, 0);
}

int main(void) {
    char path[4096];
    snprintf(path, sizeof path, "%s/history", getenv("TEST_TMPDIR"));
    setenv("FOSTER_HISTORY", path, 1);
    setenv("EDITRC", "/dev/null", 1);
    setenv("LC_ALL", "C", 1);
    snprintf(path, sizeof path, "%s/command/os/editor-libedit.o", getenv("FOSTER_BUILD"));
    const bool has_editor = access(path, F_OK) == 0;
    if (has_editor) {
        check_editor();
    } else {
        tap_skip("the editor", "this build has no libedit");
    }
    check_plain_lines();
    const char *folder = getenv("TEST_TMPDIR");
    if (folder == NULL || chdir(folder) != 0) { /* a socket's path must be short */
        tap_bail("cannot enter TEST_TMPDIR");
    }
    if (has_editor) {
        check_connected(check_editor);
    }
    check_connected(check_plain_lines);
    return tap_done();
}
