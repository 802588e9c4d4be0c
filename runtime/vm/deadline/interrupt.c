/* Holds the other threads, and marks a thread's activations as interrupted or queues a thunk for
 * it. */
#include "runtime/vm/deadline/interrupt.h"

#include "runtime/value/pair.h"
#include "runtime/vm/deadline/timer.h"
#include "runtime/vm/state/fiber-table.h"

bool has_waiting_thunks(const context *cx) {
    return thread_of(cx)->thunks != NIL;
}

void interrupt_activation(activation *self, uint32_t depth) {
    deadline_state *deadline = &modify(self)->deadline;
    deadline->interrupted = true;
    deadline->time = ALARM_NOW;
    deadline->depth = depth;
}

void interrupt_entry(const vm_entry *entry) {
    for (activation *each = entry->current; each != NULL; each = outer_in_entry(each)) {
        interrupt_activation(each, 0);
    }
}

void interrupt_held_thread(const vm_thread *other) {
    for (const vm_entry *each = NULL; (each = next_entry_of(other, each)) != NULL;) {
        interrupt_entry(each);
        foster_thread_request(other->record, REQUEST_ALARM);
    }
}

bool interrupt_thread(context *cx, uint64_t id) {
    foster_thread_hold_others(cx->thread);
    const vm_thread *other = find_thread(id);
    const bool running = other != NULL && next_entry_of(other, NULL) != NULL;
    if (running) {
        interrupt_held_thread(other);
    }
    foster_thread_release_others(cx->thread);
    return running;
}

value interrupt_thread_with(context *cx, uint64_t id, value thunk) {
    const value last = cons(cx, thunk, NIL);
    if (last == FAILED) {
        return FAILED;
    }
    foster_thread_hold_others(cx->thread);
    vm_thread *other = find_thread(id);
    if (other != NULL) {
        value *end = &other->thunks;
        while (*end != NIL && car(*end) != thunk) {
            end = &as_pair(*end)->cdr;
        }
        *end = *end == NIL ? last : *end;
        foster_thread_request(other->record, REQUEST_THUNKS);
    }
    foster_thread_release_others(cx->thread);
    return make_boolean(other != NULL);
}
