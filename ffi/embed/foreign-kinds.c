/* Saves C libraries, functions and callbacks in an image by name, and makes them anew in the
 * process that loads it. No address is stored. */
#include "ffi/embed/foreign-kinds.h"

#include "ffi/call/foreign-function.h"
#include "ffi/call/library.h"
#include "ffi/call/named-value.h"
#include "ffi/callback/make.h"
#include "ffi/data/pointer.h"
#include "ffi/embed/c-history.h"
#include "ffi/embed/procedure.h"
#include "ffi/parse/parse.h"
#include "ffi/types/scoped-primitive.h"
#include "runtime/compile/host-library.h"
#include "runtime/image/bindings.h"
#include "runtime/image/merge.h"
#include "runtime/number/number.h"
#include "runtime/value/cell.h"
#include "runtime/value/label.h"
#include "runtime/value/pair.h"
#include "runtime/value/symbol.h"

static void save_label(image_writer *out, value object) {
    put(out, label_of(object));
}

static value make_library_again(image_reader *in, stored_object stored) {
    return make_c_library(in->cx, stored.parts[0]);
}

static const c_type *function_type_in(const image_reader *in, value type) {
    return c_function_type_argument(in->cx, NULL, type);
}

static bool has_origin(const image_writer *out, const image_kind *kind __attribute__((unused)),
                       value object) {
    c_origin origin;
    return find_origin(out->cx, object, &origin);
}

static void save_origin(image_writer *out, value object) {
    c_origin origin;
    find_origin(out->cx, object, &origin);
    put(out, object_value(origin.declaration->scope));
    put(out, origin.declaration->name);
    put(out, make_boolean(origin.event_loop));
    for (value rest = origin.libraries; rest != NIL; rest = cdr(rest)) {
        put(out, car(rest));
    }
}

static value make_from_origin(image_reader *in, stored_object stored) {
    return c_value_named_by(in->cx, stored.parts, stored.count);
}

static bool is_header(const image_writer *out __attribute__((unused)),
                      const image_kind *kind __attribute__((unused)), value object) {
    return ((const c_scope *)object_of(object))->is_header;
}

static bool is_scoped(const image_writer *out __attribute__((unused)),
                      const image_kind *kind __attribute__((unused)), value object) {
    return is_scoped_procedure(object);
}

static void save_scoped(image_writer *out, value object) {
    const scoped_procedure *self = object_of(object);
    put(out, self->primitive);
    put(out, object_value(self->scope));
}

static value make_scoped(image_reader *in, stored_object stored) {
    const value general = stored.parts[0];
    primitive_specialiser *specialise =
        is_kind(general, KIND_PRIMITIVE) ? as_primitive(general)->definition->specialise : NULL;
    return specialise != NULL ? specialise(in->cx, general, stored.parts[1])
                              : damaged(in, "a procedure has no use for its C scope");
}

static bool is_named_function(const image_writer *out __attribute__((unused)),
                              const image_kind *kind __attribute__((unused)), value object) {
    return is_foreign_function(object) &&
           ((const foreign_function *)object_of(object))->library != ABSENT;
}

static void save_function(image_writer *out, value object) {
    const foreign_function *self = object_of(object);
    put(out, self->library);
    put(out, self->head.native.name);
    put(out, object_value(self->head.type));
    put(out, make_boolean(self->event_loop));
}

static value make_function(image_reader *in, stored_object stored) {
    const value *parts = stored.parts;
    if (is_true(parts[0]) && !is_c_library(parts[0])) {
        return damaged(in, "a C function's library is none");
    }
    const c_type *type = function_type_in(in, parts[2]);
    return type != NULL
               ? make_foreign_function(in->cx, parts[0], parts[1], type, NULL, is_true(parts[3]))
               : FAILED;
}

/* Indexed by the number that the image format gives each lifetime. */
static const callback_lifetime lifetimes[] = {CALLBACK_UNTIL_RELEASED, CALLBACK_FOR_ONE_CALL,
                                              CALLBACK_FOR_ONE_USE};

static bool is_live_callback(const image_writer *out __attribute__((unused)),
                             const image_kind *kind __attribute__((unused)), value object) {
    return !((const callback_head *)object_of(object))->released;
}

/* A fallback that is an address would mean nothing in another process, so it is saved as zero. */
static void save_callback(image_writer *out, value object) {
    callback_options options;
    const value target = callback_target_and_options(object, &options);
    int lifetime = 0;
    while (lifetime < (int)COUNT_OF(lifetimes) - 1 && lifetimes[lifetime] != options.lifetime) {
        lifetime++;
    }
    const bool is_address = is_c_pointer(options.fallback) || is_callback(options.fallback) ||
                            is_foreign_function(options.fallback);
    put(out, object_value(((const callback_head *)object_of(object))->type));
    put(out, target);
    put_integer(out, lifetime);
    put_integer(out, options.time_limit);
    put(out, is_address ? ABSENT : options.fallback);
    put(out, options.fallback_procedure);
    put_integer(out, (int64_t)options.queue_length);
}

