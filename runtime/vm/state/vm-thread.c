/* Finds a thread's VM state. */
#include "runtime/vm/state/vm-thread.h"

world *_Atomic running_world;

_Thread_local vm_thread *cached_vm_thread;

vm_thread *this_vm_thread(void) {
    const foster_thread *record = foster_thread_current();
    return record != NULL ? record->object : NULL;
}

vm_thread *find_thread(uint64_t id) {
    for (const foster_thread *each = foster_thread_next(NULL); each != NULL;
         each = foster_thread_next(each)) {
        vm_thread *thread = each->object;
        if (thread->id == id) {
            return thread;
        }
    }
    return NULL;
}
