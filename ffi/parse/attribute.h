/* Attributes, _Alignas and asm labels: together, *annotations*. */
#ifndef FFI_PARSE_ATTRIBUTE_H
#define FFI_PARSE_ATTRIBUTE_H

#include "ffi/parse/token.h"

/* The reader's hook. It reads the annotation that begins with the current token, up to its last
 * one, and adds what that says to `pending`. */
void read_annotation(c_reader *in);

/* Moves what is pending, which is all that came before the current token, to `into`. */
void take_attributes(c_reader *in, c_attributes *into);

/* Whether any would change a type, or how a function is found or called. */
bool has_attributes(const c_attributes *attributes);

/* The type that `mode` and `vector_size` make of a declaration's base type; or NULL. */
const c_type *resize_type(c_reader *in, size_t offset, const c_type *type,
                          const c_attributes *attributes);

#endif
