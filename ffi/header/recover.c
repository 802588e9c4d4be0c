/* Finds the end and the names of a declaration from its brackets alone. */
#include "ffi/header/recover.h"

#include "ffi/parse/directive.h"
#include "runtime/value/symbol.h"

/* What has been seen of one declarator. */
typedef struct {
    c_token name; /* the latest word that could be its name; of kind TOKEN_END if there is none */
    bool is_settled; /* parameters, a length or an initializer have followed the name */
    bool is_function;
} guess;

static int kind_of_word(const c_reader *in) {
    const c_token *token = &in->token;
    return token->kind == TOKEN_NAME
               ? keyword_kind(in->at.text + token->start, token->end - token->start, true)
               : token->kind;
}

static int next_kind(const c_reader *in) {
    c_reader scout = *in;
    advance_plainly(&scout);
    return scout.token.kind;
}

static void declare_guess(c_reader *in, const guess *seen, c_declaration declaration) {
    if (seen->name.kind != TOKEN_NAME) {
        return;
    }
    declaration.name = intern_c(in->cx, text_of_token(in, &seen->name).text);
    declaration.source = excerpt_from(in, declaration.source.start, seen->name.start);
    if (declaration.kind != DECLARED_TYPE) {
        declaration.kind = seen->is_function ? DECLARED_FUNCTION : DECLARED_VARIABLE;
    }
    if (check_at(in, seen->name.start, declaration.name != FAILED) &&
        scope_find_own(in->scope, declaration.name) == NULL) {
        declare_noted(in, &declaration);
    }
}

/* Whether brackets after that sort of token are its arguments, and no part of a declarator. */
static bool takes_arguments(int kind) {
    return kind == TOKEN_ATTRIBUTE || kind == TOKEN_ASM || kind == TOKEN_ALIGNAS ||
           kind == TOKEN_TYPEOF || kind == TOKEN_ATOMIC || kind == TOKEN_REFUSED ||
           kind == TOKEN_STATIC_ASSERT;
}

/* `before` is the kind of the token before the current one, whose own is `kind`. */
static void note_token(c_reader *in, int before, int kind, guess *seen) {
    const bool is_tag = before >= TOKEN_STRUCT && before <= TOKEN_ENUM;
    if (kind == TOKEN_NAME && !is_tag && !seen->is_settled) {
        seen->name = in->token;
    } else if (kind == '{' || (kind == '(' && takes_arguments(before))) {
        skip_brackets(in);
    } else if (kind == '[' || (kind == '(' && (seen->is_settled || next_kind(in) != '*'))) {
        seen->is_function |= kind == '(' && !seen->is_settled && before == TOKEN_NAME;
        seen->is_settled = seen->name.kind == TOKEN_NAME;
        skip_brackets(in);
    } else if (kind == '=') {
        *seen = (guess){seen->name, .is_settled = true};
    }
}

void skip_declaration(c_reader *in, const char *problem) {
    advance_plainly(in);
    c_declaration refused = {.problem = c_phrase(in->cx, "cannot be read: %s", problem),
                             .source.start = in->token.start};
    guess seen = {0};
    check_at(in, in->token.start, refused.problem != NULL);
    for (int before = TOKEN_END;; advance_plainly(in)) {
        const int kind = kind_of_word(in);
        const bool is_body = kind == '{' && seen.is_settled && before != '=';
        if (kind == ',' || kind == ';' || kind == TOKEN_END || is_body) {
            declare_guess(in, &seen, refused);
            seen = (guess){0};
        }
        refused.kind = kind == TOKEN_TYPEDEF ? DECLARED_TYPE : refused.kind;
        note_token(in, before, kind, &seen);
        if (kind == ';' || kind == TOKEN_END || is_body) {
            return;
        }
        before = kind;
    }
}
