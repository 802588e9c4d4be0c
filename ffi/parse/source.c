/* Follows line markers, and quotes declarations. A declaration keeps only offsets, since few are
 * ever asked about. */
#include "ffi/parse/source.h"

#include "runtime/value/buffer.h"
#include "runtime/value/symbol.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_QUOTATION = 2000 };

static void skip_spaces(c_cursor *at) {
    at->offset += strspn(at->text + at->offset, " \t");
}

bool read_line_marker(c_cursor at, line_marker *out) {
    skip_spaces(&at);
    if (!skip_text(&at, "#")) {
        return false;
    }
    skip_spaces(&at);
    skip_text(&at, "line ");
    skip_spaces(&at);
    *out = (line_marker){.line = strtoul(at.text + at.offset, NULL, 10)};
    if (scan_lexeme(&at) != TOKEN_NUMBER) {
        return false;
    }
    skip_spaces(&at);
    const size_t quote = at.offset;
    if (at.text[quote] == '"' && scan_lexeme(&at) == TOKEN_STRING) {
        out->file_start = quote + 1;
        out->file_end = at.offset - 1;
        out->enters = skip_text(&at, " 1");
    }
    return true;
}

/* A backslash comes before a backslash or a quote, or before a byte in octal. */
value file_of_marker(context *cx, const char *text, const line_marker *marker) {
    char *name = allocate_bytes(cx, marker->file_end - marker->file_start + 1);
    if (name == NULL) {
        return FAILED;
    }
    size_t length = 0;
    for (const char *at = text + marker->file_start; at < text + marker->file_end; length++) {
        const bool is_escaped = *at == '\\';
        at += is_escaped;
        if (is_escaped && strspn(at, "01234567") >= 3) {
            name[length] = (char)((at[0] - '0') << 6 | (at[1] - '0') << 3 | (at[2] - '0'));
            at += 3;
        } else {
            name[length] = *at++;
        }
    }
    return intern_lossy(cx, name, length);
}

static size_t count_characters(const char *start, const char *end) {
    size_t count = 0;
    for (; start < end; start++) {
        count += (*start & 0xc0) != 0x80;
    }
    return count;
}

const char *place_in_words(context *cx, value text, size_t offset) {
    c_cursor at = cursor_in(text, 0);
    line_marker in_file = {0};
    unsigned long line = 1;
    for (const char *end; (end = memchr(at.text + at.offset, '\n', offset - at.offset)) != NULL;) {
        line_marker marker;
        if (read_line_marker(at, &marker)) {
            line = marker.line;
            in_file = marker.file_end != 0 ? marker : in_file;
        } else {
            line++;
        }
        at.offset = (size_t)(end - at.text) + 1;
        if (!safepoint(cx)) {
            return NULL;
        }
    }
    if (in_file.file_end == 0) {
        return c_phrase(cx, "line %lu, column %zu of the C text", line,
                        1 + count_characters(at.text + at.offset, at.text + offset));
    }
    const value file = file_of_marker(cx, at.text, &in_file);
    return file != FAILED ? c_phrase(cx, "%s:%lu", c_name_text(cx, file), line) : NULL;
}

static void skip_parentheses(c_cursor *at) {
    int depth = 0;
    for (int kind = TOKEN_BLANK; kind != TOKEN_END && (depth > 0 || kind != ')');) {
        kind = scan_lexeme(at);
        depth += (kind == '(') - (kind == ')');
    }
}

/* Moves past a lexeme, or past a directive or an attribute, which count as blanks. */
static int scan_for_quoting(c_cursor *at, bool is_macro) {
    const size_t start = at->offset;
    const int kind = scan_lexeme(at);
    if (!is_macro && kind == '#') {
        skip_line(at);
    } else if (!is_macro && is_among(at->text + start, at->offset - start, " __attribute__ ")) {
        skip_parentheses(at);
    } else if (kind != TOKEN_LINE_END) {
        return kind;
    }
    return TOKEN_BLANK;
}

const char *declaration_in_words(context *cx, const c_declaration *declaration) {
    const c_excerpt source = declaration->source;
    c_cursor at = cursor_in(source.text, source.start);
    const bool is_macro = at.text[at.offset] == '#';
    byte_buffer words = {0};
    bool is_spaced = false;
    while (at.offset < source.end && words.size < LONGEST_QUOTATION) {
        const size_t start = at.offset;
        const int kind = scan_for_quoting(&at, is_macro);
        const bool is_closing = kind == ',' || kind == ';' || kind == ')';
        if (!safepoint(cx) || (kind != TOKEN_BLANK &&
                               (!buffer_append(cx, &words, " ", is_spaced && !is_closing) ||
                                !buffer_append(cx, &words, at.text + start, at.offset - start)))) {
            return NULL;
        }
        is_spaced = kind == TOKEN_BLANK;
    }
    const char *ending = at.offset < source.end ? " ..." : "";
    return buffer_append(cx, &words, ending, strlen(ending) + 1) ? (const char *)words.bytes : NULL;
}

const char *problem_in_words(context *cx, const c_declaration *declaration, const char *problem) {
    const char *name = c_name_text(cx, declaration->name);
    if (declaration->scope == NULL) {
        return c_phrase(cx, "%s %s", name, problem);
    }
    const char *place = place_in_words(cx, declaration->source.text, declaration->source.name);
    return place != NULL ? c_phrase(cx, "%s, at %s, %s", name, place, problem) : NULL;
}

value refuse_declaration(context *cx, const c_declaration *declaration) {
    const char *words = problem_in_words(cx, declaration, declaration->problem);
    return words != NULL ? fail(cx, ERROR_FOREIGN, NIL, "%s", words) : FAILED;
}
