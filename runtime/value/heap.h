/* Allocation in the collected heap. Objects never move, and a pointer to any byte of one keeps it
 * alive from a C local or a scanned object; from malloc'd memory or a static, it does not.
 *
 * Each function returns NULL, with the condition stored, when the heap is full, or when the thread
 * is interrupted while it waits for memory. */
#ifndef RUNTIME_VALUE_HEAP_H
#define RUNTIME_VALUE_HEAP_H

#include "runtime/value/context.h"
#include "runtime/value/object.h"

/* Stores the out-of-memory condition, and returns FAILED. */
value out_of_memory(context *cx);

/* Whether that many bytes are within the heap's limit, were all else garbage. It lets a request
 * that would be met piece by piece fail at once. */
bool heap_could_hold(size_t size);

/* The size of `head` bytes followed by `count` items. If that overflows, a size that no
 * allocation can satisfy. */
static inline size_t array_size(size_t head, size_t count, size_t item) {
    return item != 0 && count > (SIZE_MAX / 2 - head) / item ? SIZE_MAX / 2 : head + count * item;
}

/* For an allocation that has failed, perhaps only because an alarm cut its wait short. */
void *allocate_again(context *cx, size_t size, bool scanned);

/* Zeroed memory that may hold values. */
static inline void *allocate(context *cx, size_t size) {
    void *memory = foster_allocate(cx->thread, size);
    return LIKELY(memory != NULL) ? memory : allocate_again(cx, size, true);
}

/* Memory that is neither zeroed nor scanned. */
static inline void *allocate_bytes(context *cx, size_t size) {
    void *memory = foster_allocate_pointer_free(cx->thread, size);
    return LIKELY(memory != NULL) ? memory : allocate_again(cx, size, false);
}

/* Zeroed memory outside the collected heap, which counts toward the heap limit until it is freed.
 * Any thread may free it, in any state, and NULL too. */
void *allocate_charged(context *cx, size_t size);
void free_charged(void *memory, size_t size);

/* Runs a full collection. The result is #t, #f if collections are inhibited, or FAILED. */
value collect_heap(context *cx);

static inline void *with_header(object_header *object, object_kind kind) {
    if (LIKELY(object != NULL)) {
        *object = header_for(kind);
    }
    return object;
}

/* The same two, with the header filled in. */
static inline void *allocate_object(context *cx, object_kind kind, size_t size) {
    return with_header(allocate(cx, size), kind);
}

static inline void *allocate_byte_object(context *cx, object_kind kind, size_t size) {
    return with_header(allocate_bytes(cx, size), kind);
}

#endif
