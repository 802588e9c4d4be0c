/* The kinds of object that the runtime can save. Each array is in the file of its name. */
#ifndef RUNTIME_IMAGE_KINDS_H
#define RUNTIME_IMAGE_KINDS_H

#include "runtime/image/kind.h"

extern const image_kind builtin_kinds[];
extern const image_kind closure_kinds[];
extern const image_kind code_kinds[];
extern const image_kind data_kinds[];
extern const image_kind environment_kinds[];
extern const image_kind host_kinds[];
extern const image_kind macro_kinds[];
extern const image_kind process_kinds[];
extern const image_kind record_kinds[];
extern const image_kind table_kinds[];

/* host_kinds must come before code_kinds, which takes any cell. */
#define RUNTIME_KINDS                                                                    \
    builtin_kinds, host_kinds, closure_kinds, code_kinds, data_kinds, environment_kinds, \
        macro_kinds, process_kinds, record_kinds, table_kinds

#endif
