/* Reads one top-level declaration at a time. */
#ifndef FFI_PARSE_TOP_LEVEL_H
#define FFI_PARSE_TOP_LEVEL_H

#include "ffi/parse/declarator.h"

/* A reader of a bytevector, before its first token. */
c_reader open_reader(context *cx, c_scope *scope, value text);

/* Moves to the next declaration, and reads it. It ends with the declaration's last token as the
 * current one, so that a failure is always that declaration's own. Returns false at the end of the
 * text, and after a failure. */
bool read_next_declaration(c_reader *in);

/* Stores the condition for a reader that has failed, and returns FAILED. */
value report_failure(const c_reader *in);

/* The names in a list such as a reader's `declared`, from the earliest on, and each once. */
value names_in_order(context *cx, value declared);

/* Makes a declarator that has a name into the declaration of a function or a variable. */
void describe_symbol(const c_scope *scope, c_specified *symbol);

#endif
