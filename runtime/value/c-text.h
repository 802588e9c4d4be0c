/* Conversions between strings and C's text that refuse what the other side cannot hold. */
#ifndef RUNTIME_VALUE_C_TEXT_H
#define RUNTIME_VALUE_C_TEXT_H

#include "runtime/value/string.h"

/* Finds how many of the bytes, from the first, are UTF-8. False means an interrupt. */
bool measure_utf8(context *cx, const uint8_t *bytes, size_t size, size_t *valid);

/* Fails, and names the offset, unless the bytes are UTF-8. */
value string_from_utf8(context *cx, const char *bytes, size_t size);

/* utf8_bytevector and encode_utf8, of a whole string. They fail if the string holds a NUL, which C
 * would take for its end. */
value string_to_c_bytevector(context *cx, value text);
char *string_to_c(context *cx, value text);

#endif
