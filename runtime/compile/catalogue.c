/* Lists the built-in libraries that users may import: R7RS-small's, the rest, and second names. */
#include "runtime/compile/catalogue.h"

#include "runtime/compile/library.h"
#include "runtime/compile/search.h"
#include "runtime/value/pair.h"
#include "runtime/value/symbol.h"

#include <string.h>

const char *const r7rs_small_paths[] = {
    "scheme/base.sld",
    "scheme/case-lambda.sld",
    "scheme/char.sld",
    "scheme/complex.sld",
    "scheme/cxr.sld",
    "scheme/eval.sld",
    "scheme/file.sld",
    "scheme/inexact.sld",
    "scheme/lazy.sld",
    "scheme/load.sld",
    "scheme/read.sld",
    "scheme/process-context.sld",
    "scheme/repl.sld",
    "scheme/time.sld",
    "scheme/write.sld",
    "scheme/r5rs.sld",
    NULL,
};

typedef struct {
    const char *name; /* as in (scheme name) */
    const char *path;
    const char *srfi_path;
} large_name;

#define LARGE_NAME(name, srfi) \
    { name, "scheme/" name ".sld", "srfi/" #srfi ".sld" }

static const large_name large_names[] = {
    LARGE_NAME("bitwise", 151), LARGE_NAME("box", 111),  LARGE_NAME("charset", 14),
    LARGE_NAME("list", 1),      LARGE_NAME("sort", 132), LARGE_NAME("vector", 133),
};

const char *resolve_large_name(const char *path) {
    for (size_t i = 0; i < COUNT_OF(large_names); i++) {
        if (strcmp(path, large_names[i].path) == 0) {
            return large_names[i].srfi_path;
        }
    }
    return path;
}

bool is_r7rs_home(const char *path) {
    const char *const *each = r7rs_small_paths;
    while (*each != NULL && strcmp(*each, path) != 0) {
        each++;
    }
    return *each != NULL && strcmp(path, "scheme/r5rs.sld") != 0;
}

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
    for (size_t i = 0; i < COUNT_OF(large_names); i++) {
        list_add(cx, &names, LIST(cx, intern_c(cx, "scheme"), intern_c(cx, large_names[i].name)));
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
