/* Turns values into text. */
#ifndef RUNTIME_TEXT_PRINT_H
#define RUNTIME_TEXT_PRINT_H

#include "runtime/value/buffer.h"

typedef enum { PRINT_DISPLAY, PRINT_WRITE, PRINT_WRITE_SHARED, PRINT_WRITE_SIMPLE } print_style;

/* Appends UTF-8 to `out`. After about `limit` bytes it ends with "...", and then its time does not
 * depend on the size of `v`. SIZE_MAX is no limit. It may run a host type's printer; see
 * host-object.h. */
bool print_value(context *cx, byte_buffer *out, value v, print_style style, size_t limit);

#endif
