/* Descriptors are reused and never freed, and their list only grows at its head. So any thread can
 * walk it with no lock, whatever the others are in the middle of. */
#include "runtime/text/open-files.h"

#include "runtime/os/folder.h"
#include "runtime/value/string.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define MILLISECOND INT64_C(1000000)

/* How long a flush waits for a reader that has already kept a write waiting, and how long anyone
 * waits for another thread's claim. */
#define STALLED_READER_TIME (100 * MILLISECOND)
#define CLAIM_TIME (1000 * MILLISECOND)

/* The closer's first delay, before it tries a full pipe or a collection again. */
#define RETRY_DELAY (20 * MILLISECOND)

enum {
    COLLECTION_SLACK = 128, /* how far the count may pass twice its level before a collection */
    FEW_FILES = 8           /* so few are not the cause of a shortage */
};

static descriptor *_Atomic newest;

/* Any thread may push. Popping takes the lock, so there is no ABA problem. */
static descriptor *_Atomic unused;
static foster_lock popping;

static atomic_size_t open_count;
static atomic_size_t surviving_count; /* the least since the latest collection for files' sake */
static atomic_size_t capacity;        /* how many could be open, as the latest opening found */

/* The first failure of a file that no port could report, for the shutdown to. */
typedef struct {
    const char *action;
    int error;
    char path[];
} late_failure;

static late_failure *_Atomic first_failure;

/* ---- Closing, outside and under a claim ---- */

static void note_failure(const descriptor *file, const char *action, int error) {
    const size_t size = strlen(file->path) + 1;
    late_failure *failure = error != 0 ? malloc(sizeof *failure + size) : NULL;
    if (failure != NULL) {
        *failure = (late_failure){action, error};
        memcpy(failure->path, file->path, size);
        if (!atomic_compare_exchange_strong(&first_failure, &(late_failure *){NULL}, failure)) {
            free(failure);
        }
    }
}

static int close_file(descriptor *file) {
    if (!file->is_open) {
        return 0;
    }
    file->is_open = false;
    file->start = file->end;
    os_request request = {.file = file->file, .folder = file->folder};
    const int error = file->folder != NULL ? os_close_folder(&request) : os_close(&request);
    const size_t count = --open_count;
    if (count < surviving_count) {
        surviving_count = count;
    }
    return error;
}

static void recycle(descriptor *file) {
    file->state = DESCRIPTOR_UNUSED;
    free(file->path);
    free(file->buffer);
    file->next_unused = unused;
    while (!atomic_compare_exchange_weak(&unused, &file->next_unused, file)) {
    }
}

static bool is_abandoned(const descriptor *file) {
    return file->state != DESCRIPTOR_UNUSED && (file->owner == NULL || file->revoked);
}

/* Ends the claim. False if the file stays open, for a reader that is behind. */
static bool close_abandoned_file(descriptor *file) {
    const int error = file->is_open ? descriptor_drain(file, 0) : 0;
    if (error != EAGAIN) {
        note_failure(file, "write to file", error);
        note_failure(file, "close file", close_file(file));
    }
    if (error != EAGAIN && file->owner == NULL) {
        recycle(file);
    } else {
        descriptor_unclaim(file);
    }
    return error != EAGAIN;
}

/* False once the file is no longer `wanted`, or if its claimant seems to be stuck. */
static bool claim_while(descriptor *file, bool (*wanted)(const descriptor *)) {
    for (int64_t start = 0; wanted(file);) {
        if (descriptor_claim(file)) {
            if (wanted(file)) {
                return true;
            }
            descriptor_unclaim(file);
            break;
        }
        start = start != 0 ? start : foster_clock();
        if (foster_clock() - start > (file->stalled ? STALLED_READER_TIME : CLAIM_TIME)) {
            break;
        }
        os_pause(&(os_request){.timeout_ms = 1});
    }
    return false;
}

/* Sets the bool if any is left open. */
static void close_abandoned(void *some_left) {
    for (descriptor *each = newest; each != NULL; each = each->older) {
        if (claim_while(each, is_abandoned) && !close_abandoned_file(each)) {
            *(bool *)some_left = true;
        }
    }
}

