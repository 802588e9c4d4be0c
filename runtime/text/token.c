/* The scanner. Each function starts just past the characters that chose it. */
#include "runtime/text/token.h"

#include "runtime/number/number.h"
#include "runtime/text/case.h"
#include "runtime/text/notation.h"
#include "runtime/value/pair.h"
#include "runtime/value/symbol.h"

#include <unictype.h>

enum { LARGEST_LABEL = 99999999, NOT_A_CHARACTER = 0x110000, LINE_CONTINUES = -3 };

static int32_t peek(scanner *self) {
    return stream_peek(self->cx, self->input);
}

static int32_t next(scanner *self) {
    return stream_next(self->cx, self->input);
}

/* For a character that stands for itself. Source must read alike whatever its line endings. */
static int32_t next_literal(scanner *self) {
    return self->is_source ? stream_next_in_line(self->cx, self->input) : next(self);
}

static bool accept(scanner *self, int32_t peeked, int32_t wanted) {
    if (peeked == wanted) {
        stream_advance(self->input, wanted);
    }
    return peeked == wanted;
}

static uint32_t *text_of(const scanner *self) {
    return (void *)self->text.bytes;
}

static size_t length_of(const scanner *self) {
    return self->text.size / sizeof(uint32_t);
}

static bool add(scanner *self, int32_t c) {
    if (LIKELY(self->text.size + sizeof c <= self->text.capacity)) {
        text_of(self)[length_of(self)] = (uint32_t)c;
        self->text.size += sizeof c;
        return true;
    }
    return buffer_append(self->cx, &self->text, &c, sizeof c);
}

static token make_token(const scanner *self, token_kind kind, value datum) {
    return (token){datum == FAILED ? TOKEN_FAILED : kind, datum, self->start};
}

static token atom(const scanner *self, value datum) {
    return make_token(self, TOKEN_ATOM, datum);
}

static value refuse_text(scanner *self, const char *wanted) {
    const value text = make_string(self->cx, text_of(self), length_of(self));
    return fail_at(self->cx, self->start, ERROR_READ, LIST(self->cx, text), "expected %s, got",
                   wanted);
}

/* For `c` that is no character, inside something that must be closed. */
static value refuse_end(scanner *self, int32_t c, const char *what) {
    return c == STREAM_FAILED
               ? FAILED
               : fail_at(self->cx, self->start, ERROR_READ, NIL, "this %s is never closed", what);
}

/* A byte-order mark counts too: it lies where two files were joined. */
static bool is_space(int32_t c) {
    if (LIKELY(c < 0x80)) {
        return c == ' ' || (c >= '\t' && c <= '\r');
    }
    return uc_is_property_white_space((ucs4_t)c) || c == 0xfeff;
}

static bool is_digit(int32_t c) {
    return c >= '0' && c <= '9';
}

static bool is_forbidden(int32_t c) {
    return c < ' ' || c == '{' || c == '}' || c == 0x7f;
}

static bool ends_word(int32_t c) {
    return is_forbidden(c) || c == '(' || c == ')' || c == '[' || c == ']' || c == '"' ||
           c == ';' || c == '|' || is_space(c);
}

/* Adds the characters up to a delimiter. */
static bool take_word(scanner *self) {
    int32_t c = peek(self);
    for (; !ends_word(c); c = peek(self)) {
        stream_advance(self->input, c);
        if (!add(self, c) || !safepoint(self->cx)) {
            return false;
        }
    }
    return c != STREAM_FAILED;
}

static bool fold_word(scanner *self) {
    const value folded = string_in_case(self->cx, text_of(self), length_of(self), CASE_FOLDED);
    self->text.size = 0;
    return folded != FAILED && buffer_append(self->cx, &self->text, as_string(folded)->characters,
                                             as_string(folded)->length * sizeof(uint32_t));
}

static bool word_is(const scanner *self, const char *word) {
    return spells(text_of(self), length_of(self), word);
}

/* A number that is too large to hold fails, and the error belongs to its place in the text. */
static value parse_number(scanner *self) {
    const value number = number_parse(self->cx, text_of(self), length_of(self), 10);
    const value raised = self->cx->condition;
    if (number == FAILED && is_condition(raised) && status_of_raised(raised) == FOSTER_RAISED) {
        as_condition(raised)->position = self->start;
    }
    return number;
}

static token scan_word(scanner *self, int32_t first) {
    if (!add(self, first) || !take_word(self)) {
        return atom(self, FAILED);
    }
    if (first == '.' && length_of(self) == 1) {
        return make_token(self, TOKEN_DOT, FALSE_VALUE);
    }
    if (is_digit(first) || first == '+' || first == '-' || first == '.') {
        const value number = parse_number(self);
        if (is_true(number)) {
            return atom(self, number);
        }
    }
    if (self->input->fold_case && !fold_word(self)) {
        return atom(self, FAILED);
    }
    return atom(self, intern(self->cx, text_of(self), length_of(self)));
}

