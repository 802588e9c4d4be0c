/* Casts and operators, with C's types and conversions. */
#include "ffi/parse/arithmetic.h"

#include <math.h>

c_constant integer_constant(uint64_t bits, bool is_unsigned, bool wide) {
    if (!wide) {
        bits = is_unsigned ? (uint32_t)bits : (uint64_t)(int64_t)(int32_t)bits;
    }
    return (c_constant){CONSTANT_INTEGER, is_unsigned, wide, .bits = bits};
}

c_constant floating_constant(double real, bool wide) {
    return (c_constant){CONSTANT_FLOATING, .wide = wide, .real = wide ? real : (float)real};
}

static c_constant truth(bool is_so) {
    return integer_constant(is_so, false, false);
}

void refuse_if_used(c_reader *in, size_t offset, const char *problem) {
    if (in->unused == 0) {
        refuse_at(in, offset, "%s", problem);
    }
}

static bool is_number_constant(c_constant a) {
    return a.kind == CONSTANT_INTEGER || a.kind == CONSTANT_FLOATING;
}

static c_constant refuse_operand(c_reader *in, size_t offset) {
    refuse_if_used(in, offset, "this is not a constant that can be computed");
    return truth(false);
}

/* ---- Conversions ---- */

static double real_of(c_constant a) {
    if (a.kind == CONSTANT_FLOATING) {
        return a.real;
    }
    return a.is_unsigned ? (double)a.bits : (double)(int64_t)a.bits;
}

bool is_true_constant(c_reader *in, size_t offset, c_constant a) {
    if (a.kind == CONSTANT_PLACE) {
        refuse_operand(in, offset);
    }
    return a.kind == CONSTANT_FLOATING ? a.real != 0 : a.kind == CONSTANT_STRING || a.bits != 0;
}

static c_constant cast_to_integer(c_reader *in, size_t offset, const c_type *type, c_constant a) {
    if (type->form == C_BOOL) {
        return truth(is_true_constant(in, offset, a));
    }
    if (a.kind == CONSTANT_FLOATING && a.real >= -0x1p63 && a.real < 0x1p64) {
        a.bits = a.real < 0 ? (uint64_t)(int64_t)a.real : (uint64_t)a.real;
    } else if (a.kind != CONSTANT_INTEGER && a.kind != CONSTANT_POINTER) {
        return refuse_operand(in, offset);
    }
    const bool is_unsigned = !type->is_signed || type->is_unsigned_enum;
    return integer_constant(c_wrap(type, a.bits), is_unsigned && type->size >= sizeof(int),
                            type->size > sizeof(int));
}

c_constant cast_constant(c_reader *in, size_t offset, const c_type *type, c_constant a) {
    if (c_is_integral(type)) {
        a = cast_to_integer(in, offset, type, a);
    } else if ((c_is_real(type) || type->form == C_LONG_DOUBLE) && is_number_constant(a)) {
        a = floating_constant(real_of(a), type->form != C_FLOAT);
    } else if (type->form == C_POINTER &&
               (a.kind == CONSTANT_INTEGER || a.kind == CONSTANT_POINTER)) {
        a = (c_constant){CONSTANT_POINTER, .bits = (uintptr_t)a.bits};
    } else if (type->form != C_POINTER || a.kind != CONSTANT_STRING) {
        a = refuse_operand(in, offset);
    }
    a.type = type;
    return a;
}

void balance_constants(c_constant *a, c_constant *b) {
    if (a->kind == CONSTANT_INTEGER && b->kind == CONSTANT_INTEGER) {
        const bool wide = a->wide || b->wide;
        const bool is_unsigned =
            (a->is_unsigned && a->wide == wide) || (b->is_unsigned && b->wide == wide);
        *a = integer_constant(a->bits, is_unsigned, wide);
        *b = integer_constant(b->bits, is_unsigned, wide);
    } else if (is_number_constant(*a) && is_number_constant(*b)) {
        const bool wide =
            (a->kind == CONSTANT_FLOATING && a->wide) || (b->kind == CONSTANT_FLOATING && b->wide);
        *a = floating_constant(real_of(*a), wide);
        *b = floating_constant(real_of(*b), wide);
    }
}