static value make_callback_again(image_reader *in, stored_object stored) {
    return make_idle_callback(in->cx, function_type_in(in, stored.parts[0]));
}

static bool start_callback_again(image_reader *in, value object, stored_object stored) {
    const value *parts = stored.parts;
    const size_t lifetime = (size_t)fixnum_of(parts[2]);
    callback_options options = CALLBACK_DEFAULTS;
    if (lifetime >= COUNT_OF(lifetimes) || !integer_to_int64(parts[3], &options.time_limit) ||
        options.time_limit < 0) {
        return damaged(in, "a callback has unknown options") != FAILED;
    }
    options.lifetime = lifetimes[lifetime];
    options.fallback = parts[4];
    options.fallback_procedure = parts[5];
    options.queue_length = (size_t)fixnum_of(parts[6]);
    return start_callback(in->cx, object, running_counterpart(in, parts[1]), &options) != FAILED;
}

static bool is_exported(const image_writer *out __attribute__((unused)),
                        const image_kind *kind __attribute__((unused)), value object) {
    return is_host_procedure(object) && is_true(export_of_host_procedure(object));
}

/* The loading host can define a procedure only in its own top level, so no other home is saved. */
static void save_exported_procedure(image_writer *out, value object) {
    put(out, export_of_host_procedure(object));
    put(out, home_of_host_procedure(object) == out->home ? out->home : FALSE_VALUE);
    put(out, label_of(object));
}

static value find_exported_procedure(image_reader *in, stored_object stored) {
    const value *parts = stored.parts;
    return is_true(host_library_of(in->cx, as_cell(parts[0])->home))
               ? await_exported_procedure(in->cx, parts[0], parts[1], parts[2])
               : damaged(in, "an exported procedure's variable is not the host's");
}

static bool is_defined_by_host(const image_writer *out __attribute__((unused)),
                               const image_kind *kind __attribute__((unused)), value object) {
    return is_host_procedure(object) && is_true(home_of_host_procedure(object));
}

static void save_host_procedure(image_writer *out, value object) {
    put_scope(out, home_of_host_procedure(object));
    put(out, label_of(object));
}

static value find_host_procedure(image_reader *in, stored_object stored) {
    return await_host_procedure(in->cx, stored.parts[0], stored.parts[1]);
}

const image_kind foreign_kinds[] = {
    {CODE_C_TEXTS_OF_VERSION_1, .holds = HOLDS_NOTHING, .shape = "(tbb)", .makers = ALL_PARTS,
     .make = declare_texts_of_version_1},
    {CODE_C_HISTORY, .holds = HOLDS_NOTHING, .save = save_c_history, .shape = "(xn..)",
     .makers = ALL_PARTS, .make = repeat_c_history},
    {CODE_C_HEADER, .holds = KIND_C_SCOPE, .accepts = is_header, .save = save_c_header,
     .shape = "uu", .makers = ALL_PARTS, .make = read_c_header_again},
    {CODE_C_SCOPE, .holds = KIND_C_SCOPE, .save = save_c_scope, .shape = "bS", .makers = ALL_PARTS,
     .make = make_empty_c_scope},
    {CODE_C_SCOPED_PROCEDURE, .holds = KIND_NATIVE, .accepts = is_scoped, .save = save_scoped,
     .shape = "px", .makers = ALL_PARTS, .make = make_scoped},
    {CODE_C_NAMED_PROCEDURE, .holds = KIND_NATIVE, .accepts = has_origin, .save = save_origin,
     .shape = "xsb(.)", .makers = ALL_PARTS, .make = make_from_origin},
    {CODE_C_NAMED_POINTER, .holds = KIND_C_DATA, .accepts = has_origin, .save = save_origin,
     .shape = "xsb(.)", .makers = ALL_PARTS, .make = make_from_origin},
    {CODE_C_LIBRARY, .holds = KIND_C_LIBRARY, .save = save_label, .shape = "t", .makers = ALL_PARTS,
     .make = make_library_again},
    {CODE_C_FUNCTION, .holds = KIND_NATIVE, .accepts = is_named_function, .save = save_function,
     .shape = ".syb", .makers = ALL_PARTS, .make = make_function},
    {CODE_CALLBACK, .holds = KIND_CALLBACK, .accepts = is_live_callback, .save = save_callback,
     .shape = "y.n.?Pn", .makers = 1, .make = make_callback_again, .fill = start_callback_again,
     .stage = STAGE_SERVICES},
    {CODE_EXPORTED_PROCEDURE, .holds = KIND_NATIVE, .accepts = is_exported,
     .save = save_exported_procedure, .shape = "cWs", .makers = ALL_PARTS,
     .make = find_exported_procedure},
    {CODE_HOST_PROCEDURE, .holds = KIND_NATIVE, .accepts = is_defined_by_host,
     .save = save_host_procedure, .shape = "ws", .makers = ALL_PARTS, .make = find_host_procedure},
    {0},
};
