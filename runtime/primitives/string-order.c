/* The order of strings, and their case. */
#include "runtime/primitives/comparison.h"
#include "runtime/primitives/string-part.h"
#include "runtime/text/case.h"

static value in_case(context *cx, const value *args, size_t count, letter_case wanted) {
    range part;
    return string_part(cx, args, count, 1, &part)
               ? string_in_case(cx, as_string(args[0])->characters + part.start, range_size(part),
                                wanted)
               : FAILED;
}

LIGHT_PRIMITIVE(string_upcase, "(string-upcase string [start end])",
                "A new string in upper case, which may be longer.") {
    return in_case(cx, args, count, CASE_UPPER);
}

LIGHT_PRIMITIVE(string_downcase, "(string-downcase string [start end])",
                "A new string in lower case, which may be longer.") {
    return in_case(cx, args, count, CASE_LOWER);
}

LIGHT_PRIMITIVE(string_foldcase, "(string-foldcase string)",
                "A new string, by Unicode's full case folding.") {
    return in_case(cx, args, count, CASE_FOLDED);
}

static value checked(context *cx, value text) {
    EXPECT(is_string, text, "a string");
    return text;
}

static value folded(context *cx, value text) {
    return in_case(cx, &text, 1, CASE_FOLDED);
}

static inline outcome compare(context *cx, value a, value b) {
    const string *first = as_string(a);
    const string *second = as_string(b);
    slices each = slices_of(first->length < second->length ? first->length : second->length);
    while (next_slice(cx, &each)) {
        for (size_t i = each.start; i < each.end; i++) {
            if (first->characters[i] != second->characters[i]) {
                return compare_sizes(first->characters[i], second->characters[i]);
            }
        }
    }
    return each.interrupted ? OUTCOME_FAILED : compare_sizes(first->length, second->length);
}

static const ordering by_code = {checked, compare};
static const ordering by_folded_code = {folded, compare};

LIGHT_PRIMITIVE(string_equal, "(string=? string more ...)",
                "Whether the strings are all the same.") {
    return compare_chain(cx, args, count, by_code, OUTCOME_SAME);
}

LIGHT_PRIMITIVE(string_less, "(string<? string more ...)",
                "Whether the strings are in increasing order.") {
    return compare_chain(cx, args, count, by_code, OUTCOME_LESS);
}

LIGHT_PRIMITIVE(string_greater, "(string>? string more ...)",
                "Whether the strings are in decreasing order.") {
    return compare_chain(cx, args, count, by_code, OUTCOME_MORE);
}

LIGHT_PRIMITIVE(string_at_most, "(string<=? string more ...)",
                "Whether the strings never decrease.") {
    return compare_chain(cx, args, count, by_code, OUTCOME_LESS | OUTCOME_SAME);
}

LIGHT_PRIMITIVE(string_at_least, "(string>=? string more ...)",
                "Whether the strings never increase.") {
    return compare_chain(cx, args, count, by_code, OUTCOME_MORE | OUTCOME_SAME);
}

LIGHT_PRIMITIVE(string_ci_equal, "(string-ci=? string more ...)",
                "Whether the strings are all the same, once their case is folded.") {
    return compare_chain(cx, args, count, by_folded_code, OUTCOME_SAME);
}

LIGHT_PRIMITIVE(string_ci_less, "(string-ci<? string more ...)",
                "Whether the strings are in increasing order, once their case is folded.") {
    return compare_chain(cx, args, count, by_folded_code, OUTCOME_LESS);
}

LIGHT_PRIMITIVE(string_ci_greater, "(string-ci>? string more ...)",
                "Whether the strings are in decreasing order, once their case is folded.") {
    return compare_chain(cx, args, count, by_folded_code, OUTCOME_MORE);
}

LIGHT_PRIMITIVE(string_ci_at_most, "(string-ci<=? string more ...)",
                "Whether the strings never decrease, once their case is folded.") {
    return compare_chain(cx, args, count, by_folded_code, OUTCOME_LESS | OUTCOME_SAME);
}

LIGHT_PRIMITIVE(string_ci_at_least, "(string-ci>=? string more ...)",
                "Whether the strings never increase, once their case is folded.") {
    return compare_chain(cx, args, count, by_folded_code, OUTCOME_MORE | OUTCOME_SAME);
}
