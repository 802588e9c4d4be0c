/* The four operations, and the comparison of numbers. */
#include "runtime/number/complex.h"
#include "runtime/value/primitive.h"

typedef value binary_operation(context *cx, value a, value b);

/* There is at least one argument. Starting from an identity instead would turn -0.0 into 0.0. */
static inline value fold_numbers(context *cx, binary_operation *combine, const value *args,
                                 size_t count) {
    if (LIKELY(count == 2)) {
        return combine(cx, args[0], args[1]);
    }
    value result = args[0];
    EXPECT(is_number, result, "a number");
    for (size_t i = 1; i < count && result != FAILED; i++) {
        result = safepoint(cx) ? combine(cx, result, args[i]) : FAILED;
    }
    return result;
}

LIGHT_PRIMITIVE(add, "(+ z ...)", "The sum of the numbers.") {
    return count == 0 ? EXACT_ZERO : fold_numbers(cx, number_add, args, count);
}

LIGHT_PRIMITIVE(multiply, "(* z ...)", "The product of the numbers.") {
    return count == 0 ? EXACT_ONE : fold_numbers(cx, number_multiply, args, count);
}

LIGHT_PRIMITIVE(subtract, "(- z more ...)",
                "The first number less the others; or, alone, its negation.") {
    EXPECT(is_number, args[0], "a number");
    return count == 1 ? number_negate(cx, args[0]) : fold_numbers(cx, number_subtract, args, count);
}

LIGHT_PRIMITIVE(divide, "(/ z more ...)",
                "The first number divided by the others; or, alone, its reciprocal.") {
    return count == 1 ? number_divide(cx, EXACT_ONE, args[0])
                      : fold_numbers(cx, number_divide, args, count);
}

LIGHT_PRIMITIVE(square, "(square z)", "The number times itself.") {
    return number_multiply(cx, args[0], args[0]);
}

LIGHT_PRIMITIVE(abs, "(abs x)", "The absolute value of a real number.") {
    EXPECT(is_real, args[0], "a real number");
    return real_abs(cx, args[0]);
}

static inline value relation_holds(context *cx, unsigned relation, value a, value b) {
    const real_order order = real_compare(cx, a, b);
    return order == ORDER_FAILED ? FAILED : make_boolean((order & relation) != 0);
}

/* Every argument's type is checked, even once the answer is known. */
static value are_all_ordered(context *cx, unsigned relation, const value *args, size_t count) {
    value result = TRUE_VALUE;
    for (size_t i = 0; i < count && result != FAILED; i++) {
        EXPECT(is_real, args[i], "a real number");
        if (i > 0 && !safepoint(cx)) {
            return FAILED;
        }
        if (i > 0 && result == TRUE_VALUE) {
            result = relation_holds(cx, relation, args[i - 1], args[i]);
        }
    }
    return result;
}

static inline value are_ordered(context *cx, unsigned relation, const value *args, size_t count) {
    return LIKELY(count == 2 && is_real(args[0]) && is_real(args[1]))
               ? relation_holds(cx, relation, args[0], args[1])
               : are_all_ordered(cx, relation, args, count);
}

static value numbers_equal(context *cx, value a, value b) {
    const value same = relation_holds(cx, ORDER_EQUAL, real_part_of(a), real_part_of(b));
    return same == TRUE_VALUE && (is_nonreal(a) || is_nonreal(b))
               ? relation_holds(cx, ORDER_EQUAL, imaginary_part_of(a), imaginary_part_of(b))
               : same;
}

LIGHT_PRIMITIVE(numbers_equal, "(= z more ...)", "Whether the numbers all have the same value.") {
    if (LIKELY(count == 2 && is_real(args[0]) && is_real(args[1]))) {
        return relation_holds(cx, ORDER_EQUAL, args[0], args[1]);
    }
    value result = TRUE_VALUE;
    for (size_t i = 0; i < count && result != FAILED; i++) {
        EXPECT(is_number, args[i], "a number");
        if (i > 0 && !safepoint(cx)) {
            return FAILED;
        }
        if (i > 0 && result == TRUE_VALUE) {
            result = numbers_equal(cx, args[i - 1], args[i]);
        }
    }
    return result;
}

LIGHT_PRIMITIVE(less, "(< x more ...)", "Whether each number is less than the next.") {
    return are_ordered(cx, ORDER_LESS, args, count);
}

LIGHT_PRIMITIVE(greater, "(> x more ...)", "Whether each number is greater than the next.") {
    return are_ordered(cx, ORDER_GREATER, args, count);
}

LIGHT_PRIMITIVE(less_or_equal, "(<= x more ...)", "Whether each number is at most the next.") {
    return are_ordered(cx, ORDER_LESS | ORDER_EQUAL, args, count);
}

LIGHT_PRIMITIVE(greater_or_equal, "(>= x more ...)", "Whether each number is at least the next.") {
    return are_ordered(cx, ORDER_GREATER | ORDER_EQUAL, args, count);
}

static value extreme(context *cx, real_order beyond, const value *args, size_t count) {
    value best = args[0];
    bool inexact = false;
    for (size_t i = 0; i < count; i++) {
        EXPECT(is_real, args[i], "a real number");
        inexact = inexact || is_flonum(args[i]);
        const real_order order = i == 0 ? ORDER_EQUAL : real_compare(cx, args[i], best);
        if (order == ORDER_FAILED || !safepoint(cx)) {
            return FAILED;
        }
        if (order == beyond || is_nan(args[i])) {
            best = args[i];
        }
    }
    return inexact ? real_to_inexact(cx, best) : best;
}

LIGHT_PRIMITIVE(max, "(max x more ...)",
                "The greatest of the numbers, inexact if any of them is.") {
    return extreme(cx, ORDER_GREATER, args, count);
}

LIGHT_PRIMITIVE(min, "(min x more ...)", "The least of the numbers, inexact if any of them is.") {
    return extreme(cx, ORDER_LESS, args, count);
}
