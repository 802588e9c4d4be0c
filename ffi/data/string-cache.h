/* Copies of strings, for C, that last as long as the strings do. */
#ifndef FFI_DATA_STRING_CACHE_H
#define FFI_DATA_STRING_CACHE_H

#include "runtime/value/context.h"

/* As string_to_c, but the string keeps its copy alive, and gives the same one until it changes. */
char *lasting_text(context *cx, value source);

#endif
