/* The stack as pthread_getattr_np reports it. Each system that has the call gets it wrong in its
 * own way, which that system's file corrects. */
#ifndef THREADS_OS_GETATTR_H
#define THREADS_OS_GETATTR_H

#include "threads/os/sys.h"

#include <pthread.h>

/* Stores the calling thread's stack, and the size of its guard unless `guard` is NULL. */
static inline bool reported_bounds(foster_stack *out, size_t *guard) {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) {
        return false;
    }
    void *low = NULL;
    size_t size = 0;
    bool found = pthread_attr_getstack(&attributes, &low, &size) == 0 &&
                 (guard == NULL || pthread_attr_getguardsize(&attributes, guard) == 0);
    pthread_attr_destroy(&attributes);
    if (found) {
        *out = (foster_stack){low, (char *)low + size};
    }
    return found;
}

#endif
