/* Ephemerons, which bdwgc lacks.
 *
 * An ephemeron is a scanned object whose words are stored complemented, so that bdwgc's marking
 * does not follow them. Every unbroken ephemeron is on one list, which begins at first_link. Each
 * collection walks that list after bdwgc's marking, and marks the values that must survive.
 *
 * An ephemeron is *kept* if it stays on the list, unbroken. An ordinary ephemeron is kept, and its
 * value is marked, once the ephemeron and its key are both marked. Until then it waits for
 * whichever of the two is unmarked, its *awaited* object. When that object is marked, the ephemeron
 * is *woken*: it is queued to be tried again. A *phantom* ephemeron keeps neither its key nor its
 * value alive, and is broken if either dies. */
#include "threads/heap/ephemeron.h"

#include "threads/heap/barrier.h"
#include "threads/heap/marker.h"
#include "threads/os/bdwgc.h"

#include <foster/threads-inline.h>
#include <stdlib.h>

/* The low bits of an ephemeron's link are flags about that ephemeron. */
enum {
    IS_PHANTOM = 1,
    KEY_IN_DOUBT = 2, /* a phantom's key is unmarked, but a finalizer may yet reach it */
    VALUE_IN_DOUBT = 4,
    FLAGS = 7
};

static _Atomic uintptr_t first_link = ~(uintptr_t)0;
static _Atomic size_t breakages;

/* Guarded by bdwgc's lock, and empty between collections. */
static struct {
    foster_ephemeron **buckets; /* a hash table of waiting ephemerons, by awaited object */
    size_t bucket_count;
    foster_ephemeron *woken;    /* to be tried again, since an awaited object may be marked now */
    foster_ephemeron *doubtful; /* marked phantoms whose key or value is in doubt */
    foster_ephemeron *kept;     /* the ephemerons that stay on the list */
    /* The ephemerons that are themselves unmarked. This is a malloc'd array and not a list, since
     * the sweep may overwrite their links. */
    foster_ephemeron **unmarked;
    size_t unmarked_count, broken_count;
} current;

static foster_ephemeron *next_of(const foster_ephemeron *self) {
    return (foster_ephemeron *)(~self->link & ~(uintptr_t)FLAGS);
}

static bool has_flag(const foster_ephemeron *self, uintptr_t flag) {
    return (self->link & flag) != 0;
}

static void set_next(foster_ephemeron *self, uintptr_t link) {
    self->link = (link & ~(uintptr_t)FLAGS) | (self->link & FLAGS);
}

static void push(foster_ephemeron **list, foster_ephemeron *self) {
    set_next(self, ~(uintptr_t)*list);
    *list = self;
}

static foster_ephemeron *pop(foster_ephemeron **list) {
    foster_ephemeron *self = *list;
    *list = next_of(self);
    return self;
}

static void store(_Atomic uintptr_t *word, uintptr_t bits) {
    atomic_store_explicit(word, bits, memory_order_relaxed);
}

/* Only a collection takes anything off the list. No thread gets this far meanwhile, so there is no
 * ABA problem. */
foster_ephemeron *foster_allocate_ephemeron(foster_thread *thread, void *key, void *item,
                                            bool is_phantom) {
    foster_ephemeron *made = foster_allocate(thread, sizeof *made);
    if (made != NULL) {
        barrier_await_clearing();
        store(&made->key, ~(uintptr_t)key);
        store(&made->value, ~(uintptr_t)item);
        made->link = is_phantom ? IS_PHANTOM : 0;
        uintptr_t next = atomic_load(&first_link);
        do {
            set_next(made, next);
        } while (!atomic_compare_exchange_weak(&first_link, &next, ~(uintptr_t)made));
    }
    GC_reachable_here(key);
    GC_reachable_here(item);
    return made;
}

size_t foster_ephemeron_breakages(void) {
    return atomic_load_explicit(&breakages, memory_order_relaxed);
}

