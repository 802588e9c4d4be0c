/* C's lexemes and keywords, with those of GCC and of Microsoft's compiler. */
#include "ffi/parse/lexeme.h"

#include "runtime/value/work.h"

#include <string.h>

typedef struct {
    int kind;
    const char *text;
} spelling;

static const spelling operators[] = {
    {TOKEN_ELLIPSIS, "..."},   {TOKEN_ARROW, "->"},   {TOKEN_SHIFT_LEFT, "<<"},
    {TOKEN_SHIFT_RIGHT, ">>"}, {TOKEN_AT_MOST, "<="}, {TOKEN_AT_LEAST, ">="},
    {TOKEN_EQUAL, "=="},       {TOKEN_UNEQUAL, "!="}, {TOKEN_AND, "&&"},
    {TOKEN_OR, "||"},
};

static const spelling plain_keywords[] = {
    {TOKEN_INT, " int "},
    {TOKEN_CHAR, " char "},
    {TOKEN_VOID, " void "},
    {TOKEN_CONST, " const "},
    {TOKEN_LONG, " long "},
    {TOKEN_SHORT, " short "},
    {TOKEN_SIGNED, " signed "},
    {TOKEN_UNSIGNED, " unsigned "},
    {TOKEN_FLOAT, " float "},
    {TOKEN_DOUBLE, " double "},
    {TOKEN_STRUCT, " struct "},
    {TOKEN_UNION, " union "},
    {TOKEN_ENUM, " enum "},
    {TOKEN_TYPEDEF, " typedef "},
    {TOKEN_STATIC, " static "},
    {TOKEN_INLINE, " inline "},
    {TOKEN_SIZEOF, " sizeof "},
    {TOKEN_ALIGNAS, " alignas "},
    {TOKEN_TYPEOF, " typeof "},
    {TOKEN_ASM, " asm "},
    {TOKEN_STATIC_ASSERT, " static_assert "},
    {TOKEN_IGNORED, " extern register volatile restrict "},
};

/* Each begins with an underscore. */
static const spelling reserved_keywords[] = {
    {TOKEN_ATTRIBUTE, " __attribute__ __attribute __declspec __nonnull" CONVENTION_KEYWORDS},
    {TOKEN_IGNORED,
     " __extension__ __restrict __restrict__ __volatile __volatile__ _Noreturn _Nullable"
     " _Nonnull _Null_unspecified __cdecl _cdecl __unaligned __ptr64 __THROW __THROWNL __wur "},
    {TOKEN_CONST, " __const __const__ "},
    {TOKEN_SIGNED, " __signed __signed__ "},
    {TOKEN_INT128, " __int128 "},
    {TOKEN_INLINE, " __inline __inline__ __forceinline "},
    {TOKEN_ASM, " __asm __asm__ "},
    {TOKEN_TYPEOF, " __typeof __typeof__ "},
    {TOKEN_ALIGNOF, " _Alignof "},
    {TOKEN_GNU_ALIGNOF, " __alignof __alignof__ "},
    {TOKEN_ALIGNAS, " _Alignas "},
    {TOKEN_ATOMIC, " _Atomic "},
    {TOKEN_COMPLEX, " _Complex __complex__ "},
    {TOKEN_THREAD_LOCAL, " _Thread_local __thread "},
    {TOKEN_STATIC_ASSERT, " _Static_assert "},
    {TOKEN_REFUSED, " _Imaginary _BitInt "},
};

static const spelling standard_macros[] = {{TOKEN_COMPLEX, " complex "},
                                           {TOKEN_THREAD_LOCAL, " thread_local "},
                                           {TOKEN_IGNORED, " noreturn "}};

bool is_among(const char *word, size_t length, const char *words) {
    for (const char *at = words; at[1] != '\0'; at++) {
        if (at[0] == ' ' && at[1] == word[0] && strncmp(at + 1, word, length) == 0 &&
            at[length + 1] == ' ') {
            return true;
        }
    }
    return false;
}

static int kind_among(const spelling *table, size_t count, const char *word, size_t length) {
    for (size_t i = 0; i < count; i++) {
        if (is_among(word, length, table[i].text)) {
            return table[i].kind;
        }
    }
    return TOKEN_NAME;
}

