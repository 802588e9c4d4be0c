/* The heap's limit, and what a failed allocation leaves behind. */
#include "runtime/value/heap.h"

#include <stdlib.h>

value out_of_memory(context *cx) {
    cx->condition = root_get(cx, cx->sandbox_is_full ? ROOT_SANDBOX_FULL : ROOT_OUT_OF_MEMORY);
    cx->sandbox_is_full = false;
    return FAILED;
}

static bool has_alarm(const context *cx) {
    return (atomic_load_explicit(&cx->thread->request, memory_order_relaxed) & REQUEST_ALARM) != 0;
}

void *allocate_again(context *cx, size_t size, bool scanned) {
    while (has_alarm(cx)) {
        if (!safepoint(cx)) {
            return NULL;
        }
        void *memory = foster_allocate_slowly(cx->thread, size, scanned);
        if (memory != NULL) {
            return memory;
        }
    }
    out_of_memory(cx);
    return NULL;
}

void *allocate_charged(context *cx, size_t size) {
    const bool charged = foster_thread_charge(cx->thread, size);
    void *memory = charged ? calloc(1, size) : NULL;
    if (memory == NULL) {
        foster_threads_refund(charged ? size : 0);
        out_of_memory(cx);
    }
    return memory;
}

void free_charged(void *memory, size_t size) {
    if (memory != NULL) {
        free(memory);
        foster_threads_refund(size);
    }
}

value collect_heap(context *cx) {
    while (!foster_thread_collect(cx->thread)) {
        if (!has_alarm(cx)) {
            return FALSE_VALUE;
        }
        if (!safepoint(cx)) {
            return FAILED;
        }
    }
    return TRUE_VALUE;
}

bool heap_could_hold(size_t size) {
    enum { NOT_WORTH_ASKING = 1 << 20 };
    if (size < NOT_WORTH_ASKING) {
        return true;
    }
    foster_threads_statistics heap = {.size = sizeof heap};
    return foster_threads_get_statistics(&heap) != FOSTER_OK || size <= heap.max_heap_size;
}
