/* The host makes, reads and changes pairs, characters, records, hash tables and bytevectors. */
#include "tests/api/check.h"

static foster_type type_of(const char *source) {
    foster_type type;
    MUST(foster_type_of(value_of(source), &type));
    return type;
}

static foster_ref integer(int64_t number) {
    foster_ref made;
    MUST(foster_from_integer(number, &made));
    return made;
}

static void pairs(void) {
    foster_ref made, part;
    MUST(foster_cons(integer(1), integer(2), &made));
    prints_as(made, "(1 . 2)", "the host makes a pair");
    MUST(foster_define(FOSTER_GLOBAL, "shared", made));
    MUST(foster_set_car(made, value_of("'a")));
    MUST(foster_set_cdr(made, value_of("(list 'b)")));
    evaluates_to("shared", "(a b)", "and Scheme sees its changes");
    MUST(foster_car(made, &part));
    prints_as(part, "a", "it reads the car");
    MUST(foster_cdr(made, &made));
    prints_as(made, "(b)", "and the cdr, into the same variable");

    fails_with(foster_car(value_of("'()"), &part), FOSTER_WRONG_TYPE,
               "foster_car: expected a pair, got ()", "the empty list is not a pair");
    tap_ok(part == FOSTER_NONE, "and the output is cleared");
    has_status(foster_set_cdr(integer(1), made), FOSTER_WRONG_TYPE, "nor is a number");
    fails_with(foster_cons(made, FOSTER_NONE, &part), FOSTER_INVALID_ARGUMENT, "`rest`",
               "a part must be a value");
    fails_with(foster_set_car(made, FOSTER_NONE), FOSTER_INVALID_ARGUMENT, "`item`",
               "as must a new part");
    tap_int(type_of("'(1 . 2)"), FOSTER_TYPE_PAIR, "a dotted pair has the type of a pair");
    tap_int(type_of("'#0=(1 . #0#)"), FOSTER_TYPE_PAIR, "as has a circular list");
    tap_int(type_of("'(1 2)"), FOSTER_TYPE_LIST, "and a list is still a list");
}

static void characters(void) {
    foster_ref made;
    uint32_t scalar;
    MUST(foster_from_character('a', &made));
    prints_as(made, "#\\a", "the host makes a character");
    MUST(foster_to_character(value_of("#\\x10FFFF"), &scalar));
    tap_int(scalar, 0x10FFFF, "and reads one");
    fails_with(foster_from_character(0xD800, &made), FOSTER_INVALID_ARGUMENT, "got 0xD800",
               "a surrogate is refused");
    tap_ok(made == FOSTER_NONE, "and the output is cleared");
    has_status(foster_from_character(0x110000, &made), FOSTER_INVALID_ARGUMENT, "so is 0x110000");
    has_status(foster_from_character(UINT32_MAX, &made), FOSTER_INVALID_ARGUMENT, "and the most");
    has_status(foster_to_character(integer(97), &scalar), FOSTER_WRONG_TYPE, "97 is no character");
    tap_int(type_of("#\\a"), FOSTER_TYPE_CHARACTER, "a character has its own type");
}

static void records(void) {
    const foster_ref point = value_of("(define-record-type point (make-point x y) point?"
                                      "  (x point-x) (y point-y set-point-y!))"
                                      "(define here (make-point 1 2)) here");
    foster_ref field;
    MUST(foster_record_get(point, "y", &field));
    prints_as(field, "2", "the host reads a field by its name");
    MUST(foster_record_set(point, "y", integer(5)));
    MUST(foster_record_set(point, "x", integer(4)));
    evaluates_to("(list (point-x here) (point-y here))", "(4 5)", "and sets fields");
    fails_with(foster_record_get(point, "z", &field), FOSTER_NOT_FOUND, "z #<point x: 4 y: 5>",
               "an unknown field is named");
    has_status(foster_record_set(point, "point-x", point), FOSTER_NOT_FOUND, "and cannot be set");
    fails_with(foster_record_get(point, NULL, &field), FOSTER_INVALID_ARGUMENT, "`field` is NULL",
               "a field needs a name");
    has_status(foster_record_set(point, "x", FOSTER_NONE), FOSTER_INVALID_ARGUMENT, "and a value");
    fails_with(foster_record_get(value_of("#(1)"), "x", &field), FOSTER_WRONG_TYPE,
               "expected a record", "a vector is not a record");
    tap_int(type_of("here"), FOSTER_TYPE_RECORD, "a record has its own type");
}

/* `key` and `twin` are different objects that the table takes for one key. */
static void use_table(foster_ref table, const char *key, const char *twin, const char *other) {
    foster_ref found;
    size_t count;
    MUST(foster_table_set(table, value_of(key), integer(1)));
    MUST(foster_table_set(table, value_of(twin), value_of("#f")));
    MUST(foster_table_get(table, value_of(key), &found));
    prints_as(found, "#f", "a key's value is replaced");
    fails_with(foster_table_get(table, value_of(other), &found), FOSTER_NOT_FOUND,
               "the table does not have the key", "another key is missing");
    MUST(foster_table_set(table, value_of(other), integer(2)));
    MUST(foster_table_count(table, &count));
    tap_int((intmax_t)count, 2, "the keys are counted");
    MUST(foster_table_delete(table, value_of(twin)));
    has_status(foster_table_delete(table, value_of(twin)), FOSTER_OK, "deleting twice is allowed");
    MUST(foster_call(value_of("(lambda (t) (hash-table-values t))"), &table, 1, &found));
    prints_as(found, "(2)", "Scheme sees what is left");
}

