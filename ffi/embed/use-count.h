/* Counts the calls that are using a host's data, so that its finalizer does not run under one.
 *
 * An object is finalized once it is garbage, and so is normally out of use. But finalizers run in
 * no order, and one that is written in Scheme can bring the object back. */
#ifndef FFI_EMBED_USE_COUNT_H
#define FFI_EMBED_USE_COUNT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef _Atomic size_t use_count;

enum { USES_RETIRED = 1, ONE_USE = 2 };

static inline bool is_retired(const use_count *uses) {
    return (atomic_load(uses) & USES_RETIRED) != 0;
}

/* False if the data has been finalized. Otherwise end_use must follow. */
static inline bool begin_use(use_count *uses) {
    return (atomic_fetch_add(uses, ONE_USE) & USES_RETIRED) == 0;
}

static inline void end_use(use_count *uses) {
    atomic_fetch_sub(uses, ONE_USE);
}

/* Refuses all later uses. False, with nothing done, if one is under way. */
static inline bool retire(use_count *uses) {
    size_t none = 0;
    return atomic_compare_exchange_strong(uses, &none, USES_RETIRED);
}

#endif
