/* Finds where the matches of a regular pattern lie, with one look-up for most characters. The
 * deterministic automaton (DFA) that does so is built as the text needs it. One thread owns it. */
#ifndef RUNTIME_REGEX_DFA_H
#define RUNTIME_REGEX_DFA_H

#include "runtime/regex/frontier.h"

typedef struct dfa dfa;

/* What the searches so far have learnt of a subject. It starts as zeroes. */
typedef struct {
    text_index horizon;                  /* the furthest place that they have read */
    text_index match_end;                /* of the latest match */
    const struct dfa_state *after_match; /* the state one character beyond that */
} search_history;

/* NULL if the heap is full. It borrows the frontier during each call. */
dfa *make_dfa(context *cx, frontier *threads);

/* Whether the whole subject matches. */
bool dfa_matches(dfa *self, subject *text);

/* Finds the first match that starts at `from` or later. After a match, the next search with the
 * same history must be from its end, or from one character further. */
bool dfa_search(dfa *self, subject *text, text_index from, search_history *past, text_span *found);

#endif
