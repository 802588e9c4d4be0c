/* Gives bdwgc the roots of a collection. */
#include "threads/collector/roots.h"

#include "threads/base/library.h"
#include "threads/bdwgc/static-data.h"
#include "threads/heap/ephemeron.h"
#include "threads/heap/finalizer.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/thread-list.h"

/* During roots_visit, what takes the roots in place of bdwgc. */
static struct {
    void (*visit)(const void *word, void *data);
    void *data;
} visitor;

/* Sanitizers are off, since a span includes its frames' red zones. */
__attribute__((no_sanitize("address", "thread"))) static void visit_words(const void *low,
                                                                          const void *high) {
    const uintptr_t first = ((uintptr_t)low + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
    for (uintptr_t at = first; at + sizeof(void *) <= (uintptr_t)high; at += sizeof(void *)) {
        visitor.visit(*(void *const volatile *)at, visitor.data);
    }
}

/* The push is eager, since light code may change the words as soon as it resumes. */
void foster_push_roots(const void *low, const void *high) {
    if (visitor.visit != NULL) {
        visit_words(low, high);
    } else if ((uintptr_t)low < (uintptr_t)high) {
        GC_push_all_eager((void *)low, (void *)high);
    }
}

static void push_runtime_roots(const foster_embedder *embedder, bool includes_spans) {
    for (thread_record *r = thread_list_first; r != NULL; r = r->next) {
        for (const span *s = &r->span; includes_spans && s != NULL; s = s->outer) {
            foster_push_roots(s->low, s->high);
        }
        if (r->stage == STAGE_BUILT && embedder->push_thread_roots != NULL) {
            embedder->push_thread_roots(&r->head);
        }
    }
    if (embedder->push_global_roots != NULL) {
        embedder->push_global_roots();
    }
}

static void push_adapter_objects(void) {
    for (const thread_record *r = thread_list_first; r != NULL; r = r->next) {
        foster_push_roots(&r->adapter_object, &r->adapter_object + 1);
    }
}

void roots_push(bool includes_ephemerons) {
    static_data_push_roots();
    if (atomic_load(&the_adapter) != NULL) {
        push_adapter_objects();
    }
    const foster_embedder *embedder = atomic_load(&the_embedder);
    if (embedder == NULL) {
        return;
    }
    push_runtime_roots(embedder, true);
    finalizers_push_roots();
    if (includes_ephemerons) {
        ephemerons_push_roots();
    }
}

void roots_visit(bool includes_spans, void (*visit)(const void *word, void *data), void *data) {
    visitor.visit = visit;
    visitor.data = data;
    push_runtime_roots(atomic_load(&the_embedder), includes_spans);
    visitor.visit = NULL;
}
