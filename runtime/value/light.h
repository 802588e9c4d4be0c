/* *Light* code runs on while the collector marks; all other code waits for the collection to end.
 * The interpreter is light, and so are callbacks, foreign functions, each LIGHT_PRIMITIVE, and all
 * that these call. Such code must:
 *
 * - overwrite a pointer in a heap object only through the barrier (barrier.h). Scheme stacks,
 *   activations, entries and C locals are roots, and need none;
 * - read weak references and weak entries only with weak_target and the functions of table-entry.h;
 * - take no heap pointer from memory that the collector's snapshot of the roots leaves out, such as
 *   malloc'd memory or a static, unless a root is known to keep the same object alive;
 * - call code that has not been checked for these rules only between end_light and restore_light.
 *
 * One rule binds all code, light or not: while it owns a foster_lock that light code takes, it must
 * not allocate, nor do anything else that may wait for a collection. Light code that wanted the
 * lock would wait as long. */
#ifndef RUNTIME_VALUE_LIGHT_H
#define RUNTIME_VALUE_LIGHT_H

#include "runtime/value/context.h"

/* These two say whether the thread was light before, for restore_light. end_light waits for any
 * collection that is under way, and so is a safepoint. */
static inline bool begin_light(const context *cx) {
    const bool was_light = foster_thread_is_light(cx->thread);
    foster_thread_begin_light(cx->thread);
    return was_light;
}

static inline bool end_light(const context *cx) {
    const bool was_light = foster_thread_is_light(cx->thread);
    foster_thread_end_light(cx->thread);
    return was_light;
}

/* Undoes begin_light or end_light. A safepoint. */
static inline void restore_light(const context *cx, bool was_light) {
    if (was_light) {
        foster_thread_begin_light(cx->thread);
    } else {
        foster_thread_end_light(cx->thread);
    }
}

#endif
