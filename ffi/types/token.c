/* The tokens of C declarations, and failures that say where in the text they are. */
#include "ffi/types/token.h"

#include "runtime/value/c-text.h"
#include "runtime/value/recursion.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Kinds that only this file sees. */
enum { TOKEN_IGNORED = TOKEN_LIMIT, TOKEN_ATTRIBUTE, TOKEN_REFUSED };

typedef struct {
    int kind;
    const char *words; /* each between spaces */
} word_list;

static const word_list keywords[] = {
    {TOKEN_INT, " int "},
    {TOKEN_CHAR, " char "},
    {TOKEN_VOID, " void "},
    {TOKEN_CONST, " const __const __const__ "},
    {TOKEN_LONG, " long "},
    {TOKEN_SHORT, " short "},
    {TOKEN_SIGNED, " signed __signed __signed__ "},
    {TOKEN_UNSIGNED, " unsigned "},
    {TOKEN_FLOAT, " float "},
    {TOKEN_DOUBLE, " double "},
    {TOKEN_STRUCT, " struct "},
    {TOKEN_UNION, " union "},
    {TOKEN_ENUM, " enum "},
    {TOKEN_TYPEDEF, " typedef "},
    {TOKEN_SIZEOF, " sizeof "},
    {TOKEN_ATTRIBUTE, " __attribute__ __attribute __declspec __nonnull "},
    {TOKEN_IGNORED, " extern register volatile __volatile__ restrict __restrict __restrict__ inline"
                    " __inline __inline__ _Noreturn noreturn _Nullable _Nonnull _Null_unspecified"
                    " __extension__ __cdecl __THROW __THROWNL __wur "},
    {TOKEN_REFUSED,
     " static complex _Complex _Imaginary _Atomic _Alignas alignas _Thread_local thread_local"
     " va_list __builtin_va_list"
     " __thread _BitInt __int128 _Float16 _Float128 __float128 typeof __typeof__ asm"
     " __asm __asm__ __stdcall __fastcall __vectorcall _Static_assert static_assert "},
};

static const word_list operators[] = {
    {TOKEN_ELLIPSIS, "..."}, {TOKEN_SHIFT_LEFT, "<<"}, {TOKEN_SHIFT_RIGHT, ">>"},
    {TOKEN_AT_MOST, "<="},   {TOKEN_AT_LEAST, ">="},   {TOKEN_EQUAL, "=="},
    {TOKEN_UNEQUAL, "!="},   {TOKEN_AND, "&&"},        {TOKEN_OR, "||"},
};

/* These change a layout or a calling convention. Each may also be written as __name__. */
static const char harmful_attributes[] =
    " packed aligned align mode vector_size ext_vector_type transparent_union scalar_storage_order"
    " ms_struct gcc_struct stdcall fastcall thiscall vectorcall regparm sseregparm ms_abi sysv_abi"
    " pcs thread ";

static bool stop(c_reader *in) {
    in->failed = true;
    in->token.kind = TOKEN_END;
    return false;
}

bool refuse_at(c_reader *in, size_t offset, const char *format, ...) {
    if (in->failed) {
        return false;
    }
    char problem[3 * C_MAX_NAME];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    size_t line = 1;
    size_t column = 1;
    for (size_t i = 0; i < offset; i++) {
        line += in->text[i] == '\n';
        column = in->text[i] == '\n' ? 1 : column + 1;
    }
    fail(in->cx, ERROR_FOREIGN, NIL, "%s, at line %zu, column %zu of the C text", problem, line,
         column);
    return stop(in);
}

bool refuse_token(c_reader *in, const char *wanted) {
    const c_token *token = &in->token;
    if (token->kind == TOKEN_END || token->kind == TOKEN_LINE_END) {
        return refuse_at(in, token->start, "expected %s, got the end of the %s", wanted,
                         token->kind == TOKEN_END ? "text" : "line");
    }
    return refuse_at(in, token->start, "expected %s, got '%s'", wanted,
                     text_of_token(in, token).text);
}

bool check_at(c_reader *in, size_t offset, bool succeeded) {
    if (succeeded || in->failed) {
        return !in->failed;
    }
    const value raised = in->cx->condition;
    if (is_condition(raised) && as_condition(raised)->kind == ERROR_FOREIGN) {
        const char *problem = string_to_c(in->cx, as_condition(raised)->message);
        if (problem != NULL) {
            return refuse_at(in, offset, "%s", problem);
        }
    }
    return stop(in);
}

