/* Reads a whole source, from memory or from a file. */
#include "runtime/text/source.h"

#include "runtime/text/file-name.h"
#include "runtime/text/port.h"
#include "runtime/text/read.h"
#include "runtime/value/string.h"

#include <string.h>

value read_source(context *cx, const char *text, size_t size, value name, bool fold_case,
                  value source_map) {
    /* An input stream in memory never writes to its buffer. */
    stream input = {.buffer = {(uint8_t *)(uintptr_t)text, size, size},
                    .position = {name, 1, 1},
                    .device = DEVICE_MEMORY,
                    .skips_mark = true,
                    .fold_case = fold_case};
    return name == FAILED ? FAILED : read_forms(cx, &input, source_map);
}

value read_named_text(context *cx, const char *name, const char *text, value source_map) {
    const value file = source_map != FAILED ? string_from_c(cx, name) : FAILED;
    return file != FAILED ? read_source(cx, text, strlen(text), file, false, source_map) : FAILED;
}

value read_source_file(context *cx, value path, bool fold_case, value source_map) {
    const value file = open_file_port(cx, path, PORT_INPUT | PORT_TEXTUAL);
    stream *input = file != FAILED ? port_acquire(cx, file) : NULL;
    if (input == NULL) {
        return FAILED;
    }
    input->fold_case = fold_case;
    const value forms = read_forms(cx, input, source_map);
    stream_lock_release(&input->lock);
    return port_close(cx, file) ? forms : FAILED;
}

bool source_file_exists(context *cx, value path) {
    os_request request = {.path = file_name_to_c(cx, path)};
    return request.path != NULL && call_system(cx, os_find_file, &request) == 0;
}
