/* The syntax of C's literals. */
#include "ffi/parse/literal.h"

#include "ffi/types/scalar.h"
#include "runtime/value/buffer.h"
#include "runtime/value/string.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

#define DECIMAL_DIGITS "0123456789"
#define HEX_DIGITS DECIMAL_DIGITS "abcdefABCDEF"

static c_constant with_type(c_reader *in, c_constant number, const char *name) {
    const c_type *type = checked_type(in, in->token.start, c_scalar(in->cx, name));
    return type != NULL ? cast_constant(in, in->token.start, type, number) : number;
}

/* ---- Numbers ---- */

static c_constant read_integer(c_reader *in, const char *text) {
    const bool binary = text[0] == '0' && (text[1] == 'b' || text[1] == 'B');
    const char *digits = text + (binary ? 2 : 0);
    char *suffix;
    errno = 0;
    const uint64_t bits = strtoull(digits, &suffix, binary ? 2 : 0);
    const bool marked_unsigned = strpbrk(suffix, "uU") != NULL;
    const bool is_microsoft = strcmp(suffix + marked_unsigned, "i64") == 0;
    const size_t longs = is_microsoft ? 2 : strlen(suffix) - marked_unsigned;
    if (suffix == digits || (!is_microsoft && suffix[strspn(suffix, "uUlL")] != '\0') ||
        longs > 2) {
        refuse_token(in, "a number");
    } else if (errno == ERANGE) {
        refuse_at(in, in->token.start, "%s does not fit in 64 bits", text);
    }
    const bool may_be_unsigned = marked_unsigned || text[0] == '0';
    const bool wide = longs == 2 || (longs == 1 && sizeof(long) > sizeof(int)) ||
                      bits > (may_be_unsigned ? UINT32_MAX : INT32_MAX);
    return integer_constant(bits, marked_unsigned || bits > (wide ? INT64_MAX : INT32_MAX), wide);
}

/* strtod takes the radix point from the host's locale. So it is given the digits with no point, and
 * an exponent that makes up for that. A long double comes out as the nearest double. */
static c_constant read_floating(c_reader *in, const char *text, bool is_hex) {
    enum { MOST_EXPONENT = 100000 };
    const char *digits = is_hex ? HEX_DIGITS : DECIMAL_DIGITS;
    const int whole = (int)(is_hex ? 2 + strspn(text + 2, digits) : strspn(text, digits));
    const char *fraction = text + whole + (text[whole] == '.');
    const int places = (int)strspn(fraction, digits);
    const char *suffix = fraction + places;
    long exponent = 0;
    if (*suffix != '\0' && strchr(is_hex ? "pP" : "eE", *suffix) != NULL) {
        char *end;
        exponent = strtol(suffix + 1, &end, 10);
        suffix = end != suffix + 1 && exponent > -MOST_EXPONENT && exponent < MOST_EXPONENT
                     ? end
                     : suffix;
    }
    const bool is_float = is_among(suffix, strlen(suffix), " f F f32 F32 ");
    if (*suffix != '\0' && !is_float &&
        !is_among(suffix, strlen(suffix), " l L f64 F64 f32x F32x f64x F64x f128 F128 ")) {
        refuse_token(in, "a number");
        return floating_constant(0, true);
    }
    char plain[C_MAX_NAME + sizeof "e-1234567890"];
    (void)snprintf(plain, sizeof plain, "%.*s%.*s%c%ld", whole, text, places, fraction,
                   is_hex ? 'p' : 'e', exponent - (is_hex ? 4L : 1L) * places);
    errno = 0;
    const double real = is_float ? strtof(plain, NULL) : strtod(plain, NULL);
    if (errno == ERANGE && (real == 0 || isinf(real))) {
        refuse_at(in, in->token.start, "%s is beyond the range of a flonum", text);
    }
    const c_constant number = floating_constant(real, !is_float);
    return is_among(suffix, strlen(suffix), " l L ") ? with_type(in, number, "long double")
                                                     : number;
}

c_constant read_number_literal(c_reader *in) {
    const token_text token = text_of_token(in, &in->token);
    const bool is_hex = token.text[0] == '0' && (token.text[1] == 'x' || token.text[1] == 'X');
    const c_constant number = strpbrk(token.text, is_hex ? ".pP" : ".eE") != NULL
                                  ? read_floating(in, token.text, is_hex)
                                  : read_integer(in, token.text);
    advance_token(in);
    return number;
}

/* ---- Characters and strings ---- */

/* The inside of a quotation. */
typedef struct {
    const char *at, *end;
    bool is_wide;
} quotation;

