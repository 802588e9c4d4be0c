/* The grammar of constant expressions. */
#include "ffi/parse/constant.h"

#include "ffi/parse/literal.h"
#include "ffi/types/lookup.h"
#include "ffi/types/member.h"
#include "ffi/types/scalar.h"
#include "runtime/number/number.h"
#include "runtime/value/c-text.h"

#include <math.h>

static const c_constant zero = {.kind = CONSTANT_INTEGER};

static c_constant read_expression(c_reader *in);
static c_constant read_unary(c_reader *in);

/* ---- Between constants and declarations ---- */

static const c_type *type_of_constant(c_reader *in, c_constant constant) {
    static const char *const integers[2][2] = {{"int32_t", "uint32_t"}, {"int64_t", "uint64_t"}};
    if (constant.type != NULL || in->failed) {
        return in->failed ? NULL : constant.type;
    }
    const char *name = constant.kind == CONSTANT_FLOATING ? (constant.wide ? "double" : "float")
                       : constant.kind == CONSTANT_STRING
                           ? "void"
                           : integers[constant.wide][constant.is_unsigned];
    return checked_type(in, in->token.start, c_scalar(in->cx, name));
}

/* As for a const char * that C returns, text that is not UTF-8 is a bytevector. */
static value string_value(context *cx, value bytes) {
    const bytevector *text = as_bytevector(bytes);
    size_t valid;
    if (!measure_utf8(cx, text->bytes, text->length, &valid)) {
        return FAILED;
    }
    const value made = valid == text->length ? decode_utf8(cx, text->bytes, text->length) : bytes;
    if (made != FAILED) {
        freeze(made);
    }
    return made;
}

static value scheme_value(context *cx, c_constant constant) {
    switch (constant.kind) {
    case CONSTANT_FLOATING:
        return make_flonum(cx, constant.real);
    case CONSTANT_STRING:
        return string_value(cx, constant.text);
    case CONSTANT_POINTER:
        return constant.bits != 0 ? object_value(allocate_c_pointer(
                                        cx, constant.type, (void *)(uintptr_t)constant.bits))
                                  : FALSE_VALUE;
    default:
        return constant.is_unsigned ? integer_from_uint64(cx, constant.bits)
                                    : integer_from_int64(cx, (int64_t)constant.bits);
    }
}

bool describe_constant(c_reader *in, c_constant constant, c_declaration *out) {
    out->kind = DECLARED_CONSTANT;
    out->type = type_of_constant(in, constant);
    out->meaning = in->failed ? FAILED : scheme_value(in->cx, constant);
    return check_at(in, in->token.start, out->meaning != FAILED);
}

static c_constant constant_of(c_reader *in, size_t offset, const c_declaration *declared) {
    const value v = declared->meaning;
    if (is_string(v) || is_bytevector(v)) {
        const value text =
            is_string(v)
                ? utf8_bytevector(in->cx, as_string(v)->characters, as_string(v)->length)
                : make_bytevector(in->cx, as_bytevector(v)->bytes, as_bytevector(v)->length);
        return check_at(in, offset, text != FAILED)
                   ? (c_constant){CONSTANT_STRING, .text = text, .type = declared->type}
                   : zero;
    }
    uint64_t bits = is_c_pointer(v) ? (uintptr_t)as_c_pointer(v)->address : 0;
    int64_t negative = 0;
    if (is_exact_integer(v) && !integer_to_uint64(v, &bits) && integer_to_int64(v, &negative)) {
        bits = (uint64_t)negative;
    }
    return cast_constant(in, offset, declared->type,
                         is_flonum(v) ? floating_constant(flonum_of(v), true)
                                      : integer_constant(bits, true, true));
}

/* ---- Places ---- */

static c_constant place_of(const c_type *type, uint64_t address) {
    return (c_constant){CONSTANT_PLACE, .bits = address, .type = type};
}

static c_constant dereference(c_reader *in, size_t offset, c_constant a) {
    const c_form form = a.type != NULL ? a.type->form : C_VOID;
    if (form != C_POINTER && form != C_ARRAY) {
        refuse_at(in, offset, "expected a pointer or an array");
        return zero;
    }
    if (a.kind != (form == C_POINTER ? CONSTANT_POINTER : CONSTANT_PLACE)) {
        refuse_if_used(in, offset, "the contents of memory are not a constant");
    }
    return place_of(form == C_POINTER ? c_pointee(a.type) : a.type->target, a.bits);
}

static c_constant read_member_of(c_reader *in, c_constant whole) {
    const c_token name = in->token;
    c_member member = {0};
    if (whole.kind != CONSTANT_PLACE) {
        refuse_at(in, name.start, "expected a struct or a union");
    }
    return expect_token(in, TOKEN_NAME, "a member's name") &&
                   check_at(in, name.start,
                            c_find_member(in->cx, whole.type, name.name, &member) &&
                                c_require_address(in->cx, member.type))
               ? place_of(member.type, whole.bits + member.offset)
               : zero;
}

