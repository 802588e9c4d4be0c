/* Builds the DFA's states on demand, and runs it.
 *
 * A search runs forward to find where the match ends, and then backward from there to find where it
 * starts. A state is a list of threads, in *groups* by where they started, the leftmost first. When
 * a group matches, those after it are dropped. A boundary depends on the next character, so a state
 * tells of a match that ended one character ago.
 *
 * To know that a match is the longest, a search may have to read far beyond it, and repeated
 * searches would then take quadratic time. But each thread that outlived the match is *doomed*: it
 * went on to match nothing. So the next search runs those as its first group, where they absorb any
 * new thread that meets them, and it ends when only they are left. No place is then read more often
 * than the program has instructions. */
#include "runtime/regex/dfa.h"

#include "runtime/value/map.h"
#include "runtime/value/mix.h"
#include "runtime/value/work.h"

enum {
    /* How a state goes on. */
    STARTS_THREADS = 1 << 0, /* a match may still start at a later place */
    FIRST_WAY_WINS = 1 << 1,
    RUNS_BACKWARD = 1 << 2,
    MANNER_COUNT = 1 << 3,

    /* What it tells. */
    HAS_MATCHED = 1 << 3,
    IS_FINAL = 1 << 4 /* only doomed threads are left */
};

/* A state's key is its flags, the neighbour that it has just read, and its groups. The first group
 * is the doomed threads, and is the only one that may be empty. */
enum { KEY_FLAGS, KEY_NEIGHBOUR, KEY_GROUPS };

#define END_OF_GROUP UINT32_MAX

typedef struct dfa_state {
    uint32_t flags;
    uint32_t key_length;
    const uint32_t *key;
    struct dfa_state *same_hash;
    struct dfa_state *next[]; /* by column, and then for NO_CHARACTER; NULL until it is known */
} dfa_state;

/* A transition over a character beyond ASCII, or beside one where boundaries matter. */
typedef struct {
    const dfa_state *from;
    dfa_state *to;
    uint32_t character;
    boundaries here;
} wide_transition;

/* The states may take this many bytes, and then all are forgotten. */
enum { BASIC_ROOM = 512 * 1024, ROOM_PER_INSTRUCTION = 256 };

/* The table of wide transitions is made larger whenever it has missed twice its size. */
enum { FIRST_WIDE_COUNT = 32, LAST_WIDE_COUNT = 8192 };

typedef struct {
    map by_hash;
    size_t size;
    dfa_state *starts[MANNER_COUNT][NEIGHBOUR_COUNT];
    wide_transition *wide; /* by hash; a new one replaces an old one */
    size_t wide_count, wide_misses;
} state_cache;

struct dfa {
    const regex_program *program;
    frontier *threads;
    uint32_t edge_column; /* the last */
    uint32_t *key;        /* of the state that is being built */
    uint32_t key_length;
    state_cache known;
};

dfa *make_dfa(context *cx, frontier *threads) {
    const regex_program *program = threads->program;
    const size_t longest_key = KEY_GROUPS + 2 * ((size_t)program->length + 2);
    uint32_t *key = allocate_bytes(cx, longest_key * sizeof *key);
    dfa *made = key != NULL ? allocate(cx, sizeof *made) : NULL;
    if (made != NULL) {
        *made = (dfa){program, threads, program->column_of[ASCII_COUNT - 1] + 1U, .key = key};
    }
    return made;
}

/* ---- States ---- */

/* The state that has the key just built; NULL after a failure. */
static dfa_state *intern_state(dfa *self, subject *text) {
    const size_t key_size = self->key_length * sizeof *self->key;
    uint64_t sum = 0;
    for (uint32_t i = 0; i < self->key_length; i++) {
        sum = mix(sum, self->key[i]);
    }
    const value hash = make_fixnum((intptr_t)(finish_hash(sum) | 1));
    const value first = map_get(&self->known.by_hash, hash);
    dfa_state *same_hash = first != ABSENT ? (dfa_state *)first : NULL;
    for (dfa_state *each = same_hash; each != NULL; each = each->same_hash) {
        if (each->key_length == self->key_length && memcmp(each->key, self->key, key_size) == 0) {
            return each;
        }
    }
    const size_t head_size = sizeof(dfa_state) + (self->edge_column + 1) * sizeof(dfa_state *);
    dfa_state *made = allocate(text->cx, head_size + key_size);
    if (!note_outcome(text,
                      made != NULL && map_set(text->cx, &self->known.by_hash, hash, (value)made))) {
        return NULL;
    }
    made->flags = self->key[KEY_FLAGS];
    made->key_length = self->key_length;
    made->key = memcpy((char *)made + head_size, self->key, key_size);
    made->same_hash = same_hash;
    self->known.size += head_size + key_size;
    return made;
}

