/* How environments and libraries store their bindings. Each is three parts: an identifier; a
 * built-in library or #f; and then that library's name for it, or else the cell or macro. An import
 * of a built-in library so loads nothing until it is used. */
#ifndef RUNTIME_IMAGE_BINDINGS_H
#define RUNTIME_IMAGE_BINDINGS_H

#include "runtime/image/reader.h"
#include "runtime/image/writer.h"

enum { PARTS_PER_BINDING = 3 };

void put_binding(image_writer *out, value identifier, value binding);

/* The cell, macro or promise that the three parts stand for; or FAILED. */
value binding_from(image_reader *in, const value *parts);

/* Like put, but for an old environment of a reloaded library it saves the current one. */
void put_scope(image_writer *out, value scope);

#endif