static void *key_of(const foster_ephemeron *self) {
    return foster_ephemeron_read(&self->key);
}

static void *value_of(const foster_ephemeron *self) {
    return foster_ephemeron_read(&self->value);
}

static foster_ephemeron *first_listed(void) {
    return (foster_ephemeron *)~atomic_load(&first_link);
}

void ephemerons_push_roots(void) {
    for (foster_ephemeron *each = first_listed(); each != NULL; each = next_of(each)) {
        void *const roots[] = {each, key_of(each), value_of(each)};
        foster_push_roots((const void *)roots, (const void *)(roots + 3));
    }
}

static foster_ephemeron **bucket_of(const void *object) {
    const uint64_t scattered = (uint64_t)(uintptr_t)object * UINT64_C(0x9e3779b97f4a7c15);
    return &current.buckets[(size_t)(scattered >> 32) & (current.bucket_count - 1)];
}

static void wake_bucket(const void *marked) {
    if (current.buckets != NULL) {
        for (foster_ephemeron **bucket = bucket_of(marked); *bucket != NULL;) {
            push(&current.woken, pop(bucket));
        }
    }
}

/* If the ephemeron and its key are both marked, keeps the ephemeron, marks its value and returns
 * NULL. Otherwise returns whichever of the two is unmarked. */
static const void *try_to_keep(marker *tracer, foster_ephemeron *self) {
    const void *awaited = GC_is_marked(self) ? unmarked_object(key_of(self)) : self;
    if (awaited == NULL) {
        push(&current.kept, self);
        marker_add(tracer, value_of(self));
        marker_drain(tracer);
    }
    return awaited;
}

/* Tries to keep each ephemeron of `current.woken`. One that cannot be kept yet goes into the bucket
 * of its awaited object, and is woken if that object is marked later. So a chain of ephemerons,
 * each value leading to the next key, takes linear time. Returns the list of ephemerons that are
 * still waiting at the end. */
static foster_ephemeron *keep_chains(marker *tracer, size_t count) {
    for (current.bucket_count = 1; current.bucket_count < count;) {
        current.bucket_count *= 2;
    }
    foster_ephemeron **buckets =
        (foster_ephemeron **)calloc(current.bucket_count, sizeof(foster_ephemeron *));
    foster_ephemeron *only_bucket = NULL;
    current.buckets = buckets != NULL ? buckets : &only_bucket;
    current.bucket_count = buckets != NULL ? current.bucket_count : 1;
    while (current.woken != NULL) {
        foster_ephemeron *each = pop(&current.woken);
        const void *awaited = try_to_keep(tracer, each);
        if (awaited != NULL) {
            push(bucket_of(awaited), each);
        }
    }
    foster_ephemeron *left = NULL;
    for (size_t i = 0; i < current.bucket_count; i++) {
        while (current.buckets[i] != NULL) {
            push(&left, pop(&current.buckets[i]));
        }
    }
    current.buckets = NULL;
    free((void *)buckets);
    return left;
}

static void break_ephemeron(foster_ephemeron *self) {
    store(&self->key, ~(uintptr_t)0);
    store(&self->value, ~(uintptr_t)0);
    current.broken_count++;
}

static void complement_words(foster_ephemeron *self) {
    store(&self->key, (uintptr_t)key_of(self));
    store(&self->value, (uintptr_t)value_of(self));
}

/* An unmarked ephemeron is garbage, unless an object to be finalized leads to it. No thread can
 * read it meanwhile, so its words are turned into plain pointers, which bdwgc follows as it marks
 * from those objects. If there is no memory to list such ephemerons in, they all live until the
 * next collection. */
