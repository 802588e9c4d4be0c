/* Values cross the boundary unchanged in both directions, or are refused. */
#include "tests/api/check.h"

static void numbers(void) {
    static const int64_t edges[] = {0, -1, INT32_MAX, INT64_C(1) << 61, INT64_MAX, INT64_MIN};
    foster_ref made;
    int64_t integer;
    for (size_t i = 0; i < sizeof edges / sizeof edges[0]; i++) {
        MUST(foster_from_integer(edges[i], &made));
        MUST(foster_to_integer(made, &integer));
        tap_int(integer, edges[i], "integer %zu comes back", i);
    }
    fails_with(foster_to_integer(value_of("(expt 2 63)"), &integer), FOSTER_WRONG_TYPE,
               "fits int64_t", "a larger one is refused");
    tap_int(integer, 0, "and reads as zero");
    fails_with(foster_to_integer(value_of("1.5"), &integer), FOSTER_WRONG_TYPE,
               "foster_to_integer: expected an exact integer, got 1.5", "a flonum is no integer");
    has_status(foster_to_integer(made, NULL), FOSTER_INVALID_ARGUMENT, "a result needs a place");

    double real;
    MUST(foster_from_double(1e300, &made));
    prints_as(made, "1e300", "a double is a flonum");
    MUST(foster_to_double(value_of("3/4"), &real));
    tap_ok(real == 0.75, "any real number reads as a double");
    has_status(foster_to_double(value_of("+i"), &real), FOSTER_WRONG_TYPE,
               "a complex one does not");

    int truth;
    MUST(foster_from_boolean(0, &made));
    MUST(foster_to_boolean(made, &truth));
    tap_int(truth, 0, "zero is #f");
    MUST(foster_to_boolean(value_of("0"), &truth));
    tap_int(truth, 1, "and all else is true");
}

static void texts(void) {
    foster_ref made;
    char *text;
    size_t size;
    MUST(foster_from_string("λ😀", &made));
    MUST(foster_define(FOSTER_GLOBAL, "text", made));
    evaluates_to("(string-length text)", "2", "text is UTF-8");
    MUST(foster_to_string(made, &text));
    tap_string(text, "λ😀", "both ways");
    foster_free(text);
    has_status(foster_from_string("a\xff", &made), FOSTER_INVALID_ARGUMENT, "and nothing else");

    MUST(foster_from_utf8("a\0b", 3, &made));
    MUST(foster_to_utf8(made, &text, &size));
    tap_ok(size == 3 && memcmp(text, "a\0b", 4) == 0, "with a size, a NUL passes");
    foster_free(text);
    fails_with(foster_to_string(made, &text), FOSTER_WRONG_TYPE, "NUL",
               "without one, the string is refused and not cut");

    MUST(foster_from_symbol("two words", &made));
    prints_as(made, "|two words|", "a symbol may have any name");
    MUST(foster_to_symbol(made, &text));
    tap_string(text, "two words", "which comes back");
    foster_free(text);

    unsigned char *bytes;
    MUST(foster_from_bytevector("\0\1\377", 3, &made));
    prints_as(made, "#u8(0 1 255)", "bytes make a bytevector");
    MUST(foster_to_bytevector(made, &bytes, &size));
    tap_ok(size == 3 && memcmp(bytes, "\0\1\377", 3) == 0, "and come back");
    foster_free(bytes);
    has_status(foster_from_bytevector("", SIZE_MAX, &made), FOSTER_OUT_OF_MEMORY,
               "an impossible size is a status");
}

static void sequences(void) {
    foster_ref *items, made;
    size_t count;
    MUST(foster_to_list(value_of("'(1 \"two\" (3))"), &items, &count));
    MUST(foster_from_vector(items, count, &made));
    foster_free(items);
    prints_as(made, "#(1 \"two\" (3))", "a list's items make a vector");
    MUST(foster_to_vector(made, &items, &count));
    MUST(foster_from_list(items, count, &made));
    tap_ok(items[count] == FOSTER_NONE, "FOSTER_NONE follows the items");
    foster_free(items);
    prints_as(made, "(1 \"two\" (3))", "and back");
    MUST(foster_from_list(NULL, 0, &made));
    prints_as(made, "()", "no items need no array");
    has_status(foster_to_list(value_of("'(1 . 2)"), &items, &count), FOSTER_WRONG_TYPE,
               "a dotted list is refused");
    has_status(foster_to_list(value_of("'#0=(1 . #0#)"), &items, &count), FOSTER_WRONG_TYPE,
               "and a circular one");
    tap_ok(items == NULL && count == 0, "with no items");
}

static void types(void) {
    static const struct {
        const char *source;
        foster_type type;
    } cases[] = {{"(if #f #f)", FOSTER_TYPE_UNSPECIFIED},
                 {"#f", FOSTER_TYPE_BOOLEAN},
                 {"(expt 10 30)", FOSTER_TYPE_INTEGER},
                 {"1/2", FOSTER_TYPE_REAL},
                 {"\"\"", FOSTER_TYPE_STRING},
                 {"'a", FOSTER_TYPE_SYMBOL},
                 {"#u8()", FOSTER_TYPE_BYTEVECTOR},
                 {"'()", FOSTER_TYPE_LIST},
                 {"'#()", FOSTER_TYPE_VECTOR},
                 {"car", FOSTER_TYPE_PROCEDURE},
                 {"(guard (e (#t e)) (car 1))", FOSTER_TYPE_CONDITION},
                 {"(eof-object)", FOSTER_TYPE_OTHER}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        foster_type type;
        MUST(foster_type_of(value_of(cases[i].source), &type));
        tap_int(type, cases[i].type, "the type of %s", cases[i].source);
    }
}

int main(void) {
    MUST(foster_init(NULL));
    numbers();
    texts();
    sequences();
    types();
    return tap_done();
}
