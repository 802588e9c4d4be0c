/* Writes an image to a file, and reads one. */
#include "runtime/image/file.h"

#include "runtime/image/world.h"
#include "runtime/os/replace.h"
#include "runtime/text/file-name.h"
#include "runtime/text/stream.h"
#include "runtime/value/c-text.h"
#include "runtime/value/pair.h"

#include <errno.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 1 << 20 };

bool save_image_file(context *cx, value path, value program, value starter) {
    os_request request = {.path = file_name_to_c(cx, path)};
    uint8_t *bytes =
        request.path != NULL ? snapshot_world(cx, program, starter, &request.size) : NULL;
    if (bytes == NULL) {
        return false;
    }
    request.from = bytes;
    const int error = call_system(cx, os_replace, &request);
    free(bytes);
    return error == 0 || file_error(cx, "save the image", path, error) != FAILED;
}

typedef struct {
    uint8_t *bytes; /* in malloc memory */
    size_t size, capacity;
} file_contents;

/* The header, and then one byte more than it declares, which shows a file that is too long. Memory
 * follows what has come, and not what is claimed. */
static size_t next_capacity(const file_contents *so_far) {
    if (so_far->size < ENVELOPE_SIZE) {
        return ENVELOPE_SIZE;
    }
    const uint64_t declared = declared_size((image_bytes){so_far->bytes, so_far->size});
    const size_t most = array_size(FIRST_CAPACITY, so_far->size, 2);
    return declared < most ? (size_t)declared + 1 : most;
}

static bool read_contents(context *cx, value path, os_file file, file_contents *out) {
    while (safepoint(cx)) {
        if (out->size == out->capacity) {
            out->capacity = next_capacity(out);
            if (out->capacity <= out->size) {
                return true;
            }
            uint8_t *larger = realloc(out->bytes, out->capacity);
            if (larger == NULL) {
                return fail(cx, ERROR_OUT_OF_MEMORY, NIL,
                            "out of memory while reading the image") != FAILED;
            }
            out->bytes = larger;
        }
        os_request request = {.file = file,
                              .into = out->bytes + out->size,
                              .size = out->capacity - out->size,
                              .timeout_ms = device_wait_ms(cx)};
        const int error = call_system(cx, os_read, &request);
        out->size += request.done;
        if (error != EAGAIN && request.done == 0) {
            return error == 0 || file_error(cx, "read the image", path, error) != FAILED;
        }
    }
    return false;
}

static void name_the_file(context *cx, value path) {
    condition *cause = is_condition(cx->condition) ? as_condition(cx->condition) : NULL;
    if (cause != NULL && cause->kind >= ERROR_NOT_AN_IMAGE && cause->kind <= ERROR_NEWER_IMAGE &&
        cause->irritants == NIL) {
        const char *message = string_to_c(cx, cause->message);
        if (message != NULL) {
            fail(cx, cause->kind, LIST(cx, path), "%s:", message);
        }
    }
}

value load_image_file(context *cx, value path) {
    os_request request = {.path = file_name_to_c(cx, path)};
    if (request.path == NULL) {
        return FAILED;
    }
    const int error = call_system(cx, os_open_input, &request);
    if (error != 0) {
        return file_error(cx, "open the image", path, error);
    }
    file_contents contents = {0};
    const bool read = read_contents(cx, path, request.file, &contents);
    call_system(cx, os_close, &request);
    image_reader *in = read ? decode_world(cx, (image_bytes){contents.bytes, contents.size}) : NULL;
    free(contents.bytes);
    if (in == NULL) {
        name_the_file(cx, path);
        return FAILED;
    }
    return install_world(in);
}
