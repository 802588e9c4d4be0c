/* The life of a procedure's machine code. The interpreter runs the procedure until it is hot, and
 * then one thread compiles it. A *version* that keeps guessing wrong is discarded, and the next is
 * compiled from the feedback that its misses have left. The last version guesses nothing.
 *
 * Discarding only stops new arrivals, since other threads may be running the version. Its memory
 * is freed with the procedure. */
#ifndef RUNTIME_NATIVE_EXIT_VERSIONS_H
#define RUNTIME_NATIVE_EXIT_VERSIONS_H

#include "runtime/bytecode/code.h"

typedef enum {
    NATIVE_WARMING,  /* the interpreter runs it, and counts its heat */
    NATIVE_CHANGING, /* one thread is compiling or discarding a version; others do not wait */
    NATIVE_COMPILED,
    NATIVE_REFUSED /* it cannot be compiled */
} native_stage;

/* Code that is reached late may miss for want of feedback, so a large procedure can need many. */
enum { LAST_VERSION = 63 };

static inline native_state *native_state_of(const code *body) {
    return (native_state *)&body->native;
}

static inline native_stage stage_of(const code *body) {
    return atomic_load_explicit(&native_state_of(body)->stage, memory_order_acquire);
}

/* Whether this thread has taken the procedure from that stage to NATIVE_CHANGING. */
bool begin_change(const code *body, native_stage from);
void end_change(const code *body, native_stage to);

/* Whether the procedure has been interpreted enough to be compiled; if not, counts this visit to a
 * junction. Later versions wait longer, so that compiling stays a small part of the time. */
bool is_hot(const code *body);

/* Discards the procedure's machine code, if it has any that is not the last version. */
void discard_version(const code *body);

/* Counts a wrong guess by that version, and discards the version once it has made several. */
void count_miss(const code *body, unsigned version);

#endif
