/* Reads the attributes that change a layout or a call, and passes over the rest. */
#include "ffi/parse/attribute.h"

#include "ffi/os/target.h"
#include "ffi/parse/constant.h"
#include "ffi/parse/literal.h"
#include "ffi/types/layout.h"
#include "ffi/types/lookup.h"
#include "ffi/types/scalar.h"
#include "runtime/value/symbol.h"

#include <string.h>

static void merge(c_attributes *into, const c_attributes *more) {
    into->alignment = more->alignment > into->alignment ? more->alignment : into->alignment;
    into->vector_size = more->vector_size != 0 ? more->vector_size : into->vector_size;
    into->mode_size = more->mode_size != 0 ? more->mode_size : into->mode_size;
    into->label = more->label != NULL ? more->label : into->label;
    into->is_packed |= more->is_packed;
    into->is_transparent |= more->is_transparent;
    into->is_thread_local |= more->is_thread_local;
    into->has_other_convention |= more->has_other_convention;
}

void take_attributes(c_reader *in, c_attributes *into) {
    merge(into, &in->pending);
    in->pending = (c_attributes){0};
}

bool has_attributes(const c_attributes *attributes) {
    return attributes->alignment != 0 || attributes->vector_size != 0 ||
           attributes->mode_size != 0 || attributes->label != NULL || attributes->is_packed ||
           attributes->is_transparent || attributes->is_thread_local ||
           attributes->has_other_convention;
}

/* Whether the current word is in the list, once any underscores around it are taken off. */
static bool is_attribute_among(const c_reader *in, const char *names) {
    const char *word = in->at.text + in->token.start;
    const size_t before = strspn(word, "_");
    size_t end = in->token.end - in->token.start;
    while (end > before && word[end - 1] == '_') {
        end--;
    }
    return in->token.kind == TOKEN_NAME && end > before &&
           is_among(word + before, end - before, names);
}

/* Moves to the next token if that is '(', and says whether it did. */
static bool enter_brackets(c_reader *in) {
    c_reader scout = *in;
    advance_plainly(&scout);
    if (scout.token.kind == '(' || scout.failed) {
        *in = scout;
    }
    return in->token.kind == '(';
}

/* Each of the readers of arguments begins at the name before them, and ends at their ')'. */

static bool open_arguments(c_reader *in) {
    return enter_brackets(in) || refuse_at(in, in->token.end, "expected '('");
}

static void close_arguments(c_reader *in) {
    if (in->token.kind != ')') {
        refuse_token(in, "')'");
    }
}

static size_t read_power_of_two(c_reader *in, const char *what) {
    const size_t start = in->token.start;
    const size_t number = read_count(in, C_MAX_ALIGNMENT, what);
    if ((number & (number - 1)) != 0) {
        refuse_at(in, start, "%s is not a power of two", what);
    }
    return number;
}

/* It begins at the '('. */
static size_t read_alignment(c_reader *in) {
    size_t alignment = 0;
    c_declaration type;
    advance_token(in);
    const size_t start = in->token.start;
    if (!begins_type(&in->token)) {
        alignment = read_power_of_two(in, "the alignment");
    } else if (in->read_type(in, &type) && check_at(in, start, c_require_size(in->cx, type.type))) {
        alignment = c_alignment(type.type);
    }
    close_arguments(in);
    return alignment;
}

static size_t read_vector_size(c_reader *in) {
    open_arguments(in);
    advance_token(in);
    const size_t size = read_power_of_two(in, "the vector's size");
    close_arguments(in);
    return size;
}

static size_t read_mode(c_reader *in) {
    static const struct {
        const char *names;
        size_t size;
    } modes[] = {{" QI byte ", 1}, {" HI ", 2},  {" SI SF ", 4},
                 {" DI DF ", 8},   {" TI ", 16}, {" word pointer unwind_word ", sizeof(void *)}};
    open_arguments(in);
    advance_plainly(in);
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        if (is_attribute_among(in, modes[i].names)) {
            advance_plainly(in);
            close_arguments(in);
            return modes[i].size;
        }
    }
    refuse_at(in, in->token.start, "the mode %s is not supported",
              text_of_token(in, &in->token).text);
    return 0;
}