static c_constant read_element_of(c_reader *in, size_t offset, c_constant array) {
    const c_constant first = dereference(in, offset, array);
    const c_constant index = nest_deeper(in) ? read_integer_constant(in) : zero;
    in->depth--;
    return expect_token(in, ']', "']'") && first.type != NULL
               ? place_of(first.type, first.bits + index.bits * c_size(first.type))
               : zero;
}

static c_constant read_selectors(c_reader *in, c_constant a) {
    for (size_t offset = in->token.start;; offset = in->token.start) {
        if (accept_token(in, '.')) {
            a = read_member_of(in, a);
        } else if (accept_token(in, TOKEN_ARROW)) {
            a = read_member_of(in, dereference(in, offset, a));
        } else if (accept_token(in, '[')) {
            a = read_element_of(in, offset, a);
        } else {
            return a;
        }
    }
}

static c_constant address_of(c_reader *in, size_t offset, c_constant a) {
    if (a.kind != CONSTANT_PLACE) {
        refuse_at(in, offset, "this has no address");
    }
    const c_type *type =
        in->failed ? NULL : checked_type(in, offset, c_pointer_to(in->cx, a.type, false));
    return type != NULL ? (c_constant){CONSTANT_POINTER, .bits = (uintptr_t)a.bits, .type = type}
                        : zero;
}

/* ---- Operands ---- */

static c_constant size_constant(uint64_t size) {
    return integer_constant(size, true, sizeof(size_t) > sizeof(int));
}

static const c_type *read_type_of_cast(c_reader *in) {
    c_declaration type;
    return in->read_type(in, &type) ? type.type : NULL;
}

const c_type *read_operand_type(c_reader *in) {
    const c_token next = peek_token(in, 1);
    if (in->token.kind == '(' && begins_type(&next)) {
        advance_token(in);
        const c_type *type = read_type_of_cast(in);
        return expect_token(in, ')', "')'") ? type : NULL;
    }
    in->unused++;
    const c_constant operand = read_unary(in);
    in->unused--;
    return type_of_constant(in, operand);
}

/* GNU C's __alignof__ differs from _Alignof where a struct aligns a 64-bit number less than a
 * variable does, as on i386. */
static c_constant read_measure(c_reader *in, int kind, size_t offset) {
    const c_type *type = read_operand_type(in);
    if (type == NULL ||
        !check_at(in, offset, c_layout_of(type) != NULL || c_require_size(in->cx, type))) {
        return zero;
    }
    if (kind == TOKEN_GNU_ALIGNOF && type->form <= C_DOUBLE && type->size == sizeof(long long) &&
        type->unaligned == NULL) {
        return size_constant(__alignof__(long long));
    }
    return size_constant(kind == TOKEN_SIZEOF ? c_size(type) : c_alignment(type));
}

static c_constant read_offsetof(c_reader *in) {
    const c_type *type = expect_token(in, '(', "'('") ? read_type_of_cast(in) : NULL;
    if (type == NULL || !expect_token(in, ',', "','")) {
        return zero;
    }
    const c_constant member = read_selectors(in, read_member_of(in, place_of(type, 0)));
    expect_token(in, ')', "')'");
    return size_constant(member.bits);
}

/* The arguments of __builtin_nan choose among NaNs, which Scheme does not tell apart. */
static c_constant read_special_real(c_reader *in, double real) {
    const bool is_float = token_is_among(in, " __builtin_inff __builtin_huge_valf __builtin_nanf ");
    advance_token(in);
    if (in->token.kind == '(' || refuse_token(in, "'('")) {
        skip_brackets(in);
        advance_token(in);
    }
    return floating_constant(real, !is_float);
}

static c_constant read_named(c_reader *in) {
    const c_token name = in->token;
    if (token_is_among(in, " __builtin_inf __builtin_inff __builtin_infl __builtin_huge_val"
                           " __builtin_huge_valf __builtin_huge_vall ")) {
        return read_special_real(in, INFINITY);
    }
    if (token_is_among(in, " __builtin_nan __builtin_nanf __builtin_nanl ")) {
        return read_special_real(in, NAN);
    }
    if (name.meaning == NULL && token_is_among(in, " __builtin_offsetof offsetof ")) {
        advance_token(in);
        return read_offsetof(in);
    }
    if (name.meaning == NULL && token_is_among(in, " alignof ")) {
        advance_token(in);
        return read_measure(in, TOKEN_ALIGNOF, name.start);
    }
    const c_declaration_kind kind = name.meaning != NULL ? name.meaning->kind : DECLARED_NOTHING;
    const bool is_object =
        (kind == DECLARED_VARIABLE || kind == DECLARED_FUNCTION) && in->unused != 0;
    if (kind != DECLARED_CONSTANT && !is_object) {
        refuse_token(in, "a constant");
        return zero;
    }
    if (!check_usable(in, &name)) {
        return zero;
    }
    advance_token(in);
    return is_object ? place_of(name.meaning->type, 0) : constant_of(in, name.start, name.meaning);
}

