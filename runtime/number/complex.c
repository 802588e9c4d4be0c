/* Makes complex numbers, and does the four operations on numbers of any type. */
#include "runtime/number/complex.h"

#include "runtime/value/condition.h"

#include <complex.h>

static inline value make_complex(context *cx, value real, value imaginary) {
    if (either_failed(real, imaginary)) {
        return FAILED;
    }
    complex_number *result = allocate_object(cx, KIND_COMPLEX, sizeof(complex_number));
    if (result != NULL) {
        result->real = real;
        result->imaginary = imaginary;
    }
    return object_value(result);
}

value make_rectangular(context *cx, value real, value imaginary) {
    if (imaginary == EXACT_ZERO) {
        return real;
    }
    if (is_flonum(real) != is_flonum(imaginary)) {
        real = real_to_inexact(cx, real);
        imaginary = real_to_inexact(cx, imaginary);
    }
    return make_complex(cx, real, imaginary);
}

value make_polar(context *cx, value magnitude, value angle) {
    if (angle == EXACT_ZERO || (magnitude == EXACT_ZERO && angle != FAILED)) {
        return magnitude;
    }
    double radius, radians;
    if (!real_to_double(cx, magnitude, &radius) || !real_to_double(cx, angle, &radians)) {
        return FAILED;
    }
    /* An infinite radius times the sine of zero would be a NaN. */
    const double height = radians == 0 ? copysign(1, radius) * radians : radius * sin(radians);
    return make_inexact_complex(cx, __builtin_complex(radius * cos(radians), height));
}

value make_inexact_complex(context *cx, double _Complex number) {
    return make_complex(cx, make_flonum(cx, creal(number)), make_flonum(cx, cimag(number)));
}

bool number_to_complex(context *cx, value v, double _Complex *out) {
    double real, imaginary;
    if (!real_to_double(cx, real_part_of(v), &real) ||
        !real_to_double(cx, imaginary_part_of(v), &imaginary)) {
        return false;
    }
    *out = __builtin_complex(real, imaginary);
    return true;
}

static value map_parts(context *cx, value (*function)(context *, value), value v) {
    return is_nonreal(v) ? make_rectangular(cx, function(cx, real_part_of(v)),
                                            function(cx, imaginary_part_of(v)))
                         : function(cx, v);
}

value number_negate(context *cx, value v) {
    return map_parts(cx, real_negate, v);
}

value number_to_exact(context *cx, value v) {
    return map_parts(cx, real_to_exact, v);
}

value number_to_inexact(context *cx, value v) {
    return map_parts(cx, real_to_inexact, v);
}

/* A real operand has no imaginary part to add: 0.0 in its place would lose the sign of a zero. */
static value add_parts(context *cx, operation which, value a, value b) {
    value imaginary = imaginary_part_of(b);
    if (!is_nonreal(b)) {
        imaginary = imaginary_part_of(a);
    } else if (is_nonreal(a)) {
        imaginary = real_operate(cx, which, imaginary_part_of(a), imaginary);
    } else if (which == OPERATION_SUBTRACT) {
        imaginary = real_negate(cx, imaginary);
    }
    return make_rectangular(cx, real_operate(cx, which, real_part_of(a), real_part_of(b)),
                            imaginary);
}

static value scale_parts(context *cx, operation which, value v, value real) {
    return make_rectangular(cx, real_operate(cx, which, real_part_of(v), real),
                            real_operate(cx, which, imaginary_part_of(v), real));
}

static value multiply_exactly(context *cx, value a, value b) {
    const value p = real_part_of(a), q = imaginary_part_of(a);
    const value r = real_part_of(b), s = imaginary_part_of(b);
    return make_rectangular(
        cx, rational_subtract(cx, rational_multiply(cx, p, r), rational_multiply(cx, q, s)),
        rational_add(cx, rational_multiply(cx, p, s), rational_multiply(cx, q, r)));
}

static value divide_exactly(context *cx, value a, value b) {
    const value conjugate =
        make_rectangular(cx, real_part_of(b), rational_negate(cx, imaginary_part_of(b)));
    return scale_parts(cx, OPERATION_DIVIDE, multiply_exactly(cx, a, conjugate),
                       multiply_exactly(cx, b, conjugate));
}

static inline value operate_on_complex_doubles(context *cx, operation which, double _Complex a,
                                               double _Complex b) {
    switch (which) {
    case OPERATION_ADD:
        return make_inexact_complex(cx, a + b);
    case OPERATION_SUBTRACT:
        return make_inexact_complex(cx, a - b);
    case OPERATION_MULTIPLY:
        return make_inexact_complex(cx, a * b);
    default:
        return make_inexact_complex(cx, a / b);
    }
}

static value operate_on_complex(context *cx, operation which, value a, value b) {
    if (which == OPERATION_ADD || which == OPERATION_SUBTRACT) {
        return add_parts(cx, which, a, b);
    }
    if (!is_nonreal(b)) {
        return scale_parts(cx, which, a, b);
    }
    const bool multiplies = which == OPERATION_MULTIPLY;
    if (multiplies && !is_nonreal(a)) {
        return scale_parts(cx, which, b, a);
    }
    if (!is_inexact(a) && !is_inexact(b)) {
        return multiplies ? multiply_exactly(cx, a, b) : divide_exactly(cx, a, b);
    }
    double _Complex x, y;
    if (!number_to_complex(cx, a, &x) || !number_to_complex(cx, b, &y)) {
        return FAILED;
    }
    return operate_on_complex_doubles(cx, which, x, y);
}

static value operate_slowly(context *cx, operation which, value a, value b) {
    if (is_real(a) && is_real(b)) {
        return real_operate(cx, which, a, b);
    }
    if (is_number(a) && is_number(b)) {
        return operate_on_complex(cx, which, a, b);
    }
    return either_failed(a, b) ? FAILED : wrong_type(cx, "a number", is_number(a) ? b : a);
}

static inline bool is_inexact_complex(value v) {
    return is_nonreal(v) && is_inexact(v);
}

static inline double _Complex inexact_complex_of(value v) {
    return __builtin_complex(flonum_of(real_part_of(v)), flonum_of(imaginary_part_of(v)));
}

/* Inexact operands of one type need no conversion. Each caller has a copy for its operation. */
static inline __attribute__((always_inline)) value operate(context *cx, operation which, value a,
                                                           value b) {
    if (is_flonum(a) && is_flonum(b)) {
        return operate_on_doubles(cx, which, flonum_of(a), flonum_of(b));
    }
    if (is_inexact_complex(a) && is_inexact_complex(b)) {
        return operate_on_complex_doubles(cx, which, inexact_complex_of(a), inexact_complex_of(b));
    }
    return operate_slowly(cx, which, a, b);
}

value number_add(context *cx, value a, value b) {
    return is_exact_integer(a) && is_exact_integer(b) ? integer_add(cx, a, b)
                                                      : operate(cx, OPERATION_ADD, a, b);
}

value number_subtract(context *cx, value a, value b) {
    return is_exact_integer(a) && is_exact_integer(b) ? integer_subtract(cx, a, b)
                                                      : operate(cx, OPERATION_SUBTRACT, a, b);
}

value number_multiply(context *cx, value a, value b) {
    return is_exact_integer(a) && is_exact_integer(b) ? integer_multiply(cx, a, b)
                                                      : operate(cx, OPERATION_MULTIPLY, a, b);
}

value number_divide(context *cx, value a, value b) {
    return operate(cx, OPERATION_DIVIDE, a, b);
}
