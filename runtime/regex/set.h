/* The sets of characters in a regular expression.
 *
 * A set has a bitmap for ASCII. For other characters it is a formula over ranges and Unicode's
 * classes, which is evaluated on demand: to list a class's members would take milliseconds. */
#ifndef RUNTIME_REGEX_SET_H
#define RUNTIME_REGEX_SET_H

#include "runtime/text/character-class.h"
#include "runtime/value/buffer.h"

enum { ASCII_COUNT = 0x80, LAST_CODE = 0x10ffff };

/* Which characters count as the same. */
typedef enum { MATCH_CASE, IGNORE_ASCII_CASE, IGNORE_CASE } case_rule;

typedef enum { SET_LEAF, SET_UNION, SET_INTERSECTION, SET_COMPLEMENT } set_kind;

typedef struct character_set {
    uint64_t ascii[2];
    set_kind kind;

    /* Of a leaf. */
    bool ignores_case;
    byte_buffer ranges; /* those that reach past ASCII */
    character_class members;

    struct character_set *parent, *first_operand, *next_operand;
} character_set;

/* A set with no ranges or operands yet, or NULL. */
character_set *make_character_set(context *cx, set_kind kind);

/* A leaf is given its members, in any order, and is then finished. A range includes `last`. */
bool add_to_leaf(context *cx, character_set *leaf, uint32_t first, uint32_t last);
void add_class_to_leaf(character_set *leaf, const character_class *members);
void finish_leaf(character_set *leaf, case_rule rule);

/* A set can be an operand of only one other. A complement has one operand. */
void add_set_operand(character_set *self, character_set *operand);

bool set_has_wide(const character_set *self, uint32_t c);

static inline bool set_has(const character_set *self, uint32_t c) {
    return c < ASCII_COUNT ? (self->ascii[c / 64] >> (c % 64) & 1) != 0 : set_has_wide(self, c);
}

bool are_same_characters(uint32_t a, uint32_t b, case_rule rule);

#endif
