/* Says which built-in libraries are R7RS-small's, and what R7RS-large calls the SRFIs. */
#include "runtime/compile/standard-libraries.h"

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

#define LARGE_NAME(name, srfi) \
    { name, "scheme/" name ".sld", "srfi/" #srfi ".sld" }

const large_name large_names[] = {
    LARGE_NAME("bitwise", 151),
    LARGE_NAME("box", 111),
    LARGE_NAME("charset", 14),
    LARGE_NAME("comparator", 128),
    LARGE_NAME("fixnum", 143),
    LARGE_NAME("generator", 158),
    LARGE_NAME("hash-table", 125),
    LARGE_NAME("list", 1),
    LARGE_NAME("regex", 115),
    LARGE_NAME("sort", 132),
    LARGE_NAME("stream", 41),
    LARGE_NAME("vector", 133),
    {NULL, NULL, NULL},
};

const char *resolve_large_name(const char *path) {
    for (const large_name *each = large_names; each->name != NULL; each++) {
        if (strcmp(path, each->path) == 0) {
            return each->srfi_path;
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
