/* Interrupts and deadlines. An interrupt is a deadline that has passed for every activation. */
#include "runtime/vm/deadline/interrupt.h"

#include "runtime/value/pair.h"
#include "runtime/vm/boundary/fiber-migration.h"
#include "runtime/vm/deadline/cleanup-allowance.h"
#include "runtime/vm/inspect/backtrace.h"
#include "runtime/vm/inspect/sample.h"
#include "runtime/vm/run/open-close.h"
#include "runtime/vm/state/fiber-table.h"

uint64_t context_id(const context *cx) {
    return thread_of(cx)->id;
}

bool has_waiting_thunks(const context *cx) {
    return thread_of(cx)->thunks != NIL;
}

vm_thread *find_thread(uint64_t id) {
    for (const foster_thread *each = foster_thread_next(NULL); each != NULL;
         each = foster_thread_next(each)) {
        if (((const vm_thread *)each->object)->id == id) {
            return each->object;
        }
    }
    return NULL;
}

void interrupt_entry(const vm_entry *vm) {
    for (activation *each = vm->current; each != NULL; each = outer_in_entry(each)) {
        interrupt_activation(each);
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

static bool check_deadline(context *cx) {
    vm_thread *thread = thread_of(cx);
    activation *self = vm_of(cx)->current;
    const int64_t now = self->deadline != FOSTER_NEVER ? foster_clock() : 0;
    if (now < self->deadline || extend_turn(self, now)) {
        set_alarm(thread, now < self->deadline ? self->deadline : 0); /* zero: at the next poll */
        return true;
    }
    if (self->interrupted) {
        fail(cx, ERROR_INTERRUPTED, NIL, "interrupted");
    } else {
        fail(cx, ERROR_TIMED_OUT, NIL, "timed out: the deadline passed");
    }
    place_condition(cx, cx->condition, FALSE_VALUE);
    fail_by_transfer(cx, (transfer){.kind = TRANSFER_ABORT,
                                    .raised = cx->condition,
                                    .trace = FALSE_VALUE,
                                    .depth = self->deadline_depth});
    /* Until the VM takes the abort, each later poll fails too, so C code cannot lose it. */
    foster_thread_request(cx->thread, REQUEST_ALARM);
    return false;
}

bool serve_requests(context *cx, uint32_t requests) {
    if ((requests & REQUEST_SAMPLE) != 0) {
        take_sample(vm_of(cx));
    }
    if ((requests & REQUEST_UNINHIBIT) != 0) {
        drop_stale_inhibitions(thread_of(cx));
    }
    /* Only the interpreter can call a thunk, so the request stands until it has. */
    if (has_waiting_thunks(cx)) {
        foster_thread_request(cx->thread, REQUEST_THUNKS);
    }
    return (requests & REQUEST_ALARM) == 0 || check_deadline(cx);
}

int64_t current_deadline(const context *cx) {
    return vm_of(cx)->current->deadline;
}
