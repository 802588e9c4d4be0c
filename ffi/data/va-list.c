/* Copies va_lists to and from C, and fetches their arguments. */
#include "ffi/data/va-list.h"

#include "ffi/data/convert.h"
#include "ffi/os/varargs.h"
#include "ffi/parse/parse.h"
#include "ffi/types/scalar.h"
#include "ffi/types/scoped-primitive.h"

value c_va_list_at(context *cx, void *block) {
    const c_type *type = block != NULL ? c_scalar(cx, "va_list") : NULL;
    const c_extent extent = {block, (char *)block + (block != NULL ? sizeof(va_list) : 0),
                             MEMORY_SCANNED};
    return type != NULL ? make_c_pointer(cx, c_pointer_to(cx, type, false), block, extent) : FAILED;
}

static void *copy_list(context *cx, const void *list) {
    void *copy = allocate(cx, sizeof(va_list));
    return copy != NULL ? memcpy(copy, list, sizeof(va_list)) : NULL;
}

value c_va_list_argument(context *cx, const void *place) {
    const void *word;
    memcpy((void *)&word, place, sizeof word);
    return c_va_list_at(cx, copy_list(cx, VA_LIST_IS_PASSED_BY_ADDRESS ? word : place));
}

static bool is_va_list(value v) {
    return is_c_pointer(v) && as_c_pointer(v)->type->target->form == C_VA_LIST;
}

/* One that is all zeroes, as from c-new, has never been started. */
static va_list *list_of(context *cx, value v) {
    static const char zeroes[sizeof(va_list)];
    const c_pointer *pointer = is_va_list(v) ? as_c_pointer(v) : NULL;
    if (pointer != NULL &&
        !c_require_within(cx, &pointer->extent, pointer->address, sizeof(va_list))) {
        return NULL;
    }
    if (pointer == NULL || memcmp(pointer->address, zeroes, sizeof zeroes) == 0) {
        wrong_type(cx, "a va_list that C has given", v);
        return NULL;
    }
    return (void *)pointer->address;
}

void *c_va_list_word(context *cx, value list) {
    const void *original = list_of(cx, list);
    if (original == NULL) {
        return NULL;
    }
    return VA_LIST_IS_PASSED_BY_ADDRESS ? copy_list(cx, original) : *(void *const *)original;
}

/* NOLINTBEGIN(clang-analyzer-valist.Uninitialized): the caller in C has started the list. */
static value fetch(context *cx, va_list *list, const c_type *type) {
    switch (type->form) {
    case C_POINTER:
        return c_pointer_value(cx, type, va_arg(*list, void *));
    case C_FLOAT:
    case C_DOUBLE:
        return make_flonum(cx, va_arg(*list, double));
    case C_LONG_DOUBLE:
        return c_load(cx, type, &(long double){va_arg(*list, long double)});
    default:
        return c_word_value(
            cx, type, type->size > sizeof(int) ? va_arg(*list, uint64_t) : va_arg(*list, unsigned));
    }
}
/* NOLINTEND(clang-analyzer-valist.Uninitialized) */

SCOPED_PRIMITIVE(c_va_arg, "(c-va-arg list type)",
                 "The next argument of a va_list, which must be of that type, as for C's va_arg.") {
    va_list *list = list_of(cx, args[0]);
    const c_type *type = list != NULL ? c_type_argument(cx, scope, args[1]) : NULL;
    if (type == NULL) {
        return FAILED;
    }
    return type->form <= C_LONG_DOUBLE
               ? fetch(cx, list, type)
               : wrong_type(cx, "the type of a number or a pointer", args[1]);
}
