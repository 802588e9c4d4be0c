/* The state of parsing an SRE, and the parsing of its leaves: the forms that have no SRE inside.
 * Another thread may be changing the SRE, so each part of it is read once, and then checked.
 *
 * Each function that gives a node gives NULL, with the condition stored, if it fails. */
#ifndef RUNTIME_REGEX_PARSER_H
#define RUNTIME_REGEX_PARSER_H

#include "runtime/regex/named-set.h"
#include "runtime/regex/tree.h"

/* What w/nocase and its kin switch on. */
enum { WITH_NO_CASE = 1, WITH_ASCII = 2, WITH_NO_CAPTURE = 4 };

typedef struct {
    context *cx;
    value char_set_type;
    uint32_t options;
    uint32_t depth;
    size_t parts_read;    /* which bounds the time for an SRE whose parts are shared */
    byte_buffer is_ended; /* a bool for each submatch so far */
    value names;          /* (name . number) for each named submatch so far, the latest first */
} sre_parser;

/* Fails, as "expected a count, got -1". */
sre_node *refuse_sre(sre_parser *self, const char *wanted, value got);

/* Counts one more part, and polls. */
bool read_sre_part(sre_parser *self);

case_rule case_rule_in_force(const sre_parser *self);

sre_node *parse_character(sre_parser *self, uint32_t c);
sre_node *parse_literal(sre_parser *self, value text);
sre_node *parse_named_set(sre_parser *self, const named_set *which);

/* The set of a string's characters; of the ranges in a vector of strings and characters, which came
 * from `form`; and of a SRFI 14 set. */
sre_node *parse_listed_set(sre_parser *self, value text);
sre_node *parse_ranges(sre_parser *self, value form, const value *ends, size_t count);
sre_node *parse_char_set(sre_parser *self, value set);

#endif
