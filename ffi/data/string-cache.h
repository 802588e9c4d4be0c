/* Caches a string's C text in the collected heap, for as long as the string lives. It serves the
 * `const char *` members of a struct that a callback returns. */
#ifndef FFI_DATA_STRING_CACHE_H
#define FFI_DATA_STRING_CACHE_H

#include "runtime/value/context.h"

/* Like string_to_c, but the string keeps the copy alive, and gets the same copy each time until it
 * changes. */
char *cached_c_text(context *cx, value source);

#endif
