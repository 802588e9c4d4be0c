/* Vectors, and their conversion from and to lists and strings. */
#include "runtime/value/vector.h"
#include "runtime/primitives/sequence.h"
#include "runtime/value/string.h"

/* Reads the arguments `vector [start end]`. */
static bool vector_part(context *cx, const value *args, size_t count, range *part) {
    if (!is_vector(args[0])) {
        wrong_type(cx, "a vector", args[0]);
        return false;
    }
    return range_arguments(cx, args, count, 1, vector_length(args[0]), part);
}

/* Slot by slot, since memmove might show a racing thread half of a value. False means an interrupt.
 */
static inline bool move_items(context *cx, value to, size_t at, value from, range part) {
    const size_t size = range_size(part);
    slices each = slices_of(size);
    value *target = &as_vector(to)->items[at];
    while (next_slice(cx, &each)) {
        if (to == from && at > part.start) {
            log_slots(&target[size - each.end], each.end - each.start);
            for (size_t i = size - each.start; i > size - each.end; i--) {
                slot_set_unlogged(&target[i - 1], vector_ref(from, part.start + i - 1));
            }
        } else {
            log_slots(&target[each.start], each.end - each.start);
            for (size_t i = each.start; i < each.end; i++) {
                slot_set_unlogged(&target[i], vector_ref(from, part.start + i));
            }
        }
    }
    return !each.interrupted;
}

static value blank_vector(context *cx, size_t length) {
    return make_vector(cx, length, make_fixnum(0));
}

LIGHT_PRIMITIVE(is_vector, "(vector? object)", "Whether the object is a vector.") {
    return make_boolean(is_vector(args[0]));
}

LIGHT_PRIMITIVE(make_vector, "(make-vector length [fill])",
                "A new vector, each element of which is fill.") {
    size_t length;
    return length_argument(cx, args[0], &length) ? make_vector(cx, length, OPTIONAL(1, UNSPECIFIED))
                                                 : FAILED;
}

LIGHT_PRIMITIVE(vector, "(vector object ...)", "A new vector of the objects.") {
    return vector_from_array(cx, args, count);
}

LIGHT_PRIMITIVE(vector_length, "(vector-length vector)", "The number of elements in the vector.") {
    EXPECT(is_vector, args[0], "a vector");
    return make_fixnum((intptr_t)vector_length(args[0]));
}

LIGHT_PRIMITIVE(vector_ref, "(vector-ref vector index)",
                "The element at the index, counting from 0.") {
    EXPECT(is_vector, args[0], "a vector");
    size_t index;
    return index_argument(cx, args[1], vector_length(args[0]), &index) ? vector_ref(args[0], index)
                                                                       : FAILED;
}

LIGHT_PRIMITIVE(vector_set, "(vector-set! vector index object)",
                "Stores the object at the index.") {
    size_t index;
    if (!mutable_argument(cx, args[0], KIND_VECTOR) ||
        !index_argument(cx, args[1], vector_length(args[0]), &index)) {
        return FAILED;
    }
    vector_set(args[0], index, args[2]);
    return UNSPECIFIED;
}

LIGHT_PRIMITIVE(vector_to_list, "(vector->list vector [start end])",
                "A new list of the elements from start up to end.") {
    range part;
    return vector_part(cx, args, count, &part) ? list_from_vector(cx, args[0], part.start, part.end)
                                               : FAILED;
}

LIGHT_PRIMITIVE(list_to_vector, "(list->vector list)", "A new vector of the list's elements.") {
    return vector_from_list(cx, args[0]);
}

LIGHT_PRIMITIVE(reverse_list_to_vector, "(reverse-list->vector list)",
                "A new vector of the list's elements, in reverse order.") {
    const value result = vector_from_list(cx, args[0]);
    if (result == FAILED) {
        return FAILED;
    }
    value *items = as_vector(result)->items;
    for (size_t low = 0, high = vector_length(result); low + 1 < high; low++, high--) {
        if (!count_step(cx, low)) {
            return FAILED;
        }
        const value item = items[low];
        slot_set(&items[low], items[high - 1]);
        slot_set(&items[high - 1], item);
    }
    return result;
}

