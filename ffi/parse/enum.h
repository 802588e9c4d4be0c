/* Enumerations. */
#ifndef FFI_PARSE_ENUM_H
#define FFI_PARSE_ENUM_H

#include "ffi/parse/token.h"

/* Reads from `enum` on, and declares the enumerators. NULL once the reader has failed. */
const c_type *read_enum(c_reader *in);

#endif
