/* Strings: making, taking apart and changing them. */
#include "runtime/primitives/string-part.h"
#include "runtime/value/vector.h"

/* Whole, so that a racing reader sees one character or the other. */
static void store(value text, size_t index, uint32_t c) {
    __atomic_store_n(&as_string(text)->characters[index], c, __ATOMIC_RELAXED);
}

static uint32_t load(value text, size_t index) {
    return __atomic_load_n(&as_string(text)->characters[index], __ATOMIC_RELAXED);
}

LIGHT_PRIMITIVE(is_string, "(string? object)", "Whether the object is a string.") {
    return make_boolean(is_string(args[0]));
}

LIGHT_PRIMITIVE(make_string, "(make-string length [char])",
                "A new string, filled with the character or with spaces.") {
    const value fill = OPTIONAL(1, make_character(' '));
    EXPECT(is_character, fill, "a character");
    size_t length;
    string *made = length_argument(cx, args[0], &length) ? allocate_string(cx, length) : NULL;
    slices each = slices_of(made != NULL ? length : 0);
    while (next_slice(cx, &each)) {
        for (size_t i = each.start; i < each.end; i++) {
            made->characters[i] = character_of(fill);
        }
    }
    return each.interrupted ? FAILED : object_value(made);
}

LIGHT_PRIMITIVE(string, "(string char ...)", "A new string of the characters.") {
    string *made = allocate_string(cx, count);
    for (size_t i = 0; made != NULL && i < count; i++) {
        if (!count_step(cx, i)) {
            return FAILED;
        }
        EXPECT(is_character, args[i], "a character");
        made->characters[i] = character_of(args[i]);
    }
    return object_value(made);
}

LIGHT_PRIMITIVE(string_length, "(string-length string)",
                "The number of characters in the string.") {
    EXPECT(is_string, args[0], "a string");
    return make_fixnum((intptr_t)as_string(args[0])->length);
}

LIGHT_PRIMITIVE(string_ref, "(string-ref string index)",
                "The character at the index, counting from 0, in constant time.") {
    EXPECT(is_string, args[0], "a string");
    size_t index;
    return index_argument(cx, args[1], as_string(args[0])->length, &index)
               ? make_character(load(args[0], index))
               : FAILED;
}

LIGHT_PRIMITIVE(string_set, "(string-set! string index char)",
                "Stores the character at the index.") {
    size_t index;
    if (!mutable_argument(cx, args[0], KIND_STRING) ||
        !index_argument(cx, args[1], as_string(args[0])->length, &index)) {
        return FAILED;
    }
    EXPECT(is_character, args[2], "a character");
    store(args[0], index, character_of(args[2]));
    return UNSPECIFIED;
}

static value copy_part(context *cx, const value *args, size_t count) {
    range part;
    return string_part(cx, args, count, 1, &part)
               ? make_string(cx, as_string(args[0])->characters + part.start, range_size(part))
               : FAILED;
}

LIGHT_PRIMITIVE(string_copy, "(string-copy string [start end])",
                "A new string of the characters from start up to end.") {
    return copy_part(cx, args, count);
}

LIGHT_PRIMITIVE(substring, "(substring string start [end])",
                "A new string of the characters from start up to end.") {
    return copy_part(cx, args, count);
}

/* Each piece is a character or a string. */
static value join(context *cx, const value *pieces, size_t count) {
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        if (!count_step(cx, i)) {
            return FAILED;
        }
        length = add_lengths(length, is_character(pieces[i]) ? 1 : as_string(pieces[i])->length);
    }
    string *made = allocate_string(cx, length);
    for (size_t i = 0, at = 0; made != NULL && i < count; i++) {
        if (!safepoint(cx)) {
            return FAILED;
        }
        if (is_character(pieces[i])) {
            made->characters[at++] = character_of(pieces[i]);
        } else {
            const string *piece = as_string(pieces[i]);
            if (!move_bytes(cx, made->characters + at, piece->characters,
                            piece->length * sizeof(uint32_t))) {
                return FAILED;
            }
            at += piece->length;
        }
    }
    return object_value(made);
}

