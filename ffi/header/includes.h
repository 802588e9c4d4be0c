/* Tells a library's own text from that of the system's headers, in a preprocessor's output. That
 * must have line markers, and the #include lines that -dI keeps. */
#ifndef FFI_HEADER_INCLUDES_H
#define FFI_HEADER_INCLUDES_H

#include "runtime/value/buffer.h"

/* Finds the stretches of the text that come from each file, and which of those files are the
 * library's. `stretches` starts empty. */
bool trace_includes(context *cx, value text, value_buffer *stretches);

bool is_own_text(const value_buffer *stretches, size_t offset);

#endif