static void iterating(void) {
    const foster_ref table = value_of("(alist->hash-table '((1 . 10) (2 . 20) (3 . 30)))");
    foster_ref *entries;
    size_t count;
    MUST(foster_table_entries(table, &entries, &count));
    int64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t key, item;
        MUST(foster_to_integer(entries[2 * i], &key));
        MUST(foster_to_integer(entries[(2 * i) + 1], &item));
        MUST(foster_table_delete(table, entries[2 * i]));
        sum += item == 10 * key ? item : 0;
    }
    tap_int(sum, 60, "each key comes with its value, though the table changes");
    tap_ok(entries[2 * count] == FOSTER_NONE, "and FOSTER_NONE follows");
    foster_free(entries);
    MUST(foster_table_entries(table, &entries, &count));
    tap_ok(count == 0 && entries[0] == FOSTER_NONE, "an empty table has no entries");
    foster_free(entries);
    has_status(foster_table_entries(integer(1), &entries, &count), FOSTER_WRONG_TYPE,
               "a number has none to give");
}

static void tables(void) {
    foster_ref table, found;
    MUST(foster_make_table(FOSTER_NONE, FOSTER_NONE, &table));
    MUST(foster_eval("(import (srfi 69) (foster gc))", NULL));
    use_table(table, "(list 1 \"a\")", "(list 1 \"a\")", "'b");
    MUST(foster_make_table(value_of("string-ci=?"), FOSTER_NONE, &table));
    use_table(table, "\"Tea\"", "\"tEA\"", "\"jam\"");
    MUST(foster_make_table(
        value_of("(lambda (a b) (collect-garbage) (= (modulo a 10) (modulo b 10)))"),
        value_of("(lambda (key) (modulo key 2))"), &table));
    use_table(table, "3", "13", "5");
    fails_with(foster_table_get(table, value_of("'x"), &found), FOSTER_RAISED, "modulo",
               "a failure of the table's own procedure is the call's");
    MUST(foster_make_table(value_of("string=?"), FOSTER_NONE, &table));
    has_status(foster_table_set(table, integer(1), table), FOSTER_RAISED,
               "a table of strings refuses a number");

    has_status(foster_make_table(integer(1), FOSTER_NONE, &table), FOSTER_WRONG_TYPE,
               "the equivalence must be a procedure");
    has_status(foster_make_table(value_of("eq?"), integer(1), &table), FOSTER_WRONG_TYPE,
               "as must the hash");
    fails_with(foster_make_table(FOSTER_NONE, value_of("hash"), &table), FOSTER_INVALID_ARGUMENT,
               "`equivalence`", "a hash needs an equivalence");
    fails_with(foster_table_get(value_of("'((a . 1))"), integer(1), &found), FOSTER_WRONG_TYPE,
               "expected a hash table", "an association list is not a table");
    has_status(foster_table_count(value_of("(make-hash-table)"), NULL), FOSTER_INVALID_ARGUMENT,
               "a count needs a place");
    tap_int(type_of("(make-hash-table)"), FOSTER_TYPE_HASH_TABLE, "a table has its own type");
}

static void borrowing(void) {
    const foster_ref bytes = value_of("(make-bytevector 3 7)");
    unsigned char *writable;
    const unsigned char *readable;
    size_t size;
    MUST(foster_borrow_mutable_bytes(bytes, &writable, &size));
    MUST(foster_eval("(collect-garbage)", NULL));
    writable[1] = 9;
    prints_as(bytes, "#u8(7 9 7)", "Scheme sees a write to borrowed bytes, after a collection");
    MUST(foster_call(value_of("(lambda (b) (bytevector-u8-set! b 0 1))"), &bytes, 1, NULL));
    tap_ok(size == 3 && writable[0] == 1, "and the host sees Scheme's");

    const foster_ref literal = value_of("#u8(4 5)");
    MUST(foster_borrow_bytes(literal, &readable, &size));
    tap_ok(size == 2 && readable[1] == 5, "a literal can be read");
    fails_with(foster_borrow_mutable_bytes(literal, &writable, &size), FOSTER_WRONG_TYPE,
               "not a literal", "but not written");
    tap_ok(writable == NULL && size == 0, "and the outputs are cleared");
    MUST(foster_borrow_bytes(value_of("(bytevector)"), &readable, NULL));
    tap_ok(readable != NULL, "an empty bytevector has an address");
    has_status(foster_borrow_bytes(value_of("\"s\""), &readable, &size), FOSTER_WRONG_TYPE,
               "a string has no bytes to lend");
}

int main(void) {
    MUST(foster_init(NULL));
    pairs();
    characters();
    records();
    tables();
    iterating();
    borrowing();
    MUST(foster_shutdown(-1));
    return tap_done();
}
