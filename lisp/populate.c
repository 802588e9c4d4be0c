/* Starts each floor's part of a world, from the bottom up. */
#include "lisp/populate.h"

#include "ffi/call/foreign-function.h"
#include "ffi/callback/break.h"
#include "ffi/embed/c-type-kinds.h"
#include "ffi/embed/export.h"
#include "ffi/embed/finalizer.h"
#include "ffi/embed/foreign-kinds.h"
#include "ffi/embed/library-path.h"
#include "ffi/embed/reference.h"
#include "ffi/header/describe.h"
#include "ffi/native/hooks.h"
#include "ffi/os/host.h"
#include "lisp/builtins.h"
#include "runtime/compile/catalogue.h"
#include "runtime/image/boot.h"
#include "runtime/image/world.h"
#include "runtime/text/port.h"
#include "runtime/value/buffer.h"
#include "runtime/value/pair.h"
#include "runtime/value/string.h"

static value folder_name(context *cx, excerpt folder) {
    byte_buffer text = {0};
    return buffer_append(cx, &text, folder.start, folder.length) && buffer_append(cx, &text, "", 1)
               ? string_from_c(cx, (const char *)text.bytes)
               : FAILED;
}

static bool add_folders(context *cx, excerpt folders) {
    bool added = true;
    while (added && folders.length > 0) {
        const excerpt folder = excerpt_split(&folders, os_path_separator);
        added = folder.length == 0 || library_path_add(cx, folder_name(cx, folder));
    }
    return added;
}

static bool offer_command_line(context *cx, const settings *chosen) {
    value line = NIL;
    for (int i = chosen->argc; i > 0; i--) {
        line = cons(cx, string_from_c(cx, chosen->argv[i - 1]), line);
    }
    if (line != FAILED) {
        slot_replace(&cx->world->roots[ROOT_COMMAND_LINE], NIL, line);
    }
    return line != FAILED;
}

bool world_extend(context *cx, const settings *chosen) {
    bool extended = offer_command_line(cx, chosen);
    for (size_t i = 0; extended && i < PATH_SOURCES; i++) {
        extended = add_folders(cx, chosen->library_paths[i]);
    }
    return extended;
}

static value explain_unbound(context *cx, value variable) {
    const value reason = explain_missing_export(cx, variable);
    return is_true(reason) ? reason : explain_unbound_c_name(cx, variable);
}

bool world_populate(context *cx, const settings *chosen) {
    root_set(cx, ROOT_COMMAND_LINE, NIL);
    root_set(cx, ROOT_LIBRARY_PATH, NIL);
    set_foreign_kinds(foreign_kinds, c_type_kinds);
    cx->world->foreign_address = foreign_address;
    cx->world->c_compiler = &the_c_compiler;
    cx->world->release_kept = release_one_call_callbacks;
    cx->world->break_at_failure = break_at_failure;
    cx->world->explain_unbound = explain_unbound;
    cx->world->find_exporter = library_that_exports;
    /* The VM's Scheme half installs its own hooks as it loads. */
    return ports_start(cx) && references_start(cx) && finalizers_start(cx) &&
           world_extend(cx, chosen) &&
           compiler_start(cx, &(builtins){builtin_primitives, builtin_libraries, load_body}) &&
           library_value(cx, "(foster private control)", "raise-continuable") != FAILED;
}
