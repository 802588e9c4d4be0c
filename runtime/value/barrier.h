/* The runtime's write barrier. Light code (see light.h) runs while the collector marks, so before
 * it overwrites a pointer in a heap object it *logs* the old one, which the collection then keeps.
 * No safepoint may come between the logging and the store.
 *
 * Most code needs only slot_set and its kin, in value.h, which log by themselves. */
#ifndef RUNTIME_VALUE_BARRIER_H
#define RUNTIME_VALUE_BARRIER_H

#include <foster/threads-inline.h>

/* Declared hidden, so that the compiler reads it without going through the global offset table. */
#ifndef _WIN32
__attribute__((visibility("hidden")))
#endif
extern foster_barrier heap_barrier;

/* Whether a collection is under way. That can begin only at a safepoint. */
static inline bool barrier_is_on(void) {
    return __builtin_expect(foster_barrier_is_on(&heap_barrier), 0);
}

/* Logs a plain C pointer that is about to be overwritten. It need not point into the heap. */
static inline void log_pointer(const void *old) {
    foster_barrier_log(&heap_barrier, old);
}

/* Logs whatever pointers lie in bytes that are about to be overwritten. */
static inline void log_bytes(const void *start, size_t size) {
    foster_barrier_log_range(&heap_barrier, start, size);
}

#endif
