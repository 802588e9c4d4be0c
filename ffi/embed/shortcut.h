/* A *shortcut* serves a simple call of the embedding API without opening an entry. The thread is
 * managed and light meanwhile, and reaches no safepoint. A shortcut either succeeds, or gives up
 * with nothing changed; the caller then makes a request, which deals with every other case.
 *
 * A function with a shortcut should make no call but a tail call. Then it need save no registers.
 */
#ifndef FFI_EMBED_SHORTCUT_H
#define FFI_EMBED_SHORTCUT_H

#include "ffi/embed/reference-tables.h"
#include "ffi/status/status-inline.h"
#include "runtime/vm/boundary/host-to-scheme-inline.h"

typedef struct {
    vm_thread *thread;
    handle_tables *tables;
} shortcut;

/* Leaves the thread outside, for the caller to make a request instead. */
static inline void give_up_shortcut(shortcut self) {
    foster_thread_leave(self.thread->record);
}

/* Makes the calling thread managed. False, with the thread outside, unless it is adopted, is on its
 * own stack, has no request to serve, and plainly belongs to the running world. */
__attribute__((always_inline)) static inline bool begin_shortcut(shortcut *self) {
    const void *here = __builtin_frame_address(0);
    self->thread = read_cached_vm_thread();
    if (UNLIKELY(!can_enter_quickly(self->thread, here)) ||
        UNLIKELY(!foster_thread_try_enter_light(self->thread->record, here))) {
        return false;
    }
    const world *running = atomic_load_explicit(&running_world, memory_order_acquire);
    if (UNLIKELY(!plainly_belongs_to(running, self->thread, here))) {
        foster_thread_leave(self->thread->record);
        return false;
    }
    self->tables = handle_tables_of(running);
    return true;
}

/* Counts the call as an entry, leaves the thread outside, and records a success. */
__attribute__((always_inline)) static inline foster_status finish_shortcut(shortcut self) {
    self.thread->entries_made++;
    foster_thread_leave(self.thread->record);
    return status_succeed_on(self.thread);
}

#endif
