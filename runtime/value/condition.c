/* Makes conditions, and stores them for the VM to raise. */
#include "runtime/value/condition.h"

#include "runtime/value/pair.h"
#include "runtime/value/string.h"

#include <stdarg.h>
#include <stdio.h>

#define ERROR_ROW(kind, name, status) [kind] = {name, status},
static const struct {
    const char *name;
    foster_status status;
} error_kinds[] = {ERROR_KINDS(ERROR_ROW)};

const char *error_kind_name(error_kind kind) {
    return error_kinds[kind].name;
}

foster_status status_of_kind(error_kind kind) {
    return error_kinds[kind].status;
}

foster_status status_of_raised(value raised) {
    return is_condition(raised) ? status_of_kind(as_condition(raised)->kind) : FOSTER_RAISED;
}

value make_condition(context *cx, error_kind kind, value message, value irritants) {
    if (message == FAILED || irritants == FAILED) {
        return FAILED;
    }
    condition *made = allocate_object(cx, KIND_CONDITION, sizeof(condition));
    if (made != NULL) {
        *made =
            (condition){made->header, message, irritants, FALSE_VALUE, FALSE_VALUE, NOWHERE, kind};
    }
    return object_value(made);
}

/* Every thread and sandbox shares it, so none may change its message, or note a place in it. */
static bool make_in_advance(context *cx, world_root root, const char *text) {
    const value message = string_from_c(cx, text);
    const value made = make_condition(cx, ERROR_OUT_OF_MEMORY, message, NIL);
    if (made == FAILED) {
        return false;
    }
    freeze(message);
    freeze(made);
    root_set(cx, root, made);
    return true;
}

bool conditions_start(context *cx) {
    return make_in_advance(cx, ROOT_OUT_OF_MEMORY, "out of memory: the heap limit was reached") &&
           make_in_advance(cx, ROOT_SANDBOX_FULL, "out of memory: the sandbox's limit was reached");
}

value fail_with(context *cx, value raised) {
    if (raised != FAILED) {
        cx->condition = raised;
    }
    return FAILED;
}

value fail_in_name_of(context *cx, value who) {
    if (is_mutable(cx->condition, KIND_CONDITION)) {
        slot_set(&as_condition(cx->condition)->who, who);
    }
    return FAILED;
}

__attribute__((format(printf, 2, 0))) static value format_message(context *cx, const char *format,
                                                                  va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = allocate_bytes(cx, size);
    if (text == NULL) {
        return FAILED;
    }
    (void)vsnprintf(text, size, format, arguments);
    return string_from_c(cx, text);
}

value fail(context *cx, error_kind kind, value irritants, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const value message = format_message(cx, format, arguments);
    va_end(arguments);
    return fail_with(cx, make_condition(cx, kind, message, irritants));
}

value fail_at(context *cx, position where, error_kind kind, value irritants, const char *format,
              ...) {
    va_list arguments;
    va_start(arguments, format);
    const value made = make_condition(cx, kind, format_message(cx, format, arguments), irritants);
    va_end(arguments);
    if (made != FAILED) {
        as_condition(made)->position = where;
    }
    return fail_with(cx, made);
}

value wrong_type(context *cx, const char *wanted, value got) {
    if (is_kind(got, KIND_DEAD)) {
        return fail(
            cx, ERROR_DEAD_OBJECT, LIST(cx, got),
            "expected %s, got what was left behind in the process that saved the image:", wanted);
    }
    return fail(cx, ERROR_TYPE, LIST(cx, got), "expected %s, got", wanted);
}

value bad_index(context *cx, value got, size_t low, size_t end) {
    if (!is_fixnum(got) && !is_kind(got, KIND_BIGNUM)) {
        return wrong_type(cx, "an exact integer as the index", got);
    }
    if (low >= end) {
        return fail(cx, ERROR_RANGE, LIST(cx, got), "an empty sequence has no index");
    }
    return fail(cx, ERROR_RANGE, LIST(cx, got), "expected an index from %zu to %zu, got", low,
                end - 1);
}
