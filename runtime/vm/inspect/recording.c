/* Records a stack walk. A cycle of frames that repeats is *folded* as the walk goes: it is stored
 * once, with a repeat count. If the recording is still too long, its middle is omitted. */
#include "runtime/vm/inspect/recording.h"

#include "runtime/value/work.h"

#include <string.h>

enum {
    INNER_ITEMS = 64,
    OUTER_ITEMS = 32,
    FEWEST_FOLDED = 3, /* a shorter repeat is easier to read written out */
    WIDEST_HOST_SPAN = 1 << 25
};

trace_item host_item(const void *address, const activation *outer) {
    const uintptr_t low = (uintptr_t)address & ~(uintptr_t)NUMBER_TAG_MASK;
    const uintptr_t size = outer != NULL ? foreign_call_address(outer) - low : 0;
    return make_item(ITEM_HOST, (value)low, size < WIDEST_HOST_SPAN ? size : WIDEST_HOST_SPAN);
}

static bool is_same(trace_item a, trace_item b) {
    return a.detail == b.detail && (a.subject == b.subject || kind_of_item(a) == ITEM_HOST);
}

static size_t frames_in(trace_item item) {
    switch (kind_of_item(item)) {
    case ITEM_REPEAT:
        return (size_t)fixnum_of(item.subject) * number_of_item(item);
    case ITEM_OMITTED:
        return (size_t)fixnum_of(item.subject);
    default:
        return kind_of_item(item) != ITEM_HOST;
    }
}

/* The index of the first item to keep after the omitted middle. It is chosen so that no ITEM_REPEAT
 * loses part of its cycle. */
static size_t start_of_outer_end(const recording *self) {
    const size_t cut = MOST_ITEMS - OUTER_ITEMS;
    for (size_t i = cut; i < cut + LONGEST_CYCLE; i++) {
        if (kind_of_item(self->items[i]) == ITEM_REPEAT &&
            i - number_of_item(self->items[i]) < cut) {
            return i + 1;
        }
    }
    return cut;
}

static void omit_middle(recording *self) {
    const size_t cut = start_of_outer_end(self);
    size_t omitted = 0;
    for (size_t i = INNER_ITEMS; i < cut; i++) {
        omitted += frames_in(self->items[i]);
    }
    const size_t resumed = INNER_ITEMS + 1;
    self->items[INNER_ITEMS] = make_item(ITEM_OMITTED, make_fixnum((intptr_t)omitted), 0);
    memmove(&self->items[resumed], &self->items[cut], (self->count - cut) * sizeof(trace_item));
    self->count -= cut - resumed;
    self->floor = self->floor > cut ? self->floor - (cut - resumed) : resumed;
}

static inline void append(recording *self, trace_item item) {
    if (UNLIKELY(self->count == MOST_ITEMS)) {
        omit_middle(self);
    }
    self->items[self->count++] = item;
}

static void end_cycle(recording *self) {
    trace_item cycle[LONGEST_CYCLE];
    const size_t period = self->period;
    memcpy(cycle, &self->items[self->count - period], period * sizeof(trace_item));
    size_t unfolded = self->times * period + self->phase;
    if (self->times > 1 && self->times * period >= FEWEST_FOLDED) {
        append(self, make_item(ITEM_REPEAT, make_fixnum((intptr_t)self->times), period));
        self->floor = self->count;
        unfolded = self->phase;
    }
    for (size_t i = 0; i < unfolded; i++) {
        append(self, cycle[i % period]);
    }
    self->period = 0;
}

static bool ends_twice_with(const recording *self, size_t period) {
    const trace_item *second = &self->items[self->count - period];
    const trace_item *first = second - period;
    for (size_t i = period; i-- > 0;) {
        if (!is_same(first[i], second[i])) {
            return false;
        }
    }
    return true;
}

static void look_for_cycle(recording *self) {
    const size_t half = (self->count - self->floor) / 2;
    const size_t longest = half < LONGEST_CYCLE ? half : LONGEST_CYCLE;
    for (size_t period = 1; period <= longest; period++) {
        if (ends_twice_with(self, period)) {
            self->count -= period;
            self->period = period;
            self->times = 1;
            self->phase = 0;
            return;
        }
    }
}

/* A quick filter before the search for a cycle. Notes the item's number. False means that the
 * number is new, so the item cannot complete a cycle. True means that the number may have been seen
 * before. */
static bool may_have_come_before(recording *self, trace_item item) {
    const uint64_t bit = UINT64_C(1) << number_of_item(item) / 2 % 64;
    const bool known = (self->numbers_seen & bit) != 0;
    self->numbers_seen |= bit;
    return known;
}

static void add_item(recording *self, trace_item item) {
    if (self->period != 0) {
        if (is_same(item, self->items[self->count - self->period + self->phase])) {
            self->phase = self->phase + 1 < self->period ? self->phase + 1 : 0;
            self->times += self->phase == 0;
            return;
        }
        end_cycle(self);
    }
    append(self, item);
    if (may_have_come_before(self, item)) {
        look_for_cycle(self);
    }
}

/* The offset of the last unit of the step's instruction, where the pc of a waiting frame is. A
 * frame that has stopped earlier in the same call then folds with those that wait in it. */
static size_t offset_of(const walker *step) {
    const code *body = step->body;
    const site *next = step->at.waiting ? NULL : site_at(body, step->pc) + 1;
    return next != NULL && next < body->sites + body->site_count ? next->offset - 1
                                                                 : (size_t)(step->pc - body->units);
}

static trace_item item_for(const walker *step) {
    if (step->kind == WALK_FOREIGN) {
        return make_item(ITEM_FOREIGN, step->callee, 0);
    }
    if (step->kind == WALK_ENTRY) {
        return host_item(step->owner->entry->span_base, step->outer);
    }
    const size_t callee = step->callee_inlining;
    return make_item(ITEM_SCHEME, tag_pointer(step->body, TAG_OBJECT),
                     callee != 0 ? 2 * callee + 1 : 2 * offset_of(step));
}

/* Lets a collection run, and says whether the caller's deadline is still ahead. Raising `pins`
 * stops another thread from taking over an entry that is being walked. */
static bool may_go_on(context *cx) {
    thread_of(cx)->pins++;
    yield_to_collector(cx);
    thread_of(cx)->pins--;
    const int64_t deadline = current_activation(cx)->state.deadline.time;
    return deadline == FOSTER_NEVER || foster_clock() < deadline;
}

void record_walk(recording *out, walker step, walk_reach reach, context *polling) {
    out->count = out->floor = out->period = 0;
    out->numbers_seen = 0;
    out->called_from_c = NULL;
    bool met_user_code = false;
    bool more = walk_next(&step);
    for (size_t seen = 0; more && seen < (met_user_code ? reach : WALK_WHOLLY); seen++) {
        if (UNLIKELY(seen % SLICE_LENGTH == SLICE_LENGTH - 1) && polling != NULL &&
            !may_go_on(polling)) {
            break;
        }
        add_item(out, item_for(&step));
        if (step.kind == WALK_ENTRY) {
            out->called_from_c = out->called_from_c != NULL ? out->called_from_c : step.owner;
        } else if (!met_user_code && step.kind != WALK_FOREIGN) {
            met_user_code = has_source_file(lambda_of_step(&step));
        }
        more = walk_next(&step);
    }
    if (out->period != 0) {
        end_cycle(out);
    }
    if (more) {
        append(out, make_item(ITEM_OMITTED, make_fixnum(0), 0));
    }
}
