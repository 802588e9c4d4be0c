/* Counts a profiler's ticks for each thread. The runtime takes the count at its next poll, and
 * attributes it to whatever the thread is doing. */
#include "threads/base/host-state.h"
#include "threads/safepoint/lock.h"
#include "threads/safepoint/thread-list.h"

/* The count is raised before the request bits are set, and foster_thread_take_ticks takes it after
 * clearing them. So a nonzero count is never left without its request. */
void foster_threads_tick(uint32_t ticks, uint32_t bits) {
    saved_host_state saved = host_state_save();
    lock_acquire_outside(&thread_list_lock);
    for (thread_record *r = thread_list_first; r != NULL; r = r->next) {
        if (atomic_load_explicit(&r->outside_state, memory_order_relaxed) ==
            FOSTER_THREAD_WAITING) {
            continue;
        }
        atomic_fetch_add(&r->ticks, ticks);
        if ((atomic_load(&r->head.request) & bits) != bits) {
            foster_thread_request(&r->head, bits);
        }
    }
    foster_lock_release(&thread_list_lock);
    host_state_restore(saved);
}

uint32_t foster_thread_take_ticks(foster_thread *thread, uint32_t bits) {
    atomic_fetch_and(&thread->request, ~(bits & EMBEDDER_REQUESTS));
    return atomic_exchange(&record_of(thread)->ticks, 0);
}
