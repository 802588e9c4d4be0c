/* What may stand between declarations, members or enumerators: #define and _Static_assert. */
#ifndef FFI_PARSE_DIRECTIVE_H
#define FFI_PARSE_DIRECTIVE_H

#include "ffi/parse/token.h"

/* Declares a name in the reader's scope. If Scheme can have it, the reader notes it. */
bool declare_noted(c_reader *in, const c_declaration *declaration);

/* Reads what a macro expands to, and sets `out` to that meaning. The name and the source of `out`
 * stay as they are. The expansion ends at the end of a #define's line, or at an '@'. */
bool read_expansion(c_reader *in, c_declaration *out);

/* Makes it a declaration of a macro with parameters. */
void describe_function_macro(c_declaration *out);

/* Reads any #defines that come next. */
void read_defines(c_reader *in);

/* Reads an assertion up to its semicolon, if one comes next, and says whether one did. */
bool read_static_assertion(c_reader *in);

#endif