value collect_and_close_files(context *cx) {
    const value collected = collect_heap(cx);
    foster_thread_outside(cx->thread, close_abandoned, &(bool){false});
    surviving_count = open_count;
    return collected;
}

/* ---- The closer thread ---- */

static atomic_bool has_closer;

static void collect_from_outside(void) {
    foster_thread *thread;
    if (foster_thread_adopt(&thread) == FOSTER_OK) {
        foster_thread_enter(thread, __builtin_frame_address(0));
        foster_thread_collect(thread);
        foster_thread_leave(thread);
    }
}

/* A script may take most of the descriptors and then fail, in a host that allocates no more. So
 * while ports have over half, this collects, at intervals that double from their latest peak. */
static void run_closer(void *data __attribute__((unused))) {
    size_t peak = 0;
    int64_t delay = 0;
    int64_t next_collection = FOSTER_NEVER;
    for (;;) {
        const uint32_t seen = foster_collections_ended(0, 0);
        bool some_left = false;
        close_abandoned(&some_left);

        const size_t count = open_count;
        const int64_t now = foster_clock();
        if (count < FEW_FILES || count <= capacity / 2) {
            peak = 0;
            next_collection = FOSTER_NEVER;
        } else if (count > peak) {
            peak = count;
            delay = RETRY_DELAY;
            next_collection = now + delay;
        } else if (now >= next_collection) {
            collect_from_outside();
            delay *= 2;
            next_collection = foster_clock() + delay;
        }
        foster_collections_ended(seen, some_left ? now + RETRY_DELAY : next_collection);
    }
}

void open_files_start_closer(void) {
    if (!has_closer && !atomic_exchange(&has_closer, true) &&
        foster_thread_spawn("foster-closer", 0, run_closer, NULL) != FOSTER_OK) {
        has_closer = false;
    }
}

/* ---- Opening and closing for a port ---- */

static descriptor *take_unused(context *cx) {
    foster_lock_acquire(cx->thread, &popping);
    descriptor *file = unused;
    while (file != NULL && !atomic_compare_exchange_weak(&unused, &file, file->next_unused)) {
    }
    foster_lock_release(&popping);
    if (file == NULL && (file = calloc(1, sizeof *file)) != NULL) {
        file->older = newest;
        while (!atomic_compare_exchange_weak(&newest, &file->older, file)) {
        }
    }
    return file;
}

/* The link may still lead to an earlier owner, so it is set only once it has been replaced. */
static bool prepare(context *cx, descriptor *file, const char *path, bool output,
                    const void *owner) {
    file->path = strdup(path);
    file->buffer = output ? malloc(OUTPUT_BUFFER_SIZE) : NULL;
    file->start = file->end = 0;
    file->stalled = file->revoked = false;
    const bool prepared = file->path != NULL && (file->buffer != NULL || !output) &&
                          foster_phantom_link(cx->thread, (void **)&file->owner, owner);
    file->owner = file;
    return prepared;
}

static int open_patiently(context *cx, os_call *opening, os_request *request) {
    int error;
    for (bool collected = false; (error = call_system(cx, opening, request)) != 0;) {
        if ((error == EMFILE || error == ENFILE) && !collected) {
            capacity = open_count;
            if (collect_and_close_files(cx) == FAILED) {
                return SYSTEM_FAILED;
            }
            collected = true;
        } else if (error != EAGAIN) {
            break;
        } else if (safepoint(cx)) {
            call_system(cx, os_pause, &(os_request){.timeout_ms = POLL_INTERVAL_MS / 4});
        } else {
            return SYSTEM_FAILED;
        }
    }
    return error;
}

/* Whether so many have been opened that some may have been dropped. Those never take more than a
 * fifth of the descriptors that were free. */
static bool is_collection_due(size_t count, size_t spare) {
    const size_t survivors = surviving_count;
    const size_t added = count > survivors ? count - survivors : 0;
    return added > survivors + COLLECTION_SLACK || (added > 2 && added > spare / 4);
}

