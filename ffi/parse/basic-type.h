/* The types that are spelled with keywords alone, such as `unsigned long`. */
#ifndef FFI_PARSE_BASIC_TYPE_H
#define FFI_PARSE_BASIC_TYPE_H

#include "ffi/parse/token.h"

/* If the current token is such a word, consumes it, adds it to a set that begins as zero, and
 * returns true. */
bool read_basic_word(c_reader *in, unsigned *words);

/* The type that the set makes, or NULL. */
const c_type *basic_type(c_reader *in, size_t offset, unsigned words);

#endif