/* ---- Operators ---- */

c_constant apply_unary(c_reader *in, size_t offset, int kind, c_constant a) {
    if (kind == '!') {
        return truth(!is_true_constant(in, offset, a));
    }
    if (a.kind == CONSTANT_FLOATING && kind != '~') {
        return floating_constant(kind == '-' ? -a.real : a.real, a.wide);
    }
    if (a.kind != CONSTANT_INTEGER) {
        return refuse_operand(in, offset);
    }
    return integer_constant(kind == '-'   ? -a.bits
                            : kind == '~' ? ~a.bits
                                          : a.bits,
                            a.is_unsigned, a.wide);
}

static c_constant shift(c_reader *in, size_t offset, bool left, c_constant a, uint64_t count) {
    if (count >= (a.wide ? 64 : 32)) {
        refuse_if_used(in, offset, "the shift is negative, or wider than its operand");
        return integer_constant(0, a.is_unsigned, a.wide);
    }
    const uint64_t right = a.is_unsigned ? a.bits >> count : (uint64_t)((int64_t)a.bits >> count);
    return integer_constant(left ? a.bits << count : right, a.is_unsigned, a.wide);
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

static c_constant apply_to_integers(c_reader *in, size_t offset, int kind, c_constant a,
                                    c_constant b) {
    switch (kind) {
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
    return integer_constant(a.bits, a.is_unsigned, a.wide);
}

static c_constant apply_to_reals(c_reader *in, size_t offset, int kind, c_constant a,
                                 c_constant b) {
    switch (kind) {
    case '+':
        return floating_constant(a.real + b.real, a.wide);
    case '-':
        return floating_constant(a.real - b.real, a.wide);
    case '*':
        return floating_constant(a.real * b.real, a.wide);
    case '/':
        return floating_constant(a.real / b.real, a.wide);
    default:
        return refuse_operand(in, offset);
    }
}

static bool is_less(c_constant a, c_constant b) {
    if (a.kind == CONSTANT_FLOATING) {
        return isless(a.real, b.real);
    }
    return a.is_unsigned ? a.bits < b.bits : (int64_t)a.bits < (int64_t)b.bits;
}

static bool is_equal(c_constant a, c_constant b) {
    return a.kind == CONSTANT_FLOATING ? a.real == b.real : a.bits == b.bits;
}

c_constant apply_binary(c_reader *in, size_t offset, int kind, c_constant a, c_constant b) {
    if (!is_number_constant(a) || !is_number_constant(b)) {
        return refuse_operand(in, offset);
    }
    if ((kind == TOKEN_SHIFT_LEFT || kind == TOKEN_SHIFT_RIGHT) && a.kind == CONSTANT_INTEGER &&
        b.kind == CONSTANT_INTEGER) {
        return shift(in, offset, kind == TOKEN_SHIFT_LEFT, a, b.bits);
    }
    balance_constants(&a, &b);
    switch (kind) {
    case TOKEN_OR:
        return truth(is_true_constant(in, offset, a) || is_true_constant(in, offset, b));
    case TOKEN_AND:
        return truth(is_true_constant(in, offset, a) && is_true_constant(in, offset, b));
    case TOKEN_EQUAL:
        return truth(is_equal(a, b));
    case TOKEN_UNEQUAL:
        return truth(!is_equal(a, b));
    case '<':
        return truth(is_less(a, b));
    case '>':
        return truth(is_less(b, a));
    case TOKEN_AT_MOST:
        return truth(is_less(a, b) || is_equal(a, b));
    case TOKEN_AT_LEAST:
        return truth(is_less(b, a) || is_equal(a, b));
    default:
        return (a.kind == CONSTANT_FLOATING ? apply_to_reals : apply_to_integers)(in, offset, kind,
                                                                                  a, b);
    }
}