LIGHT_PRIMITIVE(string_append, "(string-append string ...)",
                "A new string of the strings' characters, in order.") {
    for (size_t i = 0; i < count; i++) {
        if (!count_step(cx, i)) {
            return FAILED;
        }
        EXPECT(is_string, args[i], "a string");
    }
    return join(cx, args, count);
}

LIGHT_PRIMITIVE(string_to_list, "(string->list string [start end])",
                "A new list of the characters from start up to end.") {
    range part;
    if (!string_part(cx, args, count, 1, &part)) {
        return FAILED;
    }
    value list = NIL;
    for (size_t i = part.end; i > part.start && list != FAILED; i--) {
        list = safepoint(cx) ? cons(cx, make_character(load(args[0], i - 1)), list) : FAILED;
    }
    return list;
}

LIGHT_PRIMITIVE(list_to_string, "(list->string list)", "A new string of the list's characters.") {
    const intptr_t length = measure_list(cx, args[0]);
    if (length < 0) {
        return length == LIST_INTERRUPTED ? FAILED : wrong_type(cx, "a list", args[0]);
    }
    string *made = allocate_string(cx, (size_t)length);
    value rest = args[0];
    for (size_t i = 0; made != NULL && i < made->length; i++, rest = cdr(rest)) {
        if (!count_step(cx, i)) {
            return FAILED;
        }
        EXPECT(is_pair, rest, "a list");
        const value c = car(rest);
        EXPECT(is_character, c, "a character");
        made->characters[i] = character_of(c);
    }
    return object_value(made);
}

LIGHT_PRIMITIVE(
    string_copy_into, "(string-copy! to at from [start end])",
    "Copies the characters of from, from start up to end, into to at the index at. The two "
    "may overlap.") {
    range part;
    size_t at;
    if (!mutable_argument(cx, args[0], KIND_STRING) ||
        !string_part(cx, args + 2, count - 2, 1, &part) ||
        !destination_argument(cx, args[1], range_size(part), as_string(args[0])->length, &at)) {
        return FAILED;
    }
    const size_t size = range_size(part);
    for (size_t step = 0; step < size; step++) {
        if (!count_step(cx, step)) {
            return FAILED;
        }
        const size_t i = at > part.start ? size - 1 - step : step;
        store(args[0], at + i, load(args[2], part.start + i));
    }
    return UNSPECIFIED;
}

LIGHT_PRIMITIVE(string_fill, "(string-fill! string char [start end])",
                "Stores the character at each index from start up to end.") {
    range part;
    if (!mutable_argument(cx, args[0], KIND_STRING) || !string_part(cx, args, count, 2, &part)) {
        return FAILED;
    }
    EXPECT(is_character, args[1], "a character");
    for (size_t i = 0; i < range_size(part); i++) {
        if (!count_step(cx, i)) {
            return FAILED;
        }
        store(args[0], part.start + i, character_of(args[1]));
    }
    return UNSPECIFIED;
}

LIGHT_PRIMITIVE(string_end, "(%string-end string [start end])",
                "Checks the range, and gives its end.") {
    range part;
    return string_part(cx, args, count, 1, &part) ? make_fixnum((intptr_t)part.end) : FAILED;
}

LIGHT_PRIMITIVE(join_pieces, "(%join-pieces list)",
                "A new string of the list's characters and strings.") {
    /* A copy, so that no other thread can change a piece for a longer one. */
    const value pieces = vector_from_list(cx, args[0]);
    if (pieces == FAILED) {
        return FAILED;
    }
    for (size_t i = 0; i < vector_length(pieces); i++) {
        if (!count_step(cx, i)) {
            return FAILED;
        }
        const value piece = vector_ref(pieces, i);
        if (!is_character(piece) && !is_string(piece)) {
            return wrong_type(cx, "a character or a string", piece);
        }
    }
    return join(cx, as_vector(pieces)->items, vector_length(pieces));
}
