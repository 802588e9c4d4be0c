/* Drops and enumerates the threads' batches. allocate/slow-path.c refills them. */
#include "threads/heap/batches.h"

#include "threads/safepoint/thread-list.h"

#include <string.h>

_Atomic uint32_t batch_drops;

void batches_drop(thread_record *r) {
    if (r->has_batches) {
        r->has_batches = false;
        memset(r->head.scanned, 0, sizeof r->head.scanned);
        memset(r->head.pointer_free, 0, sizeof r->head.pointer_free);
        memset(r->batch_caches, 0, sizeof r->batch_caches);
    }
}

void batches_drop_all(void) {
    batch_drops++;
    for (thread_record *r = thread_list_first; r != NULL; r = r->next) {
        batches_drop(r);
    }
}

static void for_each_in_class(const batch_cache *cache, void *const *inline_batch,
                              void (*use)(void *const *batch)) {
    use(inline_batch);
    use(cache->batch);
    for (void *const *spare = cache->spares; spare != NULL; spare = spare[1]) {
        use(spare);
    }
}

void batches_for_each(void (*use)(void *const *batch)) {
    for (const thread_record *r = thread_list_first; r != NULL; r = r->next) {
        for (size_t class = 0; r->has_batches && class < SIZE_CLASSES; class ++) {
            bool wide = class >= FOSTER_BATCH_CLASSES;
            for_each_in_class(&r->batch_caches[false][class],
                              wide ? NULL : r->head.pointer_free[class], use);
            for_each_in_class(&r->batch_caches[true][class], wide ? NULL : r->head.scanned[class],
                              use);
        }
    }
}
