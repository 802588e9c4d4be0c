/* Makes a line of perf's map, without allocating. */
#include "runtime/native/memory/perf-line.h"

#include "runtime/os/errors.h"
#include "runtime/os/perf.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistr.h>

enum {
    TEXT_ROOM = 400, /* the most bytes of a name, and of a file's name */
    LONGEST_UTF8 = 4
};

typedef struct {
    char bytes[2 * TEXT_ROOM + 64];
    size_t size;
} perf_line;

/* A newline would let a name forge a line, and an escape would reach the terminal of perf's user.
 */
static bool is_control(uint32_t character) {
    return character < ' ' || (character >= 0x7f && character < 0xa0);
}

/* As much of a string as fits, in UTF-8 with a final NUL. */
static void encode_text(value text, char out[static TEXT_ROOM]) {
    const string *whole = as_string(text);
    size_t size = 0;
    for (size_t i = 0; i < whole->length && size + LONGEST_UTF8 < TEXT_ROOM; i++) {
        const uint32_t character = whole->characters[i];
        size += (size_t)u8_uctomb((uint8_t *)out + size, is_control(character) ? '?' : character,
                                  LONGEST_UTF8);
    }
    out[size] = '\0';
}

static void append_outside(void *data) {
    const perf_line *line = data;
    const sys_errors errors = sys_errors_read();
    os_append_to_perf_map(line->bytes, line->size);
    sys_errors_write(errors);
}

void write_perf_line(context *cx, const code *owner, const uint8_t *start, size_t size) {
    const position where = as_node(owner->source)->position;
    char name[TEXT_ROOM] = "lambda";
    char file[TEXT_ROOM] = "<built-in>";
    if (is_symbol(owner->name)) {
        encode_text(symbol_name(owner->name), name);
    }
    if (is_string(where.file)) {
        encode_text(where.file, file);
    }
    perf_line line;
    line.size =
        (size_t)snprintf(line.bytes, sizeof line.bytes, "%" PRIxPTR " %zx %s %s:%" PRIu32 "\n",
                         (uintptr_t)start, size, name, file, where.line);
    foster_thread_outside(cx->thread, append_outside, &line);
}
