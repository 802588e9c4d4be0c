/* Reads specifiers and declarators, and the members and parameters that nest inside them. */
#include "ffi/types/declarator.h"

#include "ffi/types/constant.h"
#include "ffi/types/enum.h"
#include "ffi/types/layout.h"
#include "runtime/value/pair.h"
#include "runtime/value/symbol.h"

#include <string.h>

static const c_type *checked(c_reader *in, size_t offset, const c_type *type) {
    return check_at(in, offset, type != NULL) ? type : NULL;
}

/* ---- Structs and unions ---- */

static bool add_member(c_reader *in, list_builder *members, value name, const c_type *type) {
    return check_at(in, in->token.start,
                    list_add(in->cx, members, cons(in->cx, name, object_value(type))));
}

static bool read_member_line(c_reader *in, list_builder *members) {
    c_declaration base;
    if (!read_specifiers(in, false, &base)) {
        return false;
    }
    if (base.type->anonymous && accept_token(in, ';')) {
        return add_member(in, members, FALSE_VALUE, base.type);
    }
    do {
        const size_t start = in->token.start;
        c_declaration member;
        if (!read_declarator(in, &base, &member)) {
            return false;
        }
        if (in->token.kind == ':') {
            return refuse_at(in, start, "bit-fields are not supported");
        }
        if (member.name == FALSE_VALUE) {
            return refuse_token(in, "a member's name");
        }
        check_at(in, start, c_is_open_array(member.type) || c_require_size(in->cx, member.type));
        add_member(in, members, member.name, member.type);
    } while (accept_token(in, ','));
    return expect_token(in, ';', "';'");
}

static const c_layout *read_members(c_reader *in, c_form form) {
    const size_t start = in->token.start;
    list_builder members = EMPTY_LIST_BUILDER;
    if (!expect_token(in, '{', "a tag or '{'") || !nest_deeper(in)) {
        return NULL;
    }
    for (read_defines(in); !accept_token(in, '}'); read_defines(in)) {
        if (!accept_token(in, ';') && !read_member_line(in, &members)) {
            return NULL;
        }
    }
    in->depth--;
    const c_layout *layout = in->failed ? NULL : c_lay_out(in->cx, form, members.head);
    return check_at(in, start, layout != NULL) ? layout : NULL;
}

static const c_type *type_with_tag(c_reader *in, c_form form, const c_token *tag) {
    const c_type *type = scope_find_tag(in->cx, tag->meaning.name);
    if (type == NULL) {
        c_type *fresh = make_named_c_type(in->cx, form, form == C_STRUCT ? "struct " : "union ",
                                          text_of_token(in, tag).text);
        type = checked(in, tag->start, scope_add_tag(in->cx, tag->meaning.name, fresh));
    }
    if (type != NULL && type->form != form) {
        refuse_at(in, tag->start, "the tag already belongs to %s", type->spelling);
    }
    return in->failed ? NULL : type;
}

/* In `typedef struct { ... } name`, the name serves as a tag would. */
static const c_type *type_with_typedef_name(c_reader *in, c_form form) {
    const c_declaration *earlier = &in->token.meaning;
    if (earlier->kind == DECLARED_TYPE && earlier->type->form == form) {
        return earlier->type;
    }
    /* The key in the table of tags is not an identifier, so it cannot clash with a real tag.
     * Threads that race to declare the type get the same one. */
    const token_text name = text_of_token(in, &in->token);
    char key[sizeof name.text + 1] = {form == C_STRUCT ? '+' : '|'};
    memcpy(key + 1, name.text, sizeof name.text);
    c_type *type = make_named_c_type(in->cx, form, "", name.text);
    return checked(in, in->token.start, scope_add_tag(in->cx, intern_c(in->cx, key), type));
}

static bool at_plain_name(c_reader *in) {
    const int after = in->token.kind == TOKEN_NAME ? peek_token(in, 1).kind : 0;
    return after == ';' || after == ',';
}

