/* Evaluates integer constant expressions, with C's types and conversions. Overflow wraps. */
#include "ffi/types/constant.h"

#include "runtime/number/number.h"
#include "runtime/value/pair.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const c_constant zero = {0, false, false};

static c_constant typed(uint64_t bits, bool is_unsigned, bool wide) {
    if (!wide) {
        bits = is_unsigned ? (uint32_t)bits : (uint64_t)(int64_t)(int32_t)bits;
    }
    return (c_constant){bits, is_unsigned, wide};
}

static c_constant truth(bool is_so) {
    return typed(is_so, false, false);
}

static c_constant cast(const c_type *type, uint64_t bits) {
    bits = type->form == C_BOOL ? bits != 0 : c_wrap(type, bits);
    return typed(bits, !type->is_signed && type->size >= sizeof(int), type->size > sizeof(int));
}

static c_constant read_number(c_reader *in) {
    const token_text token = text_of_token(in, &in->token);
    const bool binary = token.text[0] == '0' && (token.text[1] == 'b' || token.text[1] == 'B');
    const char *digits = token.text + (binary ? 2 : 0);
    char *suffix;
    errno = 0;
    const uint64_t bits = strtoull(digits, &suffix, binary ? 2 : 0);
    const bool marked_unsigned = strpbrk(suffix, "uU") != NULL;
    const size_t longs = strlen(suffix) - marked_unsigned;
    if (suffix == digits || suffix[strspn(suffix, "uUlL")] != '\0' || longs > 2) {
        refuse_token(in, "an integer");
    } else if (errno == ERANGE) {
        refuse_at(in, in->token.start, "%s does not fit in 64 bits", token.text);
    }
    advance_token(in);
    const bool may_be_unsigned = marked_unsigned || token.text[0] == '0';
    const bool wide = longs == 2 || (longs == 1 && sizeof(long) > sizeof(int)) ||
                      bits > (may_be_unsigned ? UINT32_MAX : INT32_MAX);
    return typed(bits, marked_unsigned || bits > (wide ? INT64_MAX : INT32_MAX), wide);
}

/* The code that follows a backslash, or -1. `end` gets what comes after it. */
static long read_escape(const char *text, const char **end) {
    static const char letters[] = "abfnrtv\\'\"?";
    static const char codes[] = "\a\b\f\n\r\t\v\\'\"?";
    const char *letter = text[0] != '\0' ? strchr(letters, text[0]) : NULL;
    if (letter != NULL) {
        *end = text + 1;
        return codes[letter - letters];
    }
    const char *digits = text[0] == 'x' ? text + 1 : text;
    char *rest;
    const long code = strtol(digits, &rest, text[0] == 'x' ? 16 : 8);
    *end = rest;
    return rest != digits ? code : -1;
}

static c_constant read_character(c_reader *in) {
    const token_text token = text_of_token(in, &in->token);
    const char *end = token.text + 2;
    const long code =
        token.text[1] == '\\' ? read_escape(end, &end) : (long)in->text[in->token.start + 1];
    if (code < 0 || code > (token.text[1] == '\\' ? 0xff : 0x7f) || strcmp(end, "'") != 0) {
        refuse_token(in, "one ASCII character");
    }
    advance_token(in);
    return typed((uint64_t)(int64_t)(char)code, false, false);
}

static c_constant read_named(c_reader *in) {
    const c_declaration meaning = in->token.meaning;
    if (meaning.kind != DECLARED_CONSTANT) {
        refuse_token(in, "an integer constant");
        return zero;
    }
    advance_token(in);
    uint64_t bits = 0;
    int64_t negative = 0;
    if (!integer_to_uint64(meaning.number, &bits) && integer_to_int64(meaning.number, &negative)) {
        bits = (uint64_t)negative;
    }
    return cast(meaning.type, bits);
}

static c_constant read_sizeof(c_reader *in) {
    const size_t start = in->token.start;
    const c_type *type = expect_token(in, '(', "'(' and a type") ? in->read_type(in) : NULL;
    if (type == NULL || !check_at(in, start, c_require_size(in->cx, type))) {
        return zero;
    }
    expect_token(in, ')', "')'");
    return typed(c_size(type), true, sizeof(size_t) > sizeof(int));
}

