/* The calls that run Scheme: evaluating, loading and interrupting; and environments. */
#include "ffi/embed/evaluate.h"

#include "ffi/embed/library-path.h"
#include "runtime/compile/compile.h"
#include "runtime/compile/confine.h"
#include "runtime/compile/search.h"
#include "runtime/text/source.h"
#include "runtime/value/cell.h"
#include "runtime/value/pair.h"
#include "runtime/value/string.h"
#include "runtime/vm/deadline/interrupt.h"
#include "runtime/vm/sandbox/memory.h"

#include <inttypes.h>

/* Each form is compiled after the one before it has run, so it sees that one's imports and macros.
 */
static value run_forms(context *cx, value forms, value environment, value source_map) {
    const value kept = LIST(cx, forms, environment, source_map);
    if (kept == FAILED) {
        return FAILED;
    }
    activation_keep(current_activation(cx), kept);
    value result = announce_definitions(cx, forms, environment) ? UNSPECIFIED : FAILED;
    for (value rest = forms; is_pair(rest) && result != FAILED; rest = cdr(rest)) {
        const value thunk = compile_form(cx, rest, environment, source_map);
        result = thunk != FAILED ? run_procedure(cx, thunk, NULL, 0) : FAILED;
    }
    return result;
}

value evaluate_text(context *cx, request *self, foster_ref environment, const char *name,
                    const char *source) {
    const value home = entered_environment(cx, self, environment);
    if (home == FAILED || !given(cx, self, source != NULL, "source")) {
        return FAILED;
    }
    const value source_map = make_source_map(cx);
    const value forms = read_named_text(cx, name != NULL ? name : "<eval>", source, source_map);
    return forms != FAILED ? run_forms(cx, forms, home, source_map) : FAILED;
}

typedef struct {
    foster_ref environment;
    const char *name, *source;
} source_text;

static value evaluate(context *cx, request *self, void *data) {
    const source_text *text = data;
    return evaluate_text(cx, self, text->environment, text->name, text->source);
}

foster_status foster_eval(const char *source, foster_ref *result) {
    source_text text = {FOSTER_GLOBAL, NULL, source};
    return request_run(TOP_LEVEL_REQUEST(evaluate, &text), result);
}

foster_status foster_eval_in(foster_ref environment, const char *name, const char *source,
                             foster_ref *result) {
    source_text text = {environment, name, source};
    return request_run(TOP_LEVEL_REQUEST(evaluate, &text), result);
}

static value load(context *cx, request *self, void *data) {
    const source_text *file = data;
    const value home = entered_environment(cx, self, file->environment);
    const value path = home != FAILED ? given_string(cx, self, file->name, "path") : FAILED;
    const value source_map = path != FAILED ? make_source_map(cx) : FAILED;
    const value forms =
        source_map != FAILED ? read_source_file(cx, path, false, source_map) : FAILED;
    return forms != FAILED ? run_forms(cx, forms, home, source_map) : FAILED;
}

foster_status foster_load(foster_ref environment, const char *path, foster_ref *result) {
    source_text file = {environment, path, NULL};
    return request_run(TOP_LEVEL_REQUEST(load, &file), result);
}

/* A bare name's folder is spelled out, since messages list where a library was sought. */
static value folder_of(context *cx, value path) {
    const value folder = path_beside(cx, path, string_from_c(cx, ""));
    return is_string(folder) && as_string(folder)->length == 0 ? string_from_c(cx, ".") : folder;
}

static value run_program(context *cx, request *self, void *data) {
    const value path = given_string(cx, self, *(const char **)data, "path");
    if (path == FAILED || !library_path_add(cx, folder_of(cx, path))) {
        return FAILED;
    }
    const value runner = library_value(cx, "(foster private eval)", "run-program");
    return runner != FAILED ? run_procedure(cx, runner, &path, 1) : FAILED;
}

foster_status foster_run(const char *path) {
    return request_run(TOP_LEVEL_REQUEST(run_program, (void *)&path), NULL);
}

static value import_environment(context *cx, request *self, void *data) {
    const char *imports = *(const char **)data;
    if (!given(cx, self, imports != NULL, "imports")) {
        return FAILED;
    }
    const value sets = read_named_text(cx, "<imports>", imports, make_source_map(cx));
    return sets != FAILED ? confine_unless_it_reads(cx, make_restricted_environment(cx, sets))
                          : FAILED;
}

foster_status foster_environment(const char *imports, foster_ref *out) {
    return request_make(REQUEST(import_environment, (void *)&imports), out);
}

typedef struct {
    foster_ref environment;
    const char *name;
    foster_ref contents;
} named_variable;

/* It runs none of a sandbox's code, and so is under none of its limits. */
static value look_up(context *cx, request *self, void *data) {
    named_variable *wanted = data;
    const sandbox *source = reference_origin(cx, wanted->environment);
    const value found = given_variable(cx, self, wanted->environment, wanted->name);
    if (found != FAILED) {
        wanted->contents = reference_make_from(cx, cell_value(found), source);
    }
    return done_if(wanted->contents != FOSTER_NONE);
}

foster_status foster_lookup(foster_ref environment, const char *name, foster_ref *out) {
    named_variable wanted = {environment, name, FOSTER_NONE};
    if (out == NULL) {
        return request_lacks_output(__func__);
    }
    const foster_status status = request_run(REQUEST(look_up, &wanted), NULL);
    *out = wanted.contents;
    return status;
}

static value define(context *cx, request *self, void *data) {
    const named_variable *fresh = data;
    const value home = given_environment(cx, self, fresh->environment);
    const value name = home != FAILED ? given_symbol(cx, self, fresh->name, "name") : FAILED;
    const value contents =
        name != FAILED ? given_value(cx, self, fresh->contents, "object") : FAILED;
    if (contents == FAILED) {
        return FAILED;
    }
    /* What the sandbox has made itself is no gift. */
    sandbox *box = sandbox_of_home(home);
    const value gift = reference_origin(cx, fresh->contents) != box ? contents : FALSE_VALUE;
    return done_if((box == NULL || note_gift(cx, box, name, gift)) &&
                   environment_define(cx, home, name, contents));
}

foster_status foster_define(foster_ref environment, const char *name, foster_ref object) {
    named_variable fresh = {environment, name, object};
    return request_run(REQUEST(define, &fresh), NULL);
}

static value identify(context *cx, request *self __attribute__((unused)), void *data) {
    *(uint64_t *)data = thread_of(cx)->id;
    return UNSPECIFIED;
}

foster_status foster_current_thread(uint64_t *out) {
    return request_fill(REQUEST(identify, out), out, sizeof *out);
}

static value interrupt(context *cx, request *self, void *data) {
    const uint64_t thread = *(const uint64_t *)data;
    if (thread == thread_of(cx)->id) {
        return refuse(self, FOSTER_INVALID_ARGUMENT,
                      fail(cx, ERROR_FOREIGN, NIL, "expected another thread, got the calling one"));
    }
    if (interrupt_thread(cx, thread)) {
        return UNSPECIFIED;
    }
    return refuse(self, FOSTER_NOT_FOUND,
                  fail(cx, ERROR_FOREIGN, NIL, "thread %" PRIu64 " is not running Scheme", thread));
}

foster_status foster_interrupt(uint64_t thread) {
    return request_run(REQUEST(interrupt, &thread), NULL);
}
