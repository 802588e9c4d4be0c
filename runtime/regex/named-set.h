/* The sets of characters that an SRE can name, such as `alpha`. */
#ifndef RUNTIME_REGEX_NAMED_SET_H
#define RUNTIME_REGEX_NAMED_SET_H

#include "runtime/regex/set.h"

/* The ways to spell a set's name, or a form's keyword. The unused ones are NULL. */
typedef const char *sre_names[3];

bool is_among_names(value v, const sre_names *names);

typedef struct named_set named_set;

/* NULL if `name` is not a symbol that names a set. */
const named_set *find_named_set(value name);

/* `any`, and the characters that words are made of. */
extern const named_set any_character, word_character;

/* A new leaf, or NULL. */
character_set *make_named_set(context *cx, const named_set *which, bool is_ascii,
                              bool ignores_case);

#endif