/* Forgets all states if they take too much room, and says whether it did. */
static bool make_room(dfa *self) {
    const bool is_full =
        self->known.size > BASIC_ROOM + (size_t)self->program->length * ROOM_PER_INSTRUCTION;
    if (is_full) {
        self->known = (state_cache){0};
    }
    return is_full;
}

static neighbour neighbour_that_matters(const dfa *self, uint32_t c) {
    return self->program->asserted != 0 ? neighbour_of(c) : BESIDE_OTHER;
}

static void add_to_key(dfa *self, uint32_t item) {
    self->key[self->key_length++] = item;
}

static void add_starting_group(dfa *self, uint32_t flags) {
    add_to_key(self, (flags & RUNS_BACKWARD) != 0 ? self->program->forward_length : 0);
    add_to_key(self, END_OF_GROUP);
}

/* The state at `at`, with the doomed threads that `past` knows of, if it is not NULL. */
static dfa_state *starting_state(dfa *self, subject *text, text_index at, uint32_t manner,
                                 const search_history *past) {
    const neighbour behind =
        neighbour_that_matters(self, character_beside(text, at, (manner & RUNS_BACKWARD) == 0));
    dfa_state **usual = &self->known.starts[manner][behind];
    if (past == NULL && *usual != NULL) {
        return *usual;
    }
    make_room(self);
    self->key[KEY_FLAGS] = manner;
    self->key[KEY_NEIGHBOUR] = behind;
    self->key_length = KEY_GROUPS;
    for (uint32_t i = KEY_GROUPS; past != NULL && i < past->after_match->key_length; i++) {
        /* At the match's end, a thread is still at the instruction that has just consumed. */
        const uint32_t pc = past->after_match->key[i];
        if (pc != END_OF_GROUP) {
            add_to_key(self, at == past->match_end ? pc - 1 : pc);
        }
    }
    add_to_key(self, END_OF_GROUP);
    add_starting_group(self, manner);
    dfa_state *made = intern_state(self, text);
    if (past == NULL) {
        *usual = made;
    }
    return made;
}

/* Adds to the key what is left of a group after `c`, and returns the group that follows it. */
static const uint32_t *step_group(dfa *self, subject *text, const uint32_t *group, uint32_t c,
                                  bool first_way_wins) {
    frontier *threads = self->threads;
    const uint32_t first = threads->count;
    for (; *group != END_OF_GROUP; group++) {
        follow_thread(threads, *group);
    }
    const bool is_cut = first_way_wins && threads->goal_rank != GOAL_NOT_REACHED;
    const uint32_t left =
        step_threads(threads, text, first, is_cut ? threads->goal_rank : threads->count, c,
                     self->key + self->key_length);
    self->key_length += left;
    if (left > 0 || self->key_length == KEY_GROUPS) {
        add_to_key(self, END_OF_GROUP);
    }
    return group + 1;
}

static dfa_state *successor(dfa *self, subject *text, const dfa_state *from, uint32_t c,
                            boundaries here) {
    const regex_program *program = self->program;
    uint32_t flags = from->flags % MANNER_COUNT;
    const uint32_t end = (flags & RUNS_BACKWARD) != 0 ? program->length : program->forward_length;
    begin_round(self->threads, end - 1, here, NULL);
    self->key_length = KEY_GROUPS;
    const uint32_t *group = step_group(self, text, from->key + KEY_GROUPS, c, false);
    const uint32_t end_of_doomed = self->key_length;
    /* A doomed thread matches only if the text has been changed meanwhile. */
    self->threads->goal_rank = GOAL_NOT_REACHED;
    while (group < from->key + from->key_length && (flags & HAS_MATCHED) == 0) {
        group = step_group(self, text, group, c, (flags & FIRST_WAY_WINS) != 0);
        if (self->threads->goal_rank != GOAL_NOT_REACHED) {
            flags = (flags & ~(uint32_t)STARTS_THREADS) | HAS_MATCHED;
        }
    }
    if ((flags & STARTS_THREADS) != 0) {
        add_starting_group(self, flags);
    }
    self->key[KEY_FLAGS] = flags | (self->key_length == end_of_doomed ? IS_FINAL : 0);
    self->key[KEY_NEIGHBOUR] = neighbour_that_matters(self, c);
    return may_go_on(text) ? intern_state(self, text) : NULL;
}

/* ---- Transitions ---- */

static dfa_state *wide_successor(dfa *self, subject *text, const dfa_state *from, uint32_t c,
                                 boundaries here) {
    state_cache *known = &self->known;
    if (known->wide_misses >= 2 * known->wide_count && known->wide_count < LAST_WIDE_COUNT) {
        known->wide_count = known->wide == NULL ? FIRST_WIDE_COUNT : 4 * known->wide_count;
        known->wide = allocate(text->cx, known->wide_count * sizeof *known->wide);
        if (!note_outcome(text, known->wide != NULL)) {
            return NULL;
        }
    }
    /* Neighbouring characters get neighbouring entries, so an alphabet does not collide. */
    wide_transition *entry =
        &known->wide[(mix((uintptr_t)from, here) + c) & (known->wide_count - 1)];
    if (entry->from != from || entry->character != c || entry->here != here) {
        known->wide_misses++;
        *entry = (wide_transition){from, successor(self, text, from, c, here), c, here};
    }
    return entry->to;
}

