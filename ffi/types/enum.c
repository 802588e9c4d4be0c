/* Reads an enumeration. Its type is the first of int, unsigned and the 64-bit types in which all
 * its values fit. */
#include "ffi/types/enum.h"

#include "ffi/types/constant.h"
#include "ffi/types/scalar.h"
#include "runtime/value/symbol.h"

typedef struct {
    int64_t lowest;
    uint64_t highest;
} extent;

static const char *type_for_range(extent values) {
    if (values.lowest >= INT32_MIN && values.highest <= INT32_MAX) {
        return "int";
    }
    if (values.lowest == 0) {
        return values.highest <= UINT32_MAX ? "unsigned int" : "unsigned long long";
    }
    return "long long";
}

static c_constant as_enumerator(c_constant number) {
    const bool negative = is_negative_constant(number);
    const bool fits_int = negative ? (int64_t)number.bits >= INT32_MIN : number.bits <= INT32_MAX;
    return fits_int ? (c_constant){number.bits, false, false} : number;
}

static extent read_enumerators(c_reader *in) {
    extent values = {0, 0};
    c_constant number = {0, false, true};
    do {
        const c_token name = in->token;
        expect_token(in, TOKEN_NAME, "an enumerator");
        if (accept_token(in, '=')) {
            number = read_constant(in);
        }
        declare_constant(in, &name, as_enumerator(number));
        if (is_negative_constant(number)) {
            values.lowest =
                (int64_t)number.bits < values.lowest ? (int64_t)number.bits : values.lowest;
        } else {
            values.highest = number.bits > values.highest ? number.bits : values.highest;
        }
        number = (c_constant){number.bits + 1, number.is_unsigned, true};
        read_defines(in);
        if (!accept_token(in, ',')) {
            break;
        }
        read_defines(in);
    } while (in->token.kind != '}');
    expect_token(in, '}', "',' or '}'");
    return values;
}

static const c_type *define_tagged(c_reader *in, const c_token *tag, const char *integer) {
    context *cx = in->cx;
    const value key = intern_c(cx, integer);
    const token_text name = text_of_token(in, tag);
    c_type *type =
        key != FAILED ? make_scalar_type(cx, find_scalar(key), "enum ", name.text) : NULL;
    const c_type *standing = scope_keep_tag(cx, scope_add_tag(cx, tag->meaning.name, type));
    if (type == NULL || standing == NULL) {
        check_at(in, tag->start, false);
        return NULL;
    }
    if (!c_types_alike(standing, type)) {
        refuse_at(in, tag->start, "%s is already defined otherwise", standing->spelling);
        return NULL;
    }
    return standing;
}

const c_type *read_enum(c_reader *in) {
    const c_token tag = in->token;
    const bool tagged = accept_token(in, TOKEN_NAME);
    if (in->token.kind == ':') {
        refuse_at(in, in->token.start, "an enum with a fixed underlying type is not supported");
    }
    if (tagged && in->token.kind != '{') {
        const c_type *type = scope_find_tag(in->cx, tag.meaning.name);
        if (type == NULL || type->form != C_INTEGER) {
            refuse_at(in, tag.start, "enum %s is not defined", text_of_token(in, &tag).text);
        }
        return in->failed ? NULL : type;
    }
    expect_token(in, '{', "a tag or '{'");
    read_defines(in);
    in->met_definition = true;
    const char *integer = type_for_range(read_enumerators(in));
    if (in->failed) {
        return NULL;
    }
    if (tagged) {
        return define_tagged(in, &tag, integer);
    }
    const c_type *type = c_scalar(in->cx, integer);
    check_at(in, tag.start, type != NULL);
    return type;
}
