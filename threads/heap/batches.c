/* Drops and enumerates the threads' batches. allocate/slow-path.c refills them. */
#include "threads/heap/batches.h"

#include "threads/safepoint/thread-list.h"

#include <string.h>

_Atomic uint32_t batch_drops;
atomic_bool batches_were_taken;

void batches_note_taken(thread_record *r) {
    if (!r->has_batches) {
        r->has_batches = true;
        batches_were_taken = true;
    }
}

void batches_drop(thread_record *r) {
    if (r->has_batches) {
        r->has_batches = false;
        r->batches_ahead = 0;
        memset(r->head.scanned, 0, sizeof r->head.scanned);
        memset(r->head.pointer_free, 0, sizeof r->head.pointer_free);
        memset(r->slow_batches, 0, sizeof r->slow_batches);
    }
}

void batches_drop_all(void) {
    batch_drops++;
    batches_were_taken = false;
    for (thread_record *r = thread_list_first; r != NULL; r = r->next) {
        batches_drop(r);
    }
}

static void for_each_of(void *const *batches, size_t count, void (*use)(void *const *batch)) {
    for (size_t i = 0; i < count; i++) {
        use(batches[i]);
    }
}

void batches_for_each(void (*use)(void *const *batch)) {
    for (const thread_record *r = thread_list_first; r != NULL; r = r->next) {
        if (r->has_batches) {
            for_each_of(r->head.pointer_free, FOSTER_BATCH_CLASSES, use);
            for_each_of(r->head.scanned, FOSTER_BATCH_CLASSES, use);
            for_each_of(r->slow_batches[false], SIZE_CLASSES, use);
            for_each_of(r->slow_batches[true], SIZE_CLASSES, use);
        }
    }
}