static void note_unmarked(marker *tracer, foster_ephemeron *list, size_t count) {
    current.unmarked =
        count != 0 ? (foster_ephemeron **)malloc(count * sizeof(foster_ephemeron *)) : NULL;
    while (list != NULL) {
        foster_ephemeron *each = pop(&list);
        if (current.unmarked == NULL) {
            marker_add(tracer, each);
            marker_add(tracer, key_of(each));
            marker_add(tracer, value_of(each));
            marker_drain(tracer);
            push(&current.kept, each);
        } else {
            current.unmarked[current.unmarked_count++] = each;
            if (!has_flag(each, IS_PHANTOM)) {
                complement_words(each);
            }
        }
    }
}

/* Flags a phantom's key and value as in doubt if they are unmarked, and says whether either is.
 * That must be done now: once the sweep has begun, a pointer to a freed object cannot be told from
 * one outside the heap. */
static bool note_doubts(foster_ephemeron *phantom) {
    phantom->link = (phantom->link & ~(uintptr_t)(KEY_IN_DOUBT | VALUE_IN_DOUBT)) |
                    (unmarked_object(key_of(phantom)) != NULL ? KEY_IN_DOUBT : 0) |
                    (unmarked_object(value_of(phantom)) != NULL ? VALUE_IN_DOUBT : 0);
    return has_flag(phantom, KEY_IN_DOUBT | VALUE_IN_DOUBT);
}

/* Takes a list of phantoms and of ephemerons that could not be kept, and breaks each one, keeps it,
 * or leaves the decision to ephemerons_finish. */
static void sort_out(marker *tracer, foster_ephemeron *list) {
    foster_ephemeron *unmarked = NULL;
    size_t count = 0;
    while (list != NULL) {
        foster_ephemeron *each = pop(&list);
        const bool in_doubt = has_flag(each, IS_PHANTOM) && note_doubts(each);
        if (!GC_is_marked(each)) {
            push(&unmarked, each);
            count++;
        } else if (has_flag(each, IS_PHANTOM)) {
            push(in_doubt ? &current.doubtful : &current.kept, each);
        } else {
            break_ephemeron(each);
        }
    }
    note_unmarked(tracer, unmarked, count);
}

void ephemerons_resolve(void) {
    marker tracer = {.on_marked = wake_bucket};
    foster_ephemeron *others = NULL;
    size_t waiting = 0;
    for (foster_ephemeron *list = first_listed(); list != NULL;) {
        foster_ephemeron *each = pop(&list);
        if (has_flag(each, IS_PHANTOM)) {
            push(GC_is_marked(each) && !note_doubts(each) ? &current.kept : &others, each);
        } else if (try_to_keep(&tracer, each) != NULL) {
            push(&current.woken, each);
            waiting++;
        }
    }
    for (foster_ephemeron *left = keep_chains(&tracer, waiting); left != NULL;) {
        push(&others, pop(&left));
    }
    sort_out(&tracer, others);
    marker_free(&tracer);
}

static void settle_phantom(foster_ephemeron *self) {
    if ((has_flag(self, KEY_IN_DOUBT) && !is_marked_object(key_of(self))) ||
        (has_flag(self, VALUE_IN_DOUBT) && !is_marked_object(value_of(self)))) {
        break_ephemeron(self);
    } else {
        push(&current.kept, self);
    }
}

void ephemerons_finish(void) {
    while (current.doubtful != NULL) {
        settle_phantom(pop(&current.doubtful));
    }
    for (; current.unmarked_count > 0; current.unmarked_count--) {
        foster_ephemeron *each = current.unmarked[current.unmarked_count - 1];
        if (!is_marked_object(each)) {
            continue;
        }
        if (has_flag(each, IS_PHANTOM)) {
            settle_phantom(each);
        } else {
            complement_words(each);
            push(&current.kept, each);
        }
    }
    atomic_store(&first_link, ~(uintptr_t)current.kept);
    atomic_fetch_add(&breakages, current.broken_count);
    free((void *)current.unmarked);
    current.unmarked = NULL;
    current.kept = NULL;
    current.broken_count = 0;
}
