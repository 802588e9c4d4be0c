/* Keeps a procedure's call samples in a list, which only grows, at its head. */
#include "runtime/bytecode/call-samples.h"

/* This bounds the interpreter's search, in a procedure that has a great many such calls. */
enum { MOST_CALL_SAMPLES = 512 };

typedef struct call_sample {
    const unit *call;
    value seen;
    struct call_sample *next;
    size_t count; /* in the list, from this one on */
} call_sample;

static call_sample *find_sample(call_sample *list, const unit *call) {
    while (list != NULL && list->call != call) {
        list = list->next;
    }
    return list;
}

void note_call_sample(context *cx, const code *body, const unit *call, value seen) {
    call_sample *_Atomic *head = &((code *)body)->native.call_samples;
    call_sample *list = *head;
    call_sample *known = find_sample(list, call);
    if (known != NULL) {
        if (slot_get(&known->seen) != seen) {
            slot_set(&known->seen, seen);
        }
        return;
    }
    const size_t count = list != NULL ? list->count + 1 : 1;
    call_sample *added =
        count <= MOST_CALL_SAMPLES ? foster_allocate(cx->thread, sizeof *added) : NULL;
    if (added != NULL) {
        *added = (call_sample){call, seen, list, count};
        log_pointer(list);
        atomic_compare_exchange_strong(head, &list, added);
    }
}

value call_sample_at(const code *body, const unit *call) {
    const call_sample *known = find_sample(body->native.call_samples, call);
    return known != NULL ? slot_get(&known->seen) : NULL;
}
