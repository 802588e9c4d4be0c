/* What the expander keeps in the world. */
#ifndef RUNTIME_COMPILE_STATE_H
#define RUNTIME_COMPILE_STATE_H

#include "runtime/value/vector.h"

/* The slots of the vector in ROOT_EXPANDER. None changes once the world has started. */
typedef enum {
    STATE_FOUND_LIBRARIES,   /* a table, by key, of those that are built in or in files */
    STATE_DEFINED_LIBRARIES, /* the same, of those that define-library made at top level */
    STATE_LOADING,           /* a parameter: the library that is being loaded, or #f */
    STATE_CALL_DEPTH,        /* a parameter: how many calls from the expander are under way */
    STATE_PRIMITIVES,        /* the environment of (foster private primitives) */
    STATE_TOP_LEVEL_SYNTAX,  /* what every environment starts with, a list of (name . macro) */
    STATE_COUNT
} state_slot;

static inline value state_get(const context *cx, state_slot slot) {
    return vector_ref(root_get(cx, ROOT_EXPANDER), slot);
}

#endif
