/* Reads an enumeration. Its type is the first of int, unsigned and the 64-bit types in which all
 * its values fit; or if it is packed, the smallest such type. As in GCC, an enumerator that no int
 * can hold has that type too. */
#include "ffi/parse/enum.h"

#include "ffi/parse/attribute.h"
#include "ffi/parse/constant.h"
#include "ffi/parse/directive.h"
#include "ffi/parse/tag.h"
#include "ffi/types/declare.h"
#include "ffi/types/lookup.h"
#include "ffi/types/scalar.h"
#include "runtime/value/pair.h"

typedef struct {
    int64_t lowest;
    uint64_t highest;
    value large; /* the list of the enumerators that no int can hold */
} extent;

static bool fits(extent values, size_t size, bool is_signed) {
    const uint64_t maximum = UINT64_MAX >> (64 - 8 * size) >> is_signed;
    return values.highest <= maximum && values.lowest >= (is_signed ? -(int64_t)maximum - 1 : 0);
}

static const c_type *type_for_range(context *cx, extent values, bool is_packed) {
    if (!is_packed && fits(values, sizeof(int), true)) {
        return c_scalar(cx, "int");
    }
    size_t size = is_packed ? 1 : sizeof(int);
    while (size < sizeof(uint64_t) && !fits(values, size, values.lowest < 0)) {
        size *= 2;
    }
    return c_integer_of_size(cx, size, values.lowest < 0);
}

static bool fits_int(c_constant number) {
    return is_negative_constant(number) ? (int64_t)number.bits >= INT32_MIN
                                        : number.bits <= INT32_MAX;
}

static c_constant as_enumerator(c_constant number) {
    return fits_int(number) ? integer_constant(number.bits, false, false) : number;
}

static c_constant successor(c_constant number) {
    const bool stays_narrow = number.is_unsigned && !number.wide && number.bits < UINT32_MAX;
    return integer_constant(number.bits + 1, number.is_unsigned, !stays_narrow);
}

/* Returns its value. */
static c_constant read_enumerator(c_reader *in, c_constant number) {
    const c_token name = in->token;
    expect_token(in, TOKEN_NAME, "an enumerator");
    if (accept_token(in, '=')) {
        number = read_integer_constant(in);
    }
    c_declaration enumerator = {.name = name.name,
                                .source = excerpt_from(in, name.start, name.start)};
    if (describe_constant(in, as_enumerator(number), &enumerator)) {
        declare_noted(in, &enumerator);
    }
    return number;
}

static extent read_enumerators(c_reader *in) {
    extent values = {0, 0, NIL};
    c_constant number = integer_constant(0, false, true);
    read_defines(in);
    do {
        const c_token name = in->token;
        number = read_enumerator(in, number);
        if (!in->failed && !fits_int(number)) {
            values.large = cons(in->cx, name.name, values.large);
            check_at(in, name.start, values.large != FAILED);
        }
        if (is_negative_constant(number)) {
            values.lowest =
                (int64_t)number.bits < values.lowest ? (int64_t)number.bits : values.lowest;
        } else {
            values.highest = number.bits > values.highest ? number.bits : values.highest;
        }
        number = successor(number);
        read_defines(in);
        if (!accept_token(in, ',')) {
            break;
        }
        read_defines(in);
    } while (in->token.kind != '}');
    expect_token(in, '}', "',' or '}'");
    return values;
}

static const c_type *find_enum(c_reader *in, const c_token *tag) {
    const value key = key_of_tag(in, TOKEN_ENUM, tag);
    const c_declaration *found = NULL;
    if (key != FAILED && check_at(in, tag->start, scope_find(in->cx, in->scope, key, &found)) &&
        (found == NULL || found->problem != NULL)) {
        refuse_at(in, tag->start, "%s %s", c_name_text(in->cx, key),
                  found != NULL ? found->problem : "is not defined");
    }
    return in->failed || found == NULL ? NULL : found->type;
}

static const c_type *define_tag(c_reader *in, c_type *type, value key, c_excerpt source) {
    type->name = key;
    type->scope = in->scope;
    const c_declaration *standing = scope_declare(
        in->cx, in->scope,
        &(c_declaration){.kind = DECLARED_TYPE, .name = key, .type = type, .source = source});
    return checked_type(in, source.name, standing != NULL ? standing->type : NULL);
}

/* In a struct, a colon may begin the width of a bit-field instead. */
static const c_type *read_fixed_type(c_reader *in) {
    const c_token next = peek_token(in, in->token.kind == ':');
    c_declaration fixed;
    if (in->token.kind != ':' || !begins_type(&next) || !accept_token(in, ':') ||
        !in->read_type(in, &fixed)) {
        return NULL;
    }
    if (fixed.type->form != C_INTEGER) {
        refuse_at(in, next.start, "an enum cannot be of the type %s", fixed.type->spelling);
        return NULL;
    }
    return checked_type(in, next.start,
                        c_integer_of_size(in->cx, fixed.type->size, fixed.type->is_signed));
}

const c_type *read_enum(c_reader *in) {
    const size_t start = in->token.start;
    c_attributes attributes = {0};
    advance_token(in);
    take_attributes(in, &attributes);
    const c_token tag = in->token;
    const bool tagged = accept_token(in, TOKEN_NAME);
    const c_type *fixed = read_fixed_type(in);
    if (tagged && in->token.kind != '{') {
        return fixed != NULL ? fixed : find_enum(in, &tag);
    }
    expect_token(in, '{', "a tag or '{'");
    in->met_definition = true;
    const extent values = read_enumerators(in);
    take_attributes(in, &attributes);
    const c_type *integer =
        fixed != NULL
            ? fixed
            : checked_type(in, start, type_for_range(in->cx, values, attributes.is_packed));
    integer = in->failed ? NULL
                         : resize_type(in, start, integer,
                                       &(c_attributes){.mode_size = attributes.mode_size});
    const value key = tagged && integer != NULL ? key_of_tag(in, TOKEN_ENUM, &tag) : FALSE_VALUE;
    if (in->failed || integer == NULL) {
        return NULL;
    }
    c_type *type =
        make_enum_type(in->cx, integer, tagged ? c_name_text(in->cx, key) : integer->spelling);
    if (checked_type(in, start, type) == NULL) {
        return NULL;
    }
    type->is_unsigned_enum = fixed == NULL && values.lowest == 0;
    for (value rest = values.large; fixed == NULL && rest != NIL; rest = cdr(rest)) {
        if (!check_at(in, start, scope_retype_constant(in->cx, in->scope, car(rest), integer))) {
            return NULL;
        }
    }
    return tagged ? define_tag(in, type, key, excerpt_from(in, start, tag.start)) : type;
}
