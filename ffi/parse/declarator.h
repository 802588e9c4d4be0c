/* A C type is written as specifiers, which give a base type (specifiers.h), and then a declarator,
 * which derives another from it and may name it. Each function returns false once the reader has
 * failed. */
#ifndef FFI_PARSE_DECLARATOR_H
#define FFI_PARSE_DECLARATOR_H

#include "ffi/parse/token.h"

/* What specifiers say, and then what a declarator makes of that. */
typedef struct c_specified {
    c_declaration declared; /* it has no kind, and its name is #f until a declarator gives one */
    c_attributes attributes;
    bool is_typedef, is_static;
} c_specified;

/* Reads a declarator, and applies it to `base`. */
bool read_declarator(c_reader *in, const c_specified *base, c_specified *out);

/* Gives the type any alignment that its attributes ask for, as a typedef does. */
bool align_type(c_reader *in, c_specified *typed);

/* Reads specifiers and an abstract declarator, as in a cast. It is the reader's hook `read_type`.
 */
bool read_type_name(c_reader *in, c_declaration *out);

#endif
