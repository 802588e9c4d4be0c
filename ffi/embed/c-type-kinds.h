/* How an image keeps C types. */
#ifndef FFI_EMBED_C_TYPE_KINDS_H
#define FFI_EMBED_C_TYPE_KINDS_H

#include "runtime/image/kind.h"

extern const image_kind c_type_kinds[];

#endif
