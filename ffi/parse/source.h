/* Says where in C text something is, and what is written there. */
#ifndef FFI_PARSE_SOURCE_H
#define FFI_PARSE_SOURCE_H

#include "ffi/parse/lexeme.h"
#include "ffi/types/declaration.h"

/* A line such as `# 12 "/usr/include/zlib.h" 1`, by which a preprocessor says where the next line
 * came from. */
typedef struct {
    unsigned long line;
    size_t file_start, file_end; /* between the quotes; equal if the file is as before */
    bool enters;                 /* the file has just been included */
} line_marker;

/* Whether the line that begins at the cursor is a marker. */
bool read_line_marker(c_cursor at, line_marker *out);

/* The marker's file, as a symbol; or FAILED. */
value file_of_marker(context *cx, const char *text, const line_marker *marker);

/* These return NULL if the heap is full, or after an interrupt. */

/* "/usr/include/zlib.h:12", or "line 2, column 7 of the C text". It reads the text up to there. */
const char *place_in_words(context *cx, value text, size_t offset);

/* The declaration on one line, without attributes, and cut short if it is long. */
const char *declaration_in_words(context *cx, const c_declaration *declaration);

/* The declaration's name, then `problem`, and then where it was declared. */
const char *problem_in_words(context *cx, const c_declaration *declaration, const char *problem);

/* Stores a condition with those words for the declaration's own problem, and returns FAILED. */
value refuse_declaration(context *cx, const c_declaration *declaration);

#endif
