/* Several plugins on a thread pool, each in a sandbox. One is reloaded while the pool is calling
 * it, and one does all the harm that it can. */
#include <foster/foster.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORKERS = 4, EVENTS = 4000, PLUGINS = 3, BONUS = 7 };

static const char doubler[] = "(define (on-event n) (* 2 n))";

static const char adjuster_1[] = "(import (scheme base) (host api))\n"
                                 "(define (on-event n) (+ n bonus))";
static const char adjuster_2[] = "(import (scheme base) (host api))\n"
                                 "(define (on-event n) (- n bonus))";

static const char vandal[] =
    "(define hoard '())\n"
    "(define (on-event n)\n"
    "  (case n\n"
    "    ((100) (close-port (current-output-port)) (newline))\n"
    "    ((200) (do () (#f)))\n"
    "    ((300) (let deeper () (+ 1 (deeper))))\n"
    "    ((400) (do () (#f) (set! hoard (cons (make-vector 999) hoard))))\n"
    "    (else n)))";

typedef struct {
    const char *name;
    pthread_mutex_t lock; /* guards the two references, and is not held during a call */
    foster_ref sandbox, on_event;
    atomic_int answers;
} plugin;

static plugin plugins[PLUGINS] = {{.name = "doubler", .lock = PTHREAD_MUTEX_INITIALIZER},
                                  {.name = "adjuster", .lock = PTHREAD_MUTEX_INITIALIZER},
                                  {.name = "vandal", .lock = PTHREAD_MUTEX_INITIALIZER}};
static atomic_int next_event;

static void check(foster_status status) {
    if (status != FOSTER_OK) {
        fprintf(stderr, "%s\n", foster_last_message());
        exit(1);
    }
}

/* Loads a plugin in a new sandbox, and then releases its old one. Calls that are running in the old
 * one finish there. */
static void load(plugin *self, const char *source) {
    const foster_sandbox_options options = {.size = sizeof options,
                                            .imports = "(scheme base) (host api)",
                                            .max_memory = 4 << 20,
                                            .timeout_ms = 1000};
    foster_ref sandbox, on_event;
    check(foster_sandbox(&options, &sandbox));
    check(foster_eval_in(sandbox, self->name, source, NULL));
    check(foster_lookup(sandbox, "on-event", &on_event));

    pthread_mutex_lock(&self->lock);
    foster_release(self->on_event);
    foster_release(self->sandbox);
    self->sandbox = sandbox;
    self->on_event = on_event;
    pthread_mutex_unlock(&self->lock);
}

static void deliver(plugin *self, int event) {
    foster_ref on_event, argument, result;
    pthread_mutex_lock(&self->lock);
    check(foster_retain(self->on_event, &on_event));
    pthread_mutex_unlock(&self->lock);

    check(foster_from_integer(event, &argument));
    const foster_status status = foster_call(on_event, &argument, 1, &result);
    if (status == FOSTER_OK) {
        self->answers++;
    } else {
        printf("event %d: %s: %s\n", event, foster_status_name(status), foster_last_message());
    }
    foster_release(result);
    foster_release(argument);
    foster_release(on_event);
}

static void *work(void *unused) {
    for (int event; (event = next_event++) < EVENTS;) {
        if (event % 1000 == 500) {
            load(&plugins[1], event % 2000 == 500 ? adjuster_2 : adjuster_1);
        }
        for (int i = 0; i < PLUGINS; i++) {
            deliver(&plugins[i], event);
        }
    }
    return unused;
}

int main(void) {
    foster_ref bonus;
    check(foster_init(NULL));
    check(foster_from_integer(BONUS, &bonus));
    check(foster_export("(host api)", "bonus", bonus));
    load(&plugins[0], doubler);
    load(&plugins[1], adjuster_1);
    load(&plugins[2], vandal);

    pthread_t pool[WORKERS];
    for (int i = 0; i < WORKERS; i++) {
        if (pthread_create(&pool[i], NULL, work, NULL) != 0) {
            return 1;
        }
    }
    for (int i = 0; i < WORKERS; i++) {
        pthread_join(pool[i], NULL);
    }

    for (int i = 0; i < PLUGINS; i++) {
        size_t kept;
        check(foster_sandbox_memory(plugins[i].sandbox, &kept));
        printf("%s answered %d of %d events, and keeps %zu KiB\n", plugins[i].name,
               plugins[i].answers, EVENTS, kept / 1024);
    }
    check(
        foster_eval_in(plugins[0].sandbox, NULL, "(write-string \"the ports are open\\n\")", NULL));
    return foster_shutdown(-1) != FOSTER_OK;
}
