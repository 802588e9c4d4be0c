/* What the process knows of its surroundings: its arguments, its environment and the time. */
#include "runtime/number/number.h"
#include "runtime/os/calendar.h"
#include "runtime/os/environment.h"
#include "runtime/os/platform.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"

#include <string.h>

LIGHT_PRIMITIVE(command_line, "(command-line)",
                "The program's name and arguments, as a list of strings.") {
    const value words = root_get(cx, ROOT_COMMAND_LINE);
    return is_pair(words) ? words : LIST(cx, string_from_c(cx, ""));
}

LIGHT_PRIMITIVE(get_environment_variable, "(get-environment-variable name)",
                "The value of the environment variable, or #f.") {
    EXPECT(is_string, args[0], "a string");
    size_t size;
    const char *name =
        encode_utf8(cx, as_string(args[0])->characters, as_string(args[0])->length, &size);
    if (name == NULL) {
        return FAILED;
    }
    const char *entry;
    for (size_t i = 0; (entry = os_environment_entry(i)) != NULL; i++) {
        if (strcspn(entry, "=") == size && entry[size] == '=' &&
            is_same_variable(entry, name, size)) {
            return string_from_c(cx, entry + size + 1);
        }
    }
    return FALSE_VALUE;
}

static value split_entry(context *cx, const char *entry) {
    const value whole = string_from_c(cx, entry);
    if (whole == FAILED) {
        return FAILED;
    }
    const string *text = as_string(whole);
    size_t sign = 0;
    while (sign < text->length && text->characters[sign] != '=') {
        sign++;
    }
    const size_t after = sign < text->length ? sign + 1 : sign;
    return cons(cx, make_string(cx, text->characters, sign),
                make_string(cx, text->characters + after, text->length - after));
}

LIGHT_PRIMITIVE(get_environment_variables, "(get-environment-variables)",
                "The environment variables, as a list of (name . value).") {
    list_builder variables = EMPTY_LIST_BUILDER;
    const char *entry;
    for (size_t i = 0; (entry = os_environment_entry(i)) != NULL; i++) {
        if (!list_add(cx, &variables, split_entry(cx, entry))) {
            return FAILED;
        }
    }
    return variables.head;
}

LIGHT_PRIMITIVE(current_second, "(current-second)",
                "The seconds since 1970 began in UTC, leap seconds apart, as a flonum.") {
    int64_t now;
    if (!os_read_clock(OS_CLOCK_UTC, &now)) {
        return fail(cx, ERROR_GENERAL, NIL, "the system would not tell the time");
    }
    return make_flonum(cx, (double)now / NANOSECONDS_PER_SECOND);
}

LIGHT_PRIMITIVE(current_jiffy, "(current-jiffy)",
                "The nanoseconds since some fixed moment, on a clock that never steps back.") {
    return integer_from_int64(cx, foster_clock());
}

LIGHT_PRIMITIVE(jiffies_per_second, "(jiffies-per-second)", "The number of jiffies in a second.") {
    return integer_from_int64(cx, NANOSECONDS_PER_SECOND);
}
