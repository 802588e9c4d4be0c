/* Reads whole strings: a run of declarations, or one type. */
#include "ffi/parse/parse.h"

#include "ffi/parse/source.h"
#include "ffi/parse/specifiers.h"
#include "ffi/parse/top-level.h"
#include "runtime/value/light.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/value/table.h"

static value bytes_of(context *cx, value text) {
    return utf8_bytevector(cx, as_string(text)->characters, as_string(text)->length);
}

/* ---- Declarations ---- */

value parse_c_declarations(context *cx, c_scope *scope, value text) {
    EXPECT(is_string, text, "a string of C declarations");
    const value bytes = scope != NULL ? bytes_of(cx, text) : FAILED;
    if (bytes == FAILED) {
        return FAILED;
    }
    c_reader in = open_reader(cx, scope, bytes);
    while (read_next_declaration(&in)) {
    }
    if (in.met_include && in.previous_end == 0 && !scope->is_replaying) {
        refuse_at(&in, 0,
                  "#include is not followed in pasted text; define-c's (header \"name.h\") reads a "
                  "header");
    }
    if (!scope_note_text(cx, scope, EVENT_DECLARATIONS, text, !in.failed)) {
        return FAILED;
    }
    return in.failed ? report_failure(&in) : names_in_order(cx, in.declared);
}

/* ---- Lone types ---- */

static bool at_declared_symbol(c_reader *in) {
    const c_declaration *named = in->token.meaning;
    return named != NULL &&
           (named->kind == DECLARED_FUNCTION || named->kind == DECLARED_VARIABLE) &&
           peek_token(in, 1).kind == TOKEN_END;
}

static const c_declaration *read_lone_declarator(c_reader *in) {
    c_specified base;
    c_specified lone;
    if (!read_specifiers(in, &base) || !read_declarator(in, &base, &lone) ||
        !align_type(in, &lone)) {
        return NULL;
    }
    accept_token(in, ';');
    describe_symbol(in->scope, &lone);
    return expect_token(in, TOKEN_END, "the end of the type")
               ? copy_declaration(in->cx, &lone.declared)
               : NULL;
}

static const c_declaration *parse_anew(context *cx, c_scope *scope, value text, bool is_declaring) {
    const value bytes = bytes_of(cx, text);
    if (bytes == FAILED) {
        return NULL;
    }
    c_reader in = open_reader(cx, scope, bytes);
    in.is_declaring = is_declaring;
    advance_token(&in);
    const c_declaration *found =
        at_declared_symbol(&in) ? in.token.meaning : read_lone_declarator(&in);
    if (in.met_definition && !scope_note_text(cx, scope, EVENT_TYPE, text, !in.failed)) {
        return NULL;
    }
    if (in.failed) {
        report_failure(&in);
    }
    return in.failed ? NULL : found;
}

/* What a literal means, until any scope changes. Each literal that has been read keeps its memo
 * alive, and other literals with the same text find it by the symbol. */
typedef struct {
    object_header header;
    value text; /* as a symbol */
    size_t changes;
    const c_declaration *meaning;
} memo;

static const memo *current_memo(const context *cx, const c_scope *scope, value key) {
    const value found = table_get(scope->tables.memos, key);
    const memo *known = found != ABSENT ? object_of(found) : NULL;
    return known != NULL && known->changes == cx->world->c_scope_changes ? known : NULL;
}

static const memo *make_memo(context *cx, c_scope *scope, value literal, value key,
                             bool is_declaring) {
    const size_t changes = cx->world->c_scope_changes;
    const bool was_light = end_light(cx);
    const c_declaration *meaning = parse_anew(cx, scope, literal, is_declaring);
    memo *made = meaning != NULL ? allocate(cx, sizeof(memo)) : NULL;
    if (made != NULL) {
        *made = (memo){header_for(KIND_INTERNAL), key, changes, meaning};
    }
    restore_light(cx, was_light);
    return table_set(cx, scope->tables.memos, key, object_value(made)) ? made : NULL;
}

static const c_declaration *parse_literal(context *cx, c_scope *scope, value literal,
                                          bool is_declaring) {
    const memo *known = current_memo(cx, scope, literal);
    if (LIKELY(known != NULL)) {
        return known->meaning;
    }
    const value key = intern(cx, as_string(literal)->characters, as_string(literal)->length);
    known = key != FAILED ? current_memo(cx, scope, key) : NULL;
    if (key != FAILED && known == NULL) {
        known = make_memo(cx, scope, literal, key, is_declaring);
    }
    return known != NULL && table_set(cx, scope->tables.memos, literal, object_value(known))
               ? known->meaning
               : NULL;
}

/* Only a literal's meaning is remembered, since any other string may change. Recalling it is light
 * code, but the parser is not. */
static const c_declaration *parse_lone(context *cx, c_scope *scope, value text, bool is_declaring) {
    if (scope == NULL) {
        return NULL;
    }
    if (!is_string(text)) {
        wrong_type(cx, "a C type or declaration, as a string", text);
        return NULL;
    }
    if (!is_mutable(text, KIND_STRING)) {
        return parse_literal(cx, scope, text, is_declaring);
    }
    const bool was_light = end_light(cx);
    const c_declaration *parsed = parse_anew(cx, scope, text, is_declaring);
    restore_light(cx, was_light);
    return parsed;
}

const c_declaration *parse_c_symbol(context *cx, c_scope *scope, value text) {
    return parse_lone(cx, scope, text, true);
}

const c_type *c_type_argument(context *cx, c_scope *scope, value argument) {
    if (is_c_type(argument)) {
        return object_of(argument);
    }
    const c_declaration *parsed = parse_lone(cx, scope, argument, false);
    if (parsed != NULL && parsed->type == NULL) {
        refuse_declaration(cx, parsed);
    }
    return parsed != NULL ? parsed->type : NULL;
}

const c_type *c_function_type_argument(context *cx, c_scope *scope, value argument) {
    const c_type *type = c_type_argument(cx, scope, argument);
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