static c_constant read_unary(c_reader *in);

static c_constant read_bracketed(c_reader *in) {
    if (!begins_type(&in->token)) {
        const c_constant inner = read_constant(in);
        expect_token(in, ')', "')'");
        return inner;
    }
    const size_t start = in->token.start;
    const c_type *type = in->read_type(in);
    if (type == NULL || !expect_token(in, ')', "')'")) {
        return zero;
    }
    if (!c_is_integral(type)) {
        refuse_at(in, start, "a constant of type %s is not supported", type->spelling);
        return zero;
    }
    return cast(type, read_unary(in).bits);
}

static c_constant read_operand(c_reader *in) {
    const int kind = in->token.kind;
    if (kind == '+' || kind == '-' || kind == '~' || kind == '!') {
        advance_token(in);
        const c_constant a = read_unary(in);
        if (kind == '+' || kind == '!') {
            return kind == '+' ? a : truth(a.bits == 0);
        }
        return typed(kind == '-' ? -a.bits : ~a.bits, a.is_unsigned, a.wide);
    }
    if (accept_token(in, '(')) {
        return read_bracketed(in);
    }
    if (accept_token(in, TOKEN_SIZEOF)) {
        return read_sizeof(in);
    }
    if (kind == TOKEN_CHARACTER) {
        return read_character(in);
    }
    return kind == TOKEN_NUMBER ? read_number(in) : read_named(in);
}

static c_constant read_unary(c_reader *in) {
    const c_constant result = nest_deeper(in) ? read_operand(in) : zero;
    in->depth--;
    return result;
}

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

/* C's usual arithmetic conversions. */
static void balance(c_constant *a, c_constant *b) {
    const bool wide = a->wide || b->wide;
    const bool is_unsigned =
        (a->is_unsigned && a->wide == wide) || (b->is_unsigned && b->wide == wide);
    *a = typed(a->bits, is_unsigned, wide);
    *b = typed(b->bits, is_unsigned, wide);
}

static void refuse_if_used(c_reader *in, size_t offset, const char *problem) {
    if (in->unused == 0) {
        refuse_at(in, offset, "%s", problem);
    }
}

static c_constant shift(c_reader *in, size_t offset, bool left, c_constant a, uint64_t count) {
    if (count >= (a.wide ? 64 : 32)) {
        refuse_if_used(in, offset, "the shift is negative, or wider than its operand");
        return typed(0, a.is_unsigned, a.wide);
    }
    const uint64_t right = a.is_unsigned ? a.bits >> count : (uint64_t)((int64_t)a.bits >> count);
    return typed(left ? a.bits << count : right, a.is_unsigned, a.wide);
}

static uint64_t quotient(c_reader *in, size_t offset, c_constant a, c_constant b) {
    if (b.bits == 0) {
        refuse_if_used(in, offset, "the constant divides by zero");
        return 0;
    }
    if (a.is_unsigned) {
        return a.bits / b.bits;
    }
    return b.bits == UINT64_MAX ? -a.bits : (uint64_t)((int64_t)a.bits / (int64_t)b.bits);
}

static bool is_less(c_constant a, c_constant b) {
    return a.is_unsigned ? a.bits < b.bits : (int64_t)a.bits < (int64_t)b.bits;
}

