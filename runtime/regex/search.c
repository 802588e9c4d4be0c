/* Chooses between the DFA and the backtracker, and turns what they find into Scheme's values. */
#include "runtime/regex/search.h"

#include "runtime/regex/backtrack.h"
#include "runtime/regex/dfa.h"
#include "runtime/value/condition.h"
#include "runtime/value/pair.h"
#include "runtime/value/string.h"
#include "runtime/value/vector.h"

/* A DFA repays its building only on a longer subject than this, or on a second one. An SRE that is
 * passed in place of a regexp never has a second. */
enum { SHORT_SUBJECT = 200 };

enum { USUAL_BATCH = 128 }; /* of matches */

/* All that changes during matching. A thread takes one from the program's idle ones, so that it
 * needs no lock, and puts it back for the sake of the states that its DFA has built. */
typedef struct regex_matcher {
    frontier threads;
    backtracker ways;
    dfa *
        automaton; /* NULL until it is worth having, and always for a pattern that is not regular */
    bool has_run;
} regex_matcher;

typedef struct {
    const regex_request *request;
    regex_matcher *matcher;
    subject text;
    search_history past;
    text_span found;
} search;

static regex_matcher *take_matcher(context *cx, regex_program *program) {
    for (size_t i = 0; i < IDLE_MATCHERS; i++) {
        if (atomic_load_explicit(&program->idle[i], memory_order_relaxed) != NULL) {
            regex_matcher *idle = atomic_exchange(&program->idle[i], NULL);
            if (idle != NULL) {
                return idle;
            }
        }
    }
    regex_matcher *made = allocate(cx, sizeof *made);
    return made != NULL && make_frontier(cx, &made->threads, program) &&
                   make_backtracker(cx, &made->ways, &made->threads)
               ? made
               : NULL;
}

static bool begin_search(context *cx, search *self, const regex_request *request) {
    const size_t length = request->end - request->start;
    if (length > LONGEST_SUBJECT) {
        fail(cx, ERROR_LIMIT, NIL, "the text has more than %lu characters",
             (unsigned long)LONGEST_SUBJECT);
        return false;
    }
    regex_matcher *matcher = take_matcher(cx, request->program);
    if (matcher == NULL) {
        return false;
    }
    *self = (search){.request = request,
                     .matcher = matcher,
                     .text = {.cx = cx,
                              .characters = as_string(request->text)->characters + request->start,
                              .length = (text_index)length}};
    if (matcher->automaton == NULL && request->program->is_regular &&
        (matcher->has_run || length > SHORT_SUBJECT)) {
        matcher->automaton = make_dfa(cx, &matcher->threads);
        return matcher->automaton != NULL;
    }
    return true;
}

/* A failure may have left the matcher in any state, so it is not used again. */
static value end_search(search *self, value result) {
    if (self->text.has_failed) {
        return FAILED;
    }
    self->matcher->has_run = true;
    for (size_t i = 0; i < IDLE_MATCHERS; i++) {
        regex_matcher *none = NULL;
        if (atomic_compare_exchange_strong(&self->request->program->idle[i], &none,
                                           self->matcher)) {
            break;
        }
    }
    return result;
}

static size_t wanted_slots(const search *self) {
    return self->request->wants_submatches ? self->request->program->slot_count : 2;
}

/* Of what the DFA has found. It fails only if the text has been changed meanwhile. */
static bool place_submatches(search *self) {
    return wanted_slots(self) == 2 ||
           backtrack_over(&self->matcher->ways, &self->text, self->found);
}

static bool find_match(search *self, text_index from) {
    regex_matcher *matcher = self->matcher;
    if (matcher->automaton != NULL) {
        return dfa_search(matcher->automaton, &self->text, from, &self->past, &self->found) &&
               place_submatches(self);
    }
    const bool has_matched = backtrack_search(&matcher->ways, &self->text, from);
    self->found = (text_span){matcher->ways.found[0], matcher->ways.found[1]};
    return has_matched;
}

static value index_in_text(const search *self, text_index at) {
    return at != NO_INDEX ? make_fixnum((intptr_t)(self->request->start + at)) : FALSE_VALUE;
}

static value bounds_found(const search *self) {
    const size_t count = wanted_slots(self);
    const value bounds =
        self->text.has_failed ? FAILED : make_vector(self->text.cx, count, FALSE_VALUE);
    if (bounds != FAILED) {
        value *items = as_vector(bounds)->items;
        items[0] = index_in_text(self, self->found.start);
        items[1] = index_in_text(self, self->found.end);
        for (size_t i = 2; i < count; i++) {
            items[i] = index_in_text(self, self->matcher->ways.found[i]);
        }
    }
    return bounds;
}

value regex_match_whole(context *cx, const regex_request *request) {
    search self;
    if (!begin_search(cx, &self, request)) {
        return FAILED;
    }
    self.found = (text_span){0, self.text.length};
    const bool has_matched =
        self.matcher->automaton != NULL
            ? dfa_matches(self.matcher->automaton, &self.text) && place_submatches(&self)
            : backtrack_over(&self.matcher->ways, &self.text, self.found);
    return end_search(&self, has_matched ? bounds_found(&self) : FALSE_VALUE);
}

value regex_find_first(context *cx, const regex_request *request) {
    search self;
    return begin_search(cx, &self, request)
               ? end_search(&self, find_match(&self, 0) ? bounds_found(&self) : FALSE_VALUE)
               : FAILED;
}

/* The next batch will not have this one's history, and may read again all that this one has read
 * ahead or back. That takes linear time in all if each batch moves on by at least as much. */
static bool may_end_batch(const search *self, text_index first, text_index at) {
    const text_index read_ahead = self->past.horizon > at ? self->past.horizon - at : 0;
    return at - first >= read_ahead && at - first >= self->text.look_back;
}

value regex_find_some(context *cx, const regex_request *request, size_t from) {
    search self;
    if (!begin_search(cx, &self, request)) {
        return FAILED;
    }
    list_builder matches = EMPTY_LIST_BUILDER;
    const text_index first = (text_index)(from - request->start);
    text_index at = first;
    for (size_t count = 0;
         at != NO_INDEX && (count < USUAL_BATCH || !may_end_batch(&self, first, at)); count++) {
        const bool has_matched =
            find_match(&self, at) && list_add(cx, &matches, bounds_found(&self));
        const text_index end = self.found.end;
        at = has_matched && end < self.text.length ? end + (self.found.start == end) : NO_INDEX;
    }
    return end_search(&self, cons(cx, index_in_text(&self, at), matches.head));
}
