/* Saves and loads hash tables and weak references. No hash is stored: every key is hashed anew. */
#include "runtime/image/kinds.h"
#include "runtime/image/reader.h"
#include "runtime/image/writer.h"
#include "runtime/primitives/hash.h"
#include "runtime/value/record.h"
#include "runtime/value/weak.h"
#include "runtime/vm/boundary/runtime-to-scheme.h"

/* By the number that the format gives each. */
static const key_comparison comparisons[] = {KEYS_EQ, KEYS_EQV, KEYS_EQUAL, KEYS_STRING};

/* In the frozen record `procedures` of (srfi 69). The first of these has a procedure, or else a
 * default comparator. */
enum { HASH_FIELD = 1, HASH_KEY_FIELD = 2 };

static bool has_builtin_keys(const image_writer *out __attribute__((unused)),
                             const image_kind *kind __attribute__((unused)), value object) {
    return as_table(object)->comparison < KEYS_DEFAULT;
}

static void save_contents(image_writer *out, value object) {
    put(out, as_table(object)->procedures);
    for (entry_walk each = walk_entries(object); next_to_save(out, &each);) {
        put(out, each.key);
        put(out, each.item);
    }
}

static void save_table(image_writer *out, value object) {
    int number = 0;
    while (comparisons[number] != as_table(object)->comparison) {
        number++;
    }
    put_integer(out, number);
    put(out, make_boolean(as_table(object)->strength != STRONG_KEYS));
    save_contents(out, object);
}

static value make_empty_table(image_reader *in, stored_object stored) {
    const size_t number = (size_t)fixnum_of(stored.parts[0]);
    if (number >= COUNT_OF(comparisons)) {
        return damaged(in, "a table has an unknown comparison");
    }
    const value made = make_table_for(in->cx, comparisons[number], FALSE_VALUE);
    if (made != FAILED) {
        as_table(made)->strength = is_true(stored.parts[1]) ? WEAK_KEYS : STRONG_KEYS;
    }
    return made;
}

/* The keys of one table differ, so none need be sought. */
static bool add_entry(context *cx, value table, uint32_t hash, const value *entry) {
    return table_insert(cx, table, hash, table_begin(table, hash).since, entry[0], entry[1]) !=
               FAILED &&
           safepoint(cx);
}

static bool fill_table(image_reader *in, value object, stored_object stored) {
    as_table(object)->procedures = stored.parts[2];
    for (size_t i = 3; i < stored.count; i += 2) {
        uint32_t hash;
        if (!hash_key(in->cx, object, stored.parts[i], &hash) ||
            !add_entry(in->cx, object, hash, &stored.parts[i])) {
            return false;
        }
    }
    return true;
}

static value make_custom_table(image_reader *in, stored_object stored) {
    const value procedures = stored.parts[0];
    return is_record(procedures) &&
                   vector_length(as_record_type(as_record(procedures)->type)->fields) >
                       HASH_KEY_FIELD
               ? make_table_for(in->cx, KEYS_CUSTOM, procedures)
               : damaged(in, "a table lacks its procedures");
}

static bool fill_custom_table(image_reader *in, value object, stored_object stored) {
    const value procedure = as_record(stored.parts[0])->fields[HASH_KEY_FIELD];
    if (is_record(as_record(stored.parts[0])->fields[HASH_FIELD])) {
        as_table(object)->comparison = KEYS_DEFAULT;
    }
    for (size_t i = 1; i < stored.count; i += 2) {
        const value code = call_procedure(in->cx, procedure, &stored.parts[i], 1);
        uint32_t hash;
        if (code == FAILED || !hash_eqv(in->cx, code, &hash) ||
            !add_entry(in->cx, object, hash, &stored.parts[i])) {
            return false;
        }
    }
    return true;
}

static void save_weak(image_writer *out, value object) {
    put(out, weak_target(object));
}

static value make_empty_weak(image_reader *in, stored_object stored __attribute__((unused))) {
    return make_weak(in->cx, ABSENT);
}

static bool fill_weak(image_reader *in, value object, stored_object stored) {
    return aim_weak(in->cx, object, stored.parts[0]);
}

const image_kind table_kinds[] = {
    {CODE_TABLE, .holds = KIND_TABLE, .accepts = has_builtin_keys, .save = save_table,
     .shape = "nb.(..)", .makers = 2, .make = make_empty_table, .fill = fill_table,
     .stage = STAGE_KEYS},
    {CODE_CUSTOM_TABLE, .holds = KIND_TABLE, .save = save_contents, .shape = ".(..)", .makers = 1,
     .make = make_custom_table, .fill = fill_custom_table, .stage = STAGE_RUN},
    {CODE_WEAK, .holds = KIND_WEAK, .save = save_weak, .shape = "?", .make = make_empty_weak,
     .fill = fill_weak},
    {0},
};
