/* A callback is a Scheme procedure behind a plain C function pointer. This is its object in the
 * collected heap. See make.h, run.h, recover.h and release.h for what is done with one. */
#ifndef FFI_CALLBACK_CALLBACK_H
#define FFI_CALLBACK_CALLBACK_H

#include "ffi/data/callable.h"

typedef void (*c_code)(void);

typedef enum {
    CALLBACK_UNTIL_RELEASED,
    CALLBACK_FOR_ONE_CALL, /* until the first foreign call that it is passed to returns */
    CALLBACK_FOR_ONE_USE   /* until C first calls it */
} callback_lifetime;

/* A failed call, as a user may ask about it. The record never changes. Most records are in the
 * collected heap. The others are static, and have only a status and that status's text. */
typedef struct {
    foster_status status;
    const char *message;
    value condition; /* what was raised; for an exit or an escape, a condition that says so */
} callback_failure;

/* Once a callback has started, only `head.released`, `entered_code` and `last_failure` change. */
typedef struct {
    callback_head head;
    value target;           /* a procedure, or the cell of a variable that has one */
    const value *procedure; /* points to `target`, or to that cell's contents */
    callback_lifetime lifetime;
    bool converts_floats; /* a parameter may contain a floating-point number */
    int64_t time_limit;
    struct sandbox *sandbox; /* that its calls run in, and that it is a handle of; or NULL */

    /* A code object whose way in from C suits this callback, or NULL; see way-in.h. */
    const void *entered_code;

    /* NULL means that C gets zero. The trampoline has a copy of the fallback, but a running call
     * uses this field: once the callback is released, the trampoline may be reused and its copy
     * replaced. */
    const struct fallback *fallback;
    value fallback_procedure;

    value declared_fallback;              /* before it was converted; kept for images */
    size_t queue_length;                  /* before it was rounded up; kept for images */
    const callback_failure *last_failure; /* stored with release order, loaded with acquire */
    struct trampoline *trampoline;
    struct call_queue *queue; /* NULL unless it is a queued c_callback */
} c_callback;

static inline bool is_callback(value v) {
    return is_kind(v, KIND_CALLBACK);
}

/* The table in ROOT_CALLBACKS keeps each unreleased callback alive, under this key for its function
 * pointer. No two of those pointers are within four bytes of each other. */
static inline value callback_key(uintptr_t address) {
    return make_fixnum((intptr_t)(address >> 2));
}

/* The function pointer that C calls. */
c_code callback_code(value object);

/* This world's unreleased callback that has that function pointer, or ABSENT. */
value callback_at(const context *cx, c_code function);

/* The procedure that a call would run now; ABSENT if the target is an unbound variable. */
value callback_procedure(value object);

/* How many calls the callback's queue has dropped; 0 if it has no queue. */
uint64_t callback_dropped(value object);

/* Sets the callback's `last_failure`, and returns the one that it replaces. */
const callback_failure *callback_swap_failure(c_callback *self, const callback_failure *latest);

/* The callback's latest failure on any thread, or NULL. `clear` also forgets that failure. */
const callback_failure *callback_last_failure(value object, bool clear);

#endif
