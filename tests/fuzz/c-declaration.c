/* Fuzzes the parser of C declarations, and the description of its types to libffi. */
#include "ffi/types/parse.h"
#include "ffi/types/signature.h"
#include "runtime/value/c-text.h"
#include "runtime/value/string.h"
#include "runtime/vm/boundary/host-to-scheme.h"

#include <foster/foster.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void insist(bool holds, const char *claim, const char *about) {
    if (!holds) {
        fprintf(stderr, "not so: %s: %s\n", claim, about);
        abort();
    }
}

static const char *message_of(context *cx) {
    return string_to_c(cx, as_condition(cx->condition)->message);
}

/* A text may be past the limit on nesting when written out, but one that reads must read as itself.
 */
static void check_spelling(context *cx, const c_type *type) {
    c_declaration again;
    if (parse_c_declarator(cx, type->text, &again)) {
        insist(c_types_alike(again.type, type), "a type's text reads back as that type",
               type->spelling);
    }
}

__attribute__((noinline)) static void parse(context *cx, const uint8_t *data, size_t size) {
    const value text = string_from_utf8(cx, (const char *)data, size);
    if (text == FAILED) {
        return;
    }
    root_set(cx, ROOT_C_DECLARATIONS, FALSE_VALUE);
    c_declaration lone;
    if (parse_c_declarator(cx, text, &lone)) {
        check_spelling(cx, lone.type);
        if (lone.type->form == C_FUNCTION) {
            signature_of(cx, lone.type);
        }
    }
    root_set(cx, ROOT_C_DECLARATIONS, FALSE_VALUE);
    if (parse_c_declarations(cx, text) == FAILED) {
        insist(strstr(message_of(cx), ", at line ") != NULL, "an error has a place",
               message_of(cx));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static bool started;
    started = started || foster_init(NULL) == FOSTER_OK;
    context *cx = NULL;
    insist(host_enter(&cx, __builtin_frame_address(0), ENTRY_CALL) == FOSTER_OK, "Foster runs",
           foster_last_message());
    parse(cx, data, size);
    host_leave(cx);
    return 0;
}
