/* Keeps the dependents on two lists that need no lock, so that light code can add to them during a
 * collection. An owner that such code can reach is marked by the time that the collection looks. */
#include "threads/heap/dependent.h"

#include "threads/heap/marker.h"

static foster_dependent *_Atomic living, *_Atomic dead;
static atomic_size_t size, recent_size;

static void push(foster_dependent *_Atomic *list, foster_dependent *self) {
    self->next = atomic_load(list);
    while (!atomic_compare_exchange_weak(list, &self->next, self)) {
    }
}

/* The owner's address is complemented, in case the dependent lies in memory that bdwgc scans. */
void dependents_add(foster_dependent *self, const void *owner) {
    self->owner = ~(uintptr_t)owner;
    atomic_fetch_add(&size, self->size);
    atomic_fetch_add(&recent_size, self->size);
    push(&living, self);
}

size_t dependents_size(void) {
    return atomic_load_explicit(&size, memory_order_relaxed);
}

size_t dependents_recent_size(void) {
    return atomic_load_explicit(&recent_size, memory_order_relaxed);
}

void dependents_note_collection(void) {
    atomic_store(&recent_size, 0);
}

size_t dependents_find_dead(void) {
    size_t dead_size = 0;
    for (foster_dependent *each = atomic_exchange(&living, NULL), *next = NULL; each != NULL;
         each = next) {
        next = each->next;
        if (is_marked_object((const void *)~each->owner)) {
            push(&living, each);
        } else {
            dead_size += each->size;
            push(&dead, each);
        }
    }
    atomic_fetch_sub(&size, dead_size);
    return dead_size;
}

bool dependents_have_dead(void) {
    return atomic_load(&dead) != NULL;
}

/* They are taken one at a time, so that the child of a fork finds the rest still listed. Only one
 * thread takes them, so there is no ABA problem. */
void dependents_release_dead(void) {
    for (foster_dependent *first; (first = atomic_load(&dead)) != NULL;) {
        if (atomic_compare_exchange_weak(&dead, &first, first->next)) {
            first->release(first);
        }
    }
}