/* The transition over `c`, which is beside `at`, where the state's own table has none yet. */
static dfa_state *find_transition(dfa *self, subject *text, dfa_state *from, text_index at,
                                  uint32_t c) {
    const boundaries asserted = self->program->asserted;
    const neighbour behind = from->key[KEY_NEIGHBOUR], ahead = neighbour_of(c);
    /* A forgotten state gets no link to a new one, or it would keep all later states alive. */
    if (make_room(self)) {
        return successor(self, text, from, c, boundaries_at(text, at, asserted));
    }
    if (behind == BESIDE_WIDE || ahead == BESIDE_WIDE) {
        return wide_successor(self, text, from, c, boundaries_at(text, at, asserted));
    }
    dfa_state **next =
        &from->next[c == NO_CHARACTER ? self->edge_column : self->program->column_of[c]];
    if (*next == NULL) {
        /* The text is not read again: a racing change must not spoil a state for later searches. */
        const bool backward = (from->flags & RUNS_BACKWARD) != 0;
        *next = successor(
            self, text, from, c,
            boundaries_between(backward ? ahead : behind, backward ? behind : ahead, asserted));
    }
    return *next;
}

/* ---- Running ---- */

/* Passes over ASCII characters for as long as they leave the state as it is. No look-up waits for
 * the one before, so this is several times quicker than the general step. */
static inline text_index skip_loops(const dfa *self, const subject *text, const dfa_state *state,
                                    text_index at, text_index limit) {
    const uint8_t *column_of = self->program->column_of;
    const uint32_t *characters = text->characters;
    const text_index stop = limit - at > SLICE_LENGTH ? at + SLICE_LENGTH : limit;
    for (; at < stop; at++) {
        const uint32_t c = __atomic_load_n(&characters[at], __ATOMIC_RELAXED);
        if (c >= ASCII_COUNT || state->next[column_of[c]] != state) {
            break;
        }
    }
    return at;
}

/* Runs from `at` toward `limit`. The result's match_end is the last place where there was a match,
 * or NO_INDEX; its horizon is where the run stopped. */
static inline __attribute__((always_inline)) search_history
run(dfa *self, subject *text, dfa_state *state, text_index at, text_index limit, bool backward) {
    search_history outcome = {.match_end = NO_INDEX};
    for (; state != NULL && may_go_on(text); at = backward ? at - 1 : at + 1) {
        if (!backward && (state->flags & HAS_MATCHED) == 0) {
            at = skip_loops(self, text, state, at, limit);
        }
        const uint32_t c = character_beside(text, at, backward);
        dfa_state *next = c < ASCII_COUNT ? state->next[self->program->column_of[c]] : NULL;
        state = LIKELY(next != NULL) ? next : find_transition(self, text, state, at, c);
        if (state != NULL && (state->flags & HAS_MATCHED) != 0) {
            outcome.match_end = at;
            outcome.after_match = state;
        }
        if (state == NULL || (state->flags & IS_FINAL) != 0 || at == limit) {
            break;
        }
    }
    outcome.horizon = at;
    return outcome;
}

static search_history run_forward(dfa *self, subject *text, text_index from, uint32_t manner,
                                  const search_history *past) {
    return run(self, text, starting_state(self, text, from, manner, past), from, text->length,
               false);
}

bool dfa_matches(dfa *self, subject *text) {
    return run_forward(self, text, 0, 0, NULL).match_end == text->length;
}

bool dfa_search(dfa *self, subject *text, text_index from, search_history *past, text_span *found) {
    const regex_program *program = self->program;
    const uint32_t manner =
        (program->is_anchored ? 0 : STARTS_THREADS) | (program->is_ordered ? FIRST_WAY_WINS : 0);
    /* Doomed threads make for more states, so a short stretch is simply read again. */
    const bool has_read_far = past->horizon > from + program->forward_length;
    const search_history ahead = run_forward(self, text, from, manner, has_read_far ? past : NULL);
    if (ahead.match_end == NO_INDEX || text->has_failed) {
        return false;
    }
    const text_index end = ahead.match_end;
    *past = (search_history){ahead.horizon > past->horizon ? ahead.horizon : past->horizon, end,
                             ahead.after_match};
    dfa_state *last = starting_state(self, text, end, RUNS_BACKWARD, NULL);
    *found = (text_span){run(self, text, last, end, from, true).match_end, end};
    return found->start != NO_INDEX;
}
