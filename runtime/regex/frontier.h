/* Runs many threads in step. The *frontier* is where they wait for the next character, once they
 * have followed every instruction that consumes none. Two threads that meet would do the same from
 * there on, so only the first goes on, and a step takes time linear in the program. */
#ifndef RUNTIME_REGEX_FRONTIER_H
#define RUNTIME_REGEX_FRONTIER_H

#include "runtime/regex/program.h"

#define GOAL_NOT_REACHED UINT32_MAX

typedef struct {
    const regex_program *program;

    uint32_t goal;    /* the pc at which a thread has matched */
    boundaries here;  /* those of the place in the text */
    uint8_t *visited; /* NULL, or a bit for each fork that earlier runs have passed at this place */

    uint32_t *waiting; /* the threads, in order of preference */
    uint32_t count;
    uint32_t goal_rank; /* how many of them come before the one that reached the goal */

    uint32_t *last_round; /* for each pc, the round in which a thread was last there */
    uint32_t round;
    uint32_t *second_ways; /* a stack */
} frontier;

bool make_frontier(context *cx, frontier *self, const regex_program *program);

/* Empties it, for a new place in the text. */
void begin_round(frontier *self, uint32_t goal, boundaries here, uint8_t *visited);

/* Adds what a thread leads to. */
void follow_thread(frontier *self, uint32_t pc);

/* Moves the waiting threads from `first` up to `end` over a character. Those that consume it are
 * stored in `survivors`, and the result is their number. */
uint32_t step_threads(const frontier *self, subject *text, uint32_t first, uint32_t end, uint32_t c,
                      uint32_t *survivors);

/* Sets a fork's bit, and says whether it was clear. */
static inline bool is_first_visit(uint8_t *visited, uint32_t fork) {
    const uint8_t bit = (uint8_t)(1 << (fork % 8));
    const bool is_first = (visited[fork / 8] & bit) == 0;
    visited[fork / 8] |= bit;
    return is_first;
}

#endif
