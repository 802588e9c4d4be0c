/* Reads a header's declarations, and then its macros. */
#include "ffi/header/header.h"

#include "ffi/header/includes.h"
#include "ffi/header/macros.h"
#include "ffi/header/recover.h"
#include "ffi/parse/top-level.h"
#include "runtime/value/pair.h"

static void read_declarations(c_reader *in) {
    for (bool more = true; more;) {
        const c_reader before = *in;
        more = read_next_declaration(in);
        const char *problem = backtrack(in, &before);
        if (problem != NULL) {
            skip_declaration(in, problem);
            more = in->token.kind != TOKEN_END;
        }
    }
}

static value only_own(context *cx, value text, value declared) {
    value_buffer stretches = {0};
    list_builder own = EMPTY_LIST_BUILDER;
    bool going = trace_includes(cx, text, &stretches);
    for (; going && declared != NIL; declared = cdr(declared)) {
        going = safepoint(cx) && (!is_own_text(&stretches, (size_t)fixnum_of(cdr(car(declared)))) ||
                                  list_add(cx, &own, car(declared)));
    }
    return going ? own.head : FAILED;
}

value read_c_header(context *cx, c_scope *scope, value text, value expansions) {
    if (!check_target(cx, text)) {
        return FAILED;
    }
    c_reader in = open_reader(cx, scope, text);
    read_declarations(&in);
    declare_macros(&in, expansions);
    if (in.failed) {
        return report_failure(&in);
    }
    return scope_note_event(cx, scope, EVENT_HEADER, text, expansions)
               ? names_in_order(cx, only_own(cx, text, in.declared))
               : FAILED;
}
