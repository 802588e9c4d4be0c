/* Small trees, made under the options that are in force. Each function passes on a NULL. */
#ifndef RUNTIME_REGEX_COMPOSE_H
#define RUNTIME_REGEX_COMPOSE_H

#include "runtime/regex/parser.h"

/* A node with one child, and one with two. */
sre_node *sre_around(sre_parser *self, sre_kind kind, uint32_t variant, sre_node *child);
sre_node *sre_sequence(sre_parser *self, sre_node *first, sre_node *second);

/* Every character that is not in the set; and those of the set that are in `bound`. */
sre_node *sre_complement(sre_parser *self, sre_node *set);
sre_node *sre_within(sre_parser *self, const named_set *bound, sre_node *set);

sre_node *sre_boundary(sre_parser *self, boundaries which);

/* (: bow body eow), and (: bow (+ set) eow). */
sre_node *sre_as_word(sre_parser *self, sre_node *body);
sre_node *sre_word_of(sre_parser *self, sre_node *set);

sre_node *sre_grapheme(sre_parser *self);

#endif
