/* Characters: their codes, order, classes and case. */
#include "runtime/primitives/comparison.h"
#include "runtime/text/case.h"

#include <unicase.h>
#include <unictype.h>

LIGHT_PRIMITIVE(is_char, "(char? object)", "Whether the object is a character.") {
    return make_boolean(is_character(args[0]));
}

LIGHT_PRIMITIVE(char_to_integer, "(char->integer char)", "The character's Unicode scalar value.") {
    EXPECT(is_character, args[0], "a character");
    return make_fixnum((intptr_t)character_of(args[0]));
}

LIGHT_PRIMITIVE(integer_to_char, "(integer->char code)", "The character with that scalar value.") {
    if (!is_fixnum(args[0]) || !is_scalar_value(fixnum_of(args[0]))) {
        return wrong_type(cx, "a Unicode scalar value", args[0]);
    }
    return make_character((uint32_t)fixnum_of(args[0]));
}

static bool is_ascii_upper(uint32_t c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_ascii_lower(uint32_t c) {
    return c >= 'a' && c <= 'z';
}

static bool is_ascii_letter(uint32_t c) {
    return is_ascii_upper(c) || is_ascii_lower(c);
}

static bool is_ascii_digit(uint32_t c) {
    return c >= '0' && c <= '9';
}

static bool is_ascii_space(uint32_t c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* The two tests agree on ASCII, where the first spares a call of libunistring. */
static inline value has_property(context *cx, value c, bool (*in_ascii)(uint32_t),
                                 bool (*in_unicode)(ucs4_t)) {
    EXPECT(is_character, c, "a character");
    const uint32_t code = character_of(c);
    return make_boolean(LIKELY(code < 0x80) ? in_ascii(code) : in_unicode(code));
}

LIGHT_PRIMITIVE(is_char_alphabetic, "(char-alphabetic? char)",
                "Whether the character is alphabetic.") {
    return has_property(cx, args[0], is_ascii_letter, uc_is_property_alphabetic);
}

LIGHT_PRIMITIVE(is_char_numeric, "(char-numeric? char)",
                "Whether the character is a decimal digit, in any script.") {
    return has_property(cx, args[0], is_ascii_digit, uc_is_property_decimal_digit);
}

LIGHT_PRIMITIVE(is_char_whitespace, "(char-whitespace? char)",
                "Whether the character is white space.") {
    return has_property(cx, args[0], is_ascii_space, uc_is_property_white_space);
}

LIGHT_PRIMITIVE(is_char_upper_case, "(char-upper-case? char)",
                "Whether the character is upper case.") {
    return has_property(cx, args[0], is_ascii_upper, uc_is_property_uppercase);
}

LIGHT_PRIMITIVE(is_char_lower_case, "(char-lower-case? char)",
                "Whether the character is lower case.") {
    return has_property(cx, args[0], is_ascii_lower, uc_is_property_lowercase);
}

LIGHT_PRIMITIVE(digit_value, "(digit-value char)",
                "The value of a decimal digit in any script, or #f.") {
    EXPECT(is_character, args[0], "a character");
    const int digit = uc_decimal_value(character_of(args[0]));
    return digit >= 0 ? make_fixnum(digit) : FALSE_VALUE;
}

static value in_case(context *cx, value c, letter_case wanted) {
    EXPECT(is_character, c, "a character");
    return make_character(character_in_case(character_of(c), wanted));
}

LIGHT_PRIMITIVE(char_upcase, "(char-upcase char)",
                "The character's upper case, or itself if no one character is that.") {
    return in_case(cx, args[0], CASE_UPPER);
}

LIGHT_PRIMITIVE(char_downcase, "(char-downcase char)", "The character's lower case, or itself.") {
    return in_case(cx, args[0], CASE_LOWER);
}

LIGHT_PRIMITIVE(char_titlecase, "(%char-titlecase char)", "Its title case, or itself.") {
    EXPECT(is_character, args[0], "a character");
    return make_character(uc_totitle(character_of(args[0])));
}

LIGHT_PRIMITIVE(char_foldcase, "(char-foldcase char)", "The character's simple case folding.") {
    return in_case(cx, args[0], CASE_FOLDED);
}

static value checked(context *cx, value c) {
    EXPECT(is_character, c, "a character");
    return c;
}

static value folded(context *cx, value c) {
    return in_case(cx, c, CASE_FOLDED);
}

static outcome compare(context *cx __attribute__((unused)), value a, value b) {
    return compare_sizes(character_of(a), character_of(b));
}

static const ordering by_code = {checked, compare};
static const ordering by_folded_code = {folded, compare};

LIGHT_PRIMITIVE(char_equal, "(char=? char more ...)", "Whether the characters are all the same.") {
    return compare_chain(cx, args, count, by_code, OUTCOME_SAME);
}

LIGHT_PRIMITIVE(char_less, "(char<? char more ...)",
                "Whether the characters are in increasing order.") {
    return compare_chain(cx, args, count, by_code, OUTCOME_LESS);
}

LIGHT_PRIMITIVE(char_greater, "(char>? char more ...)",
                "Whether the characters are in decreasing order.") {
    return compare_chain(cx, args, count, by_code, OUTCOME_MORE);
}

LIGHT_PRIMITIVE(char_at_most, "(char<=? char more ...)", "Whether the characters never decrease.") {
    return compare_chain(cx, args, count, by_code, OUTCOME_LESS | OUTCOME_SAME);
}

LIGHT_PRIMITIVE(char_at_least, "(char>=? char more ...)",
                "Whether the characters never increase.") {
    return compare_chain(cx, args, count, by_code, OUTCOME_MORE | OUTCOME_SAME);
}

LIGHT_PRIMITIVE(char_ci_equal, "(char-ci=? char more ...)",
                "Whether the characters are all the same, once their case is folded.") {
    return compare_chain(cx, args, count, by_folded_code, OUTCOME_SAME);
}

LIGHT_PRIMITIVE(char_ci_less, "(char-ci<? char more ...)",
                "Whether the characters are in increasing order, once their case is folded.") {
    return compare_chain(cx, args, count, by_folded_code, OUTCOME_LESS);
}

LIGHT_PRIMITIVE(char_ci_greater, "(char-ci>? char more ...)",
                "Whether the characters are in decreasing order, once their case is folded.") {
    return compare_chain(cx, args, count, by_folded_code, OUTCOME_MORE);
}

LIGHT_PRIMITIVE(char_ci_at_most, "(char-ci<=? char more ...)",
                "Whether the characters never decrease, once their case is folded.") {
    return compare_chain(cx, args, count, by_folded_code, OUTCOME_LESS | OUTCOME_SAME);
}

LIGHT_PRIMITIVE(char_ci_at_least, "(char-ci>=? char more ...)",
                "Whether the characters never increase, once their case is folded.") {
    return compare_chain(cx, args, count, by_folded_code, OUTCOME_MORE | OUTCOME_SAME);
}
