/* The calls that save, load and check images. */
#include "ffi/embed/request.h"
#include "ffi/status/status.h"
#include "runtime/compile/compile.h"
#include "runtime/image/file.h"
#include "runtime/image/hooks.h"
#include "runtime/image/world.h"
#include "runtime/value/pair.h"
#include "runtime/vm/state/entry.h"

/* `kept` stays alive meanwhile, since this frame is no root while Scheme runs. */
static bool run_hooks(context *cx, value hooks, value kept) {
    const value both = cons(cx, hooks, kept);
    if (both == FAILED) {
        return false;
    }
    activation_keep(current_activation(cx), both);
    while (is_pair(hooks) && run_procedure(cx, car(hooks), NULL, 0) != FAILED) {
        hooks = cdr(hooks);
    }
    return !is_pair(hooks);
}

static value blame_system(const context *cx, request *self, value outcome) {
    const bool about_file = outcome == FAILED && is_error_of_kind(cx->condition, ERROR_FILE);
    return about_file ? refuse(self, FOSTER_SYSTEM_ERROR, outcome) : outcome;
}

typedef struct {
    const char *path;
    foster_ref starter;
} saving;

static value save(context *cx, request *self, void *data) {
    const saving *order = data;
    const value path = given_string(cx, self, order->path, "path");
    const value starter =
        path == FAILED || order->starter == FOSTER_NONE
            ? FALSE_VALUE
            : given_value_that(cx, self, order->starter, "starter", is_procedure, "a procedure");
    if (!run_hooks(cx, hooks_in(cx, ROOT_SAVE_HOOKS), cons(cx, path, starter))) {
        return FAILED;
    }
    const value finder = library_value(cx, "(foster private eval)", "program-environment");
    const value program = finder != FAILED ? run_procedure(cx, finder, NULL, 0) : FAILED;
    return program != FAILED
               ? blame_system(cx, self, done_if(save_image_file(cx, path, program, starter)))
               : FAILED;
}

foster_status foster_save_image(const char *path, foster_ref starter) {
    saving order = {path, starter};
    return request_run(REQUEST(save, &order), NULL);
}

static value load_file(context *cx, request *self, void *data) {
    const value path = given_string(cx, self, *(const char **)data, "path");
    const value hooks = path != FAILED ? blame_system(cx, self, load_image_file(cx, path)) : FAILED;
    return done_if(run_hooks(cx, hooks, NIL));
}

foster_status foster_load_image(const char *path) {
    return request_run(REQUEST(load_file, (void *)&path), NULL);
}

static value load_bytes(context *cx, request *self, void *data) {
    const image_bytes *image = data;
    image_reader *in =
        given(cx, self, image->bytes != NULL, "bytes") ? decode_world(cx, *image) : NULL;
    return done_if(in != NULL && run_hooks(cx, install_world(in), NIL));
}

foster_status foster_load_image_bytes(const void *bytes, size_t size) {
    image_bytes image = {bytes, size};
    return request_run(REQUEST(load_bytes, &image), NULL);
}

foster_status foster_check_image(const void *bytes, size_t size) {
    if (bytes == NULL) {
        return status_fail(FOSTER_INVALID_ARGUMENT, "foster_check_image: `bytes` is NULL");
    }
    const image_bytes image = {bytes, size};
    uint64_t checksum;
    sum_image(NULL, image, &checksum);
    envelope_fault fault;
    return check_envelope(image, checksum, &fault)
               ? status_succeed()
               : status_fail(status_of_kind(fault.kind), "%s", fault.message);
}

static value find_main(context *cx, request *self, void *data __attribute__((unused))) {
    const value starter = root_get(cx, ROOT_IMAGE_MAIN);
    return is_true(starter)
               ? starter
               : refuse(self, FOSTER_NOT_FOUND,
                        fail(cx, ERROR_IMAGE, NIL, "no image has named a main procedure"));
}

foster_status foster_image_main(foster_ref *out) {
    return request_make(REQUEST(find_main, NULL), out);
}