static c_constant read_bracketed(c_reader *in, size_t offset) {
    if (!begins_type(&in->token)) {
        const c_constant inner = read_expression(in);
        expect_token(in, ')', "')'");
        return read_selectors(in, inner);
    }
    const c_type *type = read_type_of_cast(in);
    return expect_token(in, ')', "')'") ? cast_constant(in, offset, type, read_unary(in)) : zero;
}

static c_constant read_operand(c_reader *in) {
    const int kind = in->token.kind;
    const size_t offset = in->token.start;
    switch (kind) {
    case TOKEN_NUMBER:
        return read_number_literal(in);
    case TOKEN_CHARACTER:
        return read_character_literal(in);
    case TOKEN_STRING:
        return read_selectors(in, read_string_literal(in));
    case '+':
    case '-':
    case '~':
    case '!':
        advance_token(in);
        return apply_unary(in, offset, kind, read_unary(in));
    case '*':
    case '&':
        advance_token(in);
        return (kind == '*' ? dereference : address_of)(in, offset, read_unary(in));
    case '(':
        advance_token(in);
        return read_bracketed(in, offset);
    case TOKEN_SIZEOF:
    case TOKEN_ALIGNOF:
    case TOKEN_GNU_ALIGNOF:
        advance_token(in);
        return read_measure(in, kind, offset);
    default:
        return read_selectors(in, read_named(in));
    }
}

static c_constant read_unary(c_reader *in) {
    const c_constant result = nest_deeper(in) ? read_operand(in) : zero;
    in->depth--;
    return in->failed ? zero : result;
}

/* ---- Operators ---- */

/* Zero for a token that is no binary operator. */
static int precedence_of(int kind) {
    static const unsigned char levels[TOKEN_LIMIT] = {[TOKEN_OR] = 1,
                                                      [TOKEN_AND] = 2,
                                                      ['|'] = 3,
                                                      ['^'] = 4,
                                                      ['&'] = 5,
                                                      [TOKEN_EQUAL] = 6,
                                                      [TOKEN_UNEQUAL] = 6,
                                                      ['<'] = 7,
                                                      ['>'] = 7,
                                                      [TOKEN_AT_MOST] = 7,
                                                      [TOKEN_AT_LEAST] = 7,
                                                      [TOKEN_SHIFT_LEFT] = 8,
                                                      [TOKEN_SHIFT_RIGHT] = 8,
                                                      ['+'] = 9,
                                                      ['-'] = 9,
                                                      ['*'] = 10,
                                                      ['/'] = 10,
                                                      ['%'] = 10};
    return levels[kind];
}

static c_constant read_binary(c_reader *in, int lowest) {
    c_constant left = read_unary(in);
    while (precedence_of(in->token.kind) >= lowest) {
        const int kind = in->token.kind;
        const size_t offset = in->token.start;
        advance_token(in);
        const bool decided = kind == (is_true_constant(in, offset, left) ? TOKEN_OR : TOKEN_AND);
        in->unused += decided;
        const c_constant right = read_binary(in, precedence_of(kind) + 1);
        in->unused -= decided;
        left = apply_binary(in, offset, kind, left, decided ? zero : right);
    }
    return left;
}

static c_constant read_branch(c_reader *in, bool taken) {
    in->unused += !taken;
    const c_constant result = read_expression(in);
    in->unused -= !taken;
    return result;
}

static c_constant read_expression(c_reader *in) {
    const c_constant test = read_binary(in, 1);
    const size_t offset = in->token.start;
    if (!accept_token(in, '?') || !nest_deeper(in)) {
        return test;
    }
    const bool holds = is_true_constant(in, offset, test);
    c_constant yes = read_branch(in, holds);
    expect_token(in, ':', "':'");
    c_constant no = read_branch(in, !holds);
    in->depth--;
    balance_constants(&yes, &no);
    return holds ? yes : no;
}

c_constant read_constant(c_reader *in) {
    const size_t start = in->token.start;
    const c_constant result = read_expression(in);
    if (result.kind == CONSTANT_PLACE) {
        refuse_if_used(in, start, "the contents of memory are not a constant");
    }
    return in->failed || result.kind == CONSTANT_PLACE ? zero : result;
}

c_constant read_integer_constant(c_reader *in) {
    const size_t start = in->token.start;
    const c_constant result = read_constant(in);
    if (result.kind != CONSTANT_INTEGER) {
        refuse_at(in, start, "expected an integer constant");
    }
    return in->failed ? zero : integer_constant(result.bits, result.is_unsigned, result.wide);
}

size_t read_count(c_reader *in, size_t most, const char *what) {
    const size_t start = in->token.start;
    const unsigned unused = in->unused;
    in->unused = 0; /* a type within sizeof has its lengths evaluated all the same */
    const c_constant count = read_integer_constant(in);
    in->unused = unused;
    if (is_negative_constant(count) || count.bits > most) {
        refuse_at(in, start, "%s is negative or too large", what);
    }
    return in->failed ? 0 : (size_t)count.bits;
}
