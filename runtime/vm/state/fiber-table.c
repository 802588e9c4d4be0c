/* A hash table of entries, by the region of the address space that their C frames lie in. */
#include "runtime/vm/state/fiber-table.h"

enum { REGION_BITS = 16, BUCKET_COUNT = 1021 }; /* a prime, as stacks lie at regular intervals */

/* An entry opens only with this much room on its fiber. So a C frame that lies less than NEAR below
 * an entry's span base is on the same fiber as the entry. */
enum { NEAR = FOSTER_STACK_RESERVE };
_Static_assert(NEAR <= 1 << REGION_BITS, "what is near lies in at most two regions");

typedef struct {
    foster_lock lock; /* guards the list; no safepoint comes while it is being changed */
    vm_entry *entries;
} bucket;

static bucket buckets[BUCKET_COUNT];
static atomic_bool ever_used;

static bucket *bucket_at(uintptr_t address) {
    return &buckets[(address >> REGION_BITS) % BUCKET_COUNT];
}

static bucket *lock_bucket(const vm_thread *thread, uintptr_t address) {
    bucket *found = bucket_at(address);
    foster_lock_acquire(thread->record, &found->lock);
    return found;
}

void add_fiber_entry_while_held(vm_entry *entry) {
    if (!ever_used) {
        ever_used = true;
    }
    link_entry(entry, &bucket_at((uintptr_t)entry->span_base)->entries);
}

void add_fiber_entry(vm_entry *entry) {
    bucket *home = lock_bucket(entry->thread, (uintptr_t)entry->span_base);
    add_fiber_entry_while_held(entry);
    foster_lock_release(&home->lock);
}

void remove_fiber_entry(const vm_entry *entry) {
    bucket *home = lock_bucket(entry->thread, (uintptr_t)entry->span_base);
    unlink_entry(entry);
    foster_lock_release(&home->lock);
}

static bool is_near_below(uintptr_t address, const char *base) {
    return (uintptr_t)base - address < NEAR;
}

/* Searches the bucket of `region` for the activation whose foreign call lies closest above `here`.
 * Gives `nearest`, the best found so far, if no call is closer than that activation's. An entry's
 * address is tested first: an entry on another fiber may be running, so its activations must not be
 * read. */
static activation *nearer_caller(const vm_thread *thread, uintptr_t region, uintptr_t here,
                                 activation *nearest) {
    bucket *searched = lock_bucket(thread, region);
    for (const vm_entry *each = searched->entries; each != NULL; each = each->next) {
        if (is_near_below(here, each->span_base) && here < foreign_call_address(each->current) &&
            (nearest == NULL ||
             foreign_call_address(each->current) < foreign_call_address(nearest))) {
            nearest = each->current;
        }
    }
    foster_lock_release(&searched->lock);
    return nearest;
}

activation *find_caller_on_fiber(const vm_thread *thread, const char *here) {
    const uintptr_t low = (uintptr_t)here;
    activation *nearest = nearer_caller(thread, low, low, NULL);
    return bucket_at(low + NEAR) != bucket_at(low) ? nearer_caller(thread, low + NEAR, low, nearest)
                                                   : nearest;
}

static void orphan_in(uintptr_t region, activation *parent) {
    bucket *searched = lock_bucket(parent->entry->thread, region);
    for (vm_entry *each = searched->entries; each != NULL; each = each->next) {
        if (is_near_below((uintptr_t)each->span_base, parent->entry->span_base) &&
            parent_of(&each->base) == parent) {
            detach_from_parent(&each->base);
        }
    }
    foster_lock_release(&searched->lock);
}

void orphan_on_fiber(activation *parent) {
    orphan_in((uintptr_t)parent->entry->span_base, parent);
    orphan_in((uintptr_t)parent->entry->span_base - NEAR, parent);
}

vm_entry *next_fiber_entry(const vm_entry *previous) {
    if (previous != NULL && previous->next != NULL) {
        return previous->next;
    }
    const bucket *each = previous != NULL ? bucket_at((uintptr_t)previous->span_base) + 1 : buckets;
    for (const bucket *end = ever_used ? buckets + BUCKET_COUNT : buckets; each < end; each++) {
        if (each->entries != NULL) {
            return each->entries;
        }
    }
    return NULL;
}

vm_entry *next_entry_of(const vm_thread *thread, const vm_entry *previous) {
    if (previous == NULL || !previous->on_fiber) {
        vm_entry *own = previous != NULL ? previous->next : thread->open;
        if (own != NULL) {
            return own;
        }
        previous = NULL;
    }
    vm_entry *each = next_fiber_entry(previous);
    while (each != NULL && each->fiber.thread_id != thread->id) {
        each = next_fiber_entry(each);
    }
    return each;
}
