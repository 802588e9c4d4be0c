/* Reads and writes C memory along a path of indexes and member names. */
#include "ffi/data/convert.h"
#include "ffi/types/lookup.h"
#include "ffi/types/member.h"
#include "runtime/value/c-text.h"
#include "runtime/value/pair.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/value/vector.h"
#include "runtime/value/work.h"

/* What C calls an lvalue. */
typedef struct {
    const c_type *type;
    char *address;
    c_extent extent;
    bool is_const;
} place;

static bool null_pointer(context *cx) {
    fail(cx, ERROR_FOREIGN, NIL, "the pointer is null");
    return false;
}

static bool pointee_of(context *cx, value v, place *out) {
    if (!is_c_pointer(v)) {
        if (v == FALSE_VALUE) {
            return null_pointer(cx);
        }
        /* A variable that a header's library lacks is such a procedure, and its lookup says why. */
        if (!is_foreign_function(v) || foreign_code(cx, object_of(v)) != NULL) {
            wrong_type(cx, "a C pointer", v);
        }
        return false;
    }
    const c_pointer *pointer = as_c_pointer(v);
    *out = (place){c_pointee(pointer->type), pointer->address, pointer->extent,
                   pointer->type->to_const};
    return true;
}

static bool is_reachable(context *cx, const place *at) {
    return c_require_size(cx, at->type) &&
           c_require_within(cx, &at->extent, at->address, c_size(at->type));
}

/* Moves `at` from a pointer in memory to what that points to. */
static bool follow(context *cx, place *at) {
    if (!is_reachable(cx, at)) {
        return false;
    }
    char *address;
    memcpy((void *)&address, at->address, sizeof address);
    *at = (place){c_pointee(at->type), address, UNKNOWN_EXTENT, at->type->to_const};
    return address != NULL || null_pointer(cx);
}

static bool advance(context *cx, place *at, value count) {
    if (!is_fixnum(count)) {
        wrong_type(cx, "an index or a member's name", count);
        return false;
    }
    if (!c_require_size(cx, at->type)) {
        return false;
    }
    intptr_t distance;
    if (__builtin_mul_overflow(fixnum_of(count), (intptr_t)c_size(at->type), &distance)) {
        fail(cx, ERROR_RANGE, LIST(cx, count), "no memory has the index");
        return false;
    }
    at->address = (char *)((uintptr_t)at->address + (uintptr_t)distance);
    return true;
}

/* Moves `at` from an array to its first element. */
static bool decay(context *cx, place *at) {
    if (!c_is_open_array(at->type)) {
        if (!is_reachable(cx, at)) {
            return false;
        }
        at->extent = (c_extent){at->address, at->address + c_size(at->type), at->extent.kind};
    }
    at->type = at->type->target;
    return true;
}

static bool step_to_member(context *cx, place *at, value name) {
    c_member member;
    if ((at->type->form == C_POINTER && !follow(cx, at)) ||
        !c_find_member(cx, at->type, name, &member)) {
        return false;
    }
    at->type = member.type;
    at->address = (char *)((uintptr_t)at->address + member.offset);
    return true;
}

static bool step_to_element(context *cx, place *at, value index) {
    if (at->type->form != C_POINTER && at->type->form != C_ARRAY) {
        fail(cx, ERROR_TYPE, LIST(cx, index), "%s is no array or pointer, so it has no element",
             at->type->spelling);
        return false;
    }
    return (at->type->form == C_POINTER ? follow(cx, at) : decay(cx, at)) && advance(cx, at, index);
}

/* Finds the place that a path leads to. `path` begins with the pointer, and an index right after it
 * indexes that pointer. */
static bool locate(context *cx, const value *path, size_t length, place *at) {
    bool found = pointee_of(cx, path[0], at);
    for (size_t i = 1; found && i < length; i++) {
        if (is_symbol(path[i])) {
            found = safepoint(cx) && step_to_member(cx, at, path[i]);
        } else {
            found = i == 1 ? advance(cx, at, path[i])
                           : safepoint(cx) && step_to_element(cx, at, path[i]);
        }
    }
    return found;
}

static value pointer_to(context *cx, const place *at) {
    return make_c_pointer(cx, c_pointer_to(cx, at->type, at->is_const), at->address, at->extent);
}

LIGHT_PRIMITIVE(
    c_ref, "(c-ref pointer step ...)",
    "Reads C memory. Each step is an index or a member's name: (c-ref p 2 'x) is p[2].x. A "
    "struct or an array gives a pointer into the same memory.") {
    place at;
    if (!locate(cx, args, count, &at)) {
        return FAILED;
    }
    if (at.type->form == C_ARRAY) {
        return decay(cx, &at) ? pointer_to(cx, &at) : FAILED;
    }
    if (!is_reachable(cx, &at)) {
        return FAILED;
    }
    return c_has_members(at.type) || at.type->form == C_VA_LIST ? pointer_to(cx, &at)
                                                                : c_load(cx, at.type, at.address);
}

