/* Adds to the folders where libraries are sought. */
#ifndef FFI_EMBED_LIBRARY_PATH_H
#define FFI_EMBED_LIBRARY_PATH_H

#include "runtime/value/context.h"

/* Puts a string last on the path, unless it is there. False if the heap is full, or if `folder` is
 * FAILED. */
bool library_path_add(context *cx, value folder);

#endif
