/* Surveys: a depth-first walk of the heap that has marks of its own, and so needs no collection.
 *
 * Each step holds bdwgc's lock, under which any word can be looked up. A collection may come
 * between two steps, and free objects that are still to be visited. So the stack has only words
 * that are looked up afresh, and never a pointer that is trusted. */
#include "threads/base/clock.h"
#include "threads/bdwgc/access.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/span.h"

#include <stdlib.h>

enum {
    WORDS_IN_STEP = 4096,
    WORDS_IN_PIECE = 256, /* a larger object is scanned a piece at a time */
    FIRST_CAPACITY = 64,
    MARK_WORDS = BDWGC_BLOCK_SIZE / FOSTER_GRANULE / 64,
    TURN_FOR_OTHERS = 10 * MICROSECOND
};

/* The marks of the objects that begin in one block of the heap, by granule. */
typedef struct {
    uintptr_t number; /* zero in a free slot */
    uint64_t marks[MARK_WORDS];
} block_marks;

typedef struct {
    const void *word;
    size_t scanned; /* how many words of its object have been scanned; zero if it is unvisited */
} pending_word;

struct foster_survey {
    pending_word *stack;
    size_t depth, stack_capacity;
    block_marks *blocks; /* a hash table with linear probing, at most half full */
    size_t block_count, block_capacity;
    bool has_failed;
};

/* ---- Marks ---- */

static block_marks *slot_for(block_marks *blocks, size_t capacity, uintptr_t number) {
    size_t index = (size_t)((number * UINT64_C(0x9e3779b97f4a7c15)) >> 32) & (capacity - 1);
    while (blocks[index].number != 0 && blocks[index].number != number) {
        index = (index + 1) & (capacity - 1);
    }
    return &blocks[index];
}

static bool grow_blocks(foster_survey *self) {
    const size_t capacity = self->block_capacity == 0 ? FIRST_CAPACITY : self->block_capacity * 2;
    block_marks *larger = calloc(capacity, sizeof *larger);
    if (larger == NULL) {
        return false;
    }
    for (size_t i = 0; i < self->block_capacity; i++) {
        if (self->blocks[i].number != 0) {
            *slot_for(larger, capacity, self->blocks[i].number) = self->blocks[i];
        }
    }
    free(self->blocks);
    self->blocks = larger;
    self->block_capacity = capacity;
    return true;
}

/* The marks of the object's block; NULL if there is no memory. */
static block_marks *marks_for(foster_survey *self, const void *object) {
    if (2 * self->block_count == self->block_capacity && !grow_blocks(self)) {
        self->has_failed = true;
        return NULL;
    }
    const uintptr_t number = (uintptr_t)object / BDWGC_BLOCK_SIZE;
    block_marks *found = slot_for(self->blocks, self->block_capacity, number);
    self->block_count += found->number == 0;
    found->number = number;
    return found;
}

/* ---- The stack ---- */

static void push(foster_survey *self, pending_word next) {
    if (self->depth == self->stack_capacity) {
        const size_t capacity = self->depth == 0 ? FIRST_CAPACITY : self->depth * 2;
        pending_word *larger = realloc(self->stack, capacity * sizeof *larger);
        if (larger == NULL) {
            self->has_failed = true;
            return;
        }
        self->stack = larger;
        self->stack_capacity = capacity;
    }
    self->stack[self->depth++] = next;
}

/* No object lies in the first block of memory, so most small integers are dropped here. */
void foster_survey_add(foster_survey *survey, const void *word) {
    if ((uintptr_t)word >= BDWGC_BLOCK_SIZE) {
        push(survey, (pending_word){word, 0});
    }
}

/* From last to first, so that a list's element is visited before its tail, and the stack stays
 * shallow. Sanitizers are off, since other threads may be writing the words, and a span includes
 * its frames' red zones. */
__attribute__((no_sanitize("address", "thread"))) static void
add_words(foster_survey *self, void *const volatile *words, size_t count) {
    for (size_t i = count; i > 0; i--) {
        foster_survey_add(self, words[i - 1]);
    }
}

