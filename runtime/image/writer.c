/* Numbers the objects that a root reaches, and encodes each one's parts. */
#include "runtime/image/writer.h"

#include "runtime/image/envelope.h"
#include "runtime/image/names.h"
#include "runtime/number/number.h"
#include "runtime/value/c-text.h"
#include "runtime/value/cell.h"
#include "runtime/value/pair.h"
#include "runtime/value/symbol.h"
#include "runtime/value/work.h"

#include <stdlib.h>
#include <unistr.h>

enum { LONGEST_NUMBER = 10, LONGEST_CHARACTER = 4, FIRST_CAPACITY = 4096 };

/* The object's own kind decides. */
#define ANY_CODE ((image_code)0)

/* No collection runs during a hold, so the queue need not be a root. */
typedef struct {
    value object;
    uint32_t parent; /* the object that first reached it */
    uint8_t code;
} queued;

static void run_out_of_memory(image_writer *out) {
    if (!out->failed) {
        fail(out->cx, ERROR_OUT_OF_MEMORY, NIL, "out of memory while saving the image");
    }
    out->failed = true;
}

/* count_step, for a loop that ends when the save has failed. */
static inline bool count_saved(image_writer *out, size_t step) {
    out->failed = out->failed || !count_step(out->cx, step);
    return !out->failed;
}

static bool enlarge(image_writer *out, scratch *array, size_t more) {
    const size_t capacity = array_size(FIRST_CAPACITY, array_size(array->size, more, 1), 2);
    uint8_t *bytes = capacity < SIZE_MAX / 2 ? realloc(array->bytes, capacity) : NULL;
    if (bytes == NULL) {
        run_out_of_memory(out);
        return false;
    }
    *array = (scratch){bytes, array->size, capacity};
    return true;
}

/* The array's end, with room for that much more; or NULL. */
static inline uint8_t *reserve(image_writer *out, scratch *array, size_t more) {
    return LIKELY(more < array->capacity - array->size) || enlarge(out, array, more)
               ? array->bytes + array->size
               : NULL;
}

static inline void add_number(image_writer *out, scratch *array, uint64_t number) {
    uint8_t *at = reserve(out, array, LONGEST_NUMBER);
    if (at != NULL) {
        for (; number >= 0x80; number >>= 7) {
            *at++ = (uint8_t)(number | 0x80);
        }
        *at++ = (uint8_t)number;
        array->size = (size_t)(at - array->bytes);
    }
}

static inline void put_tagged(image_writer *out, unsigned tag, uint64_t rest) {
    add_number(out, &out->contents, rest << PART_TAG_BITS | tag);
    out->part_count++;
}

static queued *queue_of(const image_writer *out) {
    return (queued *)(void *)out->queue.bytes;
}

static size_t queue_length(const image_writer *out) {
    return out->queue.size / sizeof(queued);
}

uint8_t *put_bytes(image_writer *out, size_t size) {
    uint8_t *room = reserve(out, &out->contents, size);
    out->contents.size += room != NULL ? size : 0;
    return room;
}

void put_copy(image_writer *out, const void *bytes, size_t size) {
    uint8_t *room = put_bytes(out, size);
    out->failed = out->failed || !move_bytes(out->cx, room, bytes, size);
}

void put_utf8(image_writer *out, const uint32_t *characters, size_t length) {
    uint8_t *at = reserve(out, &out->contents, array_size(0, length, LONGEST_CHARACTER));
    if (at != NULL) {
        for (size_t i = 0; i < length && count_saved(out, i); i++) {
            at += u8_uctomb(at, characters[i], LONGEST_CHARACTER);
        }
        out->contents.size = (size_t)(at - out->contents.bytes);
    }
}

void put_as(image_writer *out, value object, image_code code) {
    out->failed = out->failed || object == FAILED;
    uint32_t *number = out->failed ? NULL : number_of(&out->numbers, object);
    if (number != NULL && *number == 0 && queue_length(out) < UINT32_MAX &&
        reserve(out, &out->queue, sizeof(queued)) != NULL) {
        queue_of(out)[queue_length(out)] = (queued){object, (uint32_t)out->current, (uint8_t)code};
        out->queue.size += sizeof(queued);
        *number = (uint32_t)queue_length(out);
    }
    if (number == NULL || *number == 0) {
        run_out_of_memory(out);
        return;
    }
    put_tagged(out, PART_OBJECT, zigzag((int64_t)*number - 1 - (int64_t)out->current));
}

static bool fits_part(int64_t number) {
    return number >= -PART_INTEGER_LIMIT && number < PART_INTEGER_LIMIT;
}

void put_integer(image_writer *out, int64_t number) {
    if (fits_part(number)) {
        put_tagged(out, PART_INTEGER, zigzag(number));
    } else {
        put_as(out, integer_from_int64(out->cx, number), CODE_INTEGER);
    }
}

static void put_flonum(image_writer *out, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    put_tagged(out, PART_OTHER, OTHER_FLONUM);
    uint8_t *room = put_bytes(out, sizeof bits);
    if (room != NULL) {
        store_little_endian(room, sizeof bits, bits);
    }
}

static unsigned code_of_constant(value v) {
    return v == NIL           ? OTHER_NIL
           : v == FALSE_VALUE ? OTHER_FALSE
           : v == TRUE_VALUE  ? OTHER_TRUE
           : v == UNSPECIFIED ? OTHER_UNSPECIFIED
           : v == EOF_VALUE   ? OTHER_EOF
                              : OTHER_NO_VALUE;
}

