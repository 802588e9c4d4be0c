/* The grammar of a C type: specifiers, which give a base type, and a declarator, which derives
 * another from it and may name it. Each function returns false once the reader has failed. */
#ifndef FFI_TYPES_DECLARATOR_H
#define FFI_TYPES_DECLARATOR_H

#include "ffi/types/token.h"

/* Reads the specifiers into `base`. `in_typedef` lets a struct without a tag take the name that
 * follows it. */
bool read_specifiers(c_reader *in, bool in_typedef, c_declaration *base);

/* Reads a declarator, and applies it to `base`. `out` gets no kind, and its name is #f if the
 * declarator is abstract. */
bool read_declarator(c_reader *in, const c_declaration *base, c_declaration *out);

/* Reads specifiers and an abstract declarator, as in a cast. */
const c_type *read_type_name(c_reader *in);

#endif
