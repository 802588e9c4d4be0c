/* A write goes in steps, and stdio's lock is held only within a step, which never waits. So the
 * host can always take that lock, and may hold it as it calls Scheme. */
#include "runtime/text/standard.h"

#include "runtime/os/standard.h"
#include "runtime/os/yield.h"

#include <errno.h>

enum { YIELDS = 16, MOST_REFUSALS = YIELDS + 100 };

/* In nanoseconds. A step never waits, so it lasts this long only if its thread has been stopped. */
#define LONGEST_STEP INT64_C(2000000000)

/* What Foster knows of one of the two. */
typedef struct {
    /* A write that is partly done, and keeps the others out until it ends. */
    const void *_Atomic unfinished;
    atomic_bool has_own_bytes; /* stdio's buffer may hold some of Foster's */
    atomic_uint steps;         /* that have stdio's lock, or are about to try it */
} channel;

static channel channels[2];
static atomic_bool exiting;
static atomic_uint forks; /* that are under way */

/* A write, or with no bytes a flush. */
typedef struct {
    FILE *standard;
    const char *bytes;
    size_t size, done;
    bool flushes;
    bool is_last;      /* a flush before a fork or the exit, which no fork holds up */
    unsigned refusals; /* in a row, of its turn at the lock */
    int wait_ms;       /* for room, in the next step */
    int error;
} transfer_job;

static channel *channel_of(const FILE *standard) {
    return &channels[standard == stderr];
}

/* A fork counts itself and then reads `steps`, so one of the two sees the other. */
static bool try_lock(FILE *standard, bool is_last) {
    channel_of(standard)->steps++;
    const bool locked = (is_last || forks == 0) && os_try_lock_standard(standard);
    if (!locked) {
        channel_of(standard)->steps--;
    }
    return locked;
}

static void unlock(FILE *standard) {
    os_unlock_standard(standard);
    channel_of(standard)->steps--;
}

static bool is_next(const transfer_job *job) {
    const void *unfinished = channel_of(job->standard)->unfinished;
    return job->size == 0 || unfinished == NULL || unfinished == job;
}

static void let_others_write(const transfer_job *job) {
    channel *shared = channel_of(job->standard);
    if (shared->unfinished == job) {
        shared->unfinished = NULL;
    }
}

static bool take_turn(const transfer_job *job) {
    if (!is_next(job) || !try_lock(job->standard, job->is_last)) {
        return false;
    }
    if (!is_next(job)) {
        unlock(job->standard);
        return false;
    }
    atomic_bool *has_own_bytes = &channel_of(job->standard)->has_own_bytes;
    if (job->size != 0 && !*has_own_bytes) {
        *has_own_bytes = true;
    }
    return true;
}

static void back_off(unsigned refusals) {
    if (refusals <= YIELDS) {
        os_yield();
    } else {
        os_pause(&(os_request){.timeout_ms = 1});
    }
}

/* A host that keeps the lock for long may be waiting, in Scheme, for this very write to end. */
static void await_turn(transfer_job *job) {
    back_off(++job->refusals);
    if (job->refusals > MOST_REFUSALS) {
        let_others_write(job);
    }
}

static int transfer_locked(transfer_job *job) {
    channel *shared = channel_of(job->standard);
    /* exit may flush stdio without its lock, and so repeat what another thread is writing. */
    os_request request = {.standard = job->standard, .unbuffered = exiting};
    if (job->done < job->size) {
        const size_t left = job->size - job->done;
        request.from = job->bytes + job->done;
        request.size = left < LARGEST_WRITE ? left : LARGEST_WRITE;
        const int error = os_write_standard(&request);
        job->done += request.done;
        if (error != 0 || job->done < job->size) {
            if (job->done > 0) {
                shared->unfinished = job;
            }
            return error != 0 ? error : EAGAIN;
        }
    }
    if (!job->flushes && !request.unbuffered) {
        return 0;
    }
    const int error = os_flush_standard(&request);
    shared->has_own_bytes = error == EAGAIN;
    return error;
}

/* stdout's buffer has only what its device had room for. If stderr took that room, exit would wait
 * for ever to flush the buffer. A failure here is the device's, so stderr's write will report it.
 */
static void flush_stdout_ahead_of_stderr(void) {
    channel *shared = channel_of(stdout);
    if (shared->has_own_bytes && os_standards_share_device() && try_lock(stdout, false)) {
        shared->has_own_bytes = os_flush_standard(&(os_request){.standard = stdout}) == EAGAIN;
        unlock(stdout);
    }
}

/* Leaves EAGAIN in `error` if another step is needed. */
static void step(void *data) {
    transfer_job *job = data;
    if (job->standard == stderr && job->done < job->size) {
        flush_stdout_ahead_of_stderr();
    }
    if (!take_turn(job)) {
        job->error = EAGAIN;
        await_turn(job);
        return;
    }
    job->refusals = 0;
    job->error = transfer_locked(job);
    unlock(job->standard);
    if (job->error == EAGAIN) {
        os_await_standard(&(os_request){.standard = job->standard, .timeout_ms = job->wait_ms});
    }
}

/* `cx` is NULL for a caller that is outside. */
static int run(context *cx, transfer_job job, int64_t deadline) {
    do {
        job.wait_ms = cx != NULL ? device_wait_ms(cx) : POLL_INTERVAL_MS;
        if (cx != NULL) {
            foster_thread_outside(cx->thread, step, &job);
        } else {
            step(&job);
        }
        if (job.error == EAGAIN && cx != NULL && !safepoint(cx)) {
            job.error = SYSTEM_FAILED;
        } else if (job.error == EAGAIN && foster_clock() >= deadline) {
            job.error = READER_TOO_SLOW;
        }
    } while (job.error == EAGAIN);
    let_others_write(&job);
    return job.error;
}

int standard_write(context *cx, FILE *standard, const void *bytes, size_t size) {
    return run(cx, (transfer_job){standard, bytes, size, .flushes = false}, FOSTER_NEVER);
}

int standard_flush(context *cx, FILE *standard, int64_t deadline) {
    return run(cx, (transfer_job){standard, .flushes = true}, deadline);
}

int standard_put(FILE *standard, const void *bytes, size_t size, int64_t deadline) {
    return run(NULL, (transfer_job){standard, bytes, size, .flushes = true}, deadline);
}

static void await_steps(const channel *shared) {
    const int64_t deadline = foster_clock() + LONGEST_STEP;
    for (unsigned refusals = 1; shared->steps != 0 && foster_clock() < deadline; refusals++) {
        back_off(refusals);
    }
}

/* It gives up soon on the host's lock and on a slow reader, but waits for a step of Foster's, whose
 * thread may merely have lost the processor. */
static void flush_own(void) {
    FILE *const both[] = {stdout, stderr};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        await_steps(channel_of(both[i]));
        if (channel_of(both[i])->has_own_bytes) {
            run(NULL, (transfer_job){both[i], .flushes = true, .is_last = true},
                foster_clock() + POLL_INTERVAL_MS * INT64_C(1000000));
        }
    }
}

void standard_at_exit(void) {
    exiting = true;
    flush_own();
}

void standard_before_fork(void) {
    forks++;
    flush_own();
}

void standard_after_fork_in_parent(void) {
    forks--;
}

void standard_after_fork_in_child(void) {
    forks = 0;
    for (size_t i = 0; i < COUNT_OF(channels); i++) {
        channels[i].unfinished = NULL;
        channels[i].steps = 0;
    }
}
