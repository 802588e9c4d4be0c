/* Makes Scheme values from the host's data, and reads them back. */
#include "ffi/embed/pointer.h"
#include "ffi/embed/reference-array.h"
#include "ffi/embed/request.h"
#include "ffi/embed/shortcut.h"
#include "runtime/number/number.h"
#include "runtime/text/print.h"
#include "runtime/value/c-text.h"
#include "runtime/value/pair.h"
#include "runtime/value/record.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/value/table.h"
#include "runtime/value/vector.h"

#include <inttypes.h>

typedef struct {
    const void *items;
    size_t count;
} host_array;

static value from_immediate(context *cx __attribute__((unused)),
                            request *self __attribute__((unused)), void *data) {
    return *(const value *)data;
}

static value from_integer(context *cx, request *self __attribute__((unused)), void *data) {
    return integer_from_int64(cx, *(const int64_t *)data);
}

static value from_double(context *cx, request *self __attribute__((unused)), void *data) {
    return make_flonum(cx, *(const double *)data);
}

static value from_string(context *cx, request *self, void *data) {
    return given_string(cx, self, *(const char **)data, "text");
}

static value from_symbol(context *cx, request *self, void *data) {
    return given_symbol(cx, self, *(const char **)data, "name");
}

static value from_utf8(context *cx, request *self, void *data) {
    const host_array *text = data;
    if (!given(cx, self, text->items != NULL || text->count == 0, "text")) {
        return FAILED;
    }
    return refuse(self, FOSTER_INVALID_ARGUMENT,
                  string_from_utf8(cx, text->count > 0 ? text->items : "", text->count));
}

static value from_bytevector(context *cx, request *self, void *data) {
    const host_array *bytes = data;
    return given(cx, self, bytes->items != NULL || bytes->count == 0, "bytes")
               ? make_bytevector(cx, bytes->items, bytes->count)
               : FAILED;
}

static value from_vector(context *cx, request *self, void *data) {
    const host_array *refs = data;
    return given_values(cx, self, refs->items, refs->count, "items");
}

static value from_list(context *cx, request *self, void *data) {
    const value items = from_vector(cx, self, data);
    return items != FAILED ? list_from_vector(cx, items, 0, vector_length(items)) : FAILED;
}

__attribute__((noinline)) static foster_status
make_immediate_by_request(value immediate, foster_ref *out, const char *function) {
    request self = {.function = function, .task = from_immediate, .data = (void *)&immediate};
    return request_make(&self, out);
}

/* Gives the host a reference to a value that is not in the heap. */
__attribute__((always_inline)) static inline foster_status
make_immediate(value immediate, foster_ref *out, const char *function) {
    shortcut quick;
    if (LIKELY(out != NULL) && begin_shortcut(&quick)) {
        const foster_ref made = reference_try_make(quick.tables, quick.thread, immediate);
        if (LIKELY(made != FOSTER_NONE)) {
            *out = made;
            return finish_shortcut(quick);
        }
        give_up_shortcut(quick);
    }
    return make_immediate_by_request(immediate, out, function);
}

foster_status foster_from_boolean(int truth, foster_ref *out) {
    return make_immediate(make_boolean(truth != 0), out, __func__);
}

__attribute__((noinline)) static foster_status make_bignum(int64_t number, foster_ref *out,
                                                           const char *function) {
    return request_make(&(request){.function = function, .task = from_integer, .data = &number},
                        out);
}

foster_status foster_from_integer(int64_t number, foster_ref *out) {
    return LIKELY(fits_fixnum(number))
               ? make_immediate(make_fixnum((intptr_t)number), out, __func__)
               : make_bignum(number, out, __func__);
}

__attribute__((noinline)) static foster_status make_boxed_flonum(double number, foster_ref *out,
                                                                 const char *function) {
    return request_make(&(request){.function = function, .task = from_double, .data = &number},
                        out);
}

foster_status foster_from_double(double number, foster_ref *out) {
    const value encoded = encode_flonum(number);
    return LIKELY(is_immediate_flonum(encoded)) ? make_immediate(encoded, out, __func__)
                                                : make_boxed_flonum(number, out, __func__);
}

foster_status foster_from_character(uint32_t scalar, foster_ref *out) {
    if (scalar <= INT32_MAX && is_scalar_value((intptr_t)scalar)) {
        return make_immediate(make_character(scalar), out, __func__);
    }
    if (out != NULL) {
        *out = FOSTER_NONE;
    }
    return status_fail(FOSTER_INVALID_ARGUMENT,
                       "%s: expected a Unicode scalar value, got 0x%" PRIX32, __func__, scalar);
}

foster_status foster_from_string(const char *text, foster_ref *out) {
    return request_make(REQUEST(from_string, (void *)&text), out);
}

foster_status foster_from_symbol(const char *name, foster_ref *out) {
    return request_make(REQUEST(from_symbol, (void *)&name), out);
}

