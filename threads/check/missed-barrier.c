/* Checks that marking has reached everything that the runtime's marked objects point to. */
#include "threads/check/missed-barrier.h"

#include "threads/base/hooks.h"
#include "threads/check/gc-verify.h"
#include "threads/heap/size-class.h"
#include "threads/os/bdwgc.h"

#include <stdio.h>

enum { MOST_LOGGED = 10 }; /* in one collection */

typedef struct {
    marker *tracer;
    size_t missed;
} check;

/* The unmarked object that `word` is a pointer to, perhaps with a tag; or NULL. A word that points
 * further into an object is more likely to be a number, and so is not reported. */
static const void *missed_object(const void *word) {
    const void *object = unmarked_object(word);
    return object != NULL && (uintptr_t)word - (uintptr_t)object < FOSTER_GRANULE / 2 ? object
                                                                                      : NULL;
}

static void log_miss(void *const *holder, size_t index, void *const *missed) {
    char line[LOG_LINE_SIZE];
    (void)snprintf(line, sizeof line,
                   "verify: a missed barrier: word %zu of the object at %p (first word %p) points "
                   "to an unmarked object of %zu bytes at %p (first word %p)",
                   index, (const void *)holder, *holder, GC_size(missed), (const void *)missed,
                   *missed);
    hooks_log(line);
}

/* Objects of other kinds are the host's or bdwgc's, and need not be scanned in full. Sanitizers are
 * off, since C code that is outside may be writing to memory that the runtime has lent it. */
__attribute__((no_sanitize("thread"))) static void GC_CALLBACK check_object(void *object,
                                                                            size_t size,
                                                                            void *data) {
    check *self = data;
    if (GC_get_kind_and_size(object, NULL) != bdwgc_kind(true)) {
        return;
    }
    for (size_t i = 0; i < size / sizeof(void *); i++) {
        const void *missed = missed_object(((void *const volatile *)object)[i]);
        if (missed != NULL) {
            if (self->missed++ < MOST_LOGGED) {
                log_miss(object, i, missed);
            }
            marker_add(self->tracer, missed);
            marker_drain(self->tracer);
        }
    }
}

void verify_marks_are_complete(marker *tracer) {
    check all = {tracer, 0};
    GC_enumerate_reachable_objects_inner(check_object, &all);
    verify_report(all.missed);
}
