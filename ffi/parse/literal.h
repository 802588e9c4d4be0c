/* Reads numbers, characters and strings. Each function consumes the current token, and its result
 * means nothing if the reader has failed. */
#ifndef FFI_PARSE_LITERAL_H
#define FFI_PARSE_LITERAL_H

#include "ffi/parse/arithmetic.h"

c_constant read_number_literal(c_reader *in);
c_constant read_character_literal(c_reader *in);

/* It joins the strings that follow. A wide string comes out as UTF-8 too, with no type. */
c_constant read_string_literal(c_reader *in);

#endif