bool nest_deeper(c_reader *in) {
    return !in->failed && check_at(in, in->token.start,
                                   c_require_depth(in->cx, ++in->depth) && room_to_recurse(in->cx));
}

token_text text_of_token(const c_reader *in, const c_token *token) {
    token_text out;
    size_t length = 0;
    for (size_t i = token->start; i < token->end && length < C_MAX_NAME; i++) {
        const uint32_t c = in->text[i];
        out.text[length++] = (char)(c >= ' ' && c <= '~' ? c : '?');
    }
    out.text[length] = '\0';
    return out;
}

static uint32_t ahead(const c_reader *in, size_t distance) {
    return in->offset + distance < in->length ? in->text[in->offset + distance] : 0;
}

/* Whether there is text left. Every loop over the text calls this, so it also polls for
 * safepoints. */
static bool more(c_reader *in) {
    return !in->failed && in->offset < in->length && (safepoint(in->cx) || stop(in));
}

static bool skip_text(c_reader *in, const char *text) {
    size_t i = 0;
    for (; text[i] != '\0'; i++) {
        if (ahead(in, i) != (uint32_t)text[i]) {
            return false;
        }
    }
    in->offset += i;
    return true;
}

static bool skip_continuation(c_reader *in) {
    return skip_text(in, "\\\n") || skip_text(in, "\\\r\n");
}

static void skip_line(c_reader *in) {
    while (more(in) && ahead(in, 0) != '\n') {
        in->offset += skip_continuation(in) ? 0 : 1;
    }
}

static void skip_comment(c_reader *in, size_t start) {
    for (; more(in); in->offset++) {
        if (skip_text(in, "*/")) {
            return;
        }
    }
    refuse_at(in, start, "the comment is never closed");
}

/* Text from a web page or a Windows editor brings no-break spaces and a byte-order mark. */
static bool is_blank(uint32_t c) {
    return c == ' ' || (c >= '\t' && c <= '\r') || c == 0xa0 || c == 0xfeff;
}

static bool is_word_character(uint32_t c) {
    return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static void skip_blanks(c_reader *in) {
    while (more(in) && !(in->in_define && ahead(in, 0) == '\n')) {
        const size_t start = in->offset;
        if (is_blank(ahead(in, 0))) {
            in->offset++;
        } else if (skip_text(in, "//")) {
            skip_line(in);
        } else if (skip_text(in, "/*")) {
            skip_comment(in, start);
        } else if (!skip_continuation(in)) {
            return;
        }
    }
}

static int scan_word(c_reader *in) {
    const size_t start = in->offset;
    const bool number = ahead(in, 0) <= '9';
    for (; is_word_character(ahead(in, 0)) || (number && ahead(in, 0) == '.'); in->offset++) {
        if (in->offset - start == C_MAX_NAME) {
            refuse_at(in, start, "a name or number is longer than %d characters", C_MAX_NAME);
            break;
        }
    }
    return number ? TOKEN_NUMBER : TOKEN_NAME;
}

static int scan_quoted(c_reader *in) {
    const size_t start = in->offset++;
    while (more(in) && ahead(in, 0) != '\n') {
        const uint32_t c = in->text[in->offset++];
        if (c == in->text[start]) {
            return c == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
        }
        in->offset += c == '\\' && more(in) ? 1 : 0;
    }
    refuse_at(in, start, "the quotation is never closed");
    return TOKEN_END;
}

static int scan_kind(c_reader *in) {
    const uint32_t c = ahead(in, 0);
    if (in->in_define && (!more(in) || c == '\n')) {
        in->in_define = false;
        return TOKEN_LINE_END;
    }
    if (!more(in)) {
        return TOKEN_END;
    }
    if (is_word_character(c)) {
        return scan_word(in);
    }
    if (c == '"' || c == '\'') {
        return scan_quoted(in);
    }
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (skip_text(in, operators[i].words)) {
            return operators[i].kind;
        }
    }
    if (c < ' ' || c > '~') {
        refuse_at(in, in->offset, "the character U+%04X is not C", (unsigned)c);
    }
    in->offset++;
    return (int)c;
}

/* The next token, with every word a name. */
static void scan(c_reader *in) {
    skip_blanks(in);
    const size_t start = in->offset;
    const int kind = scan_kind(in);
    in->token = (c_token){.kind = in->failed ? TOKEN_END : kind, .start = start, .end = in->offset};
}