/* The barrier, for bytes of the place that are about to be overwritten. Foreign memory needs it
 * too: it may be memory from c-new that was reached through C, or the host's own that bdwgc scans.
 */
static inline void log_place(const place *at, size_t offset, size_t size) {
    if (barrier_is_on() && at->extent.kind != MEMORY_BYTES) {
        log_bytes(at->address + offset, size);
    }
}

static bool overwrite(context *cx, const place *at, const char *bytes) {
    slices each = slices_of(c_size(at->type));
    while (next_slice(cx, &each)) {
        log_place(at, each.start, each.end - each.start);
        memcpy(at->address + each.start, bytes + each.start, each.end - each.start);
    }
    return !each.interrupted;
}

/* A struct or an array is built elsewhere and then copied. So a bad value changes nothing, and the
 * new contents may be made from the old. A scalar is converted elsewhere only if that may allocate,
 * since no safepoint may come between the barrier and the store. */
static bool assign(context *cx, const place *at, value v) {
    const copy_keeper keeper = at->extent.kind == MEMORY_SCANNED ? KEPT_BY_CALLER : KEPT_BY_NOTHING;
    if (c_is_aggregate(at->type)) {
        const void *built = c_build(cx, at->type, v, keeper);
        return built != NULL && overwrite(cx, at, built);
    }
    if (c_is_integral(at->type) || at->type->form == C_BIT_FIELD || is_immediate_flonum(v)) {
        log_place(at, 0, at->type->size);
        return c_store(cx, at->type, v, at->address, keeper);
    }
    max_align_t scalar;
    return c_store(cx, at->type, v, &scalar, keeper) && overwrite(cx, at, (const char *)&scalar);
}

LIGHT_PRIMITIVE(c_set, "(c-set! pointer step-or-value more ...)",
                "Writes its last argument to the place that c-ref would read, given the others.") {
    place at;
    if (!locate(cx, args, count - 1, &at) || !is_reachable(cx, &at)) {
        return FAILED;
    }
    if (at.is_const) {
        return fail(cx, ERROR_TYPE, LIST(cx, args[0]), "cannot write to const memory, through");
    }
    return assign(cx, &at, args[count - 1]) ? UNSPECIFIED : FAILED;
}

LIGHT_PRIMITIVE(c_address_of, "(c-address-of pointer step ...)",
                "A pointer to the place that c-ref would read: (c-address-of p 2) is &p[2].") {
    place at;
    return locate(cx, args, count, &at) && c_require_address(cx, at.type) ? pointer_to(cx, &at)
                                                                          : FAILED;
}

LIGHT_PRIMITIVE(
    c_length, "(c-length pointer)",
    "How many elements lie from the pointer to the end of its memory, or #f if that is not "
    "known.") {
    place at;
    if (!pointee_of(cx, args[0], &at)) {
        return FAILED;
    }
    if (at.extent.low == NULL) {
        return FALSE_VALUE;
    }
    if (!c_require_size(cx, at.type) || !c_require_within(cx, &at.extent, at.address, 0)) {
        return FAILED;
    }
    return make_fixnum((intptr_t)((size_t)(at.extent.high - at.address) / c_size(at.type)));
}

/* Any pointer will do for no bytes, since C often gives NULL with a size of zero. */
static const char *bytes_at(context *cx, value pointer, value length, size_t *size) {
    place at;
    if (!length_argument(cx, length, size)) {
        return NULL;
    }
    if (*size == 0 && pointer == FALSE_VALUE) {
        return "";
    }
    return pointee_of(cx, pointer, &at) && c_require_within(cx, &at.extent, at.address, *size)
               ? at.address
               : NULL;
}

LIGHT_PRIMITIVE(
    c_string, "(c-string pointer [size])",
    "The UTF-8 at the pointer as a new string: so many bytes, or up to a NUL or the end of "
    "its memory.") {
    if (count == 2) {
        size_t size;
        const char *bytes = bytes_at(cx, args[0], args[1], &size);
        return bytes != NULL ? string_from_utf8(cx, bytes, size) : FAILED;
    }
    place at;
    if (!pointee_of(cx, args[0], &at) || !c_require_within(cx, &at.extent, at.address, 0)) {
        return FAILED;
    }
    const size_t most = at.extent.low != NULL ? (size_t)(at.extent.high - at.address) : SIZE_MAX;
    size_t size;
    return c_text_length(cx, at.address, most, &size) ? string_from_utf8(cx, at.address, size)
                                                      : FAILED;
}

LIGHT_PRIMITIVE(c_bytes, "(c-bytes pointer size)",
                "A new bytevector, copied from the memory at the pointer.") {
    size_t size;
    const char *bytes = bytes_at(cx, args[0], args[1], &size);
    return bytes != NULL ? make_bytevector(cx, bytes, size) : FAILED;
}
