/* Reads source code: data, with the places where they stood. */
#ifndef RUNTIME_TEXT_SOURCE_H
#define RUNTIME_TEXT_SOURCE_H

#include "runtime/text/source-map.h"

/* Each reads all the forms of a UTF-8 text as a list, and notes their places, and the places of
 * all that is in them, in the map. Literal strings, vectors and bytevectors come back immutable.
 * `name` becomes the positions' file. */
value read_source(context *cx, const char *text, size_t size, value name, bool fold_case,
                  value source_map);
value read_source_file(context *cx, value path, bool fold_case, value source_map);

/* read_source for a text and a name that are C strings. A `source_map` of FAILED passes through. */
value read_named_text(context *cx, const char *name, const char *text, value source_map);

/* Whether the string names a file that read_source_file could try. */
bool source_file_exists(context *cx, value path);

#endif
