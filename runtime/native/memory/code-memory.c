/* Installs machine code. Each installation has whole pages to itself, since a page cannot be
 * written while another thread may be running code in it. */
#include "runtime/native/memory/code-memory.h"

#include "runtime/native/machine/machine.h"
#include "runtime/native/memory/pages.h"
#include "runtime/os/errors.h"

/* A code object's `native.memory` is a list of these, in the collected heap. */
typedef struct kept_value {
    value kept;
    struct kept_value *earlier;
} kept_value;

typedef struct {
    const uint8_t *bytes;
    size_t size;
    size_t extent; /* `size`, rounded up to whole pages */
    const uint8_t *address;
} copy_request;

static atomic_bool was_refused;

bool is_executable_memory_refused(void) {
    return atomic_load_explicit(&was_refused, memory_order_relaxed);
}

static void copy_outside(void *data) {
    copy_request *request = data;
    const sys_errors errors = sys_errors_read();
    code_pages pages;
    executable_status status = take_code_pages(request->extent, &pages);
    if (status == EXECUTABLE_OK) {
        status = os_write_code(pages.range, 0, request->bytes, request->size);
        if (status == EXECUTABLE_OK) {
            request->address = pages.range.start;
        } else {
            give_back_code_pages(pages);
        }
    }
    if (status == EXECUTABLE_REFUSED) {
        atomic_store_explicit(&was_refused, true, memory_order_relaxed);
    }
    sys_errors_write(errors);
}

const uint8_t *install_machine_code(context *cx, const code *owner, const uint8_t *bytes,
                                    size_t size, value kept) {
    if (is_executable_memory_refused() || size > MOST_CODE_BYTES) {
        return NULL;
    }
    kept_value *link = foster_allocate(cx->thread, sizeof *link);
    if (link == NULL) {
        return NULL;
    }
    const size_t page = os_page_size();
    copy_request request = {bytes, size, (size + page - 1) / page * page, NULL};
    foster_thread_outside(cx->thread, copy_outside, &request);
    if (request.address != NULL) {
        *link = (kept_value){kept, owner->native.memory};
        log_pointer(link->earlier);
        ((code *)owner)->native.memory = link;
    }
    return request.address;
}