int open_files_add(context *cx, os_request request, const void *owner, descriptor **out) {
    descriptor *file = take_unused(cx);
    int error = SYSTEM_FAILED;
    if (file != NULL && prepare(cx, file, request.path, (request.flags & OS_WRITE) != 0, owner)) {
        error = open_patiently(cx, request.flags == OS_LIST ? os_open_folder : os_open, &request);
    } else {
        out_of_memory(cx);
    }
    if (error != 0) {
        if (file != NULL) {
            recycle(file);
        }
        return error;
    }
    file->file = request.file;
    file->folder = request.folder;
    file->is_open = true;
    const size_t count = ++open_count;
    file->state = DESCRIPTOR_IDLE;
    *out = file;

    const size_t spare = os_spare_descriptors(request.file);
    capacity = count + spare;
    if (is_collection_due(count, spare)) {
        collect_and_close_files(cx);
    }
    return 0;
}

typedef struct {
    descriptor *file;
    int error;
} removal;

static void remove_outside(void *data) {
    removal *job = data;
    while (!descriptor_claim(job->file)) {
        os_pause(&(os_request){.timeout_ms = 1});
    }
    job->error = close_file(job->file);
    recycle(job->file);
}

int open_files_remove(context *cx, descriptor *file) {
    removal job = {file, 0};
    foster_thread_outside(cx->thread, remove_outside, &job);
    return job.error;
}

/* ---- Flushing them all ---- */

static bool has_output(const descriptor *file) {
    return file->state != DESCRIPTOR_UNUSED && descriptor_has_output(file);
}

/* A thread that is stuck in a write, or a call that timed out in one, must not hold this up. */
static void flush_file(descriptor *file, int64_t deadline) {
    int64_t last_progress = foster_clock();
    while (claim_while(file, has_output)) {
        const size_t before = file->start;
        const bool finished = descriptor_drain(file, POLL_INTERVAL_MS) != EAGAIN;
        const int64_t now = foster_clock();
        last_progress = file->start != before ? now : last_progress;
        const bool gives_up =
            now >= deadline || (file->stalled && now - last_progress > STALLED_READER_TIME);
        file->stalled = !finished && (file->stalled || gives_up);
        descriptor_unclaim(file);
        if (finished || gives_up) {
            return;
        }
    }
}

static void flush_all(void *deadline) {
    for (descriptor *each = newest; each != NULL; each = each->older) {
        flush_file(each, *(const int64_t *)deadline);
    }
}

void open_files_flush(context *cx, int64_t deadline) {
    foster_thread_outside(cx->thread, flush_all, &deadline);
}

static void revoke_all(void *some_left) {
    for (descriptor *each = newest; each != NULL; each = each->older) {
        each->revoked = true;
    }
    close_abandoned(some_left);
    for (descriptor *each = newest; *(bool *)some_left && each != NULL; each = each->older) {
        if (claim_while(each, has_output)) {
            note_failure(each, "write to file", READER_TOO_SLOW);
            descriptor_unclaim(each);
        }
    }
}

bool open_files_close(context *cx) {
    bool some_left = false;
    foster_thread_outside(cx->thread, revoke_all, &some_left);
    if (some_left) {
        foster_thread_collect(cx->thread); /* which wakes the closer, to take them over */
    }
    late_failure *failure = atomic_exchange(&first_failure, NULL);
    const bool closed =
        failure == NULL ||
        system_succeeded(cx, failure->action, string_from_c(cx, failure->path), failure->error);
    free(failure);
    return closed;
}

void open_files_at_exit(void) {
    descriptors_stop_buffering();
    flush_all(&(int64_t){FOSTER_NEVER});
}

void open_files_before_fork(void) {
    for (descriptor *each = newest; each != NULL; each = each->older) {
        if (!each->stalled && claim_while(each, has_output)) {
            descriptor_drain(each, 0);
            descriptor_unclaim(each);
        }
    }
}

/* What is still buffered, and any failure, is the parent's to deal with. */
void open_files_after_fork(void) {
    has_closer = false;
    free(atomic_exchange(&first_failure, NULL));
    for (descriptor *each = newest; each != NULL; each = each->older) {
        each->start = each->end;
        each->stalled = false;
        if (each->state == DESCRIPTOR_CLAIMED) {
            descriptor_unclaim(each);
        }
    }
}
