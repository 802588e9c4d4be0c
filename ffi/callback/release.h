/* Releasing a callback, after which C gets only its fallback. */
#ifndef FFI_CALLBACK_RELEASE_H
#define FFI_CALLBACK_RELEASE_H

#include "runtime/value/context.h"

/* Releases the callback. Calls that are running finish. Returns false, with no condition stored, if
 * it had been released already. */
bool callback_release(context *cx, value object);

/* For a callback that was passed to a foreign call that is now over: releases it if its lifetime is
 * CALLBACK_FOR_ONE_CALL. */
void callback_call_ended(context *cx, value object);

#endif
