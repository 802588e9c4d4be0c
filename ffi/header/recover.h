/* Goes on past a header's declaration that the parser has refused. */
#ifndef FFI_HEADER_RECOVER_H
#define FFI_HEADER_RECOVER_H

#include "ffi/parse/token.h"

/* Moves from just before the declaration to its last token. The names that it seems to declare get
 * the parser's problem as theirs. */
void skip_declaration(c_reader *in, const char *problem);

#endif
