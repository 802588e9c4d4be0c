/* A seccomp filter that kills for membarrier does not kill the host, and one that allows it, as a
 * container's does, costs entries no fence. */
/* posix: seccomp */
#include "tests/threads/tiny.h"

#ifdef __linux__
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

static const char *program;
static uint32_t action;

/* For all of the process's threads. */
static bool filter(uint32_t call_number, uint32_t verdict) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call_number, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, verdict),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog whole = {COUNT(steps), steps};
    return prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 &&
           syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &whole) == 0;
}

static bool fenced;

static void note_fence(foster_thread *thread) {
    fenced = (thread->request & FOSTER_REQUEST_FENCE) != 0;
}

static void collect_beside_others(void) {
    under_collection(2, call_once);
    for (int i = 0; i < 3; i++) {
        on_threads(1, call_once);
        call(work_and_collect);
    }
    call(note_fence);
}

static void never_called(int number) {
    _exit(number);
}

/* As the program's second self, which started under a filter. */
static int run_filtered(bool fence_wanted) {
    signal(SIGCHLD, never_called);
    signal(SIGSYS, never_called);
    collect_beside_others();
    REQUIRE(fenced == fence_wanted);
    REQUIRE(waitpid(-1, NULL, __WALL | WNOHANG) < 0 && errno == ECHILD);
    fflush(stdout);
    _exit(0);
}

static void launched_under_filter(void) {
    REQUIRE(filter(SYS_membarrier, action));
    execl(program, program, action == SECCOMP_RET_ALLOW ? "barrier" : "fence", (char *)NULL);
    _exit(1);
}

static void filters_itself(void) {
    REQUIRE(filter(SYS_membarrier, action));
    collect_beside_others();
    REQUIRE(fenced);
}

static void filters_itself_later(void) {
    start_tiny(0);
    call(work);
    REQUIRE(filter(SYS_membarrier, action));
    collect_beside_others();
    REQUIRE(fenced);
}

static void installs_filter(void) {
    _exit(!filter(SYS_membarrier, SECCOMP_RET_ALLOW));
}

int main(int argc, char **argv) {
    if (argc > 1) {
        return run_filtered(strcmp(argv[1], "fence") == 0);
    }
    program = argv[0];
    if (!was_built("threads/os/barrier-linux.o")) {
        tap_skip("seccomp filters", "this build has no barrier");
        return tap_done();
    }
    if (!succeeds_apart(installs_filter)) {
        tap_skip("seccomp filters", "this system lets no filter be installed");
        return tap_done();
    }
#ifndef __GLIBC__
    tap_skip("seccomp filters", "musl's pthread_create calls membarrier itself");
    return tap_done();
#endif
    const bool inherited = prctl(PR_GET_SECCOMP, 0L, 0L, 0L, 0L) != 0;
    action = SECCOMP_RET_ALLOW;
    claim("under a launcher's filter that allows it, the barrier is used", launched_under_filter);
    action = SECCOMP_RET_KILL_THREAD;
    claim("a launcher's filter that kills the thread is survived", launched_under_filter);
    action = SECCOMP_RET_TRAP;
    claim("so is one that traps, unseen by the host's handlers", launched_under_filter);
    action = SECCOMP_RET_KILL_PROCESS;
    claim("and one that kills the process", launched_under_filter);
    claim("the host may install such a filter itself", filters_itself);
    claim_unless(inherited, "a second filter cannot be told from the one that the test began with",
                 "and may do so after init", filters_itself_later);
    return tap_done();
}
#else
int main(void) {
    tap_skip("seccomp filters", "they are Linux's");
    return tap_done();
}
#endif