LIGHT_PRIMITIVE(vector_to_string, "(vector->string vector [start end])",
                "A new string of the characters from start up to end.") {
    range part;
    string *text =
        vector_part(cx, args, count, &part) ? allocate_string(cx, range_size(part)) : NULL;
    for (size_t i = 0; text != NULL && i < text->length; i++) {
        if (!count_step(cx, i)) {
            return FAILED;
        }
        const value item = vector_ref(args[0], part.start + i);
        EXPECT(is_character, item, "a character");
        text->characters[i] = character_of(item);
    }
    return object_value(text);
}

LIGHT_PRIMITIVE(string_to_vector, "(string->vector string [start end])",
                "A new vector of the characters from start up to end.") {
    EXPECT(is_string, args[0], "a string");
    const string *text = as_string(args[0]);
    range part;
    if (!range_arguments(cx, args, count, 1, text->length, &part)) {
        return FAILED;
    }
    const value result = blank_vector(cx, range_size(part));
    for (size_t i = 0; result != FAILED && i < range_size(part); i++) {
        if (!count_step(cx, i)) {
            return FAILED;
        }
        as_vector(result)->items[i] = make_character(text->characters[part.start + i]);
    }
    return result;
}

LIGHT_PRIMITIVE(vector_copy, "(vector-copy vector [start end])",
                "A new vector of the elements from start up to end.") {
    range part;
    const value copy =
        vector_part(cx, args, count, &part) ? blank_vector(cx, range_size(part)) : FAILED;
    return copy != FAILED && move_items(cx, copy, 0, args[0], part) ? copy : FAILED;
}

LIGHT_PRIMITIVE(
    vector_copy_into, "(vector-copy! to at from [start end])",
    "Copies the elements of from, from start up to end, into to at the index at. The two "
    "may overlap.") {
    range part;
    size_t at;
    if (!mutable_argument(cx, args[0], KIND_VECTOR) ||
        !vector_part(cx, args + 2, count - 2, &part) ||
        !destination_argument(cx, args[1], range_size(part), vector_length(args[0]), &at)) {
        return FAILED;
    }
    return move_items(cx, args[0], at, args[2], part) ? UNSPECIFIED : FAILED;
}

LIGHT_PRIMITIVE(vector_append, "(vector-append vector ...)",
                "A new vector of the vectors' elements, in order.") {
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        if (!count_step(cx, i)) {
            return FAILED;
        }
        EXPECT(is_vector, args[i], "a vector");
        length = add_lengths(length, vector_length(args[i]));
    }
    const value result = blank_vector(cx, length);
    for (size_t i = 0, at = 0; result != FAILED && i < count; at += vector_length(args[i++])) {
        if (!safepoint(cx) ||
            !move_items(cx, result, at, args[i], (range){0, vector_length(args[i])})) {
            return FAILED;
        }
    }
    return result;
}

LIGHT_PRIMITIVE(vector_fill, "(vector-fill! vector fill [start end])",
                "Stores fill at each index from start up to end.") {
    range part;
    if (!mutable_argument(cx, args[0], KIND_VECTOR) ||
        !range_arguments(cx, args, count, 2, vector_length(args[0]), &part)) {
        return FAILED;
    }
    slices each = slices_of(range_size(part));
    value *target = &as_vector(args[0])->items[part.start];
    while (next_slice(cx, &each)) {
        log_slots(&target[each.start], each.end - each.start);
        for (size_t i = each.start; i < each.end; i++) {
            slot_set_unlogged(&target[i], args[1]);
        }
    }
    return each.interrupted ? FAILED : UNSPECIFIED;
}
