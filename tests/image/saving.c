/* A save is one instant of a running program, and never spoils the file. A load takes only a whole
 * image. */
#include "tests/image/support.h"
#include "tests/support/system.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#if IS_POSIX
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#endif

enum { THREADS = 4, SAVES = 8, KILLS = 10 };

/* ---- While other threads run ---- */

/* A thread counts in `first` and then in `second`, which a save comes to much later. */
static const char counting[] =
    "(define first (make-vector 4 0))"
    "(define far (append (make-list 20000 0) (list (make-vector 4 0))))"
    "(define second (list-ref far 20000))"
    "(define (count! i)"
    "  (vector-set! first i (+ (vector-ref first i) 1))"
    "  (vector-set! second i (+ (vector-ref second i) 1))"
    "  (vector-ref second i))"
    "(define (widest-gap)"
    "  (apply max (map (lambda (a b) (abs (- a b))) (vector->list first) (vector->list second))))";

static long (*count)(long);
static atomic_long next_index, calls, wrong;
static atomic_bool over;

static void *keep_counting(void *unused) {
    const long index = next_index++;
    for (long expected = 1; !over; expected++, calls++) {
        wrong += count(index) != expected;
    }
    return unused;
}

static const char *numbered(int number) {
    char name[32];
    snprintf(name, sizeof name, "%d.image", number);
    return temporary(name);
}

static void *save_often(void *unused) {
    for (int i = 0; i < SAVES; i++) {
        for (const long goal = calls + 1000; calls < goal || next_index < THREADS;) {
            sched_yield();
        }
        must(foster_save_image(numbered(i), FOSTER_NONE));
    }
    over = true;
    return unused;
}

