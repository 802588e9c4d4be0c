/* SRFI 69's hash tables, for the host. A key whose comparison is built in is handled in C. Any
 * other goes to the library's own procedures, which call the table's. */
#include "ffi/embed/reference-array.h"
#include "ffi/embed/request.h"
#include "runtime/compile/compile.h"
#include "runtime/primitives/hash-table.h"
#include "runtime/value/buffer.h"
#include "runtime/value/pair.h"
#include "runtime/value/table.h"
#include "runtime/value/vector.h"
#include "runtime/vm/run/run-procedure.h"
#include "runtime/vm/state/entry.h"

/* The arguments stay alive until the request ends, though no C frame is a root meanwhile. */
static value call_library(context *cx, const char *name, const value *args, size_t count) {
    const value kept = list_from_array(cx, args, count);
    if (kept == FAILED) {
        return FAILED;
    }
    activation_keep(current_activation(cx), kept);
    return run_procedure(cx, library_value(cx, "(srfi 69)", name), args, count);
}

typedef struct {
    foster_ref equivalence, hash;
} table_options;

static value make(context *cx, request *self, void *data) {
    const table_options *options = data;
    const value same = options->equivalence != FOSTER_NONE
                           ? given_value_that(cx, self, options->equivalence, "equivalence",
                                              is_procedure, "a procedure")
                           : ABSENT;
    if (same == FAILED) {
        return FAILED;
    }
    if (options->hash == FOSTER_NONE) {
        return call_library(cx, "make-hash-table", &same, same != ABSENT ? 1 : 0);
    }
    if (same == ABSENT) {
        return refuse_reference(cx, self, FOSTER_NONE, "equivalence");
    }
    const value both[] = {
        same, given_value_that(cx, self, options->hash, "hash", is_procedure, "a procedure")};
    return call_library(cx, "make-hash-table", both, COUNT_OF(both));
}

foster_status foster_make_table(foster_ref equivalence, foster_ref hash, foster_ref *out) {
    table_options options = {equivalence, hash};
    return request_make(REQUEST(make, &options), out);
}

static value given_table(context *cx, request *self, foster_ref ref) {
    return given_value_that(cx, self, ref, "table", is_table, "a hash table");
}

typedef struct {
    foster_ref table, key, item;
} entry_order;

static value get(context *cx, request *self, void *data) {
    const entry_order *order = data;
    const value table = given_table(cx, self, order->table);
    const value key = table != FAILED ? given_value(cx, self, order->key, "key") : FAILED;
    if (key == FAILED) {
        return FAILED;
    }
    /* Scheme code cannot be given ABSENT, so a new pair stands for a missing key there. */
    const bool is_built_in = is_built_in_key(table, key);
    const value missing = is_built_in ? ABSENT : cons(cx, NIL, NIL);
    const value args[] = {table, key, missing};
    const value found = is_built_in
                            ? built_in_key_get(cx, table, key, missing)
                            : call_library(cx, "hash-table-ref/default", args, COUNT_OF(args));
    if (found == FAILED || found != missing) {
        return found;
    }
    return refuse(self, FOSTER_NOT_FOUND,
                  fail(cx, ERROR_RANGE, LIST(cx, key), "the table does not have the key"));
}

foster_status foster_table_get(foster_ref table, foster_ref key, foster_ref *out) {
    entry_order order = {table, key, FOSTER_NONE};
    return request_make(REQUEST(get, &order), out);
}

static value set(context *cx, request *self, void *data) {
    const entry_order *order = data;
    const value table = given_table(cx, self, order->table);
    const value key = table != FAILED ? given_value(cx, self, order->key, "key") : FAILED;
    const value item = key != FAILED ? given_value(cx, self, order->item, "item") : FAILED;
    if (item == FAILED) {
        return FAILED;
    }
    const value args[] = {table, key, item};
    return is_built_in_key(table, key) ? built_in_key_store(cx, table, key, item, true)
                                       : call_library(cx, "hash-table-set!", args, COUNT_OF(args));
}

foster_status foster_table_set(foster_ref table, foster_ref key, foster_ref item) {
    entry_order order = {table, key, item};
    return request_run(REQUEST(set, &order), NULL);
}

static value delete_key(context *cx, request *self, void *data) {
    const entry_order *order = data;
    const value table = given_table(cx, self, order->table);
    const value key = table != FAILED ? given_value(cx, self, order->key, "key") : FAILED;
    if (key == FAILED) {
        return FAILED;
    }
    const value args[] = {table, key};
    return is_built_in_key(table, key)
               ? built_in_key_delete(cx, table, key)
               : call_library(cx, "hash-table-delete!", args, COUNT_OF(args));
}

foster_status foster_table_delete(foster_ref table, foster_ref key) {
    entry_order order = {table, key, FOSTER_NONE};
    return request_run(REQUEST(delete_key, &order), NULL);
}

typedef struct {
    foster_ref table;
    foster_ref **entries;
    size_t *count;
} survey;

static value count_keys(context *cx, request *self, void *data) {
    const survey *order = data;
    const value table = given_table(cx, self, order->table);
    const value count = table != FAILED ? table_count(cx, table) : FAILED;
    if (count != FAILED) {
        *order->count = (size_t)fixnum_of(count);
    }
    return count;
}

foster_status foster_table_count(foster_ref table, size_t *out) {
    survey order = {table, NULL, out};
    return request_fill(REQUEST(count_keys, &order), out, sizeof *out);
}

static value list_entries(context *cx, request *self, void *data) {
    const survey *order = data;
    const value table = given_table(cx, self, order->table);
    if (table == FAILED) {
        return FAILED;
    }
    value_buffer items = {0};
    entry_walk each = walk_entries(table);
    while (next_entry(cx, &each)) {
        if (!buffer_push(cx, &items, each.key) || !buffer_push(cx, &items, each.item)) {
            return FAILED;
        }
    }
    if (each.interrupted || give_references(cx, vector_from_array(cx, items.items, items.count),
                                            order->entries, NULL) == FAILED) {
        return FAILED;
    }
    if (order->count != NULL) {
        *order->count = items.count / 2;
    }
    return UNSPECIFIED;
}

foster_status foster_table_entries(foster_ref table, foster_ref **out, size_t *count) {
    if (count != NULL) {
        *count = 0;
    }
    survey order = {table, out, count};
    return request_fill(REQUEST(list_entries, &order), (void *)out, sizeof *out);
}
