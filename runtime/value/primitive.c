/* Makes primitives from their signatures, calls those that are not light, and checks arguments. */
#include "runtime/value/primitive.h"

#include "runtime/value/light.h"
#include "runtime/value/pair.h"
#include "runtime/value/symbol.h"

#include <string.h>

enum { LONGEST_NAME = 64 };

/* `parameters` is what follows the name in a signature. */
static void read_arity(primitive *made, const char *parameters) {
    bool optional = false;
    for (const char *word = parameters; *word == ' '; word += 1 + strcspn(word + 1, " )")) {
        optional = optional || word[1] == '[';
        if (strncmp(word + 1, "...", 3) == 0) {
            made->minimum -= optional ? 0 : 1;
            made->maximum = SIZE_MAX;
            optional = false;
        } else {
            made->minimum += optional ? 0 : 1;
            made->maximum += made->maximum == SIZE_MAX ? 0 : 1;
        }
    }
}

value make_primitive(context *cx, const primitive_definition *definition) {
    uint32_t characters[LONGEST_NAME];
    const char *text = definition->signature + 1;
    size_t length = 0;
    for (; length < LONGEST_NAME && text[length] != ' ' && text[length] != ')'; length++) {
        characters[length] = (unsigned char)text[length];
    }
    const value name = intern(cx, characters, length);
    primitive *made =
        name == FAILED ? NULL : allocate_object(cx, KIND_PRIMITIVE, sizeof(primitive));
    if (made != NULL) {
        made->name = name;
        made->function = definition->function;
        made->definition = definition;
        read_arity(made, text + length);
    }
    return object_value(made);
}

const char *name_in_signature(value procedure, size_t *length) {
    const char *name = as_primitive(procedure)->definition->signature + 1;
    *length = strcspn(name, " )");
    return name;
}

bool is_primitive_named(value procedure, const char *name) {
    const char *own = as_primitive(procedure)->definition->signature + 1;
    const size_t length = own[0] == name[0] ? strlen(name) : 0;
    return length > 0 && strncmp(own, name, length) == 0 &&
           (own[length] == ' ' || own[length] == ')');
}

bool is_controlling(value procedure) {
    static const char *const names[] = {"apply",    "%apply-values",
                                        "%delimit", "%suspend",
                                        "%catch",   "call-with-current-continuation"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (is_primitive_named(procedure, names[i])) {
            return true;
        }
    }
    return false;
}

value call_without_light(context *cx, const value *args, size_t count, primitive_function *body) {
    const bool was_light = end_light(cx);
    const value result = body(cx, args, count);
    restore_light(cx, was_light);
    return result;
}

value call_native_without_light(context *cx, const native *self, const value *args, size_t count) {
    const bool was_light = end_light(cx);
    const value result = self->call(cx, self, args, count);
    restore_light(cx, was_light);
    return result;
}

value wrong_count(context *cx, size_t minimum, size_t maximum, size_t count) {
    if (minimum != maximum && maximum != SIZE_MAX) {
        return fail(cx, ERROR_ARITY, NIL, "expected %zu to %zu arguments, got %zu", minimum,
                    maximum, count);
    }
    return fail(cx, ERROR_ARITY, NIL, "expected %s%zu argument%s, got %zu",
                minimum == maximum ? "" : "at least ", minimum, minimum == 1 ? "" : "s", count);
}

bool range_arguments(context *cx, const value *args, size_t count, size_t first, size_t length,
                     range *out) {
    *out = (range){0, length};
    if (count > first && !index_argument(cx, args[first], length + 1, &out->start)) {
        return false;
    }
    if (count > first + 1) {
        const value end = args[first + 1];
        out->end = (size_t)fixnum_of(end);
        if (!is_fixnum(end) || out->end < out->start || out->end > length) {
            bad_index(cx, end, out->start, length + 1);
            return false;
        }
    }
    return true;
}

bool length_argument(context *cx, value argument, size_t *length) {
    const bool natural = is_fixnum(argument) && fixnum_of(argument) >= 0;
    if (natural && heap_could_hold((size_t)fixnum_of(argument))) {
        *length = (size_t)fixnum_of(argument);
        return true;
    }
    const bool huge = natural || is_kind(argument, KIND_BIGNUM);
    fail(cx, huge ? ERROR_OUT_OF_MEMORY : ERROR_TYPE, LIST(cx, argument),
         "expected a length, an exact integer from 0 to what the heap can hold, got");
    return false;
}
