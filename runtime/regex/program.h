/* A compiled regular expression: the instructions of a nondeterministic automaton. A *thread* is
 * one way through them, and is named by the index of its next instruction, its `pc`.
 *
 * The leftmost match wins, and of those the longest. But a pattern that has a non-greedy repetition
 * is *ordered*: of the leftmost, the one that takes each split's first way wins.
 *
 * A *part* is a largest piece of the pattern that has a choice, but no submatch, look-around or
 * back reference. Where submatches could be placed in several ways, each part is as long as it can
 * be. In an ordered pattern, only a greedy repetition of one character is a part. */
#ifndef RUNTIME_REGEX_PROGRAM_H
#define RUNTIME_REGEX_PROGRAM_H

#include "runtime/regex/set.h"
#include "runtime/regex/subject.h"

/* Unless it says otherwise, an instruction goes on to the next. */
typedef enum {
    RX_CHARACTER, /* consumes `operand` */
    RX_SET,       /* consumes a member of `set` */
    RX_BOUNDARY,  /* fails unless the boundary `operand` is here */
    RX_JUMP,      /* to `target` */
    RX_SPLIT,     /* to `operand`, or else to `target` */
    RX_PART,      /* begins a part that ends at `target`, and asserts the boundaries `operand` */
    RX_OPEN,      /* begins a submatch, and stores the place in slot `operand` */
    RX_CLOSE,     /* ends one likewise */
    RX_BACKREF,   /* consumes the text of submatch `operand`, by the case_rule `target` */
    RX_LOOK,      /* of the variant `operand`. Its body follows, and it goes on to `target` */
    RX_MATCH      /* ends the pattern, or a look-around's body */
} regex_opcode;

#define NO_FORK UINT32_MAX

typedef struct {
    regex_opcode opcode;
    uint32_t operand, target;
    uint32_t fork; /* its number, if it is a *fork*: the backtracker notes its visits to those */
    const character_set *set;
} regex_instruction;

enum { IDLE_MATCHERS = 8 };

/* Only `idle` changes after compiling. An image keeps none of it. */
typedef struct {
    object_header header;
    const void *identity; /* tells it from the other objects of KIND_INTERNAL */

    /* The pattern begins at 0. If it is regular, the same from right to left follows it. */
    regex_instruction *code;
    uint32_t length, forward_length;

    uint32_t slot_count; /* a start and an end for the match, and for each submatch */
    uint32_t fork_count;
    boundaries asserted;
    bool is_regular; /* it has no look-around or back reference */
    bool has_backref;
    bool is_ordered;
    bool is_anchored; /* it begins with bos */

    /* ASCII characters that nothing in the pattern tells apart share a column of the DFA. */
    uint8_t column_of[ASCII_COUNT];

    _Atomic(struct regex_matcher *) idle[IDLE_MATCHERS];
} regex_program;

bool is_regex_program(value v);

/* A pair: the program, and a list of (name . number) for the named submatches, in order.
 * `char_set_type` is the record type of SRFI 14's sets. */
value compile_sre(context *cx, value sre, value char_set_type);

static inline bool consumes(const regex_instruction *self, uint32_t c) {
    return self->opcode == RX_CHARACTER ? self->operand == c : set_has(self->set, c);
}

#endif