static bool is_among(const char *word, size_t length, const char *words) {
    for (const char *at = words + 1; *at != '\0'; at = strchr(at, ' ') + 1) {
        if (*at == *word && strncmp(at, word, length) == 0 && at[length] == ' ') {
            return true;
        }
    }
    return false;
}

static void check_attribute(c_reader *in) {
    const token_text name = text_of_token(in, &in->token);
    const size_t length = strlen(name.text);
    const size_t margin = length > 4 && strncmp(name.text, "__", 2) == 0 ? 2 : 0;
    if (is_among(name.text + margin, length - 2 * margin, harmful_attributes)) {
        refuse_at(in, in->token.start, "the attribute %s is not supported", name.text);
    }
}

/* From its opening bracket, which is the current token, to the one that matches. */
static void skip_attribute(c_reader *in) {
    const size_t start = in->token.start;
    for (size_t depth = 1; depth != 0;) {
        scan(in);
        const int kind = in->token.kind;
        if (kind == TOKEN_END || kind == TOKEN_LINE_END) {
            refuse_at(in, start, "the attribute is never closed");
            return;
        }
        if (kind == TOKEN_NAME && depth <= 2) {
            check_attribute(in);
        }
        depth += kind == '(' || kind == '[';
        depth -= kind == ')' || kind == ']';
    }
}

static int classify_directive(c_reader *in) {
    const size_t start = in->token.start;
    scan(in);
    const token_text name = text_of_token(in, &in->token);
    if (strcmp(name.text, "define") == 0) {
        in->in_define = true;
        return TOKEN_DEFINE;
    }
    if (strcmp(name.text, "include") != 0) {
        refuse_at(in, start, "#%s is not supported", name.text);
    }
    skip_line(in);
    return TOKEN_IGNORED;
}

static int keyword_kind(const char *word) {
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (is_among(word, strlen(word), keywords[i].words)) {
            return keywords[i].kind;
        }
    }
    return TOKEN_NAME;
}

static int classify_word(c_reader *in) {
    c_token *token = &in->token;
    const token_text word = text_of_token(in, token);
    const int kind = keyword_kind(word.text);
    if (kind == TOKEN_REFUSED && !in->in_brackets) {
        refuse_at(in, token->start, "%s is not supported", word.text);
    } else if (kind == TOKEN_ATTRIBUTE) {
        scan(in);
        if (token->kind == '(' || refuse_token(in, "'('")) {
            skip_attribute(in);
        }
        return TOKEN_IGNORED;
    } else if (kind == TOKEN_NAME) {
        const value name = intern_c(in->cx, word.text);
        check_at(in, token->start, name != FAILED && scope_find(in->cx, name, &token->meaning));
    }
    return kind == TOKEN_REFUSED ? TOKEN_IGNORED : kind;
}

static int classify(c_reader *in, bool names_macro) {
    const int kind = in->token.kind;
    if (kind == TOKEN_NAME) {
        const int word = classify_word(in);
        return in->token.meaning.kind == DECLARED_BLANK && !names_macro ? TOKEN_IGNORED : word;
    }
    if (kind == '[' && ahead(in, 0) == '[') {
        skip_attribute(in);
        return TOKEN_IGNORED;
    }
    return kind == '#' && !in->in_define ? classify_directive(in) : kind;
}

void advance_token(c_reader *in) {
    const bool names_macro = in->token.kind == TOKEN_DEFINE;
    do {
        scan(in);
        const int kind = classify(in, names_macro);
        in->token.kind = in->failed ? TOKEN_END : kind;
    } while (in->token.kind == TOKEN_IGNORED);
}

c_token peek_token(c_reader *in, int distance) {
    c_reader scout = *in;
    for (int i = 0; i < distance; i++) {
        advance_token(&scout);
    }
    if (scout.failed) {
        stop(in);
    }
    return scout.token;
}

bool accept_token(c_reader *in, int kind) {
    if (in->token.kind != kind) {
        return false;
    }
    advance_token(in);
    return true;
}

bool expect_token(c_reader *in, int kind, const char *wanted) {
    return (accept_token(in, kind) || refuse_token(in, wanted)) && !in->failed;
}

bool begins_type(const c_token *token) {
    return token->kind >= TOKEN_CONST ||
           (token->kind == TOKEN_NAME && token->meaning.kind == DECLARED_TYPE);
}
