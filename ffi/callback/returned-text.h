/* Loans: the malloc'd copies that C gets for a `const char *` result. A copy lasts while its string
 * is reachable and unchanged, and for its thread's next RECENT_RESULTS, through a shutdown too. */
#ifndef FFI_CALLBACK_RETURNED_TEXT_H
#define FFI_CALLBACK_RETURNED_TEXT_H

#include "runtime/value/context.h"

enum { RECENT_RESULTS = 256 };

typedef struct loan loan;

/* The loan of the object `source`, whose text is now the `size` bytes at `bytes`. The caller gets a
 * reference to it; or NULL, with a condition stored. */
loan *loan_of(context *cx, value source, const void *bytes, size_t size);

/* The rest work in any state. */

void loan_retain(loan *self);
void loan_release(loan *self);

/* Passes the caller's reference to this thread's recent results, and gives the text, which ends
 * with a NUL. NULL for want of memory. */
const char *loan_give(loan *self);

#endif
