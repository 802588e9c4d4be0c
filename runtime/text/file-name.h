/* Converts file names, which are any bytes, to strings and back without loss.
 *
 * A byte that is not part of any UTF-8 becomes an *escape*: the private-use character U+10FE00 plus
 * the byte. So does each byte of an escape that is in the name itself. Only bytes from 128 up have
 * escapes, so none can hide a slash or a NUL. */
#ifndef RUNTIME_TEXT_FILE_NAME_H
#define RUNTIME_TEXT_FILE_NAME_H

#include "runtime/value/string.h"

/* NULL, with a condition stored, if the string holds a NUL. */
char *file_name_to_c(context *cx, value name);

value file_name_from_c(context *cx, const char *name);

#endif
