/* Reads declarators, and the parameters that nest inside them. */
#include "ffi/parse/declarator.h"

#include "ffi/parse/attribute.h"
#include "ffi/parse/constant.h"
#include "ffi/types/lookup.h"
#include "ffi/types/scalar.h"
#include "runtime/value/pair.h"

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
    c_specified *result; /* it gets the name and the attributes */
    value steps;         /* a list of derivations, whose aligned addresses pass for fixnums */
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

static bool read_derived(c_reader *in, const c_specified *base, bool is_parameter,
                         c_specified *out);

/* A transparent union of pointers takes any of them, as bind takes any address. */
static const c_type *transparent_parameter(c_reader *in, size_t offset, const c_layout *layout) {
    const c_type *first = layout->members[0].type;
    const c_type *nothing = first->form == C_POINTER ? c_scalar(in->cx, "void") : NULL;
    return first->form == C_POINTER
               ? checked_type(in, offset,
                              nothing != NULL ? c_pointer_to(in->cx, nothing, first->to_const)
                                              : NULL)
               : first;
}

static const c_type *read_parameter(c_reader *in) {
    const size_t start = in->token.start;
    c_specified base;
    c_specified parameter;
    if (!in->read_specifiers(in, &base) || !read_derived(in, &base, true, &parameter)) {
        return NULL;
    }
    const c_type *type = parameter.declared.type;
    if (type->form == C_VOID) {
        refuse_at(in, start, "a parameter cannot be void");
        return NULL;
    }
    if (type->form == C_ARRAY || type->form == C_FUNCTION) {
        const c_type *target = type->form == C_ARRAY ? type->target : type;
        return checked_type(in, start, c_pointer_to(in->cx, target, parameter.declared.is_const));
    }
    const c_layout *layout = type->form == C_UNION ? c_layout_of(type) : NULL;
    return parameter.declared.is_transparent && layout != NULL && layout->count != 0 &&
                   !layout->has_bit_fields
               ? transparent_parameter(in, start, layout)
               : type;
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
    return expect_token(in, ']', "']'");
}

static bool read_length(c_reader *in, derivation *step) {
    step->length = C_OPEN_LENGTH;
    if (in->token.kind != ']') {
        const size_t length = read_count(in, C_MAX_SIZE, "the array's length");
        /* [0] is GNU C's older way to write a flexible member. */
        step->length = length != 0 ? length : C_OPEN_LENGTH;
    }
    return expect_token(in, ']', "']'");
}

static bool read_suffix(c_reader *in, declarator *d) {
    const bool function = in->token.kind == '(';
    const bool decays = !function && d->is_parameter && d->steps == NIL;
    take_attributes(in, &d->result->attributes);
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
static bool at_group(c_reader *in, bool is_parameter) {
    if (in->token.kind != '(') {
        return false;
    }
    const c_token next = peek_token(in, 1);
    if (next.kind == TOKEN_NAME && !begins_type(&next)) {
        const int after = peek_token(in, 2).kind;
        return after == '(' || after == '[' ||
               (after == ')' && (!is_parameter || peek_token(in, 3).kind == '('));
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
        for (; in->token.kind == TOKEN_CONST || in->token.kind == TOKEN_ATOMIC; advance_token(in)) {
            step->is_const |= in->token.kind == TOKEN_CONST;
        }
        read_steps(in, d);
        set_cdr(pointer, d->steps);
        d->steps = pointer;
    } else {
        if (at_group(in, d->is_parameter)) {
            advance_token(in);
            read_steps(in, d);
            expect_token(in, ')', "')'");
        } else if (in->token.kind == TOKEN_NAME) {
            d->result->declared.name = in->token.name;
            d->result->declared.source.name = in->token.start;
            advance_token(in);
        }
        while (in->token.kind == '(' || in->token.kind == '[') {
            read_suffix(in, d);
        }
    }
    in->depth--;
    return !in->failed;
}

static const c_type *apply_step(context *cx, const derivation *step, const c_specified *so_far) {
    const c_type *type = so_far->declared.type;
    if (step->form == C_POINTER) {
        return c_pointer_to(cx, type, so_far->declared.is_const);
    }
    if (step->form == C_ARRAY) {
        return c_layout_of(type) != NULL || c_require_size(cx, type)
                   ? c_array_of(cx, type, step->length)
                   : NULL;
    }
    c_type *function = c_function_of(cx, type, step->parameters, step->length, step->variadic);
    if (function != NULL) {
        function->has_other_convention = so_far->attributes.has_other_convention;
    }
    return function;
}

/* The function, or the pointer to one, that a typedef has named; with another calling convention.
 */
static const c_type *with_other_convention(context *cx, const c_type *type) {
    const c_type *function = c_is_function_pointer(type) ? type->target : type;
    if (function->form != C_FUNCTION || function->has_other_convention) {
        return type;
    }
    c_type *other = c_function_of(cx, function->target, function->parameters, function->length,
                                  function->variadic);
    if (other == NULL) {
        return NULL;
    }
    other->has_other_convention = true;
    return function == type ? other : c_pointer_to(cx, other, false);
}

static bool read_derived(c_reader *in, const c_specified *base, bool is_parameter,
                         c_specified *out) {
    const size_t start = in->token.start;
    c_declaration *derived = &out->declared;
    declarator d = {out, NIL, is_parameter};
    *out = *base;
    derived->source.name = start;
    if (!read_steps(in, &d)) {
        return false;
    }
    take_attributes(in, &out->attributes);
    derived->source = excerpt_from(in, derived->source.start, derived->source.name);
    derived->is_transparent |= out->attributes.is_transparent;
    derived->type = resize_type(in, start, derived->type, &out->attributes);
    if (derived->type != NULL && out->attributes.has_other_convention) {
        derived->type = checked_type(in, start, with_other_convention(in->cx, derived->type));
    }
    for (; derived->type != NULL && d.steps != NIL; d.steps = cdr(d.steps)) {
        const derivation *step = (const derivation *)car(d.steps);
        derived->type = checked_type(in, step->offset, apply_step(in->cx, step, out));
        derived->is_const = step->form == C_ARRAY ? derived->is_const : step->is_const;
    }
    if (derived->type == NULL) {
        return false;
    }
    return derived->type->form != C_UNKNOWN ||
           refuse_at(in, start, "%s is not declared", derived->type->spelling);
}

bool read_declarator(c_reader *in, const c_specified *base, c_specified *out) {
    return read_derived(in, base, false, out);
}

bool align_type(c_reader *in, c_specified *typed) {
    c_declaration *declared = &typed->declared;
    const size_t alignment = typed->attributes.alignment;
    const size_t offset = declared->source.name;
    if (alignment != 0 && declared->type->form != C_FUNCTION &&
        check_at(in, offset, c_require_size(in->cx, declared->type)) &&
        alignment != c_alignment(declared->type)) {
        declared->type = checked_type(in, offset, c_aligned_to(in->cx, declared->type, alignment));
    }
    return !in->failed;
}

bool read_type_name(c_reader *in, c_declaration *out) {
    const size_t start = in->token.start;
    c_specified base;
    c_specified derived;
    if (!in->read_specifiers(in, &base) || !read_declarator(in, &base, &derived) ||
        !align_type(in, &derived)) {
        return false;
    }
    *out = derived.declared;
    return out->name == FALSE_VALUE || refuse_at(in, start, "expected a type without a name");
}
