/* Reads the specifier of a struct or a union. */
#ifndef FFI_PARSE_STRUCT_H
#define FFI_PARSE_STRUCT_H

#include "ffi/parse/token.h"

/* It begins at the keyword, and returns NULL if the reader fails. `in_typedef` lets a struct
 * without a tag take the name that follows it. */
const c_type *read_struct(c_reader *in, bool in_typedef, bool *is_transparent);

#endif
