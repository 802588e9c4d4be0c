/* Works around a fault of libffi up to 3.4.6 (mended by its pull request 848) on x86-64 System V:
 * a struct whose first half takes the last integer register overwrites the first floating-point
 * argument with its second half. The convention passes such a struct just as it would pass the two
 * halves, so that is how it is given to libffi. */
#include "ffi/os/abi.h"

#include <stddef.h>

#if defined(__x86_64__) && !defined(_WIN32) && !defined(__CYGWIN__)
#define IS_SYSTEM_V true
#else
#define IS_SYSTEM_V false
#endif

enum { HALF = 8, INTEGER_REGISTERS = 6, FLOAT_REGISTERS = 8 };

static bool is_passed_in_memory(const ffi_type *type) {
    return type->size > (size_t)2 * HALF || type->alignment > HALF;
}

/* A mask with a bit for each eight-byte half of the struct that contains an integer or a
 * pointer. */
static unsigned integer_halves(const ffi_type *type, size_t offset) {
    if (type->type != FFI_TYPE_STRUCT) {
        const bool floating = type->type == FFI_TYPE_FLOAT || type->type == FFI_TYPE_DOUBLE;
        return floating ? 0 : 1U << (offset / HALF);
    }
    unsigned halves = 0;
    for (ffi_type *const *element = type->elements; *element != NULL; element++) {
        offset += -offset % (*element)->alignment;
        halves |= integer_halves(*element, offset);
        offset += (*element)->size;
    }
    return halves;
}

int abi_mishandled_argument(const ffi_cif *cif) {
    int integers = cif->rtype->type == FFI_TYPE_STRUCT && is_passed_in_memory(cif->rtype) ? 1 : 0;
    int floats = 0;
    for (int i = 0; IS_SYSTEM_V && i < (int)cif->nargs; i++) {
        const ffi_type *type = cif->arg_types[i];
        if (is_passed_in_memory(type)) {
            continue;
        }
        const unsigned halves = integer_halves(type, 0);
        const int more_integers = __builtin_popcount(halves);
        const int more_floats = (type->size > HALF ? 2 : 1) - more_integers;
        if (integers + more_integers > INTEGER_REGISTERS ||
            floats + more_floats > FLOAT_REGISTERS) {
            continue;
        }
        integers += more_integers;
        floats += more_floats;
        if (halves == 1 && more_floats == 1 && integers == INTEGER_REGISTERS) {
            return i;
        }
    }
    return ABI_NO_ARGUMENT;
}

void abi_call_around(const ffi_cif *cif, int mishandled, void (*code)(void), void *result,
                     void *const *arguments) {
    ffi_type *types[ABI_MAX_ARGUMENTS + 1];
    void *places[ABI_MAX_ARGUMENTS + 1];
    unsigned count = 0;
    for (int i = 0; i < (int)cif->nargs; i++) {
        types[count] = i == mishandled ? &ffi_type_uint64 : cif->arg_types[i];
        places[count++] = arguments[i];
        if (i == mishandled) {
            types[count] = &ffi_type_double;
            places[count++] = (char *)arguments[i] + HALF;
        }
    }
    ffi_cif split;
    /* This cannot fail: libffi accepted these types before, and this convention treats a variadic
     * call like any other. */
    (void)ffi_prep_cif(&split, cif->abi, count, cif->rtype, types);
    ffi_call(&split, code, result, places);
}
