/* Interning. The symbol table is a hash table whose keys are the symbols, hashed by their names.
 * It holds them weakly. */
#include "runtime/value/symbol.h"

#include "runtime/value/c-text.h"
#include "runtime/value/pair.h"
#include "runtime/value/string.h"
#include "runtime/value/table.h"
#include "runtime/value/work.h"

bool symbols_start(context *cx) {
    choose_hash_secret(cx);
    const value table = make_table_for(cx, KEYS_CUSTOM, FALSE_VALUE);
    if (table == FAILED) {
        return false;
    }
    as_table(table)->strength = WEAK_NAMES;
    root_set(cx, ROOT_SYMBOLS, table);
    root_set(cx, ROOT_KEPT_SYMBOLS, NIL);
    return true;
}

/* Frees the room that collected symbols took. False after an interrupt. */
static bool tidy_symbols(context *cx) {
    return table_tidy(cx, root_get(cx, ROOT_SYMBOLS));
}

/* The symbol, ABSENT or FAILED. */
static value find_symbol(context *cx, table_search *search, const uint32_t *characters,
                         size_t length) {
    for (value entry = table_next(search); entry != ABSENT; entry = table_next(search)) {
        const value known = entry_key(entry);
        const string *name = known != ABSENT ? as_string(symbol_name(known)) : NULL;
        if (name != NULL && name->length == length) {
            const value same = length == 0 ? TRUE_VALUE
                                           : same_bytes(cx, name->characters, characters,
                                                        length * sizeof(uint32_t));
            if (is_true(same)) {
                return same != FAILED ? known : FAILED;
            }
        }
    }
    return ABSENT;
}

static value make_symbol(context *cx, value name, uint32_t hash) {
    symbol *made = allocate_object(cx, KIND_SYMBOL, sizeof(symbol));
    if (made != NULL) {
        freeze(name);
        made->name = name;
        made->hash = hash;
    }
    return object_value(made);
}

/* `name` is a new string. It is hashed anew, since another thread may have changed its original. */
static value add_symbol(context *cx, value name) {
    if (name == FAILED) {
        return FAILED;
    }
    const string *text = as_string(name);
    uint32_t hash;
    if (!hash_characters(cx, KIND_SYMBOL, text->characters, text->length, &hash)) {
        return FAILED;
    }
    const value table = root_get(cx, ROOT_SYMBOLS);
    for (;;) {
        table_search search = table_begin(table, hash);
        const value known = find_symbol(cx, &search, text->characters, text->length);
        const value fresh = known == ABSENT ? make_symbol(cx, name, hash) : known;
        if (fresh == known || fresh == FAILED) {
            return fresh;
        }
        const value added = table_insert(cx, table, hash, search.since, fresh, TRUE_VALUE);
        if (is_true(added)) {
            return added != FAILED ? fresh : FAILED;
        }
    }
}

value intern(context *cx, const uint32_t *characters, size_t length) {
    uint32_t hash;
    if (!tidy_symbols(cx) || !hash_characters(cx, KIND_SYMBOL, characters, length, &hash)) {
        return FAILED;
    }
    table_search search = table_begin(root_get(cx, ROOT_SYMBOLS), hash);
    const value found = find_symbol(cx, &search, characters, length);
    return found != ABSENT ? found : add_symbol(cx, make_string(cx, characters, length));
}

value intern_c(context *cx, const char *name) {
    return tidy_symbols(cx) ? add_symbol(cx, string_from_utf8(cx, name, strlen(name))) : FAILED;
}

value intern_lossy(context *cx, const char *bytes, size_t size) {
    return tidy_symbols(cx) ? add_symbol(cx, decode_utf8(cx, (const uint8_t *)bytes, size))
                            : FAILED;
}

value kept_symbol(context *cx, const char *name) {
    for (;;) {
        const value kept = root_get(cx, ROOT_KEPT_SYMBOLS);
        for (value rest = kept; rest != NIL; rest = cdr(rest)) {
            if (is_symbol_named(car(rest), name)) {
                return car(rest);
            }
        }
        const value longer = cons(cx, intern_c(cx, name), kept);
        if (longer == FAILED) {
            return FAILED;
        }
        /* If another thread has changed the list meanwhile, the next round tries again. */
        slot_replace(&cx->world->roots[ROOT_KEPT_SYMBOLS], kept, longer);
    }
}

bool is_symbol_named(value v, const char *name) {
    if (!is_symbol(v)) {
        return false;
    }
    const string *text = as_string(symbol_name(v));
    size_t i = 0;
    while (i < text->length && name[i] != '\0' && text->characters[i] == (unsigned char)name[i]) {
        i++;
    }
    return i == text->length && name[i] == '\0';
}
