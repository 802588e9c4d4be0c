/* Finalizers: a queue of unreachable objects, from which a thread of the runtime's takes them.
 *
 * bdwgc has one set of finalizer settings for the whole process, and those belong to the host. So
 * the finalizer that bdwgc is given only queues the object, and may run wherever bdwgc likes. */
#include "threads/heap/finalizer.h"

#include "threads/bdwgc/access.h"
#include "threads/bdwgc/allocation-audit.h"
#include "threads/os/bdwgc.h"

/* One call of foster_finalizer_add, as a scanned heap object. bdwgc treats it as a root, so it must
 * not point to the object that it watches until it is queued. */
typedef struct finalizer_entry {
    struct finalizer_entry *next; /* in the queue */
    struct finalizer_entry *also; /* an earlier entry for the same object */
    void *data;
    char *object;  /* the object's start; NULL until the entry is queued */
    size_t offset; /* from the object's start to the embedder's pointer, which may be tagged */
} finalizer_entry;

/* An entry is queued once, and not reused while a thread can see it, so there is no ABA problem. */
static finalizer_entry *_Atomic queued;
static _Atomic uint32_t arrivals;

void finalizers_push_roots(void) {
    GC_push_all_eager((void *)&queued, (void *)(&queued + 1));
}

/* bdwgc's finalizer for the object at `base`. */
static void GC_CALLBACK queue_entries(void *base, void *latest) {
    for (finalizer_entry *entry = latest, *earlier = NULL; entry != NULL; entry = earlier) {
        earlier = entry->also;
        entry->also = NULL;
        entry->object = base;
        entry->next = atomic_load(&queued);
        while (!atomic_compare_exchange_weak(&queued, &entry->next, entry)) {
        }
    }
    atomic_fetch_add(&arrivals, 1);
    foster_wake_all(&arrivals);
}

typedef struct {
    char *object;
    finalizer_entry *entry;
    bool done;
} add_call;

static void register_entry(void *data) {
    static audited_table finalizers = {.entry_size = 8 * sizeof(void *)};
    add_call *call = data;
    char *base = GC_base(call->object);
    if (base == NULL) {
        return;
    }
    call->entry->offset = (size_t)(call->object - base);
    /* bdwgc stores the object's previous entry, or NULL, in `earlier`, under its lock. If it has no
     * memory it stores nothing, so `earlier` starts with a value that cannot be an entry. */
    void *earlier = call;
    GC_register_finalizer_no_order(base, queue_entries, call->entry, NULL, &earlier);
    audit_note_entry(&finalizers);
    call->done = earlier != call;
    call->entry->also = call->done ? earlier : NULL;
}

bool foster_finalizer_add(foster_thread *thread, void *object, void *data) {
    add_call call = {object, foster_allocate(thread, sizeof(finalizer_entry)), false};
    if (call.entry != NULL) {
        call.entry->data = data;
        access_run_from_managed(record_of(thread), register_entry, &call);
    }
    return call.done;
}

bool foster_finalizer_take(void **object, void **data) {
    finalizer_entry *entry = atomic_load(&queued);
    while (entry != NULL && !atomic_compare_exchange_weak(&queued, &entry, entry->next)) {
    }
    if (entry != NULL) {
        *object = entry->object + entry->offset;
        *data = entry->data;
    }
    return entry != NULL;
}

foster_wait_result foster_finalizer_wait(foster_thread *thread, int64_t deadline) {
    uint32_t seen = atomic_load(&arrivals);
    return atomic_load(&queued) != NULL ? FOSTER_WAIT_WOKEN
                                        : foster_thread_wait(thread, &arrivals, seen, deadline);
}