static const c_type *read_struct(c_reader *in, c_form form, bool in_typedef) {
    const c_token tag = in->token;
    const c_type *type = accept_token(in, TOKEN_NAME) ? type_with_tag(in, form, &tag) : NULL;
    if (type != NULL && in->token.kind != '{') {
        return in->token.kind == ';' ? checked(in, tag.start, scope_keep_tag(in->cx, type)) : type;
    }
    const c_layout *layout = read_members(in, form);
    if (layout == NULL) {
        return NULL;
    }
    if (type == NULL) {
        if (!in_typedef || !at_plain_name(in)) {
            return in->failed ? NULL
                              : checked(in, tag.start, make_anonymous_c_type(in->cx, form, layout));
        }
        type = type_with_typedef_name(in, form);
    }
    in->met_definition = true;
    return type != NULL && check_at(in, tag.start,
                                    scope_keep_tag(in->cx, type) != NULL &&
                                        c_define_members(in->cx, type, layout))
               ? type
               : NULL;
}

/* ---- Specifiers ---- */

/* A set of the basic types' words: a bit for each, and the next bit for a second `long`. */
#define WORD(name) (1U << (TOKEN_##name - TOKEN_SIGNED))
#define LONG_LONG (WORD(LONG) | WORD(LIMIT))

static const char *basic_type_name(unsigned words) {
    static const struct {
        unsigned required, optional;
        const char *name;
    } types[] = {
        {WORD(VOID), 0, "void"},
        {WORD(FLOAT), 0, "float"},
        {WORD(DOUBLE), 0, "double"},
        {WORD(LONG) | WORD(DOUBLE), 0, "long double"},
        {WORD(CHAR), 0, "char"},
        {WORD(SIGNED) | WORD(CHAR), 0, "signed char"},
        {WORD(UNSIGNED) | WORD(CHAR), 0, "unsigned char"},
        {0, WORD(SIGNED) | WORD(INT), "int"},
        {WORD(SHORT), WORD(SIGNED) | WORD(INT), "short"},
        {WORD(LONG), WORD(SIGNED) | WORD(INT), "long"},
        {LONG_LONG, WORD(SIGNED) | WORD(INT), "long long"},
        {WORD(UNSIGNED), WORD(INT), "unsigned int"},
        {WORD(UNSIGNED) | WORD(SHORT), WORD(INT), "unsigned short"},
        {WORD(UNSIGNED) | WORD(LONG), WORD(INT), "unsigned long"},
        {WORD(UNSIGNED) | LONG_LONG, WORD(INT), "unsigned long long"},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if ((words & ~types[i].optional) == types[i].required) {
            return types[i].name;
        }
    }
    return NULL;
}

static const c_type *read_basic_type(c_reader *in, bool *is_const) {
    const size_t start = in->token.start;
    unsigned words = 0;
    bool repeated = false;
    for (; in->token.kind >= TOKEN_SIGNED || in->token.kind == TOKEN_CONST; advance_token(in)) {
        if (in->token.kind == TOKEN_CONST) {
            *is_const = true;
            continue;
        }
        unsigned word = 1U << (in->token.kind - TOKEN_SIGNED);
        word = (word & words) == WORD(LONG) ? WORD(LIMIT) : word;
        repeated = repeated || (word & words) != 0;
        words |= word;
    }
    const char *name = repeated ? NULL : basic_type_name(words);
    if (name == NULL) {
        refuse_at(in, start, "these words do not make a type");
    }
    return in->failed ? NULL : checked(in, start, c_scalar(in->cx, name));
}

static bool skip_const(c_reader *in) {
    bool found = false;
    while (accept_token(in, TOKEN_CONST)) {
        found = true;
    }
    return found;
}

static const c_type *read_named_type(c_reader *in, bool *is_const) {
    const c_token name = in->token;
    const c_declaration *meaning = &name.meaning;
    if (name.kind != TOKEN_NAME ||
        (meaning->kind != DECLARED_TYPE && meaning->kind != DECLARED_NOTHING)) {
        refuse_token(in, "a type");
        return NULL;
    }
    advance_token(in);
    *is_const |= skip_const(in) || meaning->is_const;
    if (meaning->kind == DECLARED_TYPE) {
        return meaning->type;
    }
    if (in->token.kind != '*') {
        refuse_at(in, name.start, "%s is not declared", text_of_token(in, &name).text);
        return NULL;
    }
    in->met_unknown = true;
    return checked(in, name.start, scope_unknown(in->cx, meaning->name));
}

