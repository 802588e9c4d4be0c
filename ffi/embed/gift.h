/* Charges a sandbox for the values that the host passes in. It did not allocate them, but may keep
 * them. */
#ifndef FFI_EMBED_GIFT_H
#define FFI_EMBED_GIFT_H

#include "runtime/vm/state/entry.h"

#include <foster/foster.h>

/* The slow path of receive_gift. */
bool receive_gift_slowly(context *cx, foster_ref ref, value contents);

/* Call this for each reference whose value the running code is given. False, with a condition
 * stored, if that code is in a sandbox which turns out to be past its limit. */
static inline bool receive_gift(context *cx, foster_ref ref, value contents) {
    return !is_heap_value(contents) || current_activation(cx)->sandbox == NULL ||
           receive_gift_slowly(cx, ref, contents);
}

#endif
