/* The written forms of numbers, characters, strings, symbols, bytevectors and constants. */
#include "runtime/text/atom.h"

#include "runtime/number/bignum.h"
#include "runtime/number/complex.h"
#include "runtime/text/notation.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/value/vector.h"
#include "runtime/value/work.h"

#include <limits.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>

enum { QUICK_LIMBS = 4096 };

static void put_character(writer *self, uint32_t c) {
    byte_buffer *out = self->out;
    if (UNLIKELY(!is_writing(self))) {
        return;
    }
    if (UNLIKELY(out->size >= self->end)) {
        self->state = WRITER_FULL;
    } else if (LIKELY(c < 0x80 && out->size < out->capacity)) {
        out->bytes[out->size++] = (uint8_t)c;
    } else {
        uint8_t bytes[4];
        const int size = u8_uctomb(bytes, c, sizeof bytes);
        /* A copy that raced with a write may hold half of each character, which is neither. */
        writer_check(self, size < 0 || buffer_append(self->cx, out, bytes, (size_t)size));
    }
}

static bool may_go_on(writer *self) {
    return is_writing(self) && writer_check(self, safepoint(self->cx));
}

void put_text(writer *self, const char *ascii) {
    for (; *ascii != '\0'; ascii++) {
        put_character(self, (unsigned char)*ascii);
    }
}

/* Copies leading ASCII characters, as many as fit the buffer, the limit and a slice. Gives their
 * number. */
static size_t put_ascii_run(writer *self, const uint32_t *characters, size_t length) {
    byte_buffer *out = self->out;
    const size_t start = out->size;
    const size_t end = out->capacity < self->end ? out->capacity : self->end;
    const size_t room = end > start ? end - start : 0;
    const size_t wanted = length < SLICE_LENGTH ? length : SLICE_LENGTH;
    const size_t most = wanted < room ? wanted : room;
    uint8_t *const bytes = out->bytes;
    size_t done = 0;
    for (uint32_t c; done < most && (c = characters[done]) < 0x80; done++) {
        bytes[start + done] = (uint8_t)c;
    }
    out->size = start + done;
    return done;
}

void put_characters(writer *self, const uint32_t *characters, size_t length) {
    for (size_t i = 0; i < length && may_go_on(self);) {
        i += put_ascii_run(self, characters + i, length - i);
        if (i < length) {
            put_character(self, characters[i++]);
        }
    }
}

void put_digits(writer *self, uintptr_t number, unsigned radix) {
    char digits[sizeof number * CHAR_BIT + 1];
    char *first = &digits[sizeof digits - 1];
    *first = '\0';
    do {
        *--first = "0123456789abcdef"[number % radix];
        number /= radix;
    } while (number != 0);
    put_text(self, first);
}

static void put_string(writer *self, value text) {
    put_characters(self, as_string(text)->characters, as_string(text)->length);
}

static size_t limbs_in_integer(value v) {
    return is_kind(v, KIND_BIGNUM) ? (size_t)((const bignum *)object_of(v))->count : 0;
}

static size_t limbs_in_real(value v) {
    return limbs_in_integer(numerator_of(v)) + limbs_in_integer(denominator_of(v));
}

/* Even the first digits of a huge number cost as much as all of them. */
static bool is_too_long_to_begin(const writer *self, value number) {
    const size_t limbs =
        limbs_in_real(real_part_of(number)) + limbs_in_real(imaginary_part_of(number));
    return limbs > QUICK_LIMBS && limbs > self->end;
}

static void put_number(writer *self, value number) {
    if (is_fixnum(number)) {
        const intptr_t integer = fixnum_of(number);
        put_text(self, integer < 0 ? "-" : "");
        put_digits(self, (uintptr_t)(integer < 0 ? -integer : integer), 10);
        return;
    }
    if (is_too_long_to_begin(self, number)) {
        put_text(self, "#<huge number>");
        return;
    }
    if (!is_writing(self)) {
        return;
    }
    const value text = number_to_string(self->cx, number, 10);
    if (writer_check(self, text != FAILED)) {
        put_string(self, text);
    }
}

/* Whether a person who reads the character can tell what it is. */
static bool is_visible(uint32_t c) {
    if (LIKELY(c < 0x80)) {
        return c >= ' ' && c != 0x7f;
    }
    return !uc_is_general_category_withtable(c, UC_CATEGORY_MASK_C | UC_CATEGORY_MASK_Z);
}