foster_status foster_from_utf8(const char *text, size_t size, foster_ref *out) {
    host_array array = {text, size};
    return request_make(REQUEST(from_utf8, &array), out);
}

foster_status foster_from_bytevector(const void *bytes, size_t size, foster_ref *out) {
    host_array array = {bytes, size};
    return request_make(REQUEST(from_bytevector, &array), out);
}

foster_status foster_from_list(const foster_ref *items, size_t count, foster_ref *out) {
    host_array array = {items, count};
    return request_make(REQUEST(from_list, &array), out);
}

foster_status foster_from_vector(const foster_ref *items, size_t count, foster_ref *out) {
    host_array array = {items, count};
    return request_make(REQUEST(from_vector, &array), out);
}

/* Fills in what the host asked for, once nothing more can fail. `count` may be NULL. */
typedef value value_reader(context *cx, request *self, value v, void *out, size_t *count);

typedef struct {
    value_reader *reader;
    foster_ref ref;
    void *out;
    size_t *count;
} reading;

static value read_reference(context *cx, request *self, void *data) {
    const reading *order = data;
    const value v = given_value(cx, self, order->ref, "object");
    return v != FAILED ? order->reader(cx, self, v, order->out, order->count) : FAILED;
}

__attribute__((noinline)) static foster_status read_value(foster_ref ref, void *out, size_t *count,
                                                          size_t out_size, value_reader *reader,
                                                          const char *function) {
    if (count != NULL) {
        *count = 0;
    }
    reading order = {reader, ref, out, count};
    request self = {.function = function, .task = read_reference, .data = &order};
    return request_fill(&self, out, out_size);
}

#define READ(reader, ref, out, count) \
    read_value(ref, (void *)(out), count, sizeof *(out), reader, __func__)

/* Not every reader needs every parameter. */
#define READER(name)                                                                              \
    static value name(context *cx __attribute__((unused)), request *self __attribute__((unused)), \
                      value v, void *out, size_t *count __attribute__((unused)))

static value misfit(context *cx, request *self, const char *wanted, value got) {
    return refuse(self, FOSTER_WRONG_TYPE, wrong_type(cx, wanted, got));
}

static value give_copy(context *cx, const void *bytes, size_t size, void *out, size_t *count) {
    void *copy = copy_for_host(cx, bytes, size);
    if (copy == NULL) {
        return FAILED;
    }
    memcpy(out, (const void *)&copy, sizeof copy);
    if (count != NULL) {
        *count = size;
    }
    return UNSPECIFIED;
}

static bool is_unspecified(value v) {
    return v == UNSPECIFIED;
}

READER(to_type) {
    static const struct {
        bool (*test)(value);
        foster_type type;
    } types[] = {
        {is_unspecified, FOSTER_TYPE_UNSPECIFIED}, {is_boolean, FOSTER_TYPE_BOOLEAN},
        {is_exact_integer, FOSTER_TYPE_INTEGER},   {is_real, FOSTER_TYPE_REAL},
        {is_string, FOSTER_TYPE_STRING},           {is_symbol, FOSTER_TYPE_SYMBOL},
        {is_bytevector, FOSTER_TYPE_BYTEVECTOR},   {is_vector, FOSTER_TYPE_VECTOR},
        {is_procedure, FOSTER_TYPE_PROCEDURE},     {is_condition, FOSTER_TYPE_CONDITION},
        {is_host_pointer, FOSTER_TYPE_POINTER},    {is_character, FOSTER_TYPE_CHARACTER},
        {is_table, FOSTER_TYPE_HASH_TABLE},        {is_record, FOSTER_TYPE_RECORD},
        {has_host_type, FOSTER_TYPE_HOST_OBJECT},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (types[i].test(v)) {
            *(foster_type *)out = types[i].type;
            return v;
        }
    }
    *(foster_type *)out = list_length(cx, v) >= 0 ? FOSTER_TYPE_LIST
                          : is_pair(v)            ? FOSTER_TYPE_PAIR
                                                  : FOSTER_TYPE_OTHER;
    return v;
}

READER(to_text) {
    byte_buffer text = {0};
    return print_value(cx, &text, v, PRINT_WRITE, SIZE_MAX) && buffer_append(cx, &text, "", 1)
               ? give_copy(cx, text.bytes, text.size - 1, out, NULL)
               : FAILED;
}

READER(to_boolean) {
    *(int *)out = is_true(v);
    return v;
}

READER(to_integer) {
    int64_t number;
    if (!integer_to_int64(v, &number)) {
        return misfit(cx, self,
                      is_exact_integer(v) ? "an integer that fits int64_t" : "an exact integer", v);
    }
    *(int64_t *)out = number;
    return v;
}

READER(to_double) {
    return is_real(v) ? done_if(real_to_double(cx, v, out)) : misfit(cx, self, "a real number", v);
}

