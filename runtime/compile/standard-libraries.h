/* Says which built-in libraries are R7RS-small's, and what R7RS-large calls the SRFIs. */
#ifndef RUNTIME_COMPILE_STANDARD_LIBRARIES_H
#define RUNTIME_COMPILE_STANDARD_LIBRARIES_H

#include <stdbool.h>

/* The paths of R7RS-small's libraries, and then NULL. */
extern const char *const r7rs_small_paths[];

/* Whether the path is that of one of R7RS-small's libraries other than (scheme r5rs), which repeats
 * what those export. */
bool is_r7rs_home(const char *path);

typedef struct {
    const char *name; /* as in (scheme name) */
    const char *path;
    const char *srfi_path;
} large_name;

/* The last has a NULL name. */
extern const large_name large_names[];

/* For a name that R7RS-large gives to a SRFI, the SRFI's path: "srfi/1.sld" for "scheme/list.sld".
 * Any other path is returned as it is. */
const char *resolve_large_name(const char *path);

#endif
