/* Counts the registers that a variadic function's fixed parameters leave over. */
#include "ffi/callback/variadic.h"

#include "ffi/os/varargs.h"
#include "ffi/types/scalar.h"

spare_registers spare_registers_of(const c_type *function) {
    spare_registers spare = {va_convention.floating, va_convention.general};
    for (size_t i = 0; i < function->length; i++) {
        const bool is_floating = c_is_real(function->parameters[i]) && !va_convention.is_positional;
        unsigned *left = is_floating ? &spare.floating : &spare.general;
        *left -= *left != 0;
    }
    return spare;
}

static bool has_only_simple_scalars(const c_type *function) {
    bool simple = function->target->form <= C_VOID && function->target->form != C_LONG_DOUBLE;
    for (size_t i = 0; simple && i < function->length; i++) {
        simple = function->parameters[i]->form < C_LONG_DOUBLE;
    }
    return simple;
}

const c_type *with_spare_parameters(context *cx, const c_type *function) {
    const spare_registers spare = spare_registers_of(function);
    const size_t count = function->length + spare.floating + spare.general + 1;
    if (!va_convention.is_known || !has_only_simple_scalars(function) || count > C_MAX_PARAMETERS) {
        fail(cx, ERROR_FOREIGN, NIL, "a callback cannot be %s: %s", function->spelling,
             va_convention.is_known ? "one that is variadic has at most 100 fixed parameters, and "
                                      "no struct or long double"
                                    : "none can be variadic on this machine");
        return NULL;
    }
    const c_type *floating =
        c_scalar(cx, va_convention.has_long_floating ? "long double" : "double");
    const c_type *word = c_void_pointer(cx);
    const c_type **parameters = floating != NULL && word != NULL
                                    ? (const c_type **)allocate(cx, count * sizeof(c_type *))
                                    : NULL;
    if (parameters == NULL) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        parameters[i] = i < function->length                    ? function->parameters[i]
                        : i < function->length + spare.floating ? floating
                                                                : word;
    }
    c_type *padded = c_function_of(cx, function->target, parameters, count, false);
    if (padded != NULL) {
        padded->has_other_convention = function->has_other_convention;
    }
    return padded;
}
