/* The server admits the user who started it, and no other. */
/* posix: fork and user ids */
#include "tests/live/client.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/stat.h>
#include <sys/wait.h>

enum { STRANGER = 54321 };

#define INTRUDE "(set! intrusions (+ intrusions 1)) intrusions"

static unsigned port;

static client *dial_address(const void *address, socklen_t size) {
    const int made = socket(((const struct sockaddr *)address)->sa_family, SOCK_STREAM, 0);
    if (made >= 0 && connect(made, address, size) == 0) {
        return client_on(made);
    }
    if (made >= 0) {
        close(made);
    }
    return NULL;
}

static client *by_ipv4(void) {
    const struct sockaddr_in address = {.sin_family = AF_INET,
                                        .sin_port = htons((uint16_t)port),
                                        .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    return dial_address(&address, sizeof address);
}

static client *by_mapped_ipv6(void) {
    struct sockaddr_in6 address = {.sin6_family = AF_INET6, .sin6_port = htons((uint16_t)port)};
    inet_pton(AF_INET6, "::ffff:127.0.0.1", &address.sin6_addr);
    return dial_address(&address, sizeof address);
}

static client *by_path(void) {
    return dial(SOCKET);
}

static client *(*route)(void);
static uid_t visitor;

static client *visit(void) {
    client *self = setuid(visitor) == 0 ? route() : NULL;
    if (self == NULL) {
        _exit(2);
    }
    return self;
}

static void is_refused(void) {
    client *self = visit();
    const char *answer = evaluate(self, INTRUDE);
    _exit(strstr(answer, "5:value") != NULL);
}

static void is_told_why(void) {
    client *self = visit();
    shutdown(self->socket, SHUT_WR);
    _exit(strstr(hear_all(self), "admits only the user who started it") == NULL);
}

static void is_served(void) {
    _exit(strstr(evaluate(visit(), "(+ 1 2)"), "5:value1:3") == NULL);
}

static bool as_user(uid_t user, client *(*by)(void), void (*scenario)(void)) {
    visitor = user;
    route = by;
    return succeeds_apart(scenario);
}

static void start(void) {
    MUST(foster_init(NULL));
    MUST(foster_eval("(define intrusions 0)", NULL));
    MUST(foster_serve_nrepl_tcp(0, &port));
}

static void serves(client *self, const char *claim) {
    gives(self, "(+ 1 2)", "3", claim);
    hang_up(self);
}

static void own_user(void) {
    start();
    serves(by_ipv4(), "the host's user is served");
    client *mapped = by_mapped_ipv6();
    if (mapped != NULL) {
        serves(mapped, "and from an IPv6 socket, by a mapped address");
    } else {
        tap_skip("mapped addresses", "this system has none");
    }
    client *finished = by_ipv4();
    request(finished, "eval", "(+ 1 2)");
    shutdown(finished->socket, SHUT_WR);
    tap_contains(hear_done(finished), "5:value1:3", "and after closing its sending side");
    hang_up(finished);
    MUST(foster_shutdown(-1));
}

#if defined(__linux__) && !defined(__GLIBC__)
#define CAN_JOIN_FIRST_THREAD false
#else
#define CAN_JOIN_FIRST_THREAD true
#endif

static void *visit_after_main_thread(void *main_thread) {
    pthread_join(*(pthread_t *)main_thread, NULL);
    for (int i = 0; i < 20; i++) { /* the kernel ends it a little after the join */
        if (strstr(evaluate(by_ipv4(), "(+ 1 2)"), "5:value1:3") == NULL) {
            _exit(1);
        }
    }
    _exit(0);
}

static void main_thread_exits(void) {
    static pthread_t main_thread;
    start();
    main_thread = pthread_self();
    start_thread(visit_after_main_thread, &main_thread);
    pthread_exit(NULL);
}

static void other_users(void) {
    start();
    tap_ok(as_user(STRANGER, by_ipv4, is_refused), "another user is refused");
    tap_ok(as_user(STRANGER, by_ipv4, is_told_why), "and told why");
    client *mapped = by_mapped_ipv6();
    if (mapped != NULL) {
        hang_up(mapped);
        tap_ok(as_user(STRANGER, by_mapped_ipv6, is_refused), "by a mapped address too");
    } else {
        tap_skip("another user is refused at a mapped address", "this system has none");
    }
    MUST(foster_serve_nrepl(SOCKET));
    if (chmod(SOCKET, 0666) != 0) {
        tap_bail("cannot open the socket to all");
    }
    tap_ok(as_user(STRANGER, by_path, is_refused), "and at a Unix socket, whatever its mode");
    evaluates_to("intrusions", "0", "none of their code has run");
    serves(by_ipv4(), "and the server serves on");
    MUST(foster_shutdown(-1));
}

static void sends_and_closes(void) {
    client *self = visit();
    request(self, "eval", INTRUDE);
    hang_up(self);
}

/* Linux lists a closed socket as root's. The host is stopped while the client comes and goes. */
static void closed_peer(void) {
    int channel[2];
    fflush(stdout);
    const pid_t host = pipe(channel) == 0 ? fork() : -1;
    if (host == 0) {
        start();
        if (write(channel[1], &port, sizeof port) == sizeof port) {
            limit_time(100);
            await("(negative? intrusions)");
        }
        _exit(1);
    }
    if (host < 0 || close(channel[1]) != 0 || read(channel[0], &port, sizeof port) != sizeof port ||
        kill(host, SIGSTOP) != 0 || waitpid(host, NULL, WUNTRACED) != host ||
        !as_user(STRANGER, by_ipv4, sends_and_closes) || kill(host, SIGCONT) != 0) {
        tap_bail("cannot visit a stopped host");
    }
    client *owner = by_ipv4();
    gives(owner, "(import (foster threads)) (thread-sleep! 0.3) intrusions", "0",
          "another user's client that has already closed is not taken for root's");
    hang_up(owner);
    kill(host, SIGKILL);
    waitpid(host, NULL, 0);
    close(channel[0]);
}

static void unprivileged_host(void) {
    MUST(foster_init(NULL));
    MUST(foster_eval("(define intrusions 0)", NULL));
    if (seteuid(STRANGER) != 0 || foster_serve_nrepl_tcp(0, &port) != FOSTER_OK ||
        seteuid(0) != 0) {
        tap_bail("cannot serve as another user: %s", foster_last_message());
    }
    tap_ok(as_user(STRANGER, by_ipv4, is_served), "a host that is not root serves its own user");
    tap_ok(as_user(0, by_ipv4, is_refused), "and not root, who may be another's proxy");
    MUST(foster_shutdown(-1));
}

static void any_user(void) {
    set_variable("FOSTER_OPTIONS", "nrepl-any-user");
    start();
    tap_ok(as_user(STRANGER, by_ipv4, is_served), "nrepl-any-user lets another user in");
    MUST(foster_shutdown(-1));
    set_variable("FOSTER_OPTIONS", NULL);
}

#ifdef __linux__
static foster_status serve_without_proc(void) {
    MUST(foster_init(NULL));
    if (chroot(".") != 0) {
        tap_bail("cannot change the root folder");
    }
    return foster_serve_nrepl_tcp(0, &port);
}

static void fails_to_serve(void) {
    _exit(serve_without_proc() != FOSTER_SYSTEM_ERROR ||
          strstr(foster_last_message(), "nrepl-any-user") == NULL);
}

static void serves_with_option(void) {
    set_variable("FOSTER_OPTIONS", "nrepl-any-user");
    _exit(serve_without_proc() != FOSTER_OK);
}

static void silent_system(void) {
    tap_ok(succeeds_apart(fails_to_serve), "where the system will not say, serving fails");
    tap_ok(succeeds_apart(serves_with_option), "unless the option that it names is given");
}
#else
static void silent_system(void) {
    tap_skip("a system that will not say", "it is made by hiding Linux's /proc");
}
#endif

int main(void) {
    enter_own_folder();
    const bool is_root = geteuid() == 0 && chmod(".", 0777) == 0;
    if (is_root) { /* these fork before any thread starts, as ThreadSanitizer requires */
        closed_peer();
        silent_system();
    } else {
        tap_skip("a client that has closed is not taken for root's",
                 "only root can be another user");
        tap_skip("a system that will not say", "only root can hide /proc");
    }
    if (UNDER_SANITIZER || !CAN_JOIN_FIRST_THREAD) {
        tap_skip("a host whose main thread has exited",
                 "a sanitizer cannot join that thread, nor can musl after a fork");
    } else {
        tap_ok(succeeds_apart(main_thread_exits), "a host whose main thread has exited serves on");
    }
    own_user();
    if (is_root) {
        other_users();
        unprivileged_host();
        any_user();
    } else {
        tap_skip("other users are refused", "only root can be another user");
    }
    return tap_done();
}