int keyword_kind(const char *word, size_t length, bool is_preprocessed) {
    if (word[0] == '_') {
        return kind_among(reserved_keywords, COUNT_OF(reserved_keywords), word, length);
    }
    const int kind = kind_among(plain_keywords, COUNT_OF(plain_keywords), word, length);
    return kind != TOKEN_NAME || is_preprocessed
               ? kind
               : kind_among(standard_macros, COUNT_OF(standard_macros), word, length);
}

static char current(const c_cursor *at) {
    return at->text[at->offset];
}

bool skip_text(c_cursor *at, const char *text) {
    const size_t length = strlen(text);
    const bool found = current(at) == text[0] && strncmp(at->text + at->offset, text, length) == 0;
    at->offset += found ? length : 0;
    return found;
}

void skip_line(c_cursor *at) {
    for (;;) {
        const char *end = memchr(at->text + at->offset, '\n', at->length - at->offset);
        const size_t length = end != NULL ? (size_t)(end - at->text) - at->offset : 0;
        const bool continues =
            (length > 0 && end[-1] == '\\') || (length > 1 && end[-1] == '\r' && end[-2] == '\\');
        at->offset = end != NULL ? (size_t)(end - at->text) + continues : at->length;
        if (!continues) {
            return;
        }
    }
}

static int scan_comment(c_cursor *at) {
    const char *end = strstr(at->text + at->offset, "*/");
    at->offset = end != NULL ? (size_t)(end - at->text) + 2 : at->length;
    return end != NULL ? TOKEN_BLANK : TOKEN_OPEN_COMMENT;
}

static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r' && c != '\n');
}

/* Text from a web page or a Windows editor brings no-break spaces and a byte-order mark. */
static bool skip_blanks(c_cursor *at) {
    const size_t start = at->offset;
    while (is_space(current(at)) && at->offset - start < SLICE_LENGTH) {
        at->offset++;
    }
    return at->offset != start || skip_text(at, "\\\n") || skip_text(at, "\\\r\n") ||
           skip_text(at, "\xc2\xa0") || skip_text(at, "\xef\xbb\xbf");
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_word_character(char c) {
    return c == '_' || c == '$' || is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static int scan_quoted(c_cursor *at) {
    const char quote = at->text[at->offset++];
    while (at->offset < at->length && current(at) != '\n') {
        const char c = at->text[at->offset++];
        if (c == quote) {
            return c == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
        }
        at->offset += c == '\\' && at->offset < at->length;
    }
    return TOKEN_OPEN_QUOTATION;
}

static int scan_word(c_cursor *at) {
    const size_t start = at->offset;
    while (is_word_character(current(at))) {
        at->offset++;
    }
    const bool is_prefix = (current(at) == '"' || current(at) == '\'') &&
                           is_among(at->text + start, at->offset - start, " L u U u8 ");
    return is_prefix ? scan_quoted(at) : TOKEN_NAME;
}

static int scan_number(c_cursor *at) {
    const char *exponent_marks = skip_text(at, "0x") || skip_text(at, "0X") ? "pP" : "eE";
    for (char before = ' ';; before = at->text[at->offset++]) {
        const char c = current(at);
        const bool is_exponent_sign =
            (c == '+' || c == '-') && strchr(exponent_marks, before) != NULL;
        if (!is_word_character(c) && c != '.' && !is_exponent_sign) {
            return TOKEN_NUMBER;
        }
    }
}

static int scan_punctuation(c_cursor *at) {
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (skip_text(at, operators[i].text)) {
            return operators[i].kind;
        }
    }
    const char c = at->text[at->offset++];
    if (c == '\n') {
        return TOKEN_LINE_END;
    }
    return c > ' ' && c <= '~' ? c : TOKEN_STRANGE_CHARACTER;
}

int scan_lexeme(c_cursor *at) {
    const char c = current(at);
    if (at->offset == at->length) {
        return TOKEN_END;
    }
    if (is_digit(c) || (c == '.' && is_digit(at->text[at->offset + 1]))) {
        return scan_number(at);
    }
    if (is_word_character(c)) {
        return scan_word(at);
    }
    if (c == '"' || c == '\'') {
        return scan_quoted(at);
    }
    if (skip_text(at, "//")) {
        skip_line(at);
        return TOKEN_BLANK;
    }
    if (skip_text(at, "/*")) {
        return scan_comment(at);
    }
    return skip_blanks(at) ? TOKEN_BLANK : scan_punctuation(at);
}
