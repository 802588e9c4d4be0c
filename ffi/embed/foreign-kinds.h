/* The kinds of object that the foreign interface saves in an image. */
#ifndef FFI_EMBED_FOREIGN_KINDS_H
#define FFI_EMBED_FOREIGN_KINDS_H

#include "runtime/image/kind.h"

extern const image_kind foreign_kinds[];

#endif
