/* Typedefs, functions and variables, with any bodies and initializers. */
#include "ffi/parse/top-level.h"

#include "ffi/parse/attribute.h"
#include "ffi/parse/constant.h"
#include "ffi/parse/directive.h"
#include "ffi/parse/source.h"
#include "ffi/parse/specifiers.h"
#include "runtime/value/map.h"
#include "runtime/value/pair.h"
#include "runtime/vm/state/entry.h"

c_reader open_reader(context *cx, c_scope *scope, value text) {
    need_floating(current_activation(cx));
    return (c_reader){.cx = cx,
                      .scope = scope,
                      .text = text,
                      .at = cursor_in(text, 0),
                      .packing.label = FALSE_VALUE,
                      .is_declaring = true,
                      .declared = NIL,
                      .read_type = read_type_name,
                      .read_specifiers = read_specifiers,
                      .read_annotation = read_annotation};
}

/* As in C, a later declaration means the symbol that an assembler name or a macro has chosen. */
static value symbol_for(const c_scope *scope, value name) {
    const c_declaration *earlier = scope_find_included(scope, name);
    return earlier != NULL && has_symbol(earlier) ? earlier->meaning : name;
}

void describe_symbol(const c_scope *scope, c_specified *symbol) {
    c_declaration *declared = &symbol->declared;
    const bool is_function = declared->type->form == C_FUNCTION;
    declared->kind = is_function ? DECLARED_FUNCTION : DECLARED_VARIABLE;
    declared->meaning = symbol->attributes.label != NULL ? symbol->attributes.label
                                                         : symbol_for(scope, declared->name);
    if (symbol->is_static) {
        declared->problem = declared->is_inline
                                ? "is a static inline function, so no library has it"
                                : "is static, so no library has it";
    } else if (symbol->attributes.is_thread_local) {
        declared->problem = "is thread-local, so it has no one address";
    }
}

static void skip_initializer(c_reader *in) {
    for (; in->token.kind != ',' && in->token.kind != ';' && in->token.kind != TOKEN_END;
         advance_plainly(in)) {
        if (in->token.kind == '(' || in->token.kind == '[' || in->token.kind == '{') {
            skip_brackets(in);
        }
    }
}

/* A variable that is static and const is as good as a constant, if its value can be computed. */
static void read_initializer(c_reader *in, c_specified *variable) {
    c_declaration *declared = &variable->declared;
    const c_reader before = *in;
    const c_type *type = declared->type;
    if (variable->is_static &&
        (declared->is_const || (type->form == C_POINTER && type->to_const))) {
        advance_token(in);
        const c_constant given = read_constant(in);
        const bool is_text = type->form == C_ARRAY && given.kind == CONSTANT_STRING;
        c_declaration constant = {.name = declared->name, .source = declared->source};
        constant.source.end = in->previous_end;
        if (describe_constant(in,
                              is_text ? given : cast_constant(in, before.token.start, type, given),
                              &constant)) {
            *declared = constant;
            return;
        }
        backtrack(in, &before);
    }
    skip_initializer(in);
}

/* Returns whether another declarator follows. */
static bool declare_one(c_reader *in, const c_specified *base) {
    c_specified one;
    if (!read_declarator(in, base, &one)) {
        return false;
    }
    if (one.declared.name == FALSE_VALUE) {
        return refuse_token(in, "a name to declare");
    }
    if (base->is_typedef) {
        one.declared.kind = DECLARED_TYPE;
        align_type(in, &one);
    } else {
        describe_symbol(in->scope, &one);
    }
    if (in->token.kind == '=' && one.declared.kind == DECLARED_VARIABLE) {
        read_initializer(in, &one);
    }
    if (in->token.kind == '{' && one.declared.kind == DECLARED_FUNCTION) {
        skip_brackets(in);
    } else if (in->token.kind != ',' && in->token.kind != ';' && in->token.kind != TOKEN_END) {
        return refuse_token(in, "';'");
    }
    return declare_noted(in, &one.declared) && accept_token(in, ',');
}

/* The text's last declaration may lack its semicolon. */
static bool at_end_of_declaration(const c_reader *in) {
    return in->token.kind == ';' || in->token.kind == TOKEN_END;
}

bool read_next_declaration(c_reader *in) {
    in->pending = (c_attributes){0};
    advance_token(in);
    read_defines(in);
    c_specified base;
    if (in->token.kind == TOKEN_STRING) {
        refuse_at(in, in->token.start, "extern \"C\" is not supported");
    } else if (read_static_assertion(in)) {
        return in->token.kind == ';' || (in->token.kind != TOKEN_END && refuse_token(in, "';'"));
    } else if (!at_end_of_declaration(in) && read_specifiers(in, &base) &&
               !at_end_of_declaration(in)) {
        while (declare_one(in, &base)) {
        }
    }
    return in->token.kind != TOKEN_END;
}

value report_failure(const c_reader *in) {
    const char *place =
        in->problem != NULL ? place_in_words(in->cx, in->text, in->problem_offset) : NULL;
    return place != NULL ? fail(in->cx, ERROR_FOREIGN, NIL, "%s, at %s", in->problem, place)
                         : FAILED;
}

value names_in_order(context *cx, value declared) {
    list_builder names = EMPTY_LIST_BUILDER;
    map seen = {0};
    value rest = declared != FAILED ? list_reverse(cx, declared) : FAILED;
    for (; is_pair(rest); rest = cdr(rest)) {
        const value name = car(car(rest));
        if (!safepoint(cx) ||
            (map_get(&seen, name) == ABSENT &&
             (!map_set(cx, &seen, name, TRUE_VALUE) || !list_add(cx, &names, name)))) {
            return FAILED;
        }
    }
    return rest != FAILED ? names.head : FAILED;
}
