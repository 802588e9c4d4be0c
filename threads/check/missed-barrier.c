/* Checks that marking has reached everything that the runtime's roots and marked objects point
 * to. */
#include "threads/check/missed-barrier.h"

#include "threads/base/hooks.h"
#include "threads/heap/size-class.h"
#include "threads/os/bdwgc.h"

#include <stdio.h>

enum { MOST_LOGGED = 10 /* in one collection */, PLACE_SIZE = 96 };

/* The unmarked object that `word` is a pointer to, perhaps with a tag; or NULL. A word that points
 * further into an object is more likely to be a number, and so is not reported. */
static const void *missed_object(const void *word) {
    const void *object = unmarked_object(word);
    return object != NULL && (uintptr_t)word - (uintptr_t)object < FOSTER_GRANULE / 2 ? object
                                                                                      : NULL;
}

/* `place` says where the pointer to the object is. */
static void report(barrier_check *check, const char *place, void *const *missed) {
    if (check->missed++ < MOST_LOGGED) {
        char line[LOG_LINE_SIZE];
        (void)snprintf(line, sizeof line,
                       "verify: a missed barrier: %s points to an unmarked object of %zu bytes at "
                       "%p (first word %p)",
                       place, GC_size(missed), (const void *)missed, *missed);
        hooks_log(line);
    }
    marker_add(check->tracer, missed);
    marker_drain(check->tracer);
}

void barrier_check_root(const void *word, void *check) {
    const void *missed = missed_object(word);
    if (missed != NULL) {
        report(check, "a root", missed);
    }
}

/* Objects of other kinds are the host's or bdwgc's, and need not be scanned in full. Sanitizers are
 * off, since C code that is outside may be writing to memory that the runtime has lent it. */
__attribute__((no_sanitize("thread"))) static void GC_CALLBACK check_object(void *object,
                                                                            size_t size,
                                                                            void *check) {
    if (GC_get_kind_and_size(object, NULL) != bdwgc_kind(true)) {
        return;
    }
    for (size_t i = 0; i < size / sizeof(void *); i++) {
        const void *missed = missed_object(((void *const volatile *)object)[i]);
        if (missed != NULL) {
            char place[PLACE_SIZE];
            (void)snprintf(place, sizeof place, "word %zu of the object at %p (first word %p)", i,
                           object, *(void *const *)object);
            report(check, place, missed);
        }
    }
}

void barrier_check_heap(barrier_check *check) {
    GC_enumerate_reachable_objects_inner(check_object, check);
}
