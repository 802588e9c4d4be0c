/* Saves the scopes of C names as their history, and makes them again by repeating that. These are
 * the functions of four kinds of object in foreign-kinds.c. */
#ifndef FFI_EMBED_C_HISTORY_H
#define FFI_EMBED_C_HISTORY_H

#include "runtime/image/kind.h"

void save_c_scope(image_writer *out, value object);
value make_empty_c_scope(image_reader *in, stored_object stored);

void save_c_header(image_writer *out, value object);
value read_c_header_again(image_reader *in, stored_object stored);

void save_c_history(image_writer *out, value object);
value repeat_c_history(image_reader *in, stored_object stored);

/* Version 1 had one scope, and a list of its texts. */
value declare_texts_of_version_1(image_reader *in, stored_object stored);

#endif
