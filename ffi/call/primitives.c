/* The procedures of (foster ffi) that find C's functions and variables, and make callbacks. */
#include "ffi/call/foreign-function.h"
#include "ffi/call/library.h"
#include "ffi/callback/callback.h"
#include "ffi/data/convert.h"
#include "ffi/types/parse.h"
#include "runtime/value/pair.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"

/* Reads `[library] declaration`, and returns how many arguments that was, or zero. */
static size_t find_declared(context *cx, const value *args, size_t count, bool function,
                            c_declaration *declared, void **address) {
    const size_t used = count > 1 && (is_c_library(args[0]) || args[0] == FALSE_VALUE) ? 2 : 1;
    if (!parse_c_declarator(cx, args[used - 1], declared)) {
        return 0;
    }
    if (declared->name == FALSE_VALUE || (declared->type->form == C_FUNCTION) != function) {
        wrong_type(cx,
                   function ? "a function's name or prototype" : "a variable's name or declaration",
                   args[used - 1]);
        return 0;
    }
    *address = c_symbol_find(cx, used == 2 ? args[0] : FALSE_VALUE, declared->name);
    return *address != NULL ? used : 0;
}

static bool describe_pointee(context *cx, value pointer, c_declaration *declared, void **address) {
    if (!is_c_pointer(pointer) || !c_is_function_pointer(as_c_pointer(pointer)->type)) {
        wrong_type(cx, "a pointer to a function", pointer);
        return false;
    }
    *declared = (c_declaration){.name = intern_c(cx, "c-function"),
                                .type = as_c_pointer(pointer)->type->target};
    *address = as_c_pointer(pointer)->address;
    return true;
}

PRIMITIVE(c_function, "(c-function library-or-function more ...)",
          "(c-function [library] prototype ['event-loop])\n(c-function pointer ['event-loop])\n"
          "That C function, as a procedure. A declared name may stand for the prototype.") {
    c_declaration declared;
    void *code;
    const bool by_pointer = is_c_pointer(args[0]) || (count == 1 && args[0] == FALSE_VALUE);
    const size_t used = by_pointer ? describe_pointee(cx, args[0], &declared, &code)
                                   : find_declared(cx, args, count, true, &declared, &code);
    if (used == 0) {
        return FAILED;
    }
    for (size_t i = used; i < count; i++) {
        if (!is_symbol_named(args[i], "event-loop")) {
            return wrong_type(cx, "the option event-loop", args[i]);
        }
    }
    const value library = by_pointer ? ABSENT : used == 2 ? args[0] : FALSE_VALUE;
    return make_foreign_function(cx, library, declared.name, declared.type, code, used < count);
}

PRIMITIVE(
    c_variable, "(c-variable library-or-variable [variable])",
    "(c-variable [library] \"declaration or declared name\") is a pointer to that C variable, or "
    "to its first element if it is an array.") {
    c_declaration declared;
    void *address;
    if (count == 2 && args[0] != FALSE_VALUE) {
        EXPECT(is_c_library, args[0], "a library");
    }
    if (find_declared(cx, args, count, false, &declared, &address) == 0) {
        return FAILED;
    }
    const c_type *type = declared.type;
    const c_extent whole = {address, (char *)address + c_size(type), MEMORY_FOREIGN};
    return make_c_pointer(
        cx, c_pointer_to(cx, type->form == C_ARRAY ? type->target : type, declared.is_const),
        address, c_size(type) != 0 ? whole : UNKNOWN_EXTENT);
}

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

PRIMITIVE(c_callback, "(c-callback type procedure option ...)",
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
    return make_callback(cx, args[0], args[1], &options);
}

PRIMITIVE(c_callback_dropped, "(c-callback-dropped callback)",
          "How many calls a queued callback has dropped.") {
    EXPECT(is_callback, args[0], "a callback");
    return integer_from_uint64(cx, callback_dropped(args[0]));
}

PRIMITIVE(is_c_callback, "(c-callback? object)", "Whether the object is a callback.") {
    return make_boolean(is_callback(args[0]));
}

PRIMITIVE(c_callback_release, "(c-callback-release! callback)",
          "Ends a callback, if it has not ended. Running calls finish, and later ones get its "
          "fallback.") {
    EXPECT(is_callback, args[0], "a callback");
    callback_release(cx, args[0]);
    return UNSPECIFIED;
}

static value failure_of(context *cx, value callback, bool clear) {
    EXPECT(is_callback, callback, "a callback");
    const callback_failure *latest = callback_last_failure(callback, clear);
    if (latest == NULL || latest->condition != FALSE_VALUE) {
        return latest != NULL ? latest->condition : FALSE_VALUE;
    }
    const value message = string_from_c(cx, latest->message);
    return message != FAILED ? make_condition(cx, ERROR_FOREIGN, message, NIL) : FAILED;
}

PRIMITIVE(c_callback_failure, "(c-callback-failure callback)",
          "What the callback's latest failed call raised, on any thread, or #f.") {
    return failure_of(cx, args[0], false);
}

PRIMITIVE(c_callback_clear, "(c-callback-clear! callback)",
          "Forgets the callback's latest failure, and returns it.") {
    return failure_of(cx, args[0], true);
}
