/* Powers, roots, logarithms and trigonometry. */
#include "runtime/number/elementary.h"
#include "runtime/number/power.h"
#include "runtime/value/primitive.h"

#include <complex.h>

typedef struct {
    double (*on_reals)(double);
    double _Complex (*on_complex)(double _Complex);
    double reach;                     /* a real of greater magnitude has a complex result */
    int exact_argument, exact_result; /* the one point where both are rational */
} transcendental;

/* An exact zero has no sign to say which side of a branch cut a number is on. The report's
 * formulas put the cuts beyond 1 and below -i with the quadrant that is clockwise from them. */
static double _Complex choose_side_of_cut(value v, double _Complex z) {
    if (!is_nonreal(v) && creal(z) > 0) {
        return __builtin_complex(creal(z), -0.0);
    }
    if (real_part_of(v) == EXACT_ZERO && cimag(z) < -1) {
        return __builtin_complex(-0.0, cimag(z));
    }
    return z;
}

static inline value evaluate_at(context *cx, transcendental function, value v) {
    if (LIKELY(is_flonum(v) && !(fabs(flonum_of(v)) > function.reach))) {
        return make_flonum(cx, function.on_reals(flonum_of(v)));
    }
    EXPECT(is_number, v, "a number");
    if (v == make_fixnum(function.exact_argument)) {
        return make_fixnum(function.exact_result);
    }
    double _Complex z;
    if (!number_to_complex(cx, v, &z)) {
        return FAILED;
    }
    if (!is_nonreal(v) && fabs(creal(z)) <= function.reach) {
        return make_flonum(cx, function.on_reals(creal(z)));
    }
    return make_inexact_complex(cx, function.on_complex(choose_side_of_cut(v, z)));
}

LIGHT_PRIMITIVE(exp, "(exp z)", "e to the power z.") {
    return evaluate_at(cx, (transcendental){exp, cexp, INFINITY, 0, 1}, args[0]);
}

LIGHT_PRIMITIVE(sin, "(sin z)", "The sine of an angle in radians.") {
    return evaluate_at(cx, (transcendental){sin, csin, INFINITY, 0, 0}, args[0]);
}

LIGHT_PRIMITIVE(cos, "(cos z)", "The cosine of an angle in radians.") {
    return evaluate_at(cx, (transcendental){cos, ccos, INFINITY, 0, 1}, args[0]);
}

LIGHT_PRIMITIVE(tan, "(tan z)", "The tangent of an angle in radians.") {
    return evaluate_at(cx, (transcendental){tan, ctan, INFINITY, 0, 0}, args[0]);
}

LIGHT_PRIMITIVE(asin, "(asin z)", "The angle whose sine is z.") {
    return evaluate_at(cx, (transcendental){asin, casin, 1, 0, 0}, args[0]);
}

LIGHT_PRIMITIVE(acos, "(acos z)", "The angle whose cosine is z.") {
    return evaluate_at(cx, (transcendental){acos, cacos, 1, 1, 0}, args[0]);
}

/* musl puts both sides of a cut on the left. */
static double _Complex complex_atan(double _Complex z) {
    const double _Complex angle = catan(z);
    return __builtin_complex(copysign(creal(angle), creal(z)), cimag(angle));
}

LIGHT_PRIMITIVE(atan, "(atan y [x])",
                "The angle whose tangent is y; or, given x, the angle of the point (x, y).") {
    if (count == 2) {
        return angle_of_point(cx, args[1], args[0]);
    }
    const value imaginary = imaginary_part_of(args[0]);
    if (real_part_of(args[0]) == EXACT_ZERO &&
        (imaginary == EXACT_ONE || imaginary == make_fixnum(-1))) {
        return fail(cx, ERROR_DIVIDE_BY_ZERO, NIL, "undefined for +i and -i");
    }
    return evaluate_at(cx, (transcendental){atan, complex_atan, INFINITY, 0, 0}, args[0]);
}

LIGHT_PRIMITIVE(log, "(log z [base])",
                "The logarithm of z: the natural one, unless a base is given.") {
    EXPECT(is_number, args[0], "a number");
    if (count == 1) {
        return number_log(cx, args[0]);
    }
    EXPECT(is_number, args[1], "a number");
    return number_log_to_base(cx, args[0], args[1]);
}

LIGHT_PRIMITIVE(sqrt, "(sqrt z)",
                "The principal square root, which is exact for an exact square.") {
    if (LIKELY(is_flonum(args[0]) && flonum_of(args[0]) >= 0)) {
        return make_flonum(cx, sqrt(flonum_of(args[0])));
    }
    EXPECT(is_number, args[0], "a number");
    return number_sqrt(cx, args[0]);
}

LIGHT_PRIMITIVE(expt, "(expt base exponent)", "The base raised to that power.") {
    EXPECT(is_number, args[0], "a number");
    EXPECT(is_number, args[1], "a number");
    return number_expt(cx, args[0], args[1]);
}
