/* A returned_text is the malloc'd copy that C gets when a callback returns text as `const char *`.
 * The copy lasts while its *source*, the string or bytevector that was returned, is reachable and
 * unchanged. In any case it lasts for the thread's next RECENT_RESULTS such results, even across a
 * shutdown. It is reference-counted.
 *
 * data/string-cache.h makes copies too, but those are in the collected heap and end with the
 * world. */
#ifndef FFI_CALLBACK_RETURNED_TEXT_H
#define FFI_CALLBACK_RETURNED_TEXT_H

#include "runtime/value/context.h"

enum { RECENT_RESULTS = 256 };

typedef struct returned_text returned_text;

/* Finds or makes the copy of `source`, whose text is now the `size` bytes at `bytes`. The caller
 * gets a reference to it. Returns NULL, with a condition stored, on failure. */
returned_text *returned_text_of(context *cx, value source, const void *bytes, size_t size);

/* ---- These work in any state, even with no world ---- */

void returned_text_retain(returned_text *self);

/* Drops a reference, and frees the text with the last one. `self` may be NULL. */
void returned_text_release(returned_text *self);

/* Moves the caller's reference to this thread's ring of recent results, and returns the text, which
 * ends with a NUL. Returns NULL for want of memory. */
const char *returned_text_give(returned_text *self);

#endif
