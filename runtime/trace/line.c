/* Formats frames. A name may contain any character, but none may break the line. */
#include "runtime/trace/line.h"

#include "runtime/value/string.h"
#include "runtime/value/symbol.h"

#include <string.h>
#include <unistr.h>

/* In characters. A long file name keeps its end. */
enum { LONGEST_NAME = 100, LONGEST_FILE = 200 };

static void add_bytes(line *self, const void *bytes, size_t size) {
    if (size < sizeof self->text - self->size) {
        memcpy(self->text + self->size, bytes, size);
        self->size += size;
        self->text[self->size] = '\0';
    }
}

static void add_character(line *self, uint32_t character) {
    uint8_t bytes[4];
    const int size = u8_uctomb(bytes, character < ' ' ? '?' : character, sizeof bytes);
    add_bytes(self, bytes, size > 0 ? (size_t)size : 0);
}

void line_add(line *self, const char *text) {
    add_bytes(self, text, strlen(text));
}

void line_add_number(line *self, uintptr_t number, unsigned radix) {
    char digits[3 * sizeof number];
    size_t start = sizeof digits;
    do {
        digits[--start] = "0123456789abcdef"[number % radix];
        number /= radix;
    } while (number != 0);
    add_bytes(self, digits + start, sizeof digits - start);
}

static void add_foreign_name(line *self, const char *name) {
    const uint8_t *rest = (const uint8_t *)name;
    for (size_t left = strlen(name), count = 0; left > 0 && count < LONGEST_FILE; count++) {
        ucs4_t character;
        const size_t size = (size_t)u8_mbtouc(&character, rest, left);
        add_character(self, character);
        rest += size;
        left -= size;
    }
}

static void add_symbol(line *self, value name) {
    const string *text = as_string(symbol_name(name));
    for (size_t i = 0; i < text->length && i < LONGEST_NAME; i++) {
        add_character(self, text->characters[i]);
    }
    line_add(self, text->length > LONGEST_NAME ? "..." : "");
}

static void add_file_and_line(line *self, position where) {
    const string *file = as_string(where.file);
    const size_t start = file->length > LONGEST_FILE ? file->length - LONGEST_FILE : 0;
    line_add(self, start > 0 ? "..." : "");
    for (size_t i = start; i < file->length; i++) {
        add_character(self, file->characters[i]);
    }
    line_add(self, ":");
    line_add_number(self, where.line, 10);
}

static bool has_name(const trace_frame *shown) {
    return is_true(shown->name) || shown->place.symbol != NULL;
}

static void add_name(line *self, const trace_frame *shown) {
    if (is_true(shown->name)) {
        add_symbol(self, shown->name);
    } else if (shown->kind != FRAME_C) {
        line_add(self, "lambda");
    } else if (shown->place.symbol != NULL) {
        add_foreign_name(self, shown->place.symbol);
    } else {
        if (shown->place.module != NULL) {
            add_foreign_name(self, base_name(shown->place.module));
            line_add(self, "+");
        }
        line_add(self, "0x");
        line_add_number(self, shown->place.offset, 16);
    }
}

static void add_repeat(line *self, const trace_frame *shown) {
    if (shown->period == 1) {
        line_add(self, "... the frame above, ");
    } else {
        line_add(self, "... the ");
        line_add_number(self, shown->period, 10);
        line_add(self, " frames above, ");
    }
    line_add_number(self, shown->count, 10);
    line_add(self, " more times");
}

static void add_omission(line *self, const trace_frame *shown) {
    line_add(self, "... ");
    if (shown->count != 0) {
        line_add_number(self, shown->count, 10);
        line_add(self, " ");
    }
    line_add(self, "more frames");
}

static void add_whereabouts(line *self, const trace_frame *shown) {
    if (is_true(shown->where.file)) {
        line_add(self, " at ");
        add_file_and_line(self, shown->where);
        line_add(self, ":");
        line_add_number(self, shown->where.column, 10);
    }
    if (shown->kind == FRAME_C && has_name(shown)) {
        line_add(self, " in ");
        add_foreign_name(self, shown->place.module != NULL ? base_name(shown->place.module) : "C");
    }
    line_add(self, shown->kind == FRAME_INLINED ? " (inlined)" : "");
    line_add(self, shown->kind == FRAME_BUILT_IN ? " (built in)" : "");
}

void line_add_frame(line *self, const trace_frame *shown) {
    if (shown->kind == FRAME_REPEAT) {
        add_repeat(self, shown);
    } else if (shown->kind == FRAME_OMITTED) {
        add_omission(self, shown);
    } else {
        add_name(self, shown);
        add_whereabouts(self, shown);
    }
}

void line_add_procedure(line *self, const trace_frame *shown) {
    if (shown->kind == FRAME_OMITTED) {
        line_add(self, "...");
        return;
    }
    add_name(self, shown);
    if (is_true(shown->start.file)) {
        line_add(self, " (");
        add_file_and_line(self, shown->start);
        line_add(self, ")");
    }
    line_add(self, shown->kind == FRAME_C ? " [C]" : "");
}
