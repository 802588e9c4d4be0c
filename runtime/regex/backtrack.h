/* Matches by trying one way after another. It places the submatches in a match that the DFA has
 * found, and does all the work for a pattern that is not regular. One thread owns it. */
#ifndef RUNTIME_REGEX_BACKTRACK_H
#define RUNTIME_REGEX_BACKTRACK_H

#include "runtime/regex/frontier.h"

typedef struct {
    const regex_program *program;
    frontier *threads; /* borrowed during each call */
    subject *text;

    text_index
        *found; /* the slots of the latest match; NO_INDEX for a submatch that took no part */

    text_index *slots;      /* the same, on the way that is being tried */
    text_index *last_visit; /* the place at which that way last passed each fork */
    uint32_t *part_threads;
    byte_buffer trail; /* a stack of the ways still to try, and of what to undo before them */

    /* The *memo*: for each place from `memo_start` on, a bit for each fork that was tried there. */
    byte_buffer memo;
    text_index memo_start;
} backtracker;

bool make_backtracker(context *cx, backtracker *self, frontier *threads);

/* Whether the pattern matches exactly that span. These two leave their match in `found`. */
bool backtrack_over(backtracker *self, subject *text, text_span span);

/* Finds the first match that starts at `from` or later. */
bool backtrack_search(backtracker *self, subject *text, text_index from);

#endif
