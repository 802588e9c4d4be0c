/* Works out what a macro stands for, and checks assertions. */
#include "ffi/parse/directive.h"

#include "ffi/parse/attribute.h"
#include "ffi/parse/constant.h"
#include "ffi/types/declare.h"
#include "runtime/value/pair.h"

bool declare_noted(c_reader *in, const c_declaration *declaration) {
    const size_t offset = declaration->source.name;
    if (in->failed ||
        !check_at(in, offset, scope_declare(in->cx, in->scope, declaration) != NULL)) {
        return false;
    }
    if (!has_scheme_value(declaration)) {
        return true;
    }
    const value longer =
        cons(in->cx, cons(in->cx, declaration->name, make_fixnum((intptr_t)offset)), in->declared);
    in->declared = longer != FAILED ? longer : in->declared;
    return check_at(in, offset, longer != FAILED);
}

static bool ends_expansion(int kind) {
    return kind == TOKEN_LINE_END || kind == '@' || kind == TOKEN_END;
}

/* Reads an expansion that is only the name of a function or a variable, perhaps in parentheses. */
static bool accept_renaming(c_reader *in, c_declaration *out) {
    const bool is_enclosed = in->token.kind == '(';
    const c_declaration *named = is_enclosed ? peek_token(in, 1).meaning : in->token.meaning;
    const int length = is_enclosed ? 3 : 1;
    if (named == NULL || (named->kind != DECLARED_FUNCTION && named->kind != DECLARED_VARIABLE) ||
        (is_enclosed && peek_token(in, 2).kind != ')') ||
        !ends_expansion(peek_token(in, length).kind)) {
        return false;
    }
    *out = *named;
    for (int i = 0; i < length; i++) {
        advance_token(in);
    }
    return true;
}

static void read_member_path(c_reader *in, c_declaration *out) {
    list_builder names = EMPTY_LIST_BUILDER;
    do {
        const c_token name = in->token;
        if (expect_token(in, TOKEN_NAME, "a member's name")) {
            check_at(in, name.start, list_add(in->cx, &names, name.name));
        }
    } while (accept_token(in, '.'));
    *out = (c_declaration){.kind = DECLARED_MEMBER, .meaning = names.head};
}

bool read_expansion(c_reader *in, c_declaration *out) {
    const c_declaration macro = *out;
    if (ends_expansion(in->token.kind)) {
        out->kind = DECLARED_BLANK;
        if (has_attributes(&in->pending)) {
            refuse_at(in, in->token.start,
                      "a macro for an attribute that changes a type is not supported");
        }
    } else if (in->token.kind == TOKEN_NAME && peek_token(in, 1).kind == '.') {
        read_member_path(in, out);
    } else if (begins_type(&in->token)) {
        in->read_type(in, out);
        out->kind = DECLARED_TYPE;
    } else if (!accept_renaming(in, out)) {
        describe_constant(in, read_constant(in), out);
    }
    out->name = macro.name;
    out->source = macro.source;
    return ends_expansion(in->token.kind) ? !in->failed : refuse_token(in, "the end of the line");
}

void describe_function_macro(c_declaration *out) {
    out->kind = DECLARED_FUNCTION;
    out->problem = "is a macro with parameters, so no library has it";
}

/* The name is declared before the line's end is passed, since the next token may be that name. */
static void read_define(c_reader *in) {
    const size_t start = in->token.start;
    c_attributes outer = {0};
    take_attributes(in, &outer);
    advance_token(in);
    const c_token name = in->token;
    c_declaration macro = {.name = name.name};
    if (name.kind == TOKEN_NAME && in->at.text[name.end] == '(') {
        describe_function_macro(&macro);
        while (in->in_directive && !in->failed) {
            advance_plainly(in);
        }
    } else if (expect_token(in, TOKEN_NAME, "a macro's name")) {
        read_expansion(in, &macro);
    }
    macro.source = excerpt_from(in, start, name.start);
    declare_noted(in, &macro);
    in->pending = outer;
    expect_token(in, TOKEN_LINE_END, "the end of the line");
}

void read_defines(c_reader *in) {
    while (in->token.kind == TOKEN_DEFINE) {
        read_define(in);
    }
}

/* A header's are not checked, since one that Foster could not compute would lose it a struct. */
bool read_static_assertion(c_reader *in) {
    const size_t start = in->token.start;
    if (!accept_token(in, TOKEN_STATIC_ASSERT)) {
        return false;
    }
    if (in->scope->is_header && in->token.kind == '(') {
        skip_brackets(in);
    } else if (expect_token(in, '(', "'('")) {
        const bool holds = read_integer_constant(in).bits != 0;
        const c_constant reason = accept_token(in, ',') ? read_constant(in) : (c_constant){0};
        if (!holds) {
            refuse_at(in, start, "the static assertion fails: %s",
                      reason.kind == CONSTANT_STRING ? cursor_in(reason.text, 0).text
                                                     : "it has no message");
        }
    }
    expect_token(in, ')', "')'");
    return true;
}