READER(to_character) {
    if (!is_character(v)) {
        return misfit(cx, self, "a character", v);
    }
    *(uint32_t *)out = character_of(v);
    return v;
}

/* With no `count`, the host can find the end only by the NUL. */
READER(to_string) {
    if (!is_string(v)) {
        return misfit(cx, self, "a string", v);
    }
    size_t size = 0;
    const char *text = encode_utf8(cx, as_string(v)->characters, as_string(v)->length, &size);
    if (text != NULL && count == NULL && strlen(text) != size) {
        return misfit(cx, self, "text without a NUL", v);
    }
    return give_copy(cx, text, size, out, count);
}

READER(to_symbol) {
    return is_symbol(v) ? to_string(cx, self, symbol_name(v), out, NULL)
                        : misfit(cx, self, "a symbol", v);
}

READER(to_bytevector) {
    return is_bytevector(v)
               ? give_copy(cx, as_bytevector(v)->bytes, as_bytevector(v)->length, out, count)
               : misfit(cx, self, "a bytevector", v);
}

READER(lend_bytes) {
    if (!is_bytevector(v)) {
        return misfit(cx, self, "a bytevector", v);
    }
    const unsigned char *bytes = as_bytevector(v)->bytes;
    memcpy(out, (const void *)&bytes, sizeof bytes);
    if (count != NULL) {
        *count = as_bytevector(v)->length;
    }
    return v;
}

READER(lend_mutable_bytes) {
    return is_bytevector(v) && !is_mutable(v, KIND_BYTEVECTOR)
               ? misfit(cx, self, "a bytevector that is not a literal", v)
               : lend_bytes(cx, self, v, out, count);
}

READER(to_vector) {
    return is_vector(v) ? give_references(cx, v, (foster_ref **)out, count)
                        : misfit(cx, self, "a vector", v);
}

READER(to_list) {
    const value items = refuse(self, FOSTER_WRONG_TYPE, vector_from_list(cx, v));
    return items != FAILED ? to_vector(cx, self, items, out, count) : FAILED;
}

foster_status foster_type_of(foster_ref object, foster_type *out) {
    return READ(to_type, object, out, NULL);
}

foster_status foster_to_text(foster_ref object, char **out) {
    return READ(to_text, object, out, NULL);
}

/* Begins a shortcut, and gives the reference's value, if that passes `test`. Otherwise ABSENT, with
 * the thread outside. */
__attribute__((always_inline)) static inline value
begin_reading(shortcut *quick, foster_ref object, bool (*test)(value), const void *out) {
    if (LIKELY(out != NULL) && begin_shortcut(quick)) {
        const value found = handle_get(&quick->tables->references, object);
        if (LIKELY(test(found))) {
            return found;
        }
        give_up_shortcut(*quick);
    }
    return ABSENT;
}

foster_status foster_to_boolean(foster_ref object, int *out) {
    shortcut quick;
    const value found = begin_reading(&quick, object, is_boolean, out);
    if (found == ABSENT) {
        return READ(to_boolean, object, out, NULL);
    }
    *out = is_true(found);
    return finish_shortcut(quick);
}

foster_status foster_to_integer(foster_ref object, int64_t *out) {
    shortcut quick;
    const value found = begin_reading(&quick, object, is_fixnum, out);
    if (found == ABSENT) {
        return READ(to_integer, object, out, NULL);
    }
    *out = fixnum_of(found);
    return finish_shortcut(quick);
}

foster_status foster_to_double(foster_ref object, double *out) {
    shortcut quick;
    const value found = begin_reading(&quick, object, is_immediate_flonum, out);
    if (found == ABSENT) {
        return READ(to_double, object, out, NULL);
    }
    *out = immediate_flonum_of(found);
    return finish_shortcut(quick);
}

foster_status foster_to_character(foster_ref object, uint32_t *out) {
    return READ(to_character, object, out, NULL);
}

foster_status foster_to_string(foster_ref object, char **out) {
    return READ(to_string, object, out, NULL);
}

foster_status foster_to_utf8(foster_ref object, char **out, size_t *size) {
    return READ(to_string, object, out, size);
}

foster_status foster_to_symbol(foster_ref object, char **out) {
    return READ(to_symbol, object, out, NULL);
}

foster_status foster_to_bytevector(foster_ref object, unsigned char **out, size_t *size) {
    return READ(to_bytevector, object, out, size);
}

foster_status foster_borrow_bytes(foster_ref object, const unsigned char **out, size_t *size) {
    return READ(lend_bytes, object, out, size);
}

foster_status foster_borrow_mutable_bytes(foster_ref object, unsigned char **out, size_t *size) {
    return READ(lend_mutable_bytes, object, out, size);
}

foster_status foster_to_list(foster_ref object, foster_ref **out, size_t *count) {
    return READ(to_list, object, out, count);
}

foster_status foster_to_vector(foster_ref object, foster_ref **out, size_t *count) {
    return READ(to_vector, object, out, count);
}
