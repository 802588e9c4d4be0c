/* Stores the results that point to memory. Text is copied out of the collected heap: to a
 * returned_text for a const char *, and to memory that C frees for a char *. Other memory is not
 * copied, but is kept alive among the thread's recent results. */
#include "ffi/callback/store-result.h"

#include "ffi/callback/returned-text.h"
#include "ffi/data/convert.h"
#include "runtime/value/c-text.h"
#include "runtime/value/vector.h"
#include "runtime/value/work.h"
#include "runtime/vm/state/entry.h"

#include <stdlib.h>

bool is_text_result(const c_type *type, value v) {
    return c_is_char_pointer(type) && (is_string(v) || is_bytevector(v));
}

const char *text_of_result(context *cx, value v, size_t *size) {
    if (is_bytevector(v)) {
        *size = as_bytevector(v)->length;
        return (const char *)as_bytevector(v)->bytes;
    }
    const char *text = string_to_c(cx, v);
    return text != NULL && c_text_length(cx, text, SIZE_MAX, size) ? text : NULL;
}

static bool store_const_text(context *cx, value v, const char *text, size_t size,
                             const char **result) {
    returned_text *copy = returned_text_of(cx, v, text, size);
    return copy != NULL &&
           ((*result = returned_text_give(copy)) != NULL || out_of_memory(cx) != FAILED);
}

static bool store_owned_text(context *cx, const char *text, size_t size, char **result) {
    char *copy = malloc(size + 1);
    if (copy == NULL) {
        return out_of_memory(cx) != FAILED;
    }
    if (!move_bytes(cx, copy, text, size)) {
        free(copy);
        return false;
    }
    copy[size] = '\0';
    *result = copy;
    return true;
}

/* Unlike a returned_text, kept memory counts toward the heap limit. So older results are dropped
 * early once the kept ones add up to this many bytes. */
enum { MOST_KEPT_BYTES = 1 << 20 };

/* A thread's recent results: a ring in the collected heap. */
typedef struct {
    size_t oldest, count, bytes;
    struct {
        const void *memory;
        size_t size;
    } results[RECENT_RESULTS + 1];
} kept_results;

static bool keep(context *cx, const void *memory, size_t size) {
    kept_results *kept = thread_values_of(cx)->kept_results;
    if (kept == NULL && (kept = allocate(cx, sizeof *kept)) == NULL) {
        return false;
    }
    thread_values_of(cx)->kept_results = kept;
    const size_t places = COUNT_OF(kept->results);
    while (kept->count == places || (kept->count > 1 && kept->bytes + size > MOST_KEPT_BYTES)) {
        kept->bytes -= kept->results[kept->oldest].size;
        log_pointer(kept->results[kept->oldest].memory);
        kept->results[kept->oldest].memory = NULL;
        kept->oldest = (kept->oldest + 1) % places;
        kept->count--;
    }
    const size_t place = (kept->oldest + kept->count++) % places;
    kept->results[place].memory = memory;
    kept->results[place].size = size;
    kept->bytes += size;
    return true;
}

static bool store_struct(context *cx, const c_type *type, value v, void *result) {
    void *built = c_build(cx, type, v, KEPT_BY_STRING);
    if (built == NULL || !keep(cx, built, c_size(type))) {
        return false;
    }
    memcpy(result, built, c_size(type));
    return true;
}

static bool keep_pointee(context *cx, value v) {
    if (is_bytevector(v)) {
        return keep(cx, as_bytevector(v), as_bytevector(v)->length);
    }
    const c_extent *extent = is_c_pointer(v) ? &as_c_pointer(v)->extent : NULL;
    return extent == NULL || extent->kind == MEMORY_FOREIGN ||
           keep(cx, extent->low, (size_t)(extent->high - extent->low));
}

bool store_result_slowly(context *cx, const c_type *type, value v, void *result) {
    if (is_text_result(type, v)) {
        size_t size;
        const char *text = text_of_result(cx, v, &size);
        return text != NULL &&
               (type->to_const ? store_const_text(cx, v, text, size, (const char **)result)
                               : store_owned_text(cx, text, size, (char **)result));
    }
    if (c_contains_floats(type)) {
        need_floating(current_activation(cx));
    }
    if (c_has_members(type)) {
        return store_struct(cx, type, v, result);
    }
    return c_store(cx, type, v, result, KEPT_BY_NOTHING) &&
           (type->form != C_POINTER || keep_pointee(cx, v));
}
