/* Matches a compiled regular expression against part of a string. Any thread may, at any time.
 *
 * A match is given as its *bounds*: a vector of its start and its end in the string, and then, if
 * they are wanted, those of each submatch. They are #f for a submatch that took no part. */
#ifndef RUNTIME_REGEX_SEARCH_H
#define RUNTIME_REGEX_SEARCH_H

#include "runtime/regex/program.h"

typedef struct {
    regex_program *program;
    value text;
    size_t start, end; /* of the subject in the text */
    bool wants_submatches;
} regex_request;

/* The bounds of a match of the whole subject, or #f. */
value regex_match_whole(context *cx, const regex_request *request);

/* The bounds of the first match, or #f. */
value regex_find_first(context *cx, const regex_request *request);

/* Finds some successive matches, starting at the index `from`. The result is a list: the index from
 * which to find more, or #f if there are none; and then the bounds of each. */
value regex_find_some(context *cx, const regex_request *request, size_t from);

#endif
