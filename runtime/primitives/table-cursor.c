/* Visits a hash table's entries one at a time, without listing them, for lisp/srfi/125.sld. That
 * checks the arguments. */
#include "runtime/primitives/hash-table.h"
#include "runtime/value/primitive.h"
#include "runtime/value/table.h"
#include "runtime/value/work.h"

/* It keeps to one array of slots, and so meets each key that stays in the table exactly once. */
typedef struct {
    object_header header;
    const slot_array *slots;
    size_t start, stride; /* an odd stride visits each slot once */
    size_t passed;
} cursor;

/* The order changes with each key that is added or removed. Otherwise a loop that removes the first
 * key it meets would have ever more vacant slots to pass. */
static cursor begin_visit(value table) {
    const hash_table *self = as_table(table);
    const uint64_t state = (uint64_t)__atomic_load_n(&self->clock, __ATOMIC_RELAXED) << 32 ^
                           __atomic_load_n(&self->count, __ATOMIC_RELAXED);
    return (cursor){.header = header_for(KIND_INTERNAL),
                    .slots = walk_entries(table).slots,
                    .start = hash_word(state),
                    .stride = hash_word(~state) | 1};
}

typedef struct {
    value entry, key, item;
    uint32_t hash;
} visited;

/* #t, #f at the end, or FAILED. */
static value visit_next(context *cx, cursor *self, visited *out) {
    while (self->passed <= self->slots->mask) {
        if (!count_step(cx, self->passed)) {
            return FAILED;
        }
        const size_t index = (self->start + self->passed++ * self->stride) & self->slots->mask;
        const table_slot *slot = &self->slots->at[index];
        out->entry = __atomic_load_n(&slot->entry, __ATOMIC_ACQUIRE);
        out->hash = __atomic_load_n(&slot->hash, __ATOMIC_RELAXED);
        if (is_entry(out->entry) && (out->key = entry_key(out->entry)) != ABSENT &&
            (out->item = entry_item(out->entry)) != ABSENT) {
            return TRUE_VALUE;
        }
    }
    return FALSE_VALUE;
}

LIGHT_PRIMITIVE(table_cursor, "(%table-cursor table)", "A cursor before the table's first key.") {
    cursor *made =
        table_tidy(cx, args[0]) ? allocate_object(cx, KIND_INTERNAL, sizeof *made) : NULL;
    if (made != NULL) {
        *made = begin_visit(args[0]);
    }
    return object_value(made);
}

LIGHT_PRIMITIVE(cursor_next, "(%cursor-next! cursor)", "The next (key . value), or #f.") {
    visited each;
    const value found = visit_next(cx, object_of(args[0]), &each);
    return found == TRUE_VALUE ? cons(cx, each.key, each.item) : found;
}

/* The pair is made first, so that a full heap cannot lose a key. A visit can miss the keys that
 * other threads add, so only a count of zero shows that there are none. */
LIGHT_PRIMITIVE(table_pop, "(%table-pop! table)",
                "Removes some key, and gives (key . value); or #f if the table is empty.") {
    const value table = args[0];
    const value popped = table_tidy(cx, table) ? cons(cx, NIL, NIL) : FAILED;
    note_writer(cx, table);
    while (popped != FAILED && safepoint(cx)) {
        cursor visit = begin_visit(table);
        visited each;
        const value found = visit_next(cx, &visit, &each);
        if (found == FAILED) {
            break;
        }
        if (found == FALSE_VALUE) {
            const value keys = table_count(cx, table);
            if (keys == FAILED || keys == make_fixnum(0)) {
                return keys != FAILED ? FALSE_VALUE : FAILED;
            }
        } else if ((each.item = table_remove_entry(cx, table, each.hash, each.entry)) != ABSENT) {
            slot_set(&as_pair(popped)->car, each.key);
            slot_set(&as_pair(popped)->cdr, each.item);
            return popped;
        }
    }
    return FAILED;
}

LIGHT_PRIMITIVE(table_clear, "(%table-clear! table)", "Removes the keys, one at a time.") {
    note_writer(cx, args[0]);
    cursor visit = begin_visit(args[0]);
    visited each;
    value found;
    while ((found = visit_next(cx, &visit, &each)) == TRUE_VALUE) {
        table_remove_entry(cx, args[0], each.hash, each.entry);
        if (!safepoint(cx)) {
            return FAILED;
        }
    }
    return found != FAILED ? UNSPECIFIED : FAILED;
}