static quotation open_quotation(const c_reader *in) {
    const char *start = in->at.text + in->token.start;
    const size_t prefix = strcspn(start, "'\"");
    return (quotation){start + prefix + 1, in->at.text + in->token.end - 1, prefix == 1};
}

typedef struct {
    uint32_t code;
    bool is_unicode; /* otherwise it is a byte */
} quoted_unit;

static uint32_t read_digits(quotation *text, const char *digits, int radix, size_t most) {
    char copy[sizeof "0000ffff"] = "";
    const size_t count = strspn(text->at, digits);
    const size_t taken = count < most ? count : most;
    memcpy(copy, text->at, taken);
    text->at += taken;
    return (uint32_t)strtoul(copy, NULL, radix);
}

static quoted_unit read_escape(c_reader *in, quotation *text) {
    static const char letters[] = "abefnrtv\\'\"?";
    static const char codes[] = "\a\b\033\f\n\r\t\v\\'\"?";
    const char first = *text->at;
    const char *letter = first != '\0' ? strchr(letters, first) : NULL;
    const bool is_universal = first == 'u' || first == 'U';
    if (letter != NULL) {
        text->at++;
        return (quoted_unit){(uint32_t)codes[letter - letters], false};
    }
    text->at += is_universal || first == 'x';
    const char *digits = text->at;
    const uint32_t code = is_universal || first == 'x'
                              ? read_digits(text, HEX_DIGITS, 16, first == 'u' ? 4 : 8)
                              : read_digits(text, "01234567", 8, 3);
    if (text->at == digits || (code > UINT8_MAX && !is_universal && !text->is_wide)) {
        refuse_at(in, in->token.start, "the quotation has a bad escape");
    }
    return (quoted_unit){code, is_universal || text->is_wide};
}

static quoted_unit read_unit(c_reader *in, quotation *text) {
    if (*text->at == '\\') {
        text->at++;
        return read_escape(in, text);
    }
    if (!text->is_wide) {
        return (quoted_unit){(uint8_t)*text->at++, false};
    }
    ucs4_t code;
    text->at += u8_mbtouc(&code, (const uint8_t *)text->at, (size_t)(text->end - text->at));
    return (quoted_unit){code, true};
}

/* As in GCC, several characters make an int, with the first in its highest byte. */
c_constant read_character_literal(c_reader *in) {
    quotation text = open_quotation(in);
    uint32_t code = 0;
    size_t count = 0;
    for (; text.at < text.end && count <= sizeof code; count++) {
        code = code << 8 | read_unit(in, &text).code;
    }
    if (count == 0 || count > (text.is_wide ? 1 : sizeof code)) {
        refuse_token(in, "one character");
    }
    const char prefix = in->at.text[in->token.start];
    const char *wide_type = prefix == 'u' ? "uint16_t" : prefix == 'U' ? "uint32_t" : "wchar_t";
    const c_constant number =
        text.is_wide
            ? with_type(in, integer_constant(code, true, false), wide_type)
            : integer_constant(count == 1 ? (uint64_t)(int64_t)(char)code : code, false, false);
    advance_token(in);
    return number;
}

static void append_quotation(c_reader *in, quotation text, byte_buffer *bytes) {
    while (text.at < text.end && !in->failed) {
        const quoted_unit unit = read_unit(in, &text);
        uint8_t encoded[LONGEST_SEQUENCE] = {(uint8_t)unit.code};
        const int size = unit.is_unicode ? u8_uctomb(encoded, unit.code, sizeof encoded) : 1;
        if (size < 0) {
            refuse_at(in, in->token.start, "the string has a code that is no character");
        } else {
            check_at(in, in->token.start,
                     safepoint(in->cx) && buffer_append(in->cx, bytes, encoded, (size_t)size));
        }
    }
}

c_constant read_string_literal(c_reader *in) {
    const size_t start = in->token.start;
    byte_buffer bytes = {0};
    bool is_wide = false;
    for (; in->token.kind == TOKEN_STRING; advance_token(in)) {
        const quotation text = open_quotation(in);
        is_wide = is_wide || text.is_wide;
        append_quotation(in, text, &bytes);
    }
    c_constant joined = {CONSTANT_STRING, .text = make_bytevector(in->cx, bytes.bytes, bytes.size)};
    const c_type *character = joined.text != FAILED ? c_scalar(in->cx, "char") : NULL;
    if (check_at(in, start, character != NULL) && !is_wide) {
        joined.type = checked_type(in, start, c_array_of(in->cx, character, bytes.size + 1));
    }
    return in->failed ? integer_constant(0, false, false) : joined;
}
