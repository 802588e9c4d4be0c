/* The backtracking matcher.
 *
 * Without back references, what can follow depends only on the instruction and the place. So the
 * memo lets each fork be tried once at each place, and the time is linear in the text. With them,
 * and inside a look-around, a fork only refuses a way that has come round to it without consuming.
 *
 * C recurses only as deep as look-arounds nest. */
#include "runtime/regex/backtrack.h"

#include "runtime/regex/tree.h"
#include "runtime/value/recursion.h"
#include "runtime/value/work.h"

/* A trail or a memo that has grown past this many bytes is not kept for the next match. */
enum { LARGEST_KEPT = 16 * 1024 };

enum { MEMO_STEP = 64 }; /* in bytes: how much more of the memo is cleared than is needed */

typedef enum {
    TRY_WAY,       /* at the pc `index`, from each place from `second` down to `first` */
    UNDO_SUBMATCH, /* the slot `index` and the next get `first` and `second` */
    UNDO_VISIT     /* the fork `index` was last passed at `first` */
} trail_kind;

typedef struct {
    uint32_t kind : 2, index : 30;
    text_index first, second;
} trail_entry;

typedef struct {
    text_index limit; /* no character beyond this is consumed */
    bool must_reach_limit, wants_longest, is_backward, is_look, uses_memo;
} attempt;

static bool explore(backtracker *self, const attempt *how, uint32_t pc, text_index at);

bool make_backtracker(context *cx, backtracker *self, frontier *threads) {
    const regex_program *program = threads->program;
    const size_t places = 2 * (size_t)program->slot_count + program->fork_count;
    uint32_t *arrays = allocate_bytes(cx, (places + program->forward_length) * sizeof *arrays);
    if (arrays == NULL) {
        return false;
    }
    *self = (backtracker){.program = program,
                          .threads = threads,
                          .found = arrays,
                          .slots = arrays + program->slot_count,
                          .last_visit = arrays + 2 * (size_t)program->slot_count,
                          .part_threads = arrays + places};
    return fill_bytes(cx, arrays, (uint8_t)NO_INDEX, places * sizeof *arrays);
}

/* ---- The trail ---- */

static trail_entry *entry_at(const backtracker *self, size_t offset) {
    return (void *)(self->trail.bytes + offset);
}

static trail_entry *top_entry(const backtracker *self) {
    return entry_at(self, self->trail.size - sizeof(trail_entry));
}

static inline bool push(backtracker *self, trail_entry entry) {
    if (LIKELY(self->trail.capacity - self->trail.size >= sizeof entry)) {
        self->trail.size += sizeof entry;
    } else if (!note_outcome(self->text,
                             buffer_extend(self->text->cx, &self->trail, sizeof entry) != NULL)) {
        return false;
    }
    *top_entry(self) = entry;
    return true;
}

static void undo(backtracker *self, const trail_entry *entry) {
    if (entry->kind == UNDO_SUBMATCH) {
        self->slots[entry->index] = entry->first;
        self->slots[entry->index + 1] = entry->second;
    } else if (entry->kind == UNDO_VISIT) {
        self->last_visit[entry->index] = entry->first;
    }
}

/* Goes back to the latest way above `base` that has not been tried. */
static bool take_next_way(backtracker *self, size_t base, uint32_t *pc, text_index *at) {
    while (self->trail.size > base && may_go_on(self->text)) {
        trail_entry *top = top_entry(self);
        if (top->kind == TRY_WAY) {
            *pc = top->index;
            *at = top->second--;
            self->trail.size -= *at == top->first ? sizeof *top : 0;
            return true;
        }
        undo(self, top);
        self->trail.size -= sizeof *top;
    }
    return false;
}

/* Gives up the ways above `base`. If the submatches stand, so do the entries that undo them. */
static void abandon_ways(backtracker *self, size_t base, bool keeps_submatches) {
    const size_t end = self->trail.size, step = sizeof(trail_entry);
    for (size_t offset = end; offset > base && may_go_on(self->text); offset -= step) {
        const trail_entry *entry = entry_at(self, offset - step);
        if (!keeps_submatches || entry->kind != UNDO_SUBMATCH) {
            undo(self, entry);
        }
    }
    self->trail.size = base;
    for (size_t offset = base; keeps_submatches && offset < end && may_go_on(self->text);
         offset += step) {
        if (entry_at(self, offset)->kind == UNDO_SUBMATCH) {
            push(self, *entry_at(self, offset));
        }
    }
}

