/* Callbacks: Scheme procedures behind plain C function pointers. */
#ifndef FFI_CALLBACK_CALLBACK_H
#define FFI_CALLBACK_CALLBACK_H

#include "runtime/value/heap.h"

typedef void (*c_code)(void);

typedef enum {
    CALLBACK_UNTIL_RELEASED,
    CALLBACK_FOR_ONE_CALL, /* until the first foreign call that it is passed to returns */
    CALLBACK_FOR_ONE_USE   /* until C first calls it */
} callback_lifetime;

/* Start from CALLBACK_DEFAULTS. */
typedef struct {
    callback_lifetime lifetime;
    int64_t time_limit;       /* of each call, in nanoseconds, or 0 for none */
    value fallback;           /* converted as a result would be; ABSENT is zero */
    value fallback_procedure; /* given the condition and the arguments; or #f */
    size_t queue_length;      /* 0 for a callback that runs on its caller's thread */
} callback_options;

#define CALLBACK_DEFAULTS ((callback_options){CALLBACK_UNTIL_RELEASED, 0, ABSENT, FALSE_VALUE, 0})

/* `type` is a function type or a pointer to one, or the text of either. `target` is a procedure, or
 * a cell that is read at each call. The callback is a root until it is released. */
value make_callback(context *cx, value type, value target, const callback_options *options);

/* The same in two steps, for a callback that its own target reaches. An idle one is as if released.
 */
value make_idle_callback(context *cx, value type);
value start_callback(context *cx, value idle, value target, const callback_options *options);

/* The target and the options that it was made with. */
value callback_recipe(value object, callback_options *options);

static inline bool is_callback(value v) {
    return is_kind(v, KIND_CALLBACK);
}

c_code callback_code(value object);

/* What a call would run now; ABSENT if that is an unbound variable's value. */
value callback_procedure(value object);

/* The callback of this world that has that code and is not released, or ABSENT. */
value callback_at(const context *cx, c_code function);

/* False, with no condition stored, if it was released before. Running calls finish. */
bool callback_release(context *cx, value object);

/* How many calls its queue has dropped; 0 if it has none. */
uint64_t callback_dropped(value object);

/* Releases it if it lives for one call. */
void callback_call_ended(context *cx, value object);

/* Never changed once made. It is in the collected heap, or static when that was full. */
typedef struct {
    foster_status status;
    const char *message;
    value condition; /* what was raised; for an exit or an escape, a condition that says so */
} callback_failure;

/* The latest failure on any thread since it was last cleared, or NULL. */
const callback_failure *callback_last_failure(value object, bool clear);

#endif
