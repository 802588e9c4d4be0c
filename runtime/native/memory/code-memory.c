/* Installs machine code, as a dependent of its code object. Each installation has whole pages to
 * itself, since a page cannot be written while another thread may be running code in it. */
#include "runtime/native/memory/code-memory.h"

#include "runtime/native/machine/machine.h"
#include "runtime/native/memory/pages.h"
#include "runtime/native/memory/perf-line.h"
#include "runtime/os/errors.h"

#include <stdlib.h>

/* In malloc'd memory, since it must outlast its owner, and perhaps the world. */
typedef struct {
    foster_dependent dependent; /* first, so that it can be cast to this struct */
    code_pages pages;
    const uint8_t *start;
} installation;

/* A code object's `native.memory` is a list of these, in the collected heap. */
typedef struct kept_value {
    value kept;
    struct kept_value *earlier;
} kept_value;

static atomic_bool was_refused;

bool is_executable_memory_refused(void) {
    return atomic_load_explicit(&was_refused, memory_order_relaxed);
}

static void release(foster_dependent *dependent) {
    installation *self = (installation *)dependent;
    give_back_code_pages(self->pages);
    free(self);
}

/* An offset of at most `slack`. If all code began at the start of a page, small procedures would
 * compete for a few sets of the instruction cache. */
static size_t staggered_offset(size_t slack) {
    enum { STRIDE = 67 }; /* a prime, so that it seldom shares a factor with the count of places */
    static atomic_size_t turn;
    const size_t places = slack / MACHINE_ALIGNMENT + 1;
    return atomic_fetch_add(&turn, STRIDE) % places * MACHINE_ALIGNMENT;
}

static executable_status copy_to_pages(installation *self, const uint8_t *bytes, size_t size) {
    const size_t page = os_page_size();
    const size_t extent = (size + page - 1) / page * page;
    executable_status status = take_code_pages(extent, &self->pages);
    if (status != EXECUTABLE_OK) {
        return status;
    }
    const size_t offset = staggered_offset(extent - size);
    status = os_write_code(self->pages.range, offset, bytes, size);
    if (status != EXECUTABLE_OK) {
        give_back_code_pages(self->pages);
        return status;
    }
    foster_threads_synchronize_cores();
    self->start = self->pages.range.start + offset;
    self->dependent = (foster_dependent){.size = extent, .release = release};
    return EXECUTABLE_OK;
}

/* False after a failure. */
static bool try_copying(installation *self, const uint8_t *bytes, size_t size) {
    const executable_status status = copy_to_pages(self, bytes, size);
    if (status == EXECUTABLE_REFUSED) {
        atomic_store_explicit(&was_refused, true, memory_order_relaxed);
    }
    return status == EXECUTABLE_OK;
}

const uint8_t *install_for_good(const uint8_t *bytes, size_t size) {
    installation made;
    return try_copying(&made, bytes, size) ? made.start : NULL;
}

typedef struct {
    const uint8_t *bytes;
    size_t size;
    installation *made; /* NULL after a failure */
} copy_request;

static void copy_outside(void *data) {
    copy_request *request = data;
    const sys_errors errors = sys_errors_read();
    installation *made = malloc(sizeof *made);
    if (made != NULL && try_copying(made, request->bytes, request->size)) {
        request->made = made;
    } else {
        free(made);
    }
    sys_errors_write(errors);
}

static void release_outside(void *dependent) {
    const sys_errors errors = sys_errors_read();
    release(dependent);
    sys_errors_write(errors);
}

/* It does not use `allocate`, which would store a condition. */
static bool keep_with(context *cx, code *owner, value kept) {
    kept_value *link = foster_allocate(cx->thread, sizeof *link);
    if (link != NULL) {
        *link = (kept_value){kept, owner->native.memory};
        log_pointer(link->earlier);
        __atomic_store_n(&owner->native.memory, link, __ATOMIC_RELEASE);
    }
    return link != NULL;
}

/* The charge comes before the allocation, since it fails gently when the heap is nearly full. */
const uint8_t *install_machine_code(context *cx, const code *owner, const uint8_t *bytes,
                                    size_t size, value kept) {
    if (is_executable_memory_refused() || size == 0 || size > MOST_CODE_BYTES) {
        return NULL;
    }
    copy_request request = {bytes, size, NULL};
    foster_thread_outside(cx->thread, copy_outside, &request);
    if (request.made == NULL) {
        return NULL;
    }
    const uint8_t *start = request.made->start;
    if (!foster_dependent_add(cx->thread, &request.made->dependent, owner)) {
        foster_thread_outside(cx->thread, release_outside, &request.made->dependent);
        return NULL;
    }
    if (!keep_with(cx, (code *)owner, kept)) {
        return NULL;
    }
    ((code *)owner)->native.size += size;
    if (cx->world->settings.writes_perf_map) {
        write_perf_line(cx, owner, start, size);
    }
    return start;
}

value latest_kept(const code *owner) {
    return ((const kept_value *)__atomic_load_n(&owner->native.memory, __ATOMIC_ACQUIRE))->kept;
}