/* ---- Forks ---- */

static size_t memo_row_size(const backtracker *self) {
    return self->program->fork_count / 8 + 1;
}

static bool extend_memo(backtracker *self, text_index at) {
    context *cx = self->text->cx;
    const size_t more =
        array_size(MEMO_STEP, (size_t)(at - self->memo_start) + 1, memo_row_size(self)) -
        self->memo.size;
    void *added = buffer_extend(cx, &self->memo, more);
    return note_outcome(self->text, added != NULL && fill_bytes(cx, added, 0, more));
}

/* NULL after a failure. */
static inline uint8_t *memo_row(backtracker *self, text_index at) {
    const uint64_t offset = (uint64_t)(at - self->memo_start) * memo_row_size(self);
    return offset + memo_row_size(self) <= self->memo.size || extend_memo(self, at)
               ? self->memo.bytes + offset
               : NULL;
}

static bool pass_fork(backtracker *self, const attempt *how, uint32_t fork, text_index at) {
    if (how->uses_memo) {
        uint8_t *visited = memo_row(self, at);
        return visited != NULL && is_first_visit(visited, fork);
    }
    const text_index last = self->last_visit[fork];
    self->last_visit[fork] = at;
    return last != at && push(self, (trail_entry){UNDO_VISIT, fork, last, 0});
}

/* ---- Instructions ---- */

/* Leaves a way on the trail for each place at which the part can end, the furthest on top. */
static void push_part_ends(backtracker *self, const attempt *how, uint32_t pc, text_index at) {
    const regex_instruction *part = &self->program->code[pc];
    frontier *threads = self->threads;
    const size_t base = self->trail.size;
    self->part_threads[0] = pc + 1;
    for (uint32_t count = 1; count > 0; at++) {
        begin_round(threads, part->target, boundaries_at(self->text, at, part->operand),
                    how->uses_memo ? memo_row(self, at) : NULL);
        for (uint32_t i = 0; i < count; i++) {
            follow_thread(threads, self->part_threads[i]);
        }
        if (threads->goal_rank != GOAL_NOT_REACHED) {
            if (self->trail.size > base && top_entry(self)->second + 1 == at) {
                top_entry(self)->second = at;
            } else {
                push(self, (trail_entry){TRY_WAY, part->target, at, at});
            }
        }
        const uint32_t c =
            at != how->limit ? character_beside(self->text, at, false) : NO_CHARACTER;
        count = step_threads(threads, self->text, 0, threads->count, c, self->part_threads);
    }
}

/* The next character, which `at` moves over; or NO_CHARACTER. */
static uint32_t take_character(const backtracker *self, const attempt *how, text_index *at) {
    if (*at == how->limit) {
        return NO_CHARACTER;
    }
    const uint32_t c = character_beside(self->text, *at, how->is_backward);
    *at = how->is_backward ? *at - 1 : *at + 1;
    return c;
}

static bool take_backref(backtracker *self, const attempt *how, const regex_instruction *backref,
                         text_index *at) {
    const text_index *ends = &self->slots[2 * (size_t)backref->operand];
    if (ends[0] == NO_INDEX ||
        ends[1] - ends[0] > (how->is_backward ? *at - how->limit : how->limit - *at)) {
        return false;
    }
    for (text_index i = 0; i < ends[1] - ends[0]; i++) {
        const text_index source = how->is_backward ? ends[1] - i : ends[0] + i;
        if (!may_go_on(self->text) ||
            !are_same_characters(character_beside(self->text, source, how->is_backward),
                                 take_character(self, how, at), backref->target)) {
            return false;
        }
    }
    return true;
}

static bool look_around(backtracker *self, uint32_t pc, text_index at) {
    const uint32_t variant = self->program->code[pc].operand;
    const bool is_behind = (variant & LOOK_BEHIND) != 0, is_negated = (variant & LOOK_NEGATED) != 0;
    const attempt how = {
        .limit = is_behind ? 0 : self->text->length, .is_backward = is_behind, .is_look = true};
    const size_t base = self->trail.size;
    if (!note_outcome(self->text, room_to_recurse(self->text->cx))) {
        return false;
    }
    const bool has_matched = explore(self, &how, pc + 1, at);
    abandon_ways(self, base, !is_negated);
    return has_matched != is_negated;
}

