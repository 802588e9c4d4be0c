/* Hash tables as Scheme sees them. Keys that are compared by eq?, eqv?, equal? or string=? are
 * handled here, and so are the simple keys of a default comparator. For other keys lisp/srfi/69.sld
 * hashes and compares, and these primitives give it the entries. It also checks the arguments of
 * those whose names begin with %. */
#include "runtime/primitives/hash-table.h"

#include "runtime/number/complex.h"
#include "runtime/primitives/equal.h"
#include "runtime/primitives/hash.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/value/table.h"

static const char *const comparison_names[KEYS_CUSTOM] = {[KEYS_EQ] = "eq?",
                                                          [KEYS_EQV] = "eqv?",
                                                          [KEYS_EQUAL] = "equal?",
                                                          [KEYS_STRING] = "string=?",
                                                          [KEYS_DEFAULT] = "default"};

void note_writer(const context *cx, value table) {
    hash_table *self = as_table(table);
    const void *writer = __atomic_load_n(&self->writer, __ATOMIC_RELAXED);
    if (LIKELY(writer == cx->thread || writer == self)) {
        return;
    }
    if (writer != NULL || !__atomic_compare_exchange_n(&self->writer, &writer, cx->thread, false,
                                                       __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
        __atomic_store_n(&self->writer, self, __ATOMIC_SEQ_CST);
    }
}

/* Whether a default comparator hashes the key as `hash` does. This function and the next are kept
 * out of line, where they cost the other tables nothing. */
__attribute__((noinline)) static bool is_simple_key(value key) {
    return is_fixnum(key) || is_symbol(key) || is_string(key) || is_character(key);
}

/* #t, #f or FAILED. */
__attribute__((noinline)) static value matches_simple_key(context *cx, value key, value other) {
    if (!is_fixnum(key) || !is_number(other)) {
        return are_equal(cx, key, other);
    }
    const real_order order = real_compare(cx, key, real_part_of(other));
    return order != ORDER_FAILED ? make_boolean(order == ORDER_EQUAL &&
                                                real_sign(imaginary_part_of(other)) == ORDER_EQUAL)
                                 : FAILED;
}

/* #t, #f or FAILED, for two keys that are not the same object. */
static value keys_match(context *cx, value table, value a, value b) {
    switch (as_table(table)->comparison) {
    case KEYS_EQ:
        return FALSE_VALUE;
    case KEYS_EQV:
        return make_boolean(are_eqv(a, b));
    case KEYS_DEFAULT:
        return matches_simple_key(cx, a, b);
    default:
        return are_equal(cx, a, b);
    }
}

/* The key's entry, #f or FAILED. */
static inline value find(context *cx, value table, value key, table_search *search) {
    uint32_t hash;
    if (!hash_key(cx, table, key, &hash)) {
        return FAILED;
    }
    if (UNLIKELY(as_table(table)->comparison == KEYS_DEFAULT)) {
        /* What %table-candidates makes of the result of `hash`: 1 must find the entry of 1.0. */
        hash = hash_eq(make_fixnum((intptr_t)(hash >> 3)));
    }
    *search = table_begin(table, hash);
    for (value entry = table_next(search); entry != ABSENT; entry = table_next(search)) {
        const value other = entry_key(entry);
        const value match = other == key ? TRUE_VALUE : keys_match(cx, table, key, other);
        if (match != FALSE_VALUE) {
            return match != FAILED ? entry : FAILED;
        }
    }
    return FALSE_VALUE;
}

static value item_or(value entry, value otherwise) {
    const value item = is_entry(entry) ? entry_item(entry) : ABSENT;
    return item != ABSENT ? item : otherwise;
}

bool is_built_in_key(value object, value key) {
    const key_comparison comparison = is_table(object) ? as_table(object)->comparison : KEYS_CUSTOM;
    return comparison < KEYS_STRING || (comparison == KEYS_STRING && is_string(key)) ||
           (comparison == KEYS_DEFAULT && is_simple_key(key));
}

value built_in_key_get(context *cx, value table, value key, value otherwise) {
    table_search search;
    const value entry = find(cx, table, key, &search);
    return entry != FAILED ? item_or(entry, otherwise) : FAILED;
}

value built_in_key_store(context *cx, value table, value key, value item, bool replaces) {
    note_writer(cx, table);
    value stored = FALSE_VALUE;
    while (stored == FALSE_VALUE) {
        table_search search;
        const value entry = find(cx, table, key, &search);
        if (entry == FAILED) {
            return FAILED;
        }
        if (entry == FALSE_VALUE) {
            stored = table_insert(cx, table, search.hash, search.since, key, item);
        } else if (replaces) {
            stored = make_boolean(entry_set(entry, item));
        } else {
            break;
        }
    }
    return stored;
}

static value count_removal(context *cx, value table, uint32_t hash, value entry) {
    return make_fixnum(table_remove_entry(cx, table, hash, entry) != ABSENT);
}

value built_in_key_delete(context *cx, value table, value key) {
    note_writer(cx, table);
    table_search search;
    const value entry = find(cx, table, key, &search);
    if (is_entry(entry)) {
        return count_removal(cx, table, search.hash, entry);
    }
    return entry != FAILED ? make_fixnum(0) : FAILED;
}

LIGHT_PRIMITIVE(is_hash_table, "(hash-table? object)", "Whether the object is a hash table.") {
    return make_boolean(is_table(args[0]));
}

LIGHT_PRIMITIVE(hash_table_size, "(hash-table-size table)", "The number of keys in the table.") {
    EXPECT(is_table, args[0], "a hash table");
    return table_count(cx, args[0]);
}

LIGHT_PRIMITIVE(hash_table_to_alist, "(hash-table->alist table)",
                "A new list of (key . value), in no particular order.") {
    EXPECT(is_table, args[0], "a hash table");
    return table_entries(cx, args[0]);
}

LIGHT_PRIMITIVE(hash_table_copy, "(hash-table-copy table [mutable?])",
                "A new table with the same keys, values and equivalence. It is always mutable.") {
    EXPECT(is_table, args[0], "a hash table");
    return table_copy(cx, args[0]);
}

LIGHT_PRIMITIVE(make_table, "(%make-table comparison procedures)",
                "An empty table. The comparison is the name of a built-in one, or #f.") {
    key_comparison comparison = KEYS_EQ;
    while (comparison != KEYS_CUSTOM && !is_symbol_named(args[0], comparison_names[comparison])) {
        comparison++;
    }
    return make_table_for(cx, comparison, args[1]);
}

LIGHT_PRIMITIVE(table_like, "(%table-like table)", "An empty table of the same sort.") {
    return make_table_like(cx, args[0]);
}

LIGHT_PRIMITIVE(weaken, "(%weaken! table)",
                "Makes a new table of built-in keys weak, and returns it.") {
    as_table(args[0])->strength = WEAK_KEYS;
    return args[0];
}

LIGHT_PRIMITIVE(table_procedures, "(%table-procedures table)", "What the table was made with.") {
    return as_table(args[0])->procedures;
}

LIGHT_PRIMITIVE(is_table_shared, "(%table-shared? table)",
                "Whether a thread other than this one has changed the table.") {
    const void *writer = __atomic_load_n(&as_table(args[0])->writer, __ATOMIC_SEQ_CST);
    return make_boolean(writer != NULL && writer != cx->thread);
}

LIGHT_PRIMITIVE(is_built_in_key, "(%built-in-key? object key)",
                "Whether the object is a table that can find the key without calling Scheme.") {
    return make_boolean(is_built_in_key(args[0], args[1]));
}

LIGHT_PRIMITIVE(table_find, "(%table-find table key)", "The entry of a built-in key, or #f.") {
    table_search search;
    return find(cx, args[0], args[1], &search);
}

LIGHT_PRIMITIVE(table_ref, "(%table-ref table key default)", "The value of a built-in key.") {
    return built_in_key_get(cx, args[0], args[1], args[2]);
}

LIGHT_PRIMITIVE(
    table_store, "(%table-store! table key value replace?)",
    "Adds a built-in key, or if asked replaces its value. Says whether it did either.") {
    return built_in_key_store(cx, args[0], args[1], args[2], is_true(args[3]));
}

LIGHT_PRIMITIVE(table_delete, "(%table-delete! table key)",
                "Removes a built-in key. Gives 1 if it was there, or else 0.") {
    return built_in_key_delete(cx, args[0], args[1]);
}

LIGHT_PRIMITIVE(table_candidates, "(%table-candidates table hash)",
                "A list of the table's clock and then the entries that have the hash, a number.") {
    uint32_t hash;
    if (!hash_eqv(cx, args[1], &hash)) {
        return FAILED;
    }
    table_search search = table_begin(args[0], hash);
    value entries = NIL;
    for (value entry = table_next(&search); entry != ABSENT; entry = table_next(&search)) {
        entries = safepoint(cx) ? cons(cx, entry, entries) : FAILED;
        if (entries == FAILED) {
            return FAILED;
        }
    }
    return cons(cx, make_fixnum((intptr_t)search.since), entries);
}

LIGHT_PRIMITIVE(table_insert, "(%table-insert! table hash clock key value)",
                "Adds an entry, unless one with the hash was added after the clock was read. Says "
                "whether it did.") {
    note_writer(cx, args[0]);
    uint32_t hash;
    return hash_eqv(cx, args[1], &hash)
               ? table_insert(cx, args[0], hash, (uint32_t)fixnum_of(args[2]), args[3], args[4])
               : FAILED;
}

LIGHT_PRIMITIVE(table_remove, "(%table-remove! table hash entry)",
                "Removes an entry. Gives 1 if it was still there, or else 0.") {
    note_writer(cx, args[0]);
    uint32_t hash;
    return hash_eqv(cx, args[1], &hash) ? count_removal(cx, args[0], hash, args[2]) : FAILED;
}

LIGHT_PRIMITIVE(entry_value, "(%entry-value entry default)",
                "The entry's value, or the default if it is #f or has been removed.") {
    return item_or(args[0], args[1]);
}

LIGHT_PRIMITIVE(
    entry_replace, "(%entry-replace! table entry old new)",
    "Gives the entry a new value if it still has the old one, and says whether it did.") {
    note_writer(cx, args[0]);
    return make_boolean(entry_replace(args[1], args[2], args[3]));
}
