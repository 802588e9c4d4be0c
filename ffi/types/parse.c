/* Reads whole texts: a run of declarations, or one type. */
#include "ffi/types/parse.h"

#include "ffi/types/constant.h"
#include "ffi/types/declarator.h"
#include "runtime/value/light.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"

static c_reader open_reader(context *cx, value text) {
    c_reader in = {.cx = cx,
                   .text = as_string(text)->characters,
                   .length = as_string(text)->length,
                   .declared = NIL,
                   .read_type = read_type_name};
    advance_token(&in);
    return in;
}

static bool declare_one(c_reader *in, const c_declaration *base, bool is_typedef) {
    const size_t start = in->token.start;
    c_declaration declaration;
    if (!read_declarator(in, base, &declaration)) {
        return false;
    }
    if (declaration.name == FALSE_VALUE) {
        return refuse_token(in, "a name to declare");
    }
    if (in->token.kind == '{' || in->token.kind == '=') {
        return refuse_at(in, in->token.start, "%s is not supported",
                         in->token.kind == '{' ? "a function's body" : "an initializer");
    }
    if (in->token.kind != ',' && in->token.kind != ';' && in->token.kind != TOKEN_END) {
        return refuse_token(in, "';'");
    }
    if (is_typedef) {
        declaration.kind = DECLARED_TYPE;
        return check_at(in, start, scope_declare(in->cx, &declaration));
    }
    declaration.kind = declaration.type->form == C_FUNCTION ? DECLARED_FUNCTION : DECLARED_VARIABLE;
    return declare_noted(in, start, &declaration);
}

/* Reads a declaration up to its final semicolon, which the text's last declaration may lack. */
static void read_declaration(c_reader *in) {
    if (in->token.kind == TOKEN_STRING) {
        refuse_at(in, in->token.start, "extern \"C\" is not supported");
    }
    const bool is_typedef = accept_token(in, TOKEN_TYPEDEF);
    c_declaration base;
    if (read_specifiers(in, is_typedef, &base) && in->token.kind != ';' &&
        in->token.kind != TOKEN_END) {
        while (declare_one(in, &base, is_typedef) && accept_token(in, ',')) {
        }
    }
}

value parse_c_declarations(context *cx, value text) {
    EXPECT(is_string, text, "a string of C declarations");
    c_reader in = open_reader(cx, text);
    for (read_defines(&in); in.token.kind != TOKEN_END; read_defines(&in)) {
        if (!accept_token(&in, ';')) {
            read_declaration(&in);
        }
    }
    return !scope_note_text(cx, text, false, !in.failed) || in.failed
               ? FAILED
               : list_reverse(cx, in.declared);
}

static bool at_declared_symbol(c_reader *in) {
    const c_declaration_kind kind = in->token.meaning.kind;
    return (kind == DECLARED_FUNCTION || kind == DECLARED_VARIABLE) &&
           peek_token(in, 1).kind == TOKEN_END;
}

static bool read_lone_declarator(c_reader *in, c_declaration *out) {
    c_declaration base;
    if (read_specifiers(in, false, &base) && read_declarator(in, &base, out)) {
        accept_token(in, ';');
        return expect_token(in, TOKEN_END, "the end of the type");
    }
    return false;
}

static bool parse_anew(context *cx, value text, bool literal, c_declaration *out) {
    c_reader in = open_reader(cx, text);
    if (at_declared_symbol(&in)) {
        *out = in.token.meaning;
        return !in.failed;
    }
    return read_lone_declarator(&in, out) &&
           (!in.met_definition || scope_note_text(cx, text, true, true)) &&
           (!literal || in.met_unknown || scope_remember(cx, text, out));
}

/* Only a literal's meaning is remembered, since any other string may change. Recalling it is light
 * code, but the parser is not. */
bool parse_c_declarator(context *cx, value text, c_declaration *out) {
    if (!is_string(text)) {
        wrong_type(cx, "a C type or declaration, as a string", text);
        return false;
    }
    const bool literal = !is_mutable(text, KIND_STRING);
    const value recalled = literal ? scope_recall(cx, text, out) : FALSE_VALUE;
    if (is_true(recalled)) {
        return recalled != FAILED;
    }
    const bool was_light = end_light(cx);
    const bool parsed = parse_anew(cx, text, literal, out);
    restore_light(cx, was_light);
    return parsed;
}

const c_type *c_type_argument(context *cx, value argument) {
    if (is_c_type(argument)) {
        return object_of(argument);
    }
    c_declaration parsed;
    return parse_c_declarator(cx, argument, &parsed) ? parsed.type : NULL;
}

const c_type *c_function_type_argument(context *cx, value argument) {
    const c_type *type = c_type_argument(cx, argument);
    if (type == NULL || type->form == C_FUNCTION) {
        return type;
    }
    if (c_is_function_pointer(type)) {
        return type->target;
    }
    fail(cx, ERROR_TYPE, NIL, "expected a function type, such as long(long), got %s",
         type->spelling);
    return NULL;
}