/* One entry undoes both ends. A way back into the submatch passes its end again before any use. */
static bool open_submatch(backtracker *self, uint32_t slot, text_index at) {
    const uint32_t start = slot - slot % 2;
    const trail_entry before = {UNDO_SUBMATCH, start, self->slots[start], self->slots[start + 1]};
    self->slots[slot] = at;
    return push(self, before);
}

/* Follows one way, and says whether it ends in a match. */
static bool follow_way(backtracker *self, const attempt *how, uint32_t pc, text_index *at) {
    for (bool holds = true; holds && may_go_on(self->text);) {
        const regex_instruction *now = &self->program->code[pc++];
        switch (now->opcode) {
        case RX_CHARACTER:
        case RX_SET: {
            const uint32_t c = take_character(self, how, at);
            holds = c != NO_CHARACTER && consumes(now, c);
            break;
        }
        case RX_BOUNDARY:
            holds = boundaries_at(self->text, *at, now->operand) != 0;
            break;
        case RX_JUMP:
            pc = now->target;
            break;
        case RX_SPLIT:
            holds = pass_fork(self, how, now->fork, *at) &&
                    push(self, (trail_entry){TRY_WAY, now->target, *at, *at});
            pc = now->operand;
            break;
        case RX_PART:
            if (pass_fork(self, how, now->fork, *at)) {
                push_part_ends(self, how, pc - 1, *at);
            }
            return false;
        case RX_OPEN:
            holds = open_submatch(self, now->operand, *at);
            break;
        case RX_CLOSE:
            self->slots[now->operand] = *at;
            break;
        case RX_BACKREF:
            holds = take_backref(self, how, now, at);
            break;
        case RX_LOOK:
            holds = look_around(self, pc - 1, *at);
            pc = now->target;
            break;
        case RX_MATCH:
            return !how->must_reach_limit || *at == how->limit;
        }
    }
    return false;
}

/* ---- Matching ---- */

/* Tries each way from an instruction. After a match, the rest may still be on the trail. */
static bool explore(backtracker *self, const attempt *how, uint32_t pc, text_index at) {
    const size_t base = self->trail.size;
    const text_index start = at;
    bool has_matched = false;
    do {
        if (!follow_way(self, how, pc, &at) || (has_matched && at <= self->found[1])) {
            continue;
        }
        has_matched = true;
        if (!how->is_look) {
            memcpy(self->found, self->slots, self->program->slot_count * sizeof *self->slots);
            self->found[0] = start;
            self->found[1] = at;
        }
        if (!how->wants_longest || at == how->limit) {
            break;
        }
    } while (take_next_way(self, base, &pc, &at));
    return has_matched;
}

static void release_if_large(byte_buffer *buffer) {
    if (buffer->capacity > LARGEST_KEPT) {
        *buffer = (byte_buffer){0};
    }
}

/* What failed from one start fails from the next too, so they share the memo. */
static bool try_starts(backtracker *self, subject *text, attempt how, text_index first,
                       text_index last) {
    how.uses_memo = !self->program->has_backref;
    self->text = text;
    self->memo.size = 0;
    self->memo_start = first;
    bool has_matched = false;
    for (text_index start = first; !has_matched && start <= last && may_go_on(text); start++) {
        if ((uint64_t)(start - self->memo_start) * memo_row_size(self) >= self->memo.size) {
            self->memo.size = 0;
            self->memo_start = start;
        }
        has_matched = explore(self, &how, 0, start);
    }
    abandon_ways(self, 0, false);
    release_if_large(&self->trail);
    release_if_large(&self->memo);
    self->threads->visited = NULL; /* which would keep the memo alive */
    self->text = NULL;
    return has_matched;
}

bool backtrack_over(backtracker *self, subject *text, text_span span) {
    const attempt how = {.limit = span.end, .must_reach_limit = true};
    return try_starts(self, text, how, span.start, span.start);
}

bool backtrack_search(backtracker *self, subject *text, text_index from) {
    const attempt how = {.limit = text->length, .wants_longest = !self->program->is_ordered};
    return try_starts(self, text, how, from, self->program->is_anchored ? from : text->length);
}
