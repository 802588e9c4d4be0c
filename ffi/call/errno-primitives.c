/* The procedures of (foster ffi) for errno: its value, and the name and the message of a value. */
#include "ffi/data/convert.h"
#include "ffi/types/scalar.h"
#include "runtime/os/errnames.h"
#include "runtime/os/file.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/vm/state/vm-thread.h"

static bool store_number(context *cx, value v, int *place) {
    const c_type *type = c_scalar(cx, "int");
    return type != NULL && c_store(cx, type, v, place, KEPT_BY_NOTHING);
}

LIGHT_PRIMITIVE(c_errno, "(c-errno)", "errno, as this thread's latest foreign call left it.") {
    return make_fixnum(thread_of(cx)->foreign_errors.number);
}

LIGHT_PRIMITIVE(c_errno_set, "(c-errno-set! number)",
                "Sets errno for this thread's next foreign call.") {
    return store_number(cx, args[0], &thread_of(cx)->foreign_errors.number) ? UNSPECIFIED : FAILED;
}

LIGHT_PRIMITIVE(c_errno_name, "(c-errno-name [number])",
                "The name of (c-errno) or of that number, as a symbol such as ENOENT; or #f.") {
    int number = thread_of(cx)->foreign_errors.number;
    if (count == 1 && !store_number(cx, args[0], &number)) {
        return FAILED;
    }
    const char *name = errno_name(number);
    return name != NULL ? intern_c(cx, name) : FALSE_VALUE;
}

typedef struct {
    int number;
    const char *words;
    char space[256];
} message_query;

/* The C library may lock, and read a catalogue of translations. */
static void ask_for_message(void *data) {
    message_query *query = data;
    query->words = os_error_text(query->number, query->space, sizeof query->space);
}

LIGHT_PRIMITIVE(c_errno_message, "(c-errno-message [number])",
                "The C library's words for (c-errno) or for that number.") {
    message_query query = {.number = thread_of(cx)->foreign_errors.number};
    if (count == 1 && !store_number(cx, args[0], &query.number)) {
        return FAILED;
    }
    foster_thread_outside(cx->thread, ask_for_message, &query);
    return string_from_c(cx, query.words);
}
