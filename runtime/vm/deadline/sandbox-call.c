/* Settles calls into a sandbox, and ends them. */
#include "runtime/vm/deadline/sandbox-call.h"

/* About a millisecond, and about 67. */
#define LEAST_LATENESS (INT64_C(1) << 20)
#define MOST_LATENESS (INT64_C(1) << 26)

void settle_call(activation *self) {
    sandbox *box = self->sandbox;
    modify(self)->sandboxed.settled = box;
    box->holders++;
    box->calls++;
    const int64_t now = foster_clock();
    if (box->time_limit != FOSTER_NEVER && box->time_limit < self->state.deadline.time - now) {
        modify(self)->deadline.time = now + box->time_limit;
        modify(self)->deadline.depth = self->state.nesting.depth;
    }
}

/* A call on a fiber is settled as it begins. */
void settle_calls_of(const vm_thread *other) {
    vm_entry *const lists[] = {other->open, other->dormant};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (vm_entry *each = lists[i]; each != NULL; each = each->next) {
            settle_if_needed(&each->base);
        }
    }
}

void end_sandbox_call(activation *self) {
    sandbox *box = self->state.sandboxed.settled;
    if (box != NULL) {
        modify(self)->sandboxed.settled = NULL;
        box->calls--;
        drop_holder(box);
    }
}

/* It is a power of two, so that the alarms of all watched threads can fire together. */
int64_t lateness_for(int64_t time_limit) {
    if (time_limit == FOSTER_NEVER) {
        return FOSTER_NEVER;
    }
    int64_t lateness = MOST_LATENESS;
    while (lateness > LEAST_LATENESS && lateness > time_limit / 8) {
        lateness /= 2;
    }
    return lateness;
}
