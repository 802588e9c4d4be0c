/* The tags of structs, unions and enums. A scope has them among its names, as |struct stat| and the
 * like. */
#ifndef FFI_PARSE_TAG_H
#define FFI_PARSE_TAG_H

#include "ffi/parse/token.h"

/* The scope's name for a tag, or FAILED. `keyword` is TOKEN_STRUCT, TOKEN_UNION or TOKEN_ENUM. It
 * fails if the scope has defined the tag under another keyword. */
value key_of_tag(c_reader *in, int keyword, const c_token *tag);

/* The struct or union that a tag refers to, where it is not being defined; or NULL. */
const c_type *mentioned_type(c_reader *in, int keyword, const c_token *tag);

/* The one that a definition is for, which is the scope's own; or NULL. */
const c_type *type_to_define(c_reader *in, int keyword, const c_token *tag);

/* The same in `typedef struct { ... } name`, where the current token serves as a tag would. */
const c_type *typedef_to_define(c_reader *in, int keyword);

#endif