static void add_own_span(void *survey) {
    const span *own = &this_record->span;
    const uintptr_t first = ((uintptr_t)own->low + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
    if (first < (uintptr_t)own->high) {
        add_words(survey, (void *const *)first, ((uintptr_t)own->high - first) / sizeof(void *));
    }
}

void foster_survey_add_span(foster_thread *thread, foster_survey *survey) {
    span_outside(record_of(thread), add_own_span, survey);
}

/* ---- Steps ---- */

typedef struct {
    foster_survey *survey;
    foster_survey_filter *filter;
    void *data;
    size_t bytes;
} survey_step;

/* An object's share of what is left over in its block, or in its last one. */
static size_t slack_of(size_t size) {
    return size <= BDWGC_BLOCK_SIZE ? BDWGC_BLOCK_SIZE / (BDWGC_BLOCK_SIZE / size) - size
                                    : (0 - size) % BDWGC_BLOCK_SIZE;
}

/* Counts and marks an object, unless it is marked or the filter leaves it out. */
static bool count_object(survey_step *step, const void *word, const void *object, size_t size,
                         bool is_scanned) {
    const size_t granule = (uintptr_t)object % BDWGC_BLOCK_SIZE / FOSTER_GRANULE;
    const uint64_t bit = UINT64_C(1) << granule % 64;
    block_marks *block = marks_for(step->survey, object);
    if (block == NULL || (block->marks[granule / 64] & bit) != 0) {
        return false;
    }
    const size_t counted =
        is_scanned ? step->filter(step->survey, word, object, size, step->data) : size;
    if (counted != 0) {
        block->marks[granule / 64] |= bit;
        step->bytes += counted + slack_of(size);
    }
    return counted != 0;
}

/* Returns how many words it has scanned. */
static size_t visit(survey_step *step, pending_word next) {
    void *const *object = (void *const *)GC_base((void *)next.word);
    if (object == NULL) {
        return 0;
    }
    size_t size;
    const bool is_scanned = GC_get_kind_and_size((const void *)object, &size) != GC_I_PTRFREE;
    const size_t length = size / sizeof(void *);
    if ((next.scanned == 0 &&
         !count_object(step, next.word, (const void *)object, size, is_scanned)) ||
        !is_scanned || next.scanned >= length) {
        return 0;
    }
    size_t count = length - next.scanned;
    if (count > WORDS_IN_PIECE) {
        count = WORDS_IN_PIECE;
        push(step->survey, (pending_word){next.word, next.scanned + count});
    }
    add_words(step->survey, object + next.scanned, count);
    return count;
}

static void *GC_CALLBACK step_under_lock(void *data) {
    survey_step *step = data;
    foster_survey *self = step->survey;
    for (size_t work = 0; work < WORDS_IN_STEP && self->depth > 0 && !self->has_failed; work++) {
        work += visit(step, self->stack[--self->depth]);
    }
    return NULL;
}

/* bdwgc's lock is not fair, so a survey that took it again at once would starve the threads that
 * want memory. */
static void step_outside(void *data) {
    GC_call_with_alloc_lock(step_under_lock, data);
    if (((const survey_step *)data)->survey->depth > 0 && access_is_in_demand()) {
        sleep_until(sys_clock() + TURN_FOR_OTHERS);
    }
}

foster_survey_result foster_survey_step(foster_thread *thread, foster_survey *survey,
                                        foster_survey_filter *filter, void *data, size_t *bytes) {
    survey_step step = {survey, filter, data, 0};
    span_outside(record_of(thread), step_outside, &step);
    *bytes += step.bytes;
    if (survey->has_failed) {
        return FOSTER_SURVEY_FAILED;
    }
    return survey->depth > 0 ? FOSTER_SURVEY_MORE : FOSTER_SURVEY_DONE;
}

size_t foster_survey_size(const void *address) {
    size_t size = 0;
    return address != NULL && GC_base((void *)address) == address &&
                   GC_get_kind_and_size(address, &size) != GC_I_PTRFREE
               ? size
               : 0;
}

foster_survey *foster_survey_begin(void) {
    return calloc(1, sizeof(foster_survey));
}

void foster_survey_end(foster_survey *survey) {
    if (survey != NULL) {
        free(survey->stack);
        free(survey->blocks);
        free(survey);
    }
}