static void save_under_callbacks(void) {
    foster_fn function;
    pthread_t threads[THREADS + 1];
    must(foster_init(NULL));
    must(foster_eval(counting, NULL));
    must(foster_function("count!", "long(long)", &function));
    count = (long (*)(long))function;
    for (int i = 0; i <= THREADS; i++) {
        if (pthread_create(&threads[i], NULL, i < THREADS ? keep_counting : save_often, NULL)) {
            tap_bail("cannot make a thread");
        }
    }
    for (int i = 0; i <= THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    tap_int(wrong, 0, "callbacks go on, unharmed, while a C thread saves");

    int torn = 0, later = 0;
    for (int64_t i = 0, before = 0; i < SAVES; i++) {
        must(foster_load_image(numbered((int)i)));
        const int64_t total = integer_of("(apply + (vector->list first))");
        torn += integer_of("(widest-gap)") > 1;
        later += total > before;
        before = total;
    }
    tap_int(torn, 0, "each image is of one instant");
    tap_int(later, SAVES, "and of a later one than the last");
    must(foster_shutdown(-1));
}

/* ---- Refusals ---- */

static void refuse_spoiled(void) {
    must(foster_init(NULL));
    must(foster_eval("(define (answer) 1)", NULL));
    must(foster_save_image(temporary("small.image"), FOSTER_NONE));
    must(foster_eval("(define (answer) 2)", NULL));
    const contents image = read_whole(temporary("small.image"));

    size_t right = 0, tried = 0;
    for (size_t size = 1; size < image.size; size += 1 + size / 50, tried++) {
        right += foster_load_image_bytes(image.bytes, size) == FOSTER_TRUNCATED_IMAGE;
    }
    tap_ok(tried > 100 && right == tried, "an image that is cut short anywhere is refused as that");

    right = tried = 0;
    for (size_t at = 0; at < image.size; at += 1 + at / 50, tried++) {
        const foster_status wanted = at < 8    ? FOSTER_NOT_AN_IMAGE
                                     : at < 12 ? FOSTER_NEWER_IMAGE
                                               : FOSTER_DAMAGED_IMAGE;
        image.bytes[at] ^= 0x40;
        right += foster_load_image_bytes(image.bytes, image.size) == wanted;
        image.bytes[at] ^= 0x40;
    }
    tap_ok(right == tried, "one that is altered is foreign, newer or damaged, by where");
    tap_int(foster_load_image_bytes(image.bytes, image.size + 1), FOSTER_DAMAGED_IMAGE,
            "one that is too long is damaged");
    tap_int(foster_load_image("README.md"), FOSTER_NOT_AN_IMAGE, "another file is no image");
    tap_int(foster_load_image(temporary("none")), FOSTER_SYSTEM_ERROR, "a missing one is an error");
    tap_int(integer_of("(answer)"), 2, "none of them changed anything");
    must(foster_load_image_bytes(image.bytes, image.size));
    tap_int(integer_of("(answer)"), 1, "and the whole one does");
    must(foster_shutdown(-1));

    const foster_options options = {.size = sizeof options, .image = image.bytes, .image_size = 99};
    tap_int(foster_init(&options), FOSTER_TRUNCATED_IMAGE, "foster_init refuses with that status");
    tap_int(foster_eval("1", NULL), FOSTER_NOT_RUNNING, "and does not start");
    free(image.bytes);
}

static void miss_host_procedure(void) {
    must(foster_init(NULL));
    must(foster_define_procedure(FOSTER_GLOBAL, "host-add", 2, 2, add_integers, NULL));
    must(foster_save_image(temporary("host.image"), FOSTER_NONE));
    must(foster_shutdown(-1));
    must(foster_init(NULL));
    must(foster_load_image(temporary("host.image")));
    tap_int(foster_eval("(host-add 1 2)", NULL), FOSTER_RAISED, "a missing host procedure raises");
    tap_contains(foster_last_message(), "host-add", "by name");
    must(foster_shutdown(-1));
}

/* ---- A load into a world that is in use ---- */

static void define_version(int number) {
    char source[1000];
    snprintf(source, sizeof source,
             "(define-library (shop) (export price tag) (import (scheme base))"
             "  (begin (define (rate) %d) (define (price n) (* n (rate)))"
             "         (define-syntax tag (syntax-rules () ((_) (+ %d (rate)))))))"
             "(import (shop) (srfi 69))"
             "(define (handle n) (+ (price n) %d))"
             "(define (spread key) (* key %d))"
             "(define table (make-hash-table = (lambda (key . bound) (spread key))))"
             "(hash-table-set! table 77 %d)",
             number, number, number, number, number);
    must(foster_eval(source, NULL));
}

static void load_over_running_code(void) {
    must(foster_init(NULL));
    define_version(2);
    must(foster_eval("(define (ask) from-host)", NULL));
    must(foster_save_image(temporary("newer.image"), FOSTER_NONE));
    must(foster_shutdown(-1));

    must(foster_init(NULL));
    define_version(1);
    must(foster_eval("(define from-host 5) (define (old-caller) (handle 100))"
                     "(define-library (till) (export ring label) (import (scheme base) (shop))"
                     "  (begin (define (ring) (price 10))"
                     "         (define-syntax label (syntax-rules () ((_) (tag))))))"
                     "(import (till))",
                     NULL));
    foster_fn named;
    must(foster_callback_named(FOSTER_GLOBAL, "handle", "long(long)", NULL, &named));
    must(foster_load_image(temporary("newer.image")));
    tap_int(((long (*)(long))named)(10), 22, "a named callback follows a load");
    tap_int(integer_of("(old-caller)"), 202, "so does code that was there before");
    tap_int(integer_of("(ring)"), 20, "and a library's importers");
    tap_int(integer_of("(label)"), 4, "which get its macros too");
    tap_int(integer_of("(ask)"), 5, "a variable that the image only uses keeps its value");
    tap_int(integer_of("(hash-table-ref table 77)"), 2, "a table is hashed by the image's code");
    define_version(3);
    tap_int(integer_of("(+ (ring) (old-caller))"), 333, "all of them go on sharing variables");
    must(foster_shutdown(-1));
}

/* ---- A save after reloads ---- */

static void define_stock(void) {
    must(foster_eval("(define-library (stock) (export level get put!) (import (scheme base))"
                     "  (begin (define level 1) (define (get) level)"
                     "         (define (put! n) (set! level n))))"
                     "(import (stock))",
                     NULL));
}

static void check_one_variable(const char *when) {
    tap_int(integer_of("level"), 5, "%s, a reloaded library's variable has its value", when);
    tap_int(integer_of("(set! level 6) (+ (get) (older-get))"), 12,
            "the code of each version sees an importer's set!");
    tap_int(integer_of("(put! 7) level"), 7, "and an importer sees the library's");
}

static void save_after_reloads(void) {
    must(foster_init(NULL));
    define_stock();
    define_stock();
    must(foster_eval("(define older-get get)", NULL));
    define_stock();
    must(foster_eval("(put! 5)", NULL));
    must(foster_save_image(temporary("reloaded.image"), FOSTER_NONE));
    must(foster_eval("(put! 0) (define running-get get)", NULL));
    must(foster_load_image(temporary("reloaded.image")));
    check_one_variable("in the world that saved it");
    tap_int(integer_of("(running-get)"), 7, "as does reloaded code from before the load");
    must(foster_shutdown(-1));

    must(foster_init(NULL));
    must(foster_load_image(temporary("reloaded.image")));
    check_one_variable("in a new world");
    must(foster_shutdown(-1));
}

/* ---- A save that is cut off ---- */

#if IS_POSIX
static bool is_whole(const char *path) {
    const contents image = read_whole(path);
    const bool whole = foster_check_image(image.bytes, image.size) == FOSTER_OK;
    free(image.bytes);
    return whole;
}

static bool dies_at_failure;

/* A save that fails removes its draft. To die just before that is to die within the writing. */
int unlink(const char *name) {
    if (dies_at_failure) {
        kill(getpid(), SIGKILL);
    }
    return unlinkat(AT_FDCWD, name, 0);
}

/* Past the limit a write fails, as on a full disk. */
static pid_t save_within(rlim_t limit, bool dies) {
    const pid_t child = fork();
    if (child == 0) {
        dies_at_failure = dies;
        _exit(setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit, limit}) != 0 ||
              foster_save_image(temporary("kept.image"), FOSTER_NONE) != FOSTER_SYSTEM_ERROR);
    }
    return child;
}

static void cut_saves_off(void) {
    must(foster_init(NULL));
    must(foster_eval("(define data (bytevector))", NULL));
    must(foster_save_image(temporary("kept.image"), FOSTER_NONE));
    must(foster_eval("(define data (make-bytevector 1000000 7))", NULL));

    tap_ok(exits_cleanly(save_within(500000, false)), "a save with no room is an error");
    tap_ok(is_whole(temporary("kept.image")), "which leaves the old file whole");
    int killed = 0;
    for (int i = 0; i < KILLS; i++) {
        int status = 0;
        waitpid(save_within((rlim_t)i * 100000, true), &status, 0);
        killed += WIFSIGNALED(status) && is_whole(temporary("kept.image"));
    }
    tap_int(killed, KILLS, "so does a process that is killed at any point of the writing");
    must(foster_load_image(temporary("kept.image")));
    tap_int(integer_of("(bytevector-length data)"), 0, "it is still the old image");
    must(foster_shutdown(-1));
}
#else
static void cut_saves_off(void) {
    tap_skip("a save that is cut off", "Windows has no fork");
}
#endif

int main(void) {
    save_under_callbacks();
    refuse_spoiled();
    miss_host_procedure();
    load_over_running_code();
    save_after_reloads();
    cut_saves_off();
    return tap_done();
}
