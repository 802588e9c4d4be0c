/* Reads specifiers, in any order. */
#include "ffi/parse/specifiers.h"

#include "ffi/parse/attribute.h"
#include "ffi/parse/basic-type.h"
#include "ffi/parse/constant.h"
#include "ffi/parse/enum.h"
#include "ffi/parse/struct.h"
#include "ffi/types/lookup.h"
#include "ffi/types/scalar.h"

/* What has been read, beside what goes straight to the result. */
typedef struct {
    unsigned basic_words;
    bool is_complex, is_atomic;
} words_seen;

static bool at_pointer(c_reader *in) {
    const int next = peek_token(in, 1).kind;
    return next == '*' || (next == TOKEN_CONST && peek_token(in, 2).kind == '*');
}

/* A pointer may point to a name that is no type, or to one that its header could not declare. */
static const c_type *read_named_type(c_reader *in, c_declaration *out) {
    const c_token name = in->token;
    const bool is_type = is_type_declaration(name.meaning);
    const bool is_unknown = !is_type || (name.meaning->problem != NULL && in->scope->is_header);
    const c_type *type = NULL;
    if (name.meaning != NULL && !is_type && name.meaning->scope == in->scope) {
        refuse_token(in, "a type");
    } else if (is_unknown && at_pointer(in)) {
        type = checked_type(in, name.start, c_unknown_type(in->cx, name.name));
    } else if (!is_type) {
        refuse_at(in, name.start, "%s is not declared%s", text_of_token(in, &name).text,
                  in->met_include && !in->scope->is_header
                      ? " (#include is not followed in pasted text; define-c's (header \"name.h\") "
                        "reads a header)"
                      : "");
    } else if (check_usable(in, &name)) {
        type = name.meaning->type;
        out->is_const |= name.meaning->is_const;
        out->is_transparent = name.meaning->is_transparent;
    }
    advance_token(in);
    return type;
}

/* The next two return false, and read nothing, if the current token is not of their sort. */

static bool read_qualifier(c_reader *in, c_specified *out, words_seen *seen) {
    switch (in->token.kind) {
    case TOKEN_CONST:
        out->declared.is_const = true;
        break;
    case TOKEN_TYPEDEF:
        out->is_typedef = true;
        break;
    case TOKEN_STATIC:
        out->is_static = true;
        break;
    case TOKEN_INLINE:
        out->declared.is_inline = true;
        break;
    case TOKEN_THREAD_LOCAL:
        out->attributes.is_thread_local = true;
        break;
    case TOKEN_COMPLEX:
        seen->is_complex = true;
        break;
    case TOKEN_ATOMIC:
        seen->is_atomic = true;
        break;
    default:
        return false;
    }
    advance_token(in);
    return true;
}

static bool read_base_type(c_reader *in, c_specified *out, const words_seen *seen) {
    c_declaration *base = &out->declared;
    const int kind = in->token.kind;
    if (kind == TOKEN_STRUCT || kind == TOKEN_UNION) {
        base->type = read_struct(in, out->is_typedef, &base->is_transparent);
    } else if (kind == TOKEN_ENUM) {
        base->type = read_enum(in);
    } else if (accept_token(in, TOKEN_TYPEOF) || (kind == '(' && seen->is_atomic)) {
        base->type = nest_deeper(in) ? read_operand_type(in) : NULL;
        in->depth--;
    } else if (kind == TOKEN_NAME) {
        base->type = read_named_type(in, base);
    } else {
        return false;
    }
    return true;
}

/* An atomic type that the machine can load at once is aligned to its size. */
static const c_type *atomic_type(c_reader *in, size_t offset, const c_type *type) {
    const size_t size = c_size(type);
    const bool is_loaded_at_once = size <= 16 && (size & (size - 1)) == 0;
    return is_loaded_at_once && size > c_alignment(type)
               ? checked_type(in, offset, c_aligned_to(in->cx, type, size))
               : type;
}

static const c_type *finish_type(c_reader *in, size_t offset, const c_type *type, words_seen seen) {
    if (seen.basic_words != 0 && type == NULL) {
        type = basic_type(in, offset, seen.basic_words);
    } else if (type == NULL) {
        refuse_token(in, "a type");
    }
    if (!in->failed && type != NULL && seen.is_complex) {
        type = checked_type(in, offset, c_vector_of(in->cx, type, C_COMPLEX));
    }
    return !in->failed && type != NULL && seen.is_atomic ? atomic_type(in, offset, type) : type;
}

bool read_specifiers(c_reader *in, c_specified *out) {
    const size_t start = in->token.start;
    words_seen seen = {0};
    *out = (c_specified){.declared = {.name = FALSE_VALUE, .source.start = start}};
    for (bool found = true; found;) {
        take_attributes(in, &out->attributes);
        const bool has_type = out->declared.type != NULL;
        found = read_qualifier(in, out, &seen) ||
                (!has_type && read_basic_word(in, &seen.basic_words)) ||
                (!has_type && seen.basic_words == 0 && read_base_type(in, out, &seen));
    }
    out->declared.type = finish_type(in, start, out->declared.type, seen);
    return out->declared.type != NULL && !in->failed;
}