/* Appends a hexadecimal digit to `code`, which sticks at NOT_A_CHARACTER. */
static int32_t add_hex_digit(int32_t code, int32_t c) {
    const int32_t letter = c | ('a' - 'A');
    const int32_t digit = is_digit(c)                      ? c - '0'
                          : letter >= 'a' && letter <= 'f' ? letter - 'a' + 10
                                                           : NOT_A_CHARACTER;
    const int32_t sum = code * 16 + digit;
    return sum < NOT_A_CHARACTER ? sum : NOT_A_CHARACTER;
}

static int32_t scan_hex_escape(scanner *self, position where) {
    int32_t c = next(self);
    int32_t code = c == ';' ? NOT_A_CHARACTER : 0;
    for (; c >= 0 && c != ';' && code != NOT_A_CHARACTER; c = next(self)) {
        code = add_hex_digit(code, c);
    }
    if (c != STREAM_FAILED && (c != ';' || !is_scalar_value(code))) {
        fail_at(self->cx, where, ERROR_READ, NIL,
                "expected a Unicode scalar value in hexadecimal and a semicolon after \\x");
        return STREAM_FAILED;
    }
    return c == ';' ? code : c;
}

static bool skip_blanks(scanner *self) {
    int32_t c = peek(self);
    for (; c == ' ' || c == '\t'; c = peek(self)) {
        if (next(self) == STREAM_FAILED) {
            return false;
        }
    }
    return c != STREAM_FAILED;
}

/* The character that an escape stands for, or LINE_CONTINUES. */
static int32_t scan_escape(scanner *self, position where) {
    const int32_t letter = stream_next_in_line(self->cx, self->input);
    if (letter == 'x' || letter == 'X') {
        return scan_hex_escape(self, where);
    }
    int32_t c = letter;
    if (letter == ' ' || letter == '\t') {
        c = skip_blanks(self) ? stream_next_in_line(self->cx, self->input) : STREAM_FAILED;
    }
    if (c == '\n') {
        return skip_blanks(self) ? LINE_CONTINUES : STREAM_FAILED;
    }
    const int32_t meant = c < 0 ? c : character_escaped_by((uint32_t)letter);
    if (c >= 0 && meant < 0) {
        fail_at(self->cx, where, ERROR_READ, LIST(self->cx, make_character((uint32_t)letter)),
                "expected an escape such as \\n or \\\\ after the backslash, got");
        return STREAM_FAILED;
    }
    return meant;
}

/* A string, or a symbol between bars. R7RS makes each line ending in a string a line feed. */
static value scan_quoted(scanner *self, int32_t quote) {
    for (;;) {
        const position where = self->input->position;
        int32_t c = quote == '"' ? stream_next_in_line(self->cx, self->input) : next_literal(self);
        if (c == quote) {
            return (quote == '"' ? make_string : intern)(self->cx, text_of(self), length_of(self));
        }
        if (c == '\\' && (c = scan_escape(self, where)) == LINE_CONTINUES) {
            continue;
        }
        if (c < 0) {
            return refuse_end(self, c, quote == '"' ? "string" : "|symbol|");
        }
        if (!add(self, c)) {
            return FAILED;
        }
    }
}

static value scan_character(scanner *self) {
    const int32_t first = next_literal(self);
    if (first < 0) {
        return first == STREAM_FAILED ? FAILED
                                      : fail_at(self->cx, self->start, ERROR_READ, NIL,
                                                "expected a character after #\\, got the end");
    }
    if (!add(self, first) || (!ends_word(first) && !take_word(self))) {
        return FAILED;
    }
    if (length_of(self) == 1) {
        return make_character((uint32_t)first);
    }
    int32_t code = character_named(text_of(self), length_of(self));
    if (first == 'x' || first == 'X') {
        code = 0;
        for (size_t i = 1; i < length_of(self); i++) {
            code = add_hex_digit(code, (int32_t)text_of(self)[i]);
        }
    }
    return is_scalar_value(code)
               ? make_character((uint32_t)code)
               : refuse_text(self, "a character, its name or its scalar value after #\\");
}

static token scan_label(scanner *self) {
    intptr_t number = 0;
    int32_t c = next(self);
    for (; is_digit(c) && number <= LARGEST_LABEL / 10; c = next(self)) {
        number = number * 10 + (c - '0');
    }
    if (c == '=' || c == '#') {
        return make_token(self, c == '=' ? TOKEN_LABEL : TOKEN_REFERENCE, make_fixnum(number));
    }
    return atom(self, c == STREAM_FAILED
                          ? FAILED
                          : fail_at(self->cx, self->start, ERROR_READ, NIL,
                                    "expected = or # after a label of at most %d", LARGEST_LABEL));
}

