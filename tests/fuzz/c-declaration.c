/* Fuzzes the parser of C text, as a type, as declarations and as a preprocessed header; and the
 * description of its types to libffi. */
#include "ffi/header/header.h"
#include "ffi/header/macros.h"
#include "ffi/parse/parse.h"
#include "ffi/parse/source.h"
#include "ffi/types/lookup.h"
#include "ffi/types/signature.h"
#include "runtime/value/c-text.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/value/table.h"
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

static c_scope *fresh_scope(context *cx) {
    root_set(cx, ROOT_C_SHARED_NAMES, FALSE_VALUE);
    root_set(cx, ROOT_C_UNKNOWN_TYPES, FALSE_VALUE);
    c_scope *scope = make_c_scope(cx, FALSE_VALUE, false);
    insist(scope != NULL, "there is a scope", "");
    return scope;
}

/* A text may be past the limit on nesting when written out, but one that reads must read as itself.
 * A spelling leaves out attributes and pragmas, and an enum's sign. */
static void check_spelling(context *cx, c_scope *scope, const c_type *type, const char *text) {
    const c_type *again = c_type_argument(cx, scope, type->text);
    if (again != NULL && strpbrk(text, "_#") == NULL && strstr(text, "[[") == NULL &&
        strstr(text, "alignas") == NULL) {
        insist(c_types_alike(again, type), "a type's text reads back as that type", type->spelling);
    }
}

static void check_layout(const c_type *type) {
    const c_layout *layout = c_layout_of(type);
    for (size_t i = 0; layout != NULL && i < layout->count; i++) {
        insist(layout->members[i].offset + c_size(layout->members[i].type) <= layout->size,
               "a member lies within its struct", type->spelling);
    }
}

static void check_declarations(context *cx, const c_scope *scope) {
    for (entry_walk each = walk_entries(scope->tables.names); next_entry(cx, &each);) {
        const c_declaration *declared = object_of(each.item);
        insist(declaration_in_words(cx, declared) != NULL &&
                   problem_in_words(cx, declared, "") != NULL,
               "a declaration can be described", c_name_text(cx, declared->name));
        if (declared->type != NULL && declared->type->form == C_FUNCTION) {
            signature_of(cx, declared->type);
        } else if (declared->type != NULL) {
            check_layout(declared->type);
        }
    }
}

static void parse_pasted(context *cx, value text) {
    c_scope *scope = fresh_scope(cx);
    const c_type *lone = c_type_argument(cx, scope, text);
    const char *plain = string_to_c(cx, text);
    if (lone != NULL && plain != NULL) {
        check_spelling(cx, scope, lone, plain);
        check_layout(lone);
    }
    scope = fresh_scope(cx);
    if (parse_c_declarations(cx, scope, text) == FAILED) {
        insist(strstr(message_of(cx), ", at ") != NULL, "an error has a place", message_of(cx));
    }
    check_declarations(cx, scope);
}

/* The text stands for the output of both runs of the preprocessor. */
static void parse_header(context *cx, value bytes) {
    c_scope *scope = fresh_scope(cx);
    insist(macro_probes(cx, bytes) != FAILED, "a header has probes", "");
    const c_scope *header = read_c_header(cx, bytes, bytes);
    if (header == NULL) {
        insist(has_foreign_error(cx), "a header's error is about C", "");
        return;
    }
    check_declarations(cx, header);
    insist(scope_include(cx, scope, header, intern_c(cx, "")), "it can be included", "");
}

__attribute__((noinline)) static void parse(context *cx, const uint8_t *data, size_t size) {
    const value text = string_from_utf8(cx, (const char *)data, size);
    if (text != FAILED) {
        parse_pasted(cx, text);
    }
    parse_header(cx, make_bytevector(cx, data, size));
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