bool read_specifiers(c_reader *in, bool in_typedef, c_declaration *base) {
    *base = (c_declaration){.name = FALSE_VALUE, .is_const = skip_const(in)};
    const int kind = in->token.kind;
    if (kind >= TOKEN_SIGNED) {
        base->type = read_basic_type(in, &base->is_const);
    } else if (accept_token(in, TOKEN_STRUCT) || accept_token(in, TOKEN_UNION)) {
        base->type = read_struct(in, kind == TOKEN_STRUCT ? C_STRUCT : C_UNION, in_typedef);
    } else if (accept_token(in, TOKEN_ENUM)) {
        base->type = read_enum(in);
    } else {
        base->type = read_named_type(in, &base->is_const);
    }
    base->is_const |= skip_const(in);
    return base->type != NULL && !in->failed;
}

/* ---- Declarators ---- */

typedef struct {
    c_form form; /* C_POINTER, C_ARRAY or C_FUNCTION */
    size_t offset;
    bool is_const, variadic;
    size_t length;
    const c_type **parameters;
} derivation;

/* C writes a type inside out, so the steps are gathered from the name outward, each in front of
 * the last, and then applied to the base type. */
typedef struct {
    value name;
    value steps; /* a list of derivations, whose aligned addresses pass for fixnums */
    bool is_parameter;
} declarator;

static derivation *add_step(c_reader *in, value *steps, c_form form) {
    derivation *step = allocate(in->cx, sizeof(derivation));
    *steps = step != NULL ? cons(in->cx, (value)step, *steps) : FAILED;
    if (step == NULL || *steps == FAILED) {
        check_at(in, in->token.start, false);
        return NULL;
    }
    *step = (derivation){.form = form, .offset = in->token.start};
    advance_token(in);
    return step;
}

static bool read_derived(c_reader *in, const c_declaration *base, bool is_parameter,
                         c_declaration *out);

static const c_type *read_parameter(c_reader *in) {
    const size_t start = in->token.start;
    c_declaration base;
    c_declaration parameter;
    if (!read_specifiers(in, false, &base) || !read_derived(in, &base, true, &parameter)) {
        return NULL;
    }
    const c_type *type = parameter.type;
    if (type->form == C_VOID) {
        refuse_at(in, start, "a parameter cannot be void");
        return NULL;
    }
    if (type->form == C_ARRAY || type->form == C_FUNCTION) {
        const c_type *target = type->form == C_ARRAY ? type->target : type;
        return checked(in, start, c_pointer_to(in->cx, target, parameter.is_const));
    }
    return type;
}

static bool keep_parameters(c_reader *in, derivation *step, value latest_first) {
    step->parameters = (const c_type **)allocate(in->cx, (step->length + 1) * sizeof(c_type *));
    for (size_t i = step->length; step->parameters != NULL && i-- > 0;
         latest_first = cdr(latest_first)) {
        step->parameters[i] = object_of(car(latest_first));
    }
    return check_at(in, step->offset, step->parameters != NULL);
}

static bool read_parameters(c_reader *in, derivation *step) {
    if (in->token.kind == TOKEN_VOID && peek_token(in, 1).kind == ')') {
        advance_token(in);
    }
    if (accept_token(in, ')')) {
        return !in->failed;
    }
    value parameters = NIL;
    do {
        step->variadic = accept_token(in, TOKEN_ELLIPSIS);
        if (step->variadic) {
            break;
        }
        if (step->length++ == C_MAX_PARAMETERS) {
            return refuse_at(in, in->token.start, "there are more than %d parameters",
                             C_MAX_PARAMETERS);
        }
        parameters = cons(in->cx, object_value(read_parameter(in)), parameters);
    } while (check_at(in, step->offset, parameters != FAILED) && accept_token(in, ','));
    return expect_token(in, ')', step->variadic ? "')'" : "',' or ')'") &&
           keep_parameters(in, step, parameters);
}

/* An array parameter is a pointer, whatever is in its brackets: man pages write [.size * .n]. */
static bool skip_parameter_length(c_reader *in, derivation *step) {
    step->form = C_POINTER;
    for (size_t depth = 1; in->token.kind != TOKEN_END; advance_token(in)) {
        depth += in->token.kind == '[';
        depth -= in->token.kind == ']';
        if (depth == 0) {
            break;
        }
    }
    in->in_brackets = false;
    return expect_token(in, ']', "']'");
}

