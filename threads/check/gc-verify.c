/* Tells an embedder which objects are in use, and reports the bad roots that it finds. */
#include "threads/check/gc-verify.h"

#include "common/os/wipe-stack.h"
#include "threads/base/hooks.h"
#include "threads/base/library.h"
#include "threads/base/status.h"
#include "threads/heap/batches.h"
#include "threads/heap/limit.h"
#include "threads/heap/pause.h"
#include "threads/heap/reserve.h"
#include "threads/heap/statistics.h"
#include "threads/heap/usage.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/span.h"
#include "threads/safepoint/thread-list.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { NOTED_GRANULES = 1 << 19, MOST_QUARANTINED = 4096 };

/* bdwgc's lock guards every variable here, though `mode` may be read without it. */
static _Atomic foster_verify_mode mode;
static bool marks_are_valid;
/* A bad root was found as this collection began. The check at its end is then skipped, so that the
 * root is not reported twice. */
static bool found_bad_root;

/* A bit for each object that was in use as the latest collection began. It is indexed by address,
 * so objects that are far apart may share a bit. */
static unsigned char recent[NOTED_GRANULES / CHAR_BIT];
static size_t quarantine_budget, quarantined_bytes;

/* The thread whose roots are being checked, until a line of the log has named it. */
static const thread_record *unnamed;

bool verify_is_on(void) {
    return atomic_load(&mode) != FOSTER_VERIFY_OFF;
}

static void *GC_CALLBACK store_mode(void *wanted) {
    atomic_store(&mode, *(const foster_verify_mode *)wanted);
    marks_are_valid = marks_are_valid && verify_is_on();
    return NULL;
}

static void set_mode_outside(void *wanted) {
    GC_call_with_alloc_lock(store_mode, wanted);
}

foster_status foster_threads_set_verify(foster_verify_mode wanted) {
    if ((unsigned)wanted > FOSTER_VERIFY_TRAP) {
        return refuse_with(FOSTER_INVALID_ARGUMENT,
                           "foster_threads_set_verify needs a foster_verify_mode");
    }
    foster_status status = library_check();
    if (status == FOSTER_OK) {
        span_outside_if_managed(set_mode_outside, &wanted);
    }
    return status;
}

/* ---- Allocation ---- */

/* The object's block has been swept, so bdwgc will not read the bit before it clears all marks. */
void verify_admit_object(const void *object) {
    GC_set_mark_bit(object);
}

static void mark_batch_as_free(void *const *batch) {
    for (; batch != NULL; batch = *batch) {
        GC_clear_mark_bit(batch);
    }
}

static size_t granule_of(const void *object) {
    return (uintptr_t)object / FOSTER_GRANULE % NOTED_GRANULES;
}

static void GC_CALLBACK note_as_recent(void *object, size_t size, void *data) {
    (void)size;
    (void)data;
    recent[granule_of(object) / CHAR_BIT] |= 1U << granule_of(object) % CHAR_BIT;
}

static bool was_recent(const void *object) {
    return (recent[granule_of(object) / CHAR_BIT] >> granule_of(object) % CHAR_BIT & 1) != 0;
}

/* Without this bound, a nearly full heap could yield nothing but quarantined objects, and
 * allocation would retry for ever instead of failing. */
static size_t most_quarantined_bytes(void) {
    const size_t used = heap_in_use_after_collection() + heap_charged();
    return used < heap_limit() ? (heap_limit() - used) / 8 : 0;
}

/* Returns the batch without the objects that must not be reused before the next collection. */
static void **quarantine(void **batch) {
    void *first = batch;
    const size_t size = GC_size(batch);
    const size_t most = most_quarantined_bytes();
    for (void **link = &first;
         *link != NULL && quarantine_budget > 0 && quarantined_bytes + size <= most;) {
        if (was_recent(*link)) {
            *link = *(void **)*link;
            quarantine_budget--;
            quarantined_bytes += size;
        } else {
            link = *link;
        }
    }
    return first;
}

void **verify_admit_batch(void **batch) {
    void **const admitted = quarantine(batch);
    for (void **object = admitted; object != NULL; object = *object) {
        verify_admit_object(object);
    }
    return admitted;
}

/* ---- Checking roots ---- */

size_t foster_verify_object(const void *address) {
    bool in_use = address != NULL && GC_base((void *)address) == address && GC_is_marked(address);
    return in_use ? GC_size(address) : 0;
}

static void name_thread(const thread_record *r) {
    foster_thread_info info;
    record_describe(r, &info);
    char line[LOG_LINE_SIZE];
    (void)snprintf(line, sizeof line, "verify: a bad root on thread %" PRIu64 " \"%s\"", info.os_id,
                   info.name);
    hooks_log(line);
}

void foster_verify_log(const char *line) {
    if (unnamed != NULL) {
        name_thread(unnamed);
        unnamed = NULL;
    }
    char indented[LOG_LINE_SIZE];
    (void)snprintf(indented, sizeof indented, "verify:   %s", line);
    hooks_log(indented);
}

void verify_report(size_t count) {
    statistics_count_bad_roots(count);
    if (count > 0 && atomic_load(&mode) == FOSTER_VERIFY_TRAP) {
        __builtin_trap();
    }
}

/* The caller must wipe the stack afterwards, or a stale copy of a missing root would keep its
 * object alive. The function is not inlined, so that its frame lies in the part that is wiped. */
__attribute__((noinline)) static void verify_roots(void) {
    const foster_embedder *embedder = atomic_load(&the_embedder);
    size_t total = 0;
    for (thread_record *r = thread_list_first; r != NULL; r = r->next) {
        unnamed = r;
        size_t bad = r->stage == STAGE_BUILT ? embedder->verify_thread_roots(&r->head) : 0;
        if (bad > 0 && unnamed != NULL) {
            name_thread(r);
        }
        total += bad;
    }
    unnamed = NULL;
    found_bad_root = total > 0;
    verify_report(total);
}

/* The check stops and resumes the threads itself. It cannot leave them stopped for the collection,
 * since bdwgc may still abandon that without calling the library's hooks again. */
void verify_before_collection(void) {
    if (!marks_are_valid) {
        return;
    }
    marks_are_valid = false;
    pause_begin(REQUEST_PAUSE);
    batches_for_each(mark_batch_as_free);
    reserve_for_each(mark_batch_as_free);
    verify_roots();
    memset(recent, 0, sizeof recent);
    GC_enumerate_reachable_objects_inner(note_as_recent, NULL);
    quarantine_budget = MOST_QUARANTINED;
    quarantined_bytes = 0;
    sys_wipe_stack();
    batches_drop_all();
    pause_end(REQUEST_PAUSE);
}

void verify_after_collection(void) {
    const foster_embedder *embedder = atomic_load(&the_embedder);
    marks_are_valid = verify_is_on() && embedder != NULL && embedder->verify_thread_roots != NULL;
    if (marks_are_valid) {
        statistics_count_verification();
    }
    if (marks_are_valid && !found_bad_root) {
        pause_begin(REQUEST_PAUSE);
        verify_roots();
        sys_wipe_stack();
    }
    found_bad_root = false;
}
