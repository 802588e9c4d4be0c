/* Gives bdwgc the roots of a collection. */
#include "threads/collector/roots.h"

#include "threads/base/library.h"
#include "threads/bdwgc/static-data.h"
#include "threads/heap/ephemeron.h"
#include "threads/heap/finalizer.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/thread-list.h"

void foster_push_roots(const void *low, const void *high) {
    if ((uintptr_t)low < (uintptr_t)high) {
        GC_push_all_eager((void *)low, (void *)high);
    }
}

static void push_thread(thread_record *r, const foster_embedder *embedder) {
    for (const span *s = &r->span; s != NULL; s = s->outer) {
        foster_push_roots(s->low, s->high);
    }
    if (r->stage == STAGE_BUILT && embedder->push_thread_roots != NULL) {
        embedder->push_thread_roots(&r->head);
    }
}

void roots_push(bool includes_ephemerons) {
    static_data_push_roots();
    const foster_embedder *embedder = atomic_load(&the_embedder);
    if (embedder == NULL) {
        return;
    }
    for (thread_record *r = thread_list_first; r != NULL; r = r->next) {
        push_thread(r, embedder);
    }
    if (embedder->push_global_roots != NULL) {
        embedder->push_global_roots();
    }
    finalizers_push_roots();
    if (includes_ephemerons) {
        ephemerons_push_roots();
    }
}
