/* Weak links and phantom links, which are bdwgc's short and long disappearing links. */
#include "threads/bdwgc/access.h"
#include "threads/bdwgc/allocation-audit.h"
#include "threads/os/bdwgc.h"

typedef struct {
    void **link;
    void *target;
    bool done;
} link_call;

static void register_weak(void *data) {
    static audited_table links = {.entry_size = 4 * sizeof(void *)};
    link_call *call = data;
    void *base = GC_base(call->target);
    GC_unregister_disappearing_link(call->link);
    call->done =
        base == NULL || GC_general_register_disappearing_link(call->link, base) != GC_NO_MEMORY;
    audit_note_entry(&links);
}

bool foster_weak_link(foster_thread *thread, void **link, const void *target) {
    link_call call = {link, (void *)target, false};
    access_run_from_managed(record_of(thread), register_weak, &call);
    return call.done;
}

static void register_phantom(void *data) {
    static audited_table links = {.entry_size = 4 * sizeof(void *)};
    link_call *call = data;
    void *base = GC_base(call->target);
    GC_unregister_long_link(call->link);
    call->done = base == NULL || GC_register_long_link(call->link, base) != GC_NO_MEMORY;
    audit_note_entry(&links);
}

bool foster_phantom_link(foster_thread *thread, void **link, const void *target) {
    link_call call = {link, (void *)target, false};
    access_run_from_managed(record_of(thread), register_phantom, &call);
    return call.done;
}
