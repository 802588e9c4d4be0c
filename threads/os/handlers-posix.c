/* Lets the host keep its own handlers of bdwgc's two signals. Until bdwgc is shared it sends no
 * signal, so the host's handlers stay in place. After that, one handler, the relay, passes each
 * signal to whoever it is for. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "threads/os/sys.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <unistd.h>

typedef struct {
    int number; /* negative where bdwgc uses none */
    struct sigaction hosts, collectors;
    atomic_bool is_relayed;
    bool may_chain; /* the host set its handler while the relay was in place */
} route;

static route routes[2] = {{.number = -1}, {.number = -1}};
static atomic_int expected;

static bool is_route(const route *r) {
    return r < routes + 2 && r->number > 0;
}

void sys_handlers_save(sys_stop_signals signals) {
    routes[0].number = signals.suspend;
    routes[1].number = signals.restart;
    for (route *r = routes; is_route(r); r++) {
        sigaction(r->number, NULL, &r->hosts);
    }
}

void sys_handlers_restore(void) {
    for (route *r = routes; is_route(r); r++) {
        sigaction(r->number, &r->hosts, &r->collectors);
    }
}

void sys_handlers_expect(int number) {
    atomic_store(&expected, number);
}

static bool is_set_to(const struct sigaction *action, void (*disposition)(int)) {
    return action->sa_handler == disposition;
}

/* bdwgc sends with pthread_kill, but a system may lose the sender's id or never give it. bdwgc may
 * also send a signal that sys_handlers_expect has not announced. So an unexpected signal is taken
 * to be bdwgc's if it comes from within the process and would otherwise kill the process. */
static bool is_from_collector(const route *r, const siginfo_t *info) {
#ifdef SI_TKILL
    const bool from_within = info->si_code == SI_TKILL && info->si_pid == getpid();
#else
    const bool from_within = info->si_pid == getpid();
#endif
    if (atomic_load(&expected) == r->number) {
        return from_within ||
               (info->si_pid == 0 && (info->si_code == SI_USER || info->si_code < 0));
    }
    return from_within && is_set_to(&r->hosts, SIG_DFL);
}

static void call_handler(const struct sigaction *action, int number, siginfo_t *info,
                         void *context) {
    if ((action->sa_flags & SA_SIGINFO) != 0) {
        action->sa_sigaction(number, info, context);
    } else {
        action->sa_handler(number);
    }
}

/* A handler that took the relay's place may chain back to it. This mark in the signal's si_errno
 * ends that loop. */
enum { RELAYED = INT_MIN };

static void pass_to_host(route *r, siginfo_t *info, void *context) {
    const struct sigaction action = r->hosts;
    if (is_set_to(&action, SIG_DFL)) {
        sigaction(r->number, &action, NULL);
        (void)raise(r->number); /* it is blocked until this handler returns */
    } else if (!is_set_to(&action, SIG_IGN)) {
        if ((action.sa_flags & SA_RESETHAND) != 0) {
            r->hosts = (struct sigaction){.sa_handler = SIG_DFL};
        }
        info->si_errno = r->may_chain ? RELAYED : info->si_errno;
        call_handler(&action, r->number, info, context);
    }
}

static void relay(int number, siginfo_t *info, void *context) {
    const int host_errno = errno;
    route *r = &routes[number == routes[1].number];
    if (info == NULL || info->si_errno == RELAYED) {
        return;
    }
    if (is_from_collector(r, info)) {
        call_handler(&r->collectors, number, info, context);
    } else {
        pass_to_host(r, info, context);
    }
    errno = host_errno;
}

static void install_relay(route *r) {
    struct sigaction action;
    if (sigaction(r->number, NULL, &action) != 0 || action.sa_sigaction == relay) {
        return;
    }
    r->hosts = action;
    r->may_chain = r->is_relayed;
    r->is_relayed = true;
    action = r->collectors;
    action.sa_sigaction = relay;
    action.sa_flags |= SA_SIGINFO;
    sigaction(r->number, &action, NULL);
}

void sys_handlers_share(void) {
    for (route *r = routes; is_route(r); r++) {
        install_relay(r);
    }
}

void sys_handlers_renew(void) {
    for (route *r = routes; is_route(r) && r->is_relayed; r++) {
        install_relay(r);
    }
}
