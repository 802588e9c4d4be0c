/* Measures what threads cost: new ones, idle ones, and a great many at once. */
#include "tests/bench/measurements.h"

#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum { NEW_THREADS = 10000, CALLS_A_THREAD = 200, SMALL_STACK = 256 * 1024, SETTLE_MS = 100 };

/* ---- Threads that come and go ---- */

static void *call_once(void *data) {
    const worker *self = data;
    if (self->subject != NULL) {
        call(self->subject, 1);
    }
    return NULL;
}

static double ns_a_thread(const subject *s) {
    const double start = clock_ns();
    start_workers(s, 1, NULL, call_once);
    join_workers(1);
    return clock_ns() - start;
}

void measure_new_threads(const subject *s) {
    static double bare[NEW_THREADS];
    static double calling[NEW_THREADS];
    for (size_t i = 0; i < NEW_THREADS; i++) {
        bare[i] = ns_a_thread(NULL);
        calling[i] = ns_a_thread(s);
    }
    printf("%.0f\n", quantile(calling, NEW_THREADS, 0.5) - quantile(bare, NEW_THREADS, 0.5));
}

/* ---- Threads that called once, and then sit idle ---- */

static pthread_barrier_t together;

static void *call_and_idle(void *data) {
    pthread_barrier_wait(&together);
    pthread_barrier_wait(&together);
    call_once(data);
    pthread_barrier_wait(&together);
    pthread_barrier_wait(&together);
    return NULL;
}

/* Returns how much the resident size grew by their calls. */
static double gather_idlers(const subject *s) {
    call(s, 0);
    pthread_barrier_init(&together, NULL, (unsigned)s->size + 1);
    start_workers(s, s->size, NULL, call_and_idle);
    pthread_barrier_wait(&together);
    const double before = resident_kib();
    pthread_barrier_wait(&together);
    pthread_barrier_wait(&together);
    return resident_kib() - before;
}

static void dismiss_idlers(const subject *s) {
    pthread_barrier_wait(&together);
    join_workers(s->size);
}

void measure_idle_memory(const subject *s) {
    printf("%.1f\n", gather_idlers(s) / (double)s->size);
    dismiss_idlers(s);
}

void measure_pause(const subject *s) {
    gather_idlers(s);
    printf("%.0f\n", ns_a_long_call(s, -1) / 1000);
    dismiss_idlers(s);
}

/* ---- Threads that called once, and then sleep in a system call ---- */

static int alarm_pipe[2];

/* ECL spins for minutes if many threads attach at once. */
static void take_turn(void (*step)(void)) {
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    if (step != NULL) {
        pthread_mutex_lock(&turn);
        step();
        pthread_mutex_unlock(&turn);
    }
}

/* The worker's result is how often its sleep was interrupted. */
static void *call_and_sleep(void *data) {
    worker *self = data;
    take_turn(self->subject->attach);
    call(self->subject, 1);
    pthread_barrier_wait(&together);
    self->result = 0;
    while (poll(&(struct pollfd){.fd = alarm_pipe[0], .events = POLLIN}, 1, -1) < 0) {
        self->result++;
    }
    take_turn(self->subject->detach);
    return NULL;
}

void measure_sleepers(const subject *s) {
    if (pipe(alarm_pipe) != 0) {
        fail("cannot make a pipe");
    }
    pthread_barrier_init(&together, NULL, (unsigned)s->size + 1);
    start_workers(s, s->size, NULL, call_and_sleep);
    pthread_barrier_wait(&together);
    sleep_ms(SETTLE_MS);
    const double ns = ns_a_long_call(s, -1);
    close(alarm_pipe[1]);
    printf("%.0f %.0f\n", ns / 1000, join_workers(s->size));
}

/* ---- Many threads that call at once ---- */

static _Atomic size_t threads_ready;

/* The worker's result is the time at which it finished. It stays alive until all have. */
static void *call_when_released(void *data) {
    worker *self = data;
    threads_ready++;
    pthread_barrier_wait(&together);
    for (long i = 0; i < CALLS_A_THREAD; i++) {
        call(self->subject, i);
    }
    self->result = clock_ns();
    pthread_barrier_wait(&together);
    return NULL;
}

/* The time from the release of fresh threads until the last has finished its calls. */
static double ns_until_all_finish(const subject *s, const pthread_attr_t *attributes) {
    threads_ready = 0;
    start_workers(s, s->size, attributes, call_when_released);
    while (threads_ready < s->size) {
        sleep_ms(1);
    }
    const double release = clock_ns();
    pthread_barrier_wait(&together);
    pthread_barrier_wait(&together);
    join_workers(s->size);
    double finish = release;
    for (size_t i = 0; i < s->size; i++) {
        finish = workers[i].result > finish ? workers[i].result : finish;
    }
    return finish - release;
}

/* A smaller group is repeated until it has made as many calls as the largest would, so that the
 * figure for any size includes its share of collections. */
void measure_many_threads(const subject *s) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0 ||
        pthread_attr_setstacksize(&attributes, SMALL_STACK) != 0) {
        fail("cannot ask for small stacks");
    }
    pthread_barrier_init(&together, NULL, (unsigned)s->size + 1);
    double ns = 0;
    size_t threads = 0;
    for (; threads < MAX_THREADS; threads += s->size) {
        ns += ns_until_all_finish(s, &attributes);
    }
    pthread_attr_destroy(&attributes);
    printf("%.1f\n", ns / (double)(threads * CALLS_A_THREAD));
}
