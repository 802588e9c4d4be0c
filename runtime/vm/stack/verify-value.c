/* Checks a value's tag against what the collector knows of its address, and against its header. */
#include "runtime/vm/stack/verify-value.h"

#include "runtime/bytecode/code.h"
#include "runtime/value/flonum.h"
#include "runtime/value/label.h"
#include "runtime/value/pair.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"

#include <inttypes.h>
#include <stdio.h>

enum { LONGEST_LABEL = 64 };

static bool is_in_use(value v) {
    return foster_verify_object((const void *)(bits_of(v) & ~(uintptr_t)TAG_MASK)) != 0;
}

static bool is_valid_object(value v, object_kind kind) {
    return is_object(v) && is_in_use(v) && is_kind(v, kind);
}

static bool has_valid_header(value object) {
    const object_header header = header_of(object);
    if ((header & 1) != 0) {
        return is_valid_object((value)header, KIND_RECORD_TYPE);
    }
    return kind_of(object) != KIND_RECORD && kind_of(object) < KIND_COUNT &&
           (header & ~(object_header)HEADER_IMMUTABLE) == header_for(kind_of(object));
}

static bool is_immediate(value v) {
    if (is_character(v)) {
        return is_scalar_value((intptr_t)(bits_of(v) >> 8));
    }
    return is_fixnum(v) || is_immediate_flonum(v) || is_boolean(v) || v == NIL ||
           v == UNSPECIFIED || v == EOF_VALUE || v == ABSENT;
}

const char *defect_of(value v) {
    if (!is_heap_value(v)) {
        return is_immediate(v) ? NULL : "holds no value";
    }
    if (!is_in_use(v)) {
        return "points to a freed object, or to none";
    }
    if (is_closure(v) && !is_valid_object(object_value(as_closure(v)->code), KIND_CODE)) {
        return "points to a closure that has no code";
    }
    return is_object(v) && !has_valid_header(v) ? "points to an object with no valid header" : NULL;
}

void copy_text_of(value v, char *text, size_t size) {
    const value name = is_valid_object(v, KIND_SYMBOL) ? symbol_name(v) : v;
    if (!is_valid_object(name, KIND_STRING)) {
        (void)snprintf(text, size, "?");
        return;
    }
    size_t length = 0;
    for (; length + 1 < size && length < as_string(name)->length; length++) {
        const uint32_t character = as_string(name)->characters[length];
        text[length] = (char)(character >= ' ' && character <= '~' ? character : '?');
    }
    text[length] = '\0';
}

static void describe_object(value v, char *text, size_t size) {
    char label[LONGEST_LABEL] = "";
    if (is_true(label_of(v))) {
        copy_text_of(label_of(v), label, sizeof label);
    }
    (void)snprintf(text, size, "%s%s%s",
                   is_closure(v) ? "procedure" : kind_descriptors[kind_of(v)].name,
                   label[0] != '\0' ? " " : "", label);
}

void describe_word(value v, char *text, size_t size) {
    if (defect_of(v) != NULL) {
        (void)snprintf(text, size, "BAD");
    } else if (is_fixnum(v)) {
        (void)snprintf(text, size, "%" PRIdPTR, fixnum_of(v));
    } else if (is_pair(v) || !is_heap_value(v)) {
        (void)snprintf(text, size, "%s", is_pair(v) ? "pair" : "immediate");
    } else {
        describe_object(v, text, size);
    }
}
