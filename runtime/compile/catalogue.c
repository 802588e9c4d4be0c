/* Lists the built-in libraries that users may import, and finds which one exports a name. */
#include "runtime/compile/catalogue.h"

#include "runtime/compile/library.h"
#include "runtime/compile/search.h"
#include "runtime/compile/standard-libraries.h"
#include "runtime/value/pair.h"
#include "runtime/value/symbol.h"

#include <string.h>

static bool is_public_path(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension != NULL && strcmp(extension, ".sld") == 0 && strstr(path, "/private/") == NULL;
}

value public_library_names(context *cx) {
    list_builder names = EMPTY_LIST_BUILDER;
    for (const builtin_source *source = builtin_sources(); source->path != NULL; source++) {
        if (is_public_path(source->path)) {
            const value which = builtin_library(cx, source->path);
            list_add(cx, &names, which != FAILED ? as_library(which)->name : FAILED);
        }
    }
    for (const large_name *each = large_names; each->name != NULL; each++) {
        list_add(cx, &names, LIST(cx, intern_c(cx, "scheme"), intern_c(cx, each->name)));
    }
    return names.head;
}

static bool declares_export(context *cx, value which, value name) {
    value names = which == FAILED ? NIL : declared_exports(cx, which);
    while (is_pair(names) && car(names) != name) {
        names = cdr(names);
    }
    return is_pair(names);
}

static value first_exporter(context *cx, value name, bool (*is_candidate)(const char *path)) {
    for (const builtin_source *source = builtin_sources(); source->path != NULL; source++) {
        if (is_candidate(source->path)) {
            const value which = builtin_library(cx, source->path);
            if (declares_export(cx, which, name)) {
                return as_library(which)->name;
            }
        }
    }
    return FALSE_VALUE;
}

value library_that_exports(context *cx, value name) {
    const value standard = first_exporter(cx, name, is_r7rs_home);
    return is_true(standard) ? standard : first_exporter(cx, name, is_public_path);
}
