/* The one table of C's built-in types. */
#include "ffi/types/scalar.h"

#include "ffi/os/scalar.h"
#include "ffi/os/target.h"
#include "runtime/value/c-text.h"
#include "runtime/value/root-table.h"
#include "runtime/value/symbol.h"

#include <stdarg.h>
#include <string.h>
#include <time.h>
#include <wchar.h>

#define INTEGERS_OF(bits)                                                          \
    INTEGER(int##bits##_t), INTEGER(uint##bits##_t), INTEGER(int_least##bits##_t), \
        INTEGER(uint_least##bits##_t), INTEGER(int_fast##bits##_t), INTEGER(uint_fast##bits##_t)

#define OPAQUE(name, size) \
    { name, SCALAR_OPAQUE, size, (size) < DEFAULT_ALIGNMENT ? (size) : DEFAULT_ALIGNMENT }

static const scalar_description standard_scalars[] = {
    {"void", SCALAR_VOID, 0, 0},
    SCALAR("bool", bool, SCALAR_BOOL),
    SCALAR("_Bool", bool, SCALAR_BOOL),
    SCALAR("float", float, SCALAR_FLOATING),
    SCALAR("double", double, SCALAR_FLOATING),
    SCALAR("long double", long double, SCALAR_FLOATING),
    SCALAR("_Float32", float, SCALAR_FLOATING),
    SCALAR("_Float64", double, SCALAR_FLOATING),
    SCALAR("_Float32x", double, SCALAR_FLOATING),
    SCALAR("_Float64x", long double, SCALAR_FLOATING),
    SCALAR("__float80", long double, SCALAR_FLOATING),
    SCALAR("va_list", va_list, SCALAR_VA_LIST),
    SCALAR("__builtin_va_list", va_list, SCALAR_VA_LIST),
    OPAQUE("_Float16", 2),
    OPAQUE("__fp16", 2),
    OPAQUE("__bf16", 2),
    OPAQUE("_Float128", 16),
    OPAQUE("__float128", 16),
    OPAQUE("__int128_t", 16),
    OPAQUE("__uint128_t", 16),
    INTEGER(char),
    INTEGER(signed char),
    INTEGER(unsigned char),
    INTEGER(short),
    INTEGER(unsigned short),
    INTEGER(int),
    INTEGER(unsigned int),
    INTEGER(long),
    INTEGER(unsigned long),
    INTEGER(long long),
    INTEGER(unsigned long long),
    INTEGERS_OF(8),
    INTEGERS_OF(16),
    INTEGERS_OF(32),
    INTEGERS_OF(64),
    INTEGER_NAMED("__int8", char),
    INTEGER_NAMED("__int16", short),
    INTEGER_NAMED("__int32", int),
    INTEGER_NAMED("__int64", long long),
    INTEGER(intptr_t),
    INTEGER(uintptr_t),
    INTEGER(intmax_t),
    INTEGER(uintmax_t),
    INTEGER(size_t),
    INTEGER(ptrdiff_t),
    INTEGER(wchar_t),
    INTEGER(wint_t),
    INTEGER(clock_t),
    INTEGER_NAMED("char16_t", uint_least16_t),
    INTEGER_NAMED("char32_t", uint_least32_t),
    {NULL, SCALAR_VOID, 0, 0},
};

static const scalar_description *find_among(const scalar_description *table, value name) {
    for (; table->name != NULL; table++) {
        if (is_symbol_named(name, table->name)) {
            return table;
        }
    }
    return NULL;
}

static const scalar_description *find_scalar(value name) {
    const scalar_description *found = find_among(standard_scalars, name);
    return found != NULL ? found : find_among(system_scalars, name);
}

static c_form form_of(const scalar_description *description) {
    switch (description->class) {
    case SCALAR_VOID:
        return C_VOID;
    case SCALAR_BOOL:
        return C_BOOL;
    case SCALAR_VA_LIST:
        return C_VA_LIST;
    case SCALAR_OPAQUE:
        return C_OPAQUE;
    case SCALAR_FLOATING:
        if (description->size == sizeof(float)) {
            return C_FLOAT;
        }
        return description->size == sizeof(double) ? C_DOUBLE : C_LONG_DOUBLE;
    default:
        return C_INTEGER;
    }
}

static c_type *make_scalar_type(context *cx, const scalar_description *description,
                                const char *spelling) {
    c_type *type = make_named_c_type(cx, form_of(description), "", spelling);
    if (type == NULL) {
        return NULL;
    }
    type->size = description->size;
    type->alignment = description->alignment;
    type->is_signed = description->class == SCALAR_SIGNED;
    type->is_char = strcmp(description->name, "char") == 0;
    if (type->form == C_INTEGER) {
        c_set_range(type, 8 * (unsigned)type->size);
    } else if (type->form == C_BOOL) {
        type->maximum = 1;
    }
    return type;
}

static c_type *named(c_type *type, value name) {
    if (type != NULL) {
        type->name = name;
    }
    return type;
}

value c_find_scalar(context *cx, value name) {
    const value known = root_table_get(cx, ROOT_C_SCALARS, name);
    const scalar_description *description = known == ABSENT ? find_scalar(name) : NULL;
    if (description == NULL) {
        return known;
    }
    const value table = root_table(cx, ROOT_C_SCALARS);
    return table != FAILED
               ? table_add(cx, table, name,
                           object_value(
                               named(make_scalar_type(cx, description, description->name), name)))
               : FAILED;
}

const c_type *c_scalar(context *cx, const char *name) {
    const value key = kept_symbol(cx, name);
    const value found = key != FAILED ? c_find_scalar(cx, key) : FAILED;
    return is_c_type(found) ? object_of(found) : NULL;
}

const c_type *c_void_pointer(context *cx) {
    const c_type *nothing = c_scalar(cx, "void");
    return nothing != NULL ? c_pointer_to(cx, nothing, false) : NULL;
}

const c_type *c_integer_of_size(context *cx, size_t size, bool is_signed) {
    static const char *const names[][2] = {{"unsigned char", "signed char"},
                                           {"unsigned short", "short"},
                                           {"unsigned int", "int"},
                                           {"unsigned long long", "long long"},
                                           {"__uint128_t", "__int128_t"}};
    return c_scalar(cx, names[__builtin_ctz((unsigned)size)][is_signed]);
}

c_type *make_enum_type(context *cx, const c_type *integer, const char *spelling) {
    return named(make_scalar_type(cx, find_scalar(integer->name), spelling), integer->name);
}

const c_type *c_unknown_type(context *cx, value name) {
    const value table = root_weak_table(cx, ROOT_C_UNKNOWN_TYPES, WEAK_NAMES);
    value type = table != FAILED ? table_get(table, name) : FAILED;
    if (type == ABSENT) {
        const char *spelling = string_to_c(cx, symbol_name(name));
        c_type *fresh = spelling != NULL ? make_named_c_type(cx, C_UNKNOWN, "", spelling) : NULL;
        type = table_add(cx, table, name, object_value(named(fresh, name)));
    }
    return type != FAILED ? object_of(type) : NULL;
}

/* Only a named struct will do, since any other type could contain a pointer to the unknown one, and
 * so have no end. */
void c_resolve_unknown(const context *cx, value name, const c_type *type) {
    const value unknown = root_table_get(cx, ROOT_C_UNKNOWN_TYPES, name);
    const c_type *none = NULL;
    if (unknown != ABSENT && c_has_members(type) && !type->anonymous) {
        __atomic_compare_exchange_n(&((c_type *)object_of(unknown))->target, &none, type, false,
                                    __ATOMIC_RELEASE, __ATOMIC_RELAXED);
    }
}
