/* Adds threads to the list of adopted threads, and removes them. */
#include "threads/safepoint/thread-list.h"

#include "threads/os/bdwgc.h"
#include "threads/safepoint/lock.h"

foster_lock thread_list_lock;
thread_record *thread_list_first;
atomic_size_t thread_list_length;
_Atomic uint32_t thread_list_initial_request = FOSTER_REQUEST_FENCE;

static void *GC_CALLBACK link_record(void *data) {
    thread_record *r = data;
    atomic_store(&r->head.request, atomic_load(&thread_list_initial_request));
    r->is_listed = true;
    r->previous = NULL;
    r->next = thread_list_first;
    if (r->next != NULL) {
        r->next->previous = r;
    }
    thread_list_first = r;
    thread_list_length++;
    return NULL;
}

static void *GC_CALLBACK unlink_record(void *data) {
    thread_record *r = data;
    *(r->previous != NULL ? &r->previous->next : &thread_list_first) = r->next;
    if (r->next != NULL) {
        r->next->previous = r->previous;
    }
    thread_list_length--;
    return NULL;
}

static void change_list(GC_fn_type change, thread_record *r) {
    lock_acquire_outside(&thread_list_lock);
    GC_call_with_alloc_lock(change, r);
    foster_lock_release(&thread_list_lock);
}

void thread_list_add(thread_record *r) {
    change_list(link_record, r);
}

void thread_list_remove(thread_record *r) {
    change_list(unlink_record, r);
}
