/* The primitives that (srfi 115) is built on. None is light: the matchers use no barrier. */
#include "runtime/primitives/string-part.h"
#include "runtime/regex/search.h"
#include "runtime/value/record.h"

PRIMITIVE(
    compile_sre, "(%compile-sre sre char-set)",
    "A pair of the SRE's program and its named submatches. Any SRFI 14 set shows their type.") {
    EXPECT(is_record, args[1], "a set of characters");
    return compile_sre(cx, args[0], as_record(args[1])->type);
}

PRIMITIVE(
    run_regexp, "(%run-regexp program goal submatches? string start end)",
    "The bounds of a match of the whole range if goal is #t, or of the first match if it is "
    "#f. If it is an index, a list: where to go on, and the bounds of some matches from it.") {
    EXPECT(is_regex_program, args[0], "a compiled SRE");
    range part;
    if (!string_part(cx, args + 3, count - 3, 1, &part)) {
        return FAILED;
    }
    const regex_request request = {object_of(args[0]), args[3], part.start, part.end,
                                   is_true(args[2])};
    const value goal = args[1];
    if (is_boolean(goal)) {
        return is_true(goal) ? regex_match_whole(cx, &request) : regex_find_first(cx, &request);
    }
    const size_t from = (size_t)fixnum_of(goal);
    return is_fixnum(goal) && part.start <= from && from <= part.end
               ? regex_find_some(cx, &request, from)
               : bad_index(cx, goal, part.start, part.end + 1);
}