void put(image_writer *out, value part) {
    if (!count_saved(out, out->part_count)) {
        return;
    }
    int64_t number;
    if (is_fixnum(part)) {
        put_integer(out, fixnum_of(part));
    } else if (is_character(part)) {
        put_tagged(out, PART_CHARACTER, character_of(part));
    } else if (has_tag(part, TAG_IMMEDIATE) && part != FAILED) {
        put_tagged(out, PART_OTHER, code_of_constant(part));
    } else if (is_flonum(part)) {
        put_flonum(out, flonum_of(part));
    } else if (is_kind(part, KIND_BIGNUM) && integer_to_int64(part, &number) && fits_part(number)) {
        put_integer(out, number);
    } else if (is_kind(part, KIND_CELL)) {
        /* The format has no forwarding, so one variable must be saved as one cell. */
        put_as(out, object_value(resolve_cell(part)), ANY_CODE);
    } else {
        put_as(out, part, ANY_CODE);
    }
}

void put_all(image_writer *out, const value *parts, size_t count) {
    for (size_t i = 0; i < count && !out->failed; i++) {
        put(out, parts[i]);
    }
}

bool next_to_save(image_writer *out, entry_walk *walk) {
    const bool found = !out->failed && next_entry(out->cx, walk);
    out->failed = out->failed || walk->interrupted;
    return found;
}

void put_position(image_writer *out, position where) {
    put(out, where.file);
    put_integer(out, where.line);
    put_integer(out, where.column);
}

/* The name of the nearest of the user's variables on the way to the current object, or NULL. */
static const char *reaching_variable(const image_writer *out) {
    for (size_t at = out->current; at != 0;) {
        at = queue_of(out)[at].parent;
        const value object = queue_of(out)[at].object;
        if (is_kind(object, KIND_CELL)) {
            return string_to_c(out->cx, symbol_name(as_cell(object)->name));
        }
    }
    return NULL;
}

void refuse_private(image_writer *out, value culprit) {
    if (!out->failed) {
        const char *variable = reaching_variable(out);
        fail(out->cx, ERROR_IMAGE, LIST(out->cx, culprit),
             "cannot save %s%s: it holds what is private to this release of Foster:",
             variable != NULL ? "the variable " : "the image", variable != NULL ? variable : "");
    }
    out->failed = true;
}

static void index_kinds(image_writer *out) {
    for (image_schema table = out->schema; *table != NULL; table++) {
        for (const image_kind *kind = *table; kind->code != 0; kind++) {
            out->by_code[kind->code] = kind;
            uint8_t *link = &out->first_holder[kind->holds];
            while (*link != 0) {
                link = &out->next_holder[*link];
            }
            *link = (uint8_t)kind->code;
        }
    }
}

static bool is_plain_data(unsigned holder) {
    return holder == HOLDS_PAIR || holder == KIND_VECTOR || holder == KIND_STRING ||
           holder == KIND_BYTEVECTOR;
}

/* What no kind will take belongs to this process. */
static image_code code_for(const image_writer *out, value object) {
    const unsigned holder = is_pair(object)      ? HOLDS_PAIR
                            : is_closure(object) ? HOLDS_CLOSURE
                                                 : kind_of(object);
    const builtin_name *name = is_plain_data(holder) ? NULL : builtin_name_of(&out->names, object);
    if (name != NULL) {
        return name->code;
    }
    for (unsigned code = out->first_holder[holder]; code != 0; code = out->next_holder[code]) {
        const image_kind *kind = out->by_code[code];
        if (kind->accepts == NULL || kind->accepts(out, kind, object)) {
            return kind->code;
        }
    }
    return CODE_DEAD;
}

static bool is_literal(value object) {
    return is_object(object) && is_plain_data(kind_of(object)) &&
           !is_mutable(object, kind_of(object));
}

static void write_object(image_writer *out, queued next) {
    const image_code code = next.code != ANY_CODE ? next.code : code_for(out, next.object);
    const image_kind *kind = out->by_code[code];
    out->contents.size = out->part_count = 0;
    kind->save(out, next.object);

    uint8_t *first = reserve(out, &out->image, 1 + LONGEST_NUMBER + out->contents.size);
    if (out->failed) {
        return;
    }
    *first = (uint8_t)(is_literal(next.object) ? code + CODE_LITERAL : code);
    out->image.size++;
    if (code != CODE_PAIR) {
        add_number(out, &out->image, kind->decode != NULL ? out->contents.size : out->part_count);
    }
    out->failed = !move_bytes(out->cx, out->image.bytes + out->image.size, out->contents.bytes,
                              out->contents.size) ||
                  !safepoint(out->cx);
    out->image.size += out->contents.size;
}

bool write_objects(image_writer *out, value root, image_code code, uint32_t *object_count) {
    index_kinds(out);
    if (reserve(out, &out->image, ENVELOPE_SIZE) != NULL) {
        out->image.size = ENVELOPE_SIZE;
    }
    put_as(out, root, code);
    for (; !out->failed && out->current < queue_length(out); out->current++) {
        write_object(out, queue_of(out)[out->current]);
    }
    *object_count = (uint32_t)queue_length(out);
    free(out->queue.bytes);
    free(out->contents.bytes);
    free_numbering(&out->numbers);
    if (out->failed) {
        free(out->image.bytes);
    }
    return !out->failed;
}

uint8_t *finish_image(image_writer *out, uint32_t object_count, size_t *size) {
    if (!seal_envelope(out->cx, out->image.bytes, out->image.size, object_count)) {
        free(out->image.bytes);
        return NULL;
    }
    *size = out->image.size;
    return out->image.bytes;
}
