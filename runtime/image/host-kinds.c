/* Saves a variable of one of the host's libraries as its name, and finds it again by that name. Its
 * value is never stored, since the host that loads the image supplies it. */
#include "runtime/compile/host-library.h"
#include "runtime/compile/library.h"
#include "runtime/image/kinds.h"
#include "runtime/image/reader.h"
#include "runtime/image/writer.h"
#include "runtime/value/cell.h"
#include "runtime/value/pair.h"

static bool is_host_variable(const image_writer *out,
                             const image_kind *kind __attribute__((unused)), value object) {
    return is_true(host_library_of(out->cx, as_cell(object)->home));
}

/* The library's name is stored part by part, since a list would not be filled in by the time that
 * the variable is made. */
static void save_host_variable(image_writer *out, value object) {
    const value which = host_library_of(out->cx, as_cell(object)->home);
    put(out, as_cell(object)->name);
    for (value rest = as_library(which)->name; is_pair(rest) && !out->failed; rest = cdr(rest)) {
        put(out, car(rest));
    }
}

static value find_host_variable(image_reader *in, stored_object stored) {
    context *cx = in->cx;
    const value which =
        host_library_named(cx, list_from_array(cx, stored.parts + 1, stored.count - 1));
    if (which != FAILED) {
        return host_variable(cx, which, stored.parts[0]);
    }
    const bool is_misnamed = is_error_of_kind(cx->condition, ERROR_SYNTAX);
    return is_misnamed ? damaged(in, "a host's library has no proper name") : FAILED;
}

const image_kind host_kinds[] = {
    {CODE_HOST_VARIABLE, .holds = KIND_CELL, .accepts = is_host_variable,
     .save = save_host_variable, .shape = "s.(.)", .makers = ALL_PARTS, .make = find_host_variable},
    {0},
};