static bool read_length(c_reader *in, derivation *step) {
    step->length = C_OPEN_LENGTH;
    if (in->token.kind != ']') {
        const c_constant length = read_constant(in);
        if (is_negative_constant(length) || length.bits > C_MAX_SIZE) {
            return refuse_at(in, step->offset, "the array's length is negative or too large");
        }
        /* [0] is GNU C's older way to write a flexible member. */
        step->length = length.bits != 0 ? (size_t)length.bits : C_OPEN_LENGTH;
    }
    return expect_token(in, ']', "']'");
}

static bool read_suffix(c_reader *in, declarator *d) {
    const bool function = in->token.kind == '(';
    const bool decays = !function && d->is_parameter && d->steps == NIL;
    in->in_brackets = decays;
    derivation *step = add_step(in, &d->steps, function ? C_FUNCTION : C_ARRAY);
    if (step == NULL) {
        return false;
    }
    if (function) {
        return read_parameters(in, step);
    }
    return decays ? skip_parameter_length(in, step) : read_length(in, step);
}

/* Whether the current '(' groups a declarator, as in (*f)(int), and does not begin parameters. */
static bool at_group(c_reader *in) {
    if (in->token.kind != '(') {
        return false;
    }
    const c_token next = peek_token(in, 1);
    if (next.kind == TOKEN_NAME && !begins_type(&next)) {
        return peek_token(in, 2).kind == ')' && peek_token(in, 3).kind == '(';
    }
    return next.kind == '*' || next.kind == '(';
}

static bool read_steps(c_reader *in, declarator *d) {
    if (!nest_deeper(in)) {
        return false;
    }
    if (in->token.kind == '*') {
        value pointer = NIL;
        derivation *step = add_step(in, &pointer, C_POINTER);
        if (step == NULL) {
            return false;
        }
        step->is_const = skip_const(in);
        read_steps(in, d);
        set_cdr(pointer, d->steps);
        d->steps = pointer;
    } else {
        if (at_group(in)) {
            advance_token(in);
            read_steps(in, d);
            expect_token(in, ')', "')'");
        } else if (in->token.kind == TOKEN_NAME) {
            d->name = in->token.meaning.name;
            advance_token(in);
        }
        while (in->token.kind == '(' || in->token.kind == '[') {
            read_suffix(in, d);
        }
    }
    in->depth--;
    return !in->failed;
}

static const c_type *apply_step(context *cx, const derivation *step, const c_declaration *so_far) {
    switch (step->form) {
    case C_POINTER:
        return c_pointer_to(cx, so_far->type, so_far->is_const);
    case C_ARRAY:
        return c_array_of(cx, so_far->type, step->length);
    default:
        return c_function_of(cx, so_far->type, step->parameters, step->length, step->variadic);
    }
}

static bool read_derived(c_reader *in, const c_declaration *base, bool is_parameter,
                         c_declaration *out) {
    const size_t start = in->token.start;
    declarator d = {FALSE_VALUE, NIL, is_parameter};
    *out = *base;
    for (read_steps(in, &d); !in->failed && d.steps != NIL; d.steps = cdr(d.steps)) {
        const derivation *step = (const derivation *)car(d.steps);
        out->type = checked(in, step->offset, apply_step(in->cx, step, out));
        out->is_const = step->form == C_ARRAY ? out->is_const : step->is_const;
    }
    out->name = d.name;
    if (in->failed || out->type == NULL) {
        return false;
    }
    return out->type->form != C_UNKNOWN ||
           refuse_at(in, start, "%s is not declared", out->type->spelling);
}

bool read_declarator(c_reader *in, const c_declaration *base, c_declaration *out) {
    return read_derived(in, base, false, out);
}

const c_type *read_type_name(c_reader *in) {
    const size_t start = in->token.start;
    c_declaration base;
    c_declaration derived;
    if (!read_specifiers(in, false, &base) || !read_declarator(in, &base, &derived)) {
        return NULL;
    }
    if (derived.name != FALSE_VALUE) {
        refuse_at(in, start, "expected a type without a name");
        return NULL;
    }
    return derived.type;
}
