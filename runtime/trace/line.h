/* Formats a frame as one line of UTF-8, with no allocation and no call of stdio. */
#ifndef RUNTIME_TRACE_LINE_H
#define RUNTIME_TRACE_LINE_H

#include "runtime/trace/frames.h"

/* A line starts as all zeroes. Its text always ends with a NUL, and what does not fit is cut. */
typedef struct {
    size_t size;
    char text[1024];
} line;

void line_add(line *self, const char *text);
void line_add_number(line *self, uintptr_t number, unsigned radix);

/* Appends a frame as a backtrace shows it, such as "inner at oops.scm:3:8", "qsort in libc.so.6" or
 * "libc.so.6+0x3ffd4". */
void line_add_frame(line *self, const trace_frame *shown);

/* Appends the frame's procedure as a profile names it: "inner (oops.scm:2)", "map" or "qsort
 * [C]". */
void line_add_procedure(line *self, const trace_frame *shown);

#endif