static void put_character_literal(writer *self, uint32_t c) {
    const char *name = name_of_character(c);
    put_text(self, "#\\");
    if (name != NULL) {
        put_text(self, name);
    } else if (is_visible(c)) {
        put_character(self, c);
    } else {
        put_text(self, "x");
        put_digits(self, c, 16);
    }
}

static void put_quoted(writer *self, const string *text, uint32_t quote) {
    put_character(self, quote);
    for (size_t i = 0; i < text->length && may_go_on(self); i++) {
        const uint32_t c = text->characters[i];
        if (c == quote || c == '"' || c == '\\') {
            put_character(self, '\\');
            put_character(self, c);
        } else if (is_visible(c)) {
            put_character(self, c);
        } else if (escape_of_character(c) != 0) {
            put_text(self, (const char[]){'\\', escape_of_character(c), '\0'});
        } else {
            put_text(self, "\\x");
            put_digits(self, c, 16);
            put_text(self, ";");
        }
    }
    put_character(self, quote);
}

static bool is_one_of(uint32_t c, const char *set) {
    return c != 0 && c < 0x80 && strchr(set, (int)c) != NULL;
}

static bool is_digit(uint32_t c) {
    return c >= '0' && c <= '9';
}

static bool is_subsequent(uint32_t c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) ||
           is_one_of(c, "-!$%&*/:<=>?^_~+.@");
}

/* Whether what follows a sign begins as one of the numbers that are spelled with letters. */
static bool begins_named_number(const uint32_t *rest, size_t length) {
    uint32_t lower[sizeof "inf.0" - 1];
    length = length < COUNT_OF(lower) ? length : COUNT_OF(lower);
    for (size_t i = 0; i < length; i++) {
        lower[i] = rest[i] | ('a' - 'A');
    }
    return spells(lower, length, "i") || spells(lower, length, "inf.0") ||
           spells(lower, length, "nan.0");
}

/* Whether the name is an identifier in R7RS's grammar, and so needs no bars for any reader.
 * What is past the writer's end will not be shown, and is not looked at. */
static bool is_plain_name(writer *self, const string *name) {
    const uint32_t *characters = name->characters;
    for (size_t i = 0; i < name->length && i < self->end; i++) {
        if (!is_subsequent(characters[i]) || !may_go_on(self)) {
            return false;
        }
    }
    if (name->length == 0) {
        return false;
    }
    const bool has_sign = characters[0] == '+' || characters[0] == '-';
    const bool has_dot = name->length > has_sign && characters[has_sign] == '.';
    const size_t first = (size_t)has_sign + has_dot;
    if (first == name->length) {
        return !has_dot;
    }
    return !is_digit(characters[first]) &&
           !(has_sign && begins_named_number(characters + 1, name->length - 1));
}

static void put_bytevector(writer *self, const bytevector *bytes) {
    put_text(self, "#u8(");
    for (size_t i = 0; i < bytes->length && may_go_on(self); i++) {
        put_text(self, i == 0 ? "" : " ");
        put_digits(self, bytes->bytes[i], 10);
    }
    put_text(self, ")");
}

static const char *name_of_constant(value v) {
    return v == TRUE_VALUE    ? "#t"
           : v == FALSE_VALUE ? "#f"
           : v == NIL         ? "()"
           : v == EOF_VALUE   ? "#<eof>"
           : v == UNSPECIFIED ? "#<unspecified>"
                              : "#<absent>";
}

bool put_atom(writer *self, value v, bool readable) {
    if (is_number(v)) {
        put_number(self, v);
    } else if (is_character(v)) {
        (readable ? put_character_literal : put_character)(self, character_of(v));
    } else if (is_symbol(v) || is_string(v)) {
        const value text = is_symbol(v) ? symbol_name(v) : v;
        if (readable && (is_string(v) || !is_plain_name(self, as_string(text)))) {
            put_quoted(self, as_string(text), is_string(v) ? '"' : '|');
        } else {
            put_string(self, text);
        }
    } else if (is_bytevector(v)) {
        put_bytevector(self, as_bytevector(v));
    } else if (has_tag(v, TAG_IMMEDIATE)) {
        put_text(self, name_of_constant(v));
    } else {
        return false;
    }
    return true;
}
