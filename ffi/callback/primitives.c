/* The procedures of (foster ffi) that make and release callbacks, and ask about them. */
#include "ffi/callback/make.h"
#include "ffi/callback/release.h"
#include "ffi/parse/parse.h"
#include "ffi/types/scoped-primitive.h"
#include "runtime/number/number.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"

static value read_lifetime(context *cx, value name, callback_options *options) {
    static const char *const names[] = {[CALLBACK_UNTIL_RELEASED] = "until-released",
                                        [CALLBACK_FOR_ONE_CALL] = "one-call",
                                        [CALLBACK_FOR_ONE_USE] = "one-use"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (is_symbol_named(name, names[i])) {
            options->lifetime = (callback_lifetime)i;
            return UNSPECIFIED;
        }
    }
    return wrong_type(cx, "the lifetime until-released, one-call or one-use", name);
}

static value read_timeout(context *cx, value seconds, callback_options *options) {
    double number;
    if (!real_to_double(cx, seconds, &number)) {
        return FAILED;
    }
    if (!(number > 0)) {
        return fail(cx, ERROR_RANGE, LIST(cx, seconds),
                    "expected a positive number of seconds, got");
    }
    const double nanoseconds = number * 1e9 + 1;
    options->time_limit = nanoseconds < (double)FOSTER_NEVER ? (int64_t)nanoseconds : 0;
    return UNSPECIFIED;
}

static value read_option(context *cx, value name, value setting, callback_options *options) {
    if (is_symbol_named(name, "lifetime")) {
        return read_lifetime(cx, setting, options);
    }
    if (is_symbol_named(name, "timeout")) {
        return read_timeout(cx, setting, options);
    }
    if (is_symbol_named(name, "queue-length")) {
        return length_argument(cx, setting, &options->queue_length) ? UNSPECIFIED : FAILED;
    }
    if (is_symbol_named(name, "fallback")) {
        options->fallback = setting;
    } else if (is_symbol_named(name, "fallback-procedure")) {
        options->fallback_procedure = setting;
    } else {
        return wrong_type(
            cx, "the option lifetime, fallback, fallback-procedure, timeout or queue-length", name);
    }
    return UNSPECIFIED;
}

SCOPED_PRIMITIVE(
    c_callback, "(c-callback type procedure option ...)",
    "A C function pointer that any thread may call. Each option is a name and a value: "
    "lifetime, fallback, fallback-procedure, timeout or queue-length.") {
    callback_options options = CALLBACK_DEFAULTS;
    for (size_t i = 2; i < count; i += 2) {
        if (i + 1 == count) {
            return fail(cx, ERROR_ARITY, LIST(cx, args[i]), "expected a value after the option");
        }
        if (read_option(cx, args[i], args[i + 1], &options) == FAILED) {
            return FAILED;
        }
    }
    EXPECT(is_procedure, args[1], "a procedure");
    return make_callback(cx, c_function_type_argument(cx, scope, args[0]), args[1], &options);
}

LIGHT_PRIMITIVE(c_callback_dropped, "(c-callback-dropped callback)",
                "How many calls a queued callback has dropped.") {
    EXPECT(is_callback, args[0], "a callback");
    return integer_from_uint64(cx, callback_dropped(args[0]));
}

LIGHT_PRIMITIVE(is_c_callback, "(c-callback? object)", "Whether the object is a callback.") {
    return make_boolean(is_callback(args[0]));
}

LIGHT_PRIMITIVE(
    c_callback_release, "(c-callback-release! callback)",
    "Ends a callback, if it has not ended. Running calls finish, and later ones get its "
    "fallback.") {
    EXPECT(is_callback, args[0], "a callback");
    callback_release(cx, args[0]);
    return UNSPECIFIED;
}

static value failure_of(context *cx, value object, bool clear) {
    EXPECT(is_callback, object, "a callback");
    const callback_failure *latest = callback_last_failure(object, clear);
    if (latest == NULL || latest->condition != FALSE_VALUE) {
        return latest != NULL ? latest->condition : FALSE_VALUE;
    }
    const value message = string_from_c(cx, latest->message);
    return message != FAILED ? make_condition(cx, ERROR_FOREIGN, message, NIL) : FAILED;
}

LIGHT_PRIMITIVE(c_callback_failure, "(c-callback-failure callback)",
                "What the callback's latest failed call raised, on any thread, or #f.") {
    return failure_of(cx, args[0], false);
}

LIGHT_PRIMITIVE(c_callback_clear, "(c-callback-clear! callback)",
                "Forgets the callback's latest failure, and returns it.") {
    return failure_of(cx, args[0], true);
}