static c_constant operate(c_reader *in, int kind, size_t offset, c_constant a, c_constant b) {
    if (kind == TOKEN_SHIFT_LEFT || kind == TOKEN_SHIFT_RIGHT) {
        return shift(in, offset, kind == TOKEN_SHIFT_LEFT, a, b.bits);
    }
    balance(&a, &b);
    switch (kind) {
    case TOKEN_OR:
        return truth(a.bits != 0 || b.bits != 0);
    case TOKEN_AND:
        return truth(a.bits != 0 && b.bits != 0);
    case TOKEN_EQUAL:
        return truth(a.bits == b.bits);
    case TOKEN_UNEQUAL:
        return truth(a.bits != b.bits);
    case '<':
        return truth(is_less(a, b));
    case '>':
        return truth(is_less(b, a));
    case TOKEN_AT_MOST:
        return truth(!is_less(b, a));
    case TOKEN_AT_LEAST:
        return truth(!is_less(a, b));
    case '|':
        a.bits |= b.bits;
        break;
    case '^':
        a.bits ^= b.bits;
        break;
    case '&':
        a.bits &= b.bits;
        break;
    case '+':
        a.bits += b.bits;
        break;
    case '-':
        a.bits -= b.bits;
        break;
    case '*':
        a.bits *= b.bits;
        break;
    case '/':
        a.bits = quotient(in, offset, a, b);
        break;
    default:
        a.bits -= quotient(in, offset, a, b) * b.bits;
        break;
    }
    return typed(a.bits, a.is_unsigned, a.wide);
}

static c_constant read_binary(c_reader *in, int lowest) {
    c_constant left = read_unary(in);
    while (precedence_of(in->token.kind) >= lowest) {
        const int kind = in->token.kind;
        const size_t offset = in->token.start;
        advance_token(in);
        const bool decided = kind == (left.bits != 0 ? TOKEN_OR : TOKEN_AND);
        in->unused += decided;
        const c_constant right = read_binary(in, precedence_of(kind) + 1);
        in->unused -= decided;
        left = operate(in, kind, offset, left, right);
    }
    return left;
}

static c_constant read_branch(c_reader *in, bool taken) {
    in->unused += !taken;
    const c_constant result = read_constant(in);
    in->unused -= !taken;
    return result;
}

c_constant read_constant(c_reader *in) {
    c_constant result = read_binary(in, 1);
    if (accept_token(in, '?') && nest_deeper(in)) {
        c_constant yes = read_branch(in, result.bits != 0);
        expect_token(in, ':', "':'");
        c_constant no = read_branch(in, result.bits == 0);
        in->depth--;
        balance(&yes, &no);
        result = result.bits != 0 ? yes : no;
    }
    return result;
}

bool declare_noted(c_reader *in, size_t offset, const c_declaration *declaration) {
    if (in->failed || !check_at(in, offset, scope_declare(in->cx, declaration))) {
        return false;
    }
    in->declared = cons(in->cx, declaration->name, in->declared);
    return check_at(in, offset, in->declared != FAILED);
}

bool declare_constant(c_reader *in, const c_token *token, c_constant number) {
    static const char *const types[2][2] = {{"int32_t", "uint32_t"}, {"int64_t", "uint64_t"}};
    if (in->failed) {
        return false;
    }
    const c_declaration constant = {
        .kind = DECLARED_CONSTANT,
        .name = token->meaning.name,
        .type = c_scalar(in->cx, types[number.wide][number.is_unsigned]),
        .number = number.is_unsigned ? integer_from_uint64(in->cx, number.bits)
                                     : integer_from_int64(in->cx, (int64_t)number.bits)};
    return check_at(in, token->start, constant.type != NULL && constant.number != FAILED) &&
           declare_noted(in, token->start, &constant);
}

/* The name is declared before the line's end is passed, since the next token may be that name. */
static void read_define(c_reader *in) {
    const c_token name = in->token;
    if (!expect_token(in, TOKEN_NAME, "a macro's name")) {
        return;
    }
    if (in->token.kind == '(' && in->token.start == name.end) {
        refuse_at(in, name.start, "the macro %s has parameters, which are not supported",
                  text_of_token(in, &name).text);
    } else if (in->token.kind == TOKEN_LINE_END) {
        const c_declaration blank = {
            .kind = DECLARED_BLANK, .name = name.meaning.name, .type = c_scalar(in->cx, "void")};
        check_at(in, name.start, blank.type != NULL && scope_declare(in->cx, &blank));
    } else {
        const c_constant number = read_constant(in);
        if (in->token.kind == TOKEN_LINE_END) {
            declare_constant(in, &name, number);
        }
    }
    expect_token(in, TOKEN_LINE_END, "the end of the line");
}

void read_defines(c_reader *in) {
    while (accept_token(in, TOKEN_DEFINE)) {
        read_define(in);
    }
}