static void read_attribute(c_reader *in, c_attributes *out) {
    if (is_attribute_among(in, " aligned align ")) {
        merge(out, &(c_attributes){.alignment = enter_brackets(in) ? read_alignment(in)
                                                                   : DEFAULT_ALIGNMENT});
    } else if (is_attribute_among(in, " vector_size ")) {
        out->vector_size = read_vector_size(in);
    } else if (is_attribute_among(in, " mode ")) {
        out->mode_size = read_mode(in);
    } else if (is_attribute_among(in, " ext_vector_type neon_vector_type scalar_storage_order ") ||
               is_attribute_among(in, HAS_MICROSOFT_BIT_FIELDS ? " gcc_struct " : " ms_struct ")) {
        refuse_at(in, in->token.start, "the attribute %s is not supported",
                  text_of_token(in, &in->token).text);
    } else {
        out->is_packed |= is_attribute_among(in, " packed ");
        out->is_transparent |= is_attribute_among(in, " transparent_union ");
        out->is_thread_local |= is_attribute_among(in, " thread ");
        out->has_other_convention |= is_attribute_among(in, OTHER_CONVENTIONS);
        if (enter_brackets(in)) {
            skip_brackets(in);
        }
    }
}

/* From an opening bracket to the one that matches. */
static void read_attribute_list(c_reader *in, c_attributes *out) {
    const size_t start = in->token.start;
    for (size_t depth = 1; depth != 0 && !in->failed;) {
        advance_plainly(in);
        const int kind = in->token.kind;
        if (kind == TOKEN_END || kind == TOKEN_LINE_END || kind == '@') {
            refuse_at(in, start, "the attribute is never closed");
        } else if (kind == TOKEN_NAME) {
            read_attribute(in, out);
        }
        depth += kind == '(' || kind == '[';
        depth -= kind == ')' || kind == ']';
    }
}

/* The label is the linker's name, which may have a prefix that the loader's lacks. */
static value read_label(c_reader *in) {
    open_arguments(in);
    advance_token(in);
    const size_t start = in->token.start;
    const c_constant label =
        in->token.kind == TOKEN_STRING ? read_string_literal(in) : (c_constant){0};
    if (label.kind != CONSTANT_STRING) {
        refuse_token(in, "a string");
        return NULL;
    }
    close_arguments(in);
    c_cursor name = cursor_in(label.text, 0);
    if (SYMBOLS_HAVE_UNDERSCORE) {
        skip_text(&name, "_");
    }
    const value interned = intern_lossy(in->cx, name.text + name.offset, name.length - name.offset);
    return check_at(in, start, interned != FAILED) ? interned : NULL;
}

/* An argument may hold a type, whose parser would take the attributes that are pending. */
void read_annotation(c_reader *in) {
    const c_token word = in->token;
    const int kind = keyword_kind(in->at.text + word.start, word.end - word.start, true);
    c_attributes all = {0};
    take_attributes(in, &all);
    if (!nest_deeper(in)) {
        return;
    }
    if (kind == TOKEN_ASM) {
        all.label = read_label(in);
    } else if (kind == TOKEN_ALIGNAS) {
        merge(&all, &(c_attributes){.alignment = open_arguments(in) ? read_alignment(in) : 0});
    } else if (token_is_among(in, CONVENTION_KEYWORDS)) {
        all.has_other_convention |= is_attribute_among(in, OTHER_CONVENTIONS);
    } else if (word.kind == '[' || open_arguments(in)) {
        read_attribute_list(in, &all);
    }
    in->depth--;
    in->pending = all;
}

static const c_type *type_in_mode(c_reader *in, size_t offset, const c_type *type, size_t size) {
    if (type->form == C_INTEGER) {
        return checked_type(
            in, offset,
            c_integer_of_size(in->cx, size, type->is_signed && !type->is_unsigned_enum));
    }
    if (c_is_real(type) && (size == sizeof(float) || size == sizeof(double))) {
        return checked_type(in, offset,
                            c_scalar(in->cx, size == sizeof(float) ? "float" : "double"));
    }
    refuse_at(in, offset, "%s can have no such mode", type->spelling);
    return NULL;
}

const c_type *resize_type(c_reader *in, size_t offset, const c_type *type,
                          const c_attributes *attributes) {
    if (attributes->mode_size != 0) {
        type = type_in_mode(in, offset, type, attributes->mode_size);
    }
    return type != NULL && attributes->vector_size != 0
               ? checked_type(in, offset, c_vector_of(in->cx, type, attributes->vector_size))
               : type;
}
