/* The first half of a declaration: its storage class, its qualifiers and its base type. */
#ifndef FFI_PARSE_SPECIFIERS_H
#define FFI_PARSE_SPECIFIERS_H

#include "ffi/parse/declarator.h"

/* The reader's hook. It returns false once the reader has failed. */
bool read_specifiers(c_reader *in, c_specified *out);

#endif
