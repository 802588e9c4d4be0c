/* Makes tokens of lexemes: looks up words, and obeys directives. */
#include "ffi/parse/token.h"

#include "ffi/types/lookup.h"
#include "runtime/value/c-text.h"
#include "runtime/value/recursion.h"
#include "runtime/value/symbol.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

/* ---- Failures ---- */

static bool stop(c_reader *in) {
    in->failed = true;
    in->token = (c_token){.kind = TOKEN_END, .start = in->token.start, .end = in->token.end};
    return false;
}

bool refuse_at(c_reader *in, size_t offset, const char *format, ...) {
    if (in->failed) {
        return false;
    }
    char problem[4 * C_MAX_NAME];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    in->problem = c_phrase(in->cx, "%s", problem);
    in->problem_offset = offset;
    return stop(in);
}

bool refuse_token(c_reader *in, const char *wanted) {
    const c_token *token = &in->token;
    if (token->kind == TOKEN_END || token->kind == TOKEN_LINE_END || token->kind == '@') {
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
    if (has_foreign_error(in->cx)) {
        const char *problem = string_to_c(in->cx, as_condition(in->cx->condition)->message);
        if (problem != NULL) {
            return refuse_at(in, offset, "%s", problem);
        }
    }
    return stop(in);
}

bool check_usable(c_reader *in, const c_token *token) {
    const char *problem = token->meaning != NULL ? token->meaning->problem : NULL;
    return problem == NULL
               ? !in->failed
               : refuse_at(in, token->start, "%s %s", text_of_token(in, token).text, problem);
}

const char *backtrack(c_reader *in, const c_reader *earlier) {
    const char *problem = earlier->failed ? NULL : in->problem;
    if (problem != NULL) {
        const value declared = in->declared;
        *in = *earlier;
        in->declared = declared;
    }
    return problem;
}

bool nest_deeper(c_reader *in) {
    return !in->failed && check_at(in, in->token.start,
                                   c_require_depth(in->cx, ++in->depth) && room_to_recurse(in->cx));
}

/* ---- Lexemes ---- */

token_text text_of_token(const c_reader *in, const c_token *token) {
    token_text out;
    size_t length = 0;
    for (size_t i = token->start; i < token->end && length < C_MAX_NAME; i++) {
        const char c = in->at.text[i];
        out.text[length++] = (char)(c >= ' ' && c <= '~' ? c : '?');
    }
    out.text[length] = '\0';
    return out;
}

bool token_is_among(const c_reader *in, const char *words) {
    return in->token.kind == TOKEN_NAME &&
           is_among(in->at.text + in->token.start, in->token.end - in->token.start, words);
}

/* The next lexeme that is not blank. Every loop over the text comes here, and so polls. */
static void scan(c_reader *in) {
    c_token *token = &in->token;
    do {
        *token = (c_token){.start = in->at.offset};
        token->kind =
            !in->failed && (safepoint(in->cx) || stop(in)) ? scan_lexeme(&in->at) : TOKEN_END;
    } while (token->kind == TOKEN_BLANK || (token->kind == TOKEN_LINE_END && !in->in_directive));
    token->end = in->at.offset;
    if (in->in_directive && !in->failed &&
        (token->kind == TOKEN_END || token->kind == TOKEN_LINE_END)) {
        token->kind = TOKEN_LINE_END;
        in->in_directive = false;
    }
}

/* ---- Directives ---- */

static void push_packing(c_reader *in, value label) {
    c_packing *saved = allocate(in->cx, sizeof(c_packing));
    if (check_at(in, in->token.start, saved != NULL && label != FAILED)) {
        *saved = in->packing;
        in->packing = (c_packing){saved->most, label, saved};
    }
}

static void pop_packing(c_reader *in, value label) {
    for (bool found = false; !found && in->packing.pushed != NULL;) {
        found = !is_true(label) || label == in->packing.label;
        in->packing = *in->packing.pushed;
    }
}

/* The arguments are any of push or pop, a label, and a number. */
static void read_pack_pragma(c_reader *in) {
    enum { SET, PUSH, POP } action = SET;
    value label = FALSE_VALUE;
    unsigned long most = 0;
    bool has_number = false;
    for (scan(in); in->in_directive && !in->failed; scan(in)) {
        if (token_is_among(in, " push pop ")) {
            action = token_is_among(in, " push ") ? PUSH : POP;
        } else if (in->token.kind == TOKEN_NAME) {
            label = intern_c(in->cx, text_of_token(in, &in->token).text);
        } else if (in->token.kind == TOKEN_NUMBER) {
            most = strtoul(in->at.text + in->token.start, NULL, 0);
            has_number = true;
        }
    }
    if (action == PUSH) {
        push_packing(in, label);
    } else if (action == POP) {
        pop_packing(in, label);
    }
    /* A compiler ignores any other number. */
    if ((has_number || action == SET) && most <= 16 && (most & (most - 1)) == 0) {
        in->packing.most = most;
    }
}

/* In a header, the macros and the files have been dealt with already; see header.c. */
static int read_directive(c_reader *in) {
    const size_t start = in->token.start;
    const bool is_pasted = !in->scope->is_header;
    in->in_directive = true;
    scan(in);
    if (is_pasted && token_is_among(in, " define ")) {
        in->token.start = start;
        return TOKEN_DEFINE;
    }
    if (token_is_among(in, " pragma ")) {
        scan(in);
        if (token_is_among(in, " pack ")) {
            read_pack_pragma(in);
        } else if (token_is_among(in, " scalar_storage_order ")) {
            scan(in);
            in->has_storage_order = !token_is_among(in, " default ");
        }
    } else if (token_is_among(in, " include ")) {
        in->met_include = true;
    } else if (is_pasted && in->token.kind == TOKEN_NAME && !token_is_among(in, " line ident ")) {
        refuse_at(in, start,
                  "#%s is not supported in pasted text; define-c's (header \"name.h\") reads a "
                  "whole header",
                  text_of_token(in, &in->token).text);
    }
    if (in->in_directive) {
        skip_line(&in->at);
        in->in_directive = false;
    }
    return TOKEN_IGNORED;
}

void advance_plainly(c_reader *in) {
    in->previous_end = in->token.end;
    do {
        scan(in);
        if (in->token.kind == '#' && !in->in_directive) {
            const int kind = read_directive(in);
            in->token.kind = in->failed ? TOKEN_END : kind;
        }
    } while (in->token.kind == TOKEN_IGNORED);
}

void skip_brackets(c_reader *in) {
    const size_t start = in->token.start;
    for (size_t depth = 1; depth != 0;) {
        advance_plainly(in);
        const int kind = in->token.kind;
        if (kind == TOKEN_END || kind == '@') {
            refuse_at(in, start, "the bracket is never closed");
            return;
        }
        depth += kind == '(' || kind == '[' || kind == '{';
        depth -= kind == ')' || kind == ']' || kind == '}';
    }
}

/* ---- Tokens ---- */

static void skip_annotation(c_reader *in) {
    c_reader scout = *in;
    advance_plainly(&scout);
    if (in->token.kind == '[') {
        skip_brackets(in);
    } else if (scout.token.kind == '(' && !token_is_among(in, CONVENTION_KEYWORDS)) {
        *in = scout;
        skip_brackets(in);
    }
}

static int pass_annotation(c_reader *in) {
    (in->is_peeking ? skip_annotation : in->read_annotation)(in);
    return TOKEN_IGNORED;
}

static int classify_word(c_reader *in, bool names_macro) {
    c_token *token = &in->token;
    const size_t length = token->end - token->start;
    const int kind = names_macro
                         ? TOKEN_NAME
                         : keyword_kind(in->at.text + token->start, length, in->scope->is_header);
    if (kind == TOKEN_ATTRIBUTE || kind == TOKEN_ASM || kind == TOKEN_ALIGNAS) {
        return pass_annotation(in);
    }
    if (kind == TOKEN_REFUSED) {
        refuse_at(in, token->start, "%s is not supported", text_of_token(in, token).text);
    } else if (kind == TOKEN_NAME) {
        token->name = intern_c(in->cx, text_of_token(in, token).text);
        check_at(in, token->start,
                 token->name != FAILED &&
                     scope_find(in->cx, in->scope, token->name, &token->meaning));
    }
    const bool is_blank = token->meaning != NULL && token->meaning->kind == DECLARED_BLANK;
    return is_blank && !names_macro ? TOKEN_IGNORED : kind;
}

static void refuse_character(c_reader *in) {
    ucs4_t character;
    u8_mbtouc(&character, (const uint8_t *)in->at.text + in->token.start,
              in->at.length - in->token.start);
    refuse_at(in, in->token.start, "the character U+%04X is not C", (unsigned)character);
}

static int classify(c_reader *in, bool names_macro) {
    const c_token token = in->token;
    if ((token.kind == TOKEN_NAME || token.kind == TOKEN_NUMBER) &&
        token.end - token.start > C_MAX_NAME) {
        refuse_at(in, token.start, "a name or number is longer than %d characters", C_MAX_NAME);
    } else if (token.kind == TOKEN_OPEN_COMMENT || token.kind == TOKEN_OPEN_QUOTATION) {
        refuse_at(in, token.start, "the %s is never closed",
                  token.kind == TOKEN_OPEN_COMMENT ? "comment" : "quotation");
    } else if (token.kind == TOKEN_STRANGE_CHARACTER) {
        refuse_character(in);
    } else if (token.kind == TOKEN_NAME) {
        return classify_word(in, names_macro);
    } else if (token.kind == '[' && in->at.text[token.end] == '[') {
        return pass_annotation(in);
    }
    return token.kind;
}

void advance_token(c_reader *in) {
    const bool names_macro = in->token.kind == TOKEN_DEFINE;
    const size_t previous_end = in->token.end;
    do {
        advance_plainly(in);
        const int kind = classify(in, names_macro);
        in->token.kind = in->failed ? TOKEN_END : kind;
    } while (in->token.kind == TOKEN_IGNORED);
    in->previous_end = previous_end;
}

c_token peek_token(c_reader *in, int distance) {
    c_reader scout = *in;
    scout.is_peeking = true;
    for (int i = 0; i < distance; i++) {
        advance_token(&scout);
    }
    if (scout.failed && scout.problem == NULL) {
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
           (token->kind == TOKEN_NAME && is_type_declaration(token->meaning));
}
