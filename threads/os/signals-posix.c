/* POSIX signal masks. pthread_sigmask can fail only for an unknown operation. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "threads/os/sys.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

_Static_assert(sizeof(sigset_t) <= sizeof(sys_signal_mask), "sys_signal_mask is too small");

static void mark(int (*change)(sigset_t *, int), sigset_t *set, sys_stop_signals signals) {
    if (signals.suspend > 0) {
        change(set, signals.suspend);
    }
    if (signals.restart > 0) {
        change(set, signals.restart);
    }
}

#ifdef SIGRTMIN
enum { MOST_REAL_TIME_SIGNALS = 64, RESCAN_TIME = 10000000 };

/* A bit for each real-time signal that has a handler, from SIGRTMIN up. Finding out takes a system
 * call for each, so the answer is cached for a few milliseconds, which is less than another runtime
 * takes to start. */
static uint64_t handled_real_time_signals(void) {
    static _Atomic uint64_t handled;
    static _Atomic int64_t stale_at;
    const int64_t now = sys_clock();
    if (now >= stale_at) {
        uint64_t found = 0;
        for (int i = 0; i < MOST_REAL_TIME_SIGNALS && SIGRTMIN + i <= SIGRTMAX; i++) {
            struct sigaction action;
            if (sigaction(SIGRTMIN + i, NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
                action.sa_handler != SIG_IGN) {
                found |= UINT64_C(1) << i;
            }
        }
        handled = found;
        stale_at = now + RESCAN_TIME;
    }
    return handled;
}

/* Other collectors, Mono's for one, stop threads with real-time signals, and wait until each has
 * answered. A thread that blocked those could be waiting for a lock that a stopped thread owns. */
static void spare_other_collectors(sigset_t *set) {
    int number = SIGRTMIN;
    for (uint64_t rest = handled_real_time_signals(); rest != 0; rest >>= 1, number++) {
        if ((rest & 1) != 0) {
            sigdelset(set, number);
        }
    }
}
#else
static void spare_other_collectors(sigset_t *set __attribute__((unused))) {
}
#endif

void sys_signals_defer(sys_stop_signals spared, sys_signal_mask *saved) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT};
    sigset_t set;
    sigfillset(&set);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        sigdelset(&set, faults[i]);
    }
    mark(sigdelset, &set, spared);
    spare_other_collectors(&set);
    sigset_t before;
    sigemptyset(&before);
    pthread_sigmask(SIG_BLOCK, &set, &before);
    memcpy(saved, &before, sizeof before);
}

void sys_signals_restore(const sys_signal_mask *saved) {
    sigset_t set;
    memcpy(&set, saved, sizeof set);
    pthread_sigmask(SIG_SETMASK, &set, NULL);
}

static int if_member(const sigset_t *set, int number) {
    return number > 0 && sigismember(set, number) == 1 ? number : -1;
}

/* Returns those of `signals` that were blocked before. */
static inline sys_stop_signals change_mask(int how, const sigset_t *change,
                                           sys_stop_signals signals) {
    sigset_t before;
    pthread_sigmask(how, change, &before);
    return (sys_stop_signals){if_member(&before, signals.suspend),
                              if_member(&before, signals.restart)};
}

static sigset_t set_of(sys_stop_signals signals) {
    sigset_t set;
    sigemptyset(&set);
    mark(sigaddset, &set, signals);
    return set;
}

sys_stop_signals sys_signals_unblock(sys_stop_signals signals) {
    const sigset_t set = set_of(signals);
    return sys_signals_any(signals) ? change_mask(SIG_UNBLOCK, &set, signals) : signals;
}

void sys_signals_block(sys_stop_signals signals) {
    if (sys_signals_any(signals)) {
        const sigset_t set = set_of(signals);
        pthread_sigmask(SIG_BLOCK, &set, NULL);
    }
}

bool sys_signals_are_blocked(sys_stop_signals signals) {
    return sys_signals_any(signals) && sys_signals_any(change_mask(SIG_BLOCK, NULL, signals));
}
