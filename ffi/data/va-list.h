/* In Scheme, a va_list is a pointer to a copy of one, in the collected heap. */
#ifndef FFI_DATA_VA_LIST_H
#define FFI_DATA_VA_LIST_H

#include "ffi/data/pointer.h"

/* The Scheme value for a list at the start of a block of the collected heap, which may be NULL. */
value c_va_list_at(context *cx, void *block);

/* The Scheme value of a va_list that C has passed as the argument at `place`. */
value c_va_list_argument(context *cx, const void *place);

/* The word to pass for a va_list. C gets a copy, so the list can be used again; the caller keeps
 * the word alive. NULL, with a condition stored, on failure. */
void *c_va_list_word(context *cx, value list);

#endif
