/* Making a callback, and the options that one may have. */
#ifndef FFI_CALLBACK_MAKE_H
#define FFI_CALLBACK_MAKE_H

#include "ffi/callback/callback.h"

/* Start from CALLBACK_DEFAULTS. */
typedef struct {
    callback_lifetime lifetime;
    int64_t time_limit;       /* for each call, in nanoseconds; 0 for none */
    value fallback;           /* converted as a result would be; ABSENT means zero */
    value fallback_procedure; /* is called with the condition and the arguments; #f for none */
    size_t queue_length;      /* 0 for a callback that runs on its caller's thread */
    struct sandbox *sandbox;  /* that its calls run in, or NULL */
} callback_options;

#define CALLBACK_DEFAULTS                                            \
    ((callback_options){CALLBACK_UNTIL_RELEASED, .fallback = ABSENT, \
                        .fallback_procedure = FALSE_VALUE})

/* Makes a callback, which is a root until it is released. `type` is a function type, or NULL
 * after a failure. `target` is a procedure, or a cell that is read at each call. */
value make_callback(context *cx, const c_type *type, value target, const callback_options *options);

/* make_callback in two steps, for loading an image in which a callback's target refers to the
 * callback. Between the steps the callback is *idle*, and behaves as if it had been released. */
value make_idle_callback(context *cx, const c_type *function);
value start_callback(context *cx, value idle, value target, const callback_options *options);

/* Returns the target that the callback was made with, and fills in its options. */
value callback_target_and_options(value object, callback_options *options);

#endif
