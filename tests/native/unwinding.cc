// A C++ exception, pthread_exit or a cancellation may leave a foreign call that hot code has made.
/* posix: setenv, or unwinding when a thread exits */
#include "tests/support/tap.h"

#include <foster/foster.h>

#include <cstdlib>
#include <pthread.h>
#include <stdexcept>

enum way_out { RETURN, THROW, EXIT, CANCEL };
enum { STEPS = 20000, DEPTH = 3 };

static long (*count_steps)(long);
static int destroyed;

struct counted {
    ~counted() {
        destroyed++;
    }
};

static long step(long way) {
    if (way == THROW) {
        throw std::runtime_error("step");
    }
    if (way == EXIT) {
        pthread_exit(&destroyed);
    }
    if (way == CANCEL) {
        pthread_cancel(pthread_self());
        pthread_testcancel();
    }
    return 1;
}

static void *leave_by(void *way) {
    const counted above_scheme;
    count_steps(*static_cast<way_out *>(way));
    return nullptr;
}

static bool ends_thread(way_out way, void *wanted) {
    const int before = destroyed;
    pthread_t thread{};
    void *result = nullptr;
    return pthread_create(&thread, nullptr, leave_by, &way) == 0 &&
           pthread_join(thread, &result) == 0 && result == wanted && destroyed == before + 1;
}

static bool is_caught() {
    try {
        count_steps(THROW);
    } catch (const std::runtime_error &) {
        return true;
    }
    return false;
}

static bool still_works() {
    return foster_eval("(collect-garbage)", nullptr) == FOSTER_OK &&
           count_steps(RETURN) == STEPS + DEPTH;
}

// The last step leaves, from a loop that is hot by then, under frames that wait for it.
static void check_with(const char *options) {
    foster_fn made = nullptr;
    if (setenv("FOSTER_OPTIONS", options, 1) != 0 || foster_init(nullptr) != FOSTER_OK ||
        foster_register_function("step", reinterpret_cast<foster_fn>(step)) != FOSTER_OK ||
        foster_function("(import (foster ffi) (foster gc))"
                        "(define step (c-function \"long step(long)\"))"
                        "(define (count-steps way depth)"
                        "  (if (> depth 0)"
                        "      (+ 1 (count-steps way (- depth 1)))"
                        "      (do ((i 1 (+ i 1)) (sum 0 (+ sum (step (if (= i 20000) way 0)))))"
                        "          ((> i 20000) sum))))"
                        "(lambda (way) (count-steps way 3))",
                        "long(long)", &made) != FOSTER_OK) {
        tap_bail("%s", foster_last_message());
    }
    count_steps = reinterpret_cast<long (*)(long)>(made);
    tap_ok(still_works(), "%s: the loop counts its steps", options);
    tap_ok(is_caught() && still_works(), "%s: an exception reaches the host's catch", options);
    tap_ok(ends_thread(EXIT, &destroyed) && still_works(),
           "%s: pthread_exit runs the host's destructors", options);
    tap_ok(ends_thread(CANCEL, PTHREAD_CANCELED) && still_works(), "%s: so does a cancellation",
           options);
    tap_int(foster_shutdown(30000), FOSTER_OK, "%s: a shutdown works afterwards", options);
}

int main() {
    check_with("native=no");
    check_with("native=yes");
    check_with("native=always");
    return tap_done();
}
