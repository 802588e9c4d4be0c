/* Scans Scheme frames precisely, and a thread's other state word by word. */
#include "runtime/vm/stack/roots.h"

#include "runtime/vm/stack/stack.h"
#include "runtime/vm/state/fiber-table.h"

enum { ROOTS_AT_A_TIME = 128 };

typedef struct {
    value items[ROOTS_AT_A_TIME];
    size_t count;
} root_batch;

static void flush(root_batch *batch) {
    foster_push_roots(batch->items, batch->items + batch->count);
    batch->count = 0;
}

static void add_roots(root_batch *batch, const value *slots, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (is_heap_value(slots[i])) {
            batch->items[batch->count++] = slots[i];
        }
        if (batch->count == ROOTS_AT_A_TIME) {
            flush(batch);
        }
    }
}

/* A frame's first slot keeps its code alive, so the return address that points into that code need
 * not be reported. */
static bool add_frame(const frame *pruned, void *batch) {
    add_roots(batch, pruned->fp, pruned->size);
    return true;
}

static void add_entry(root_batch *batch, const vm_entry *entry) {
    foster_push_roots(entry, &entry->base);
    for (const activation *self = entry->current; self != NULL; self = outer_in_entry(self)) {
        const saved_registers *saved = &self->run.saved;
        foster_push_roots(self, self + 1);
        if (saved->fp != NULL) {
            prune_frames(top_frame(self), add_frame, batch);
        }
        if (saved->window != NULL) {
            add_roots(batch, saved->window, window_size(saved->count));
        }
    }
}

void push_thread_roots(const vm_thread *thread) {
    /* The thread trims its own Scheme stack when it serves this request; see serve_poll. */
    if (thread->open != NULL && stack_is_oversized(thread->open->current)) {
        foster_thread_request(thread->record, REQUEST_WIPE_STACK);
    }
    foster_push_roots(thread, thread + 1);
    root_batch batch;
    batch.count = 0;
    const vm_entry *const lists[] = {thread->open, thread->dormant};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const vm_entry *each = lists[i]; each != NULL; each = each->next) {
            add_entry(&batch, each);
        }
    }
    flush(&batch);
}

void push_fiber_roots(void) {
    root_batch batch;
    batch.count = 0;
    for (const vm_entry *each = NULL; (each = next_fiber_entry(each)) != NULL;) {
        add_entry(&batch, each);
    }
    flush(&batch);
}
