/* Reads a header's declarations, and then its macros. */
#include "ffi/header/header.h"

#include "ffi/header/includes.h"
#include "ffi/header/macros.h"
#include "ffi/header/recover.h"
#include "ffi/parse/top-level.h"
#include "runtime/value/pair.h"
#include "runtime/value/root-table.h"

#include <string.h>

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

static const c_scope *read_anew(context *cx, value text, value expansions) {
    c_scope *scope = check_target(cx, text) ? make_c_scope(cx, FALSE_VALUE, true) : NULL;
    if (scope == NULL) {
        return NULL;
    }
    slot_set(&scope->text, text);
    slot_set(&scope->expansions, expansions);
    c_reader in = open_reader(cx, scope, text);
    read_declarations(&in);
    declare_macros(&in, expansions);
    const value names =
        in.failed ? report_failure(&in) : names_in_order(cx, only_own(cx, text, in.declared));
    if (names == FAILED) {
        return NULL;
    }
    slot_set(&scope->own_names, names);
    return scope;
}

static bool has_same_bytes(value a, value b) {
    return as_bytevector(a)->length == as_bytevector(b)->length &&
           memcmp(as_bytevector(a)->bytes, as_bytevector(b)->bytes, as_bytevector(a)->length) == 0;
}

const c_scope *read_c_header(context *cx, value text, value expansions) {
    const value scopes = root_weak_table(cx, ROOT_C_SCOPES, WEAK_KEYS);
    if (scopes == FAILED) {
        return NULL;
    }
    entry_walk each = walk_entries(scopes);
    while (next_entry(cx, &each)) {
        const c_scope *known = object_of(each.key);
        if (is_true(slot_get(&known->own_names)) && has_same_bytes(known->text, text) &&
            has_same_bytes(known->expansions, expansions)) {
            return known;
        }
    }
    return each.interrupted ? NULL : read_anew(cx, text, expansions);
}