/* A boolean, a number with a prefix, or the start of a bytevector. Case does not matter. */
static token scan_hash_word(scanner *self) {
    if (!add(self, '#') || !take_word(self)) {
        return atom(self, FAILED);
    }
    uint32_t *text = text_of(self);
    for (size_t i = 0; i < length_of(self); i++) {
        text[i] += text[i] >= 'A' && text[i] <= 'Z' ? 'a' - 'A' : 0;
    }
    if (word_is(self, "#t") || word_is(self, "#true")) {
        return atom(self, TRUE_VALUE);
    }
    if (word_is(self, "#f") || word_is(self, "#false")) {
        return atom(self, FALSE_VALUE);
    }
    if (word_is(self, "#u8") && accept(self, peek(self), '(')) {
        return make_token(self, TOKEN_BYTEVECTOR, make_character(')'));
    }
    const value number = parse_number(self);
    return atom(self, is_true(number) ? number
                                      : refuse_text(self, "a boolean, number, character, vector, "
                                                          "bytevector, label or comment after #"));
}

static bool skip_line(scanner *self) {
    int32_t c = next(self);
    while (c >= 0 && c != '\n' && c != '\r') {
        c = next(self);
    }
    return c != STREAM_FAILED;
}

static bool skip_block_comment(scanner *self) {
    int32_t previous = 0;
    for (size_t depth = 1; depth != 0;) {
        const int32_t c = next(self);
        if (c < 0) {
            refuse_end(self, c, "#| comment");
            return false;
        }
        const bool opens = previous == '#' && c == '|';
        const bool closes = previous == '|' && c == '#';
        depth = depth + opens - closes;
        previous = opens || closes ? 0 : c;
    }
    return true;
}

static bool obey_directive(scanner *self) {
    const int32_t c = peek(self);
    if (self->start.line == 1 && self->start.column == 1 && (c == '/' || c == ' ' || c == '\t')) {
        return skip_line(self);
    }
    if (c == STREAM_FAILED || !take_word(self) || !fold_word(self)) {
        return false;
    }
    if (word_is(self, "fold-case") || word_is(self, "no-fold-case")) {
        self->input->fold_case = word_is(self, "fold-case");
    } else if (!word_is(self, "r7rs")) {
        refuse_text(self, "fold-case or no-fold-case after #!");
        return false;
    }
    return true;
}

static token scan_hash(scanner *self, int32_t c) {
    if (accept(self, c, '(')) {
        return make_token(self, TOKEN_VECTOR, make_character(')'));
    }
    if (accept(self, c, ';')) {
        return make_token(self, TOKEN_DATUM_COMMENT, FALSE_VALUE);
    }
    if (accept(self, c, '\\')) {
        return atom(self, scan_character(self));
    }
    if (c == STREAM_FAILED) {
        return atom(self, FAILED);
    }
    return is_digit(c) ? scan_label(self) : scan_hash_word(self);
}

static token abbreviation(const scanner *self, const char *name) {
    return make_token(self, TOKEN_ABBREVIATION, intern_c(self->cx, name));
}

static token scan_token(scanner *self, int32_t c) {
    switch (c) {
    case STREAM_FAILED:
        return atom(self, FAILED);
    case STREAM_END:
        return make_token(self, TOKEN_END, FALSE_VALUE);
    case '(':
    case '[':
        return make_token(self, TOKEN_LIST, make_character(c == '(' ? ')' : ']'));
    case ')':
    case ']':
        return make_token(self, TOKEN_CLOSE, make_character((uint32_t)c));
    case '\'':
        return abbreviation(self, "quote");
    case '`':
        return abbreviation(self, "quasiquote");
    case ',':
        c = peek(self);
        return c == STREAM_FAILED
                   ? atom(self, FAILED)
                   : abbreviation(self, accept(self, c, '@') ? "unquote-splicing" : "unquote");
    case '"':
    case '|':
        return atom(self, scan_quoted(self, c));
    default:
        return is_forbidden(c) ? atom(self, fail_at(self->cx, self->start, ERROR_READ,
                                                    LIST(self->cx, make_character((uint32_t)c)),
                                                    "expected a datum, got the character"))
                               : scan_word(self, c);
    }
}

token scanner_next(scanner *self) {
    for (bool skipped = true; skipped;) {
        self->text.size = 0;
        self->start = self->input->position;
        int32_t c = next(self);
        if (is_space(c)) {
            continue;
        }
        if (c == ';') {
            skipped = skip_line(self);
            continue;
        }
        if (c != '#') {
            return scan_token(self, c);
        }
        c = peek(self);
        if (accept(self, c, '|')) {
            skipped = skip_block_comment(self);
        } else if (accept(self, c, '!')) {
            skipped = obey_directive(self);
        } else {
            return scan_hash(self, c);
        }
    }
    return atom(self, FAILED);
}
