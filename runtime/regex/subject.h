/* The *subject* is the text that is being matched. Its *boundaries* are the places that assertions
 * such as `bol` and `eow` ask for. */
#ifndef RUNTIME_REGEX_SUBJECT_H
#define RUNTIME_REGEX_SUBJECT_H

#include "runtime/value/context.h"

/* A place between two characters. It is short because a backtracker keeps many. */
typedef uint32_t text_index;

#define NO_INDEX UINT32_MAX
#define LONGEST_SUBJECT UINT32_C(4000000000)

/* What lies before the start, and after the end. */
enum { NO_CHARACTER = 0x110000 };

typedef struct {
    text_index start, end;
} text_span;

typedef struct {
    context *cx;
    const uint32_t *characters; /* another thread may be changing them */
    text_index length;

    /* The matching was interrupted, or ran out of memory, and the condition is stored. It stays
     * set, so a matcher may go on as if it had found nothing, until it next polls. */
    bool has_failed;

    text_span indicators; /* the start of a run of regional indicators, as far as it is known */
    text_index look_back; /* the most of such a run that has been read to find its start */
} subject;

/* Notes a failure unless `succeeded`, which it returns. */
static inline bool note_outcome(subject *text, bool succeeded) {
    if (UNLIKELY(!succeeded)) {
        text->has_failed = true;
    }
    return succeeded;
}

/* The poll of a matcher's loops. */
static inline bool may_go_on(subject *text) {
    return !text->has_failed && note_outcome(text, safepoint(text->cx));
}

/* The character that a step from `at` would cross. */
static inline uint32_t character_beside(const subject *text, text_index at, bool backward) {
    const text_index index = at - backward; /* before the start, it wraps past any length */
    return index < text->length ? __atomic_load_n(&text->characters[index], __ATOMIC_RELAXED)
                                : NO_CHARACTER;
}

/* A set of these bits. */
typedef uint32_t boundaries;

enum {
    TEXT_START = 1 << 0,
    TEXT_END = 1 << 1,
    LINE_START = 1 << 2,
    LINE_END = 1 << 3,
    GRAPHEME_START = 1 << 4,
    GRAPHEME_END = 1 << 5,
    WITHIN_GRAPHEME = 1 << 6,
    WORD_START = 1 << 7,
    WORD_END = 1 << 8,
    NO_WORD_BOUNDARY = 1 << 9,

    GRAPHEME_BOUNDARIES = GRAPHEME_START | GRAPHEME_END | WITHIN_GRAPHEME,
    WORD_BOUNDARIES = WORD_START | WORD_END | NO_WORD_BOUNDARY,
    ASCII_WORD_SHIFT = 3 /* from a word's boundary to the same in an ASCII context */
};

static inline bool is_ascii_word_character(uint32_t c) {
    return (c | ('a' - 'A')) - 'a' <= 'z' - 'a' || c - '0' <= 9 || c == '_';
}

/* All that boundaries depend on in the character to one side of them, unless it is beyond ASCII. */
typedef enum {
    BESIDE_OTHER,
    BESIDE_WORD,
    BESIDE_NEWLINE,
    BESIDE_RETURN,
    BESIDE_NOTHING,
    BESIDE_WIDE,
    NEIGHBOUR_COUNT
} neighbour;

static inline neighbour neighbour_of(uint32_t c) {
    return is_ascii_word_character(c) ? BESIDE_WORD
           : c == '\n'                ? BESIDE_NEWLINE
           : c == '\r'                ? BESIDE_RETURN
           : c == NO_CHARACTER        ? BESIDE_NOTHING
           : c < 0x80                 ? BESIDE_OTHER
                                      : BESIDE_WIDE;
}

/* Which of the `wanted` boundaries are at that place. */
boundaries boundaries_at(subject *text, text_index at, boundaries wanted);

/* The same between two neighbours, of which neither is BESIDE_WIDE. */
boundaries boundaries_between(neighbour before, neighbour after, boundaries wanted);

#endif
