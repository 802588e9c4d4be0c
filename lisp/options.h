/* The settings that foster_init gathers from its options and from the environment. */
#ifndef LISP_OPTIONS_H
#define LISP_OPTIONS_H

#include "runtime/value/context.h"

#include <foster/foster.h>

#include <stdbool.h>

/* Text with no final NUL, which belongs to the host or to the environment. */
typedef struct {
    const char *start;
    size_t length;
} excerpt;

/* Where library paths come from, in the order in which they are searched. */
enum { PATH_OF_HOST, PATH_OF_FOSTER_OPTIONS, PATH_OF_FOSTER_PATH, PATH_SOURCES };

typedef struct {
    bool given;
    unsigned number;
} port_setting;

/* Zero is each one's default. */
typedef struct {
    world_settings world;
    size_t max_heap_size, marker_threads, share_collector;
    size_t stress_frames, verify_mode;
    excerpt library_paths[PATH_SOURCES];
    excerpt nrepl_path;
    port_setting nrepl_port;
    size_t nrepl_any_user;
    char *const *argv;
    int argc;
    const char *image_path;
    const void *image;
    size_t image_size;
} settings;

/* These two record the failure that they return. */
foster_status settings_gather(const foster_options *options, settings *out);

/* FOSTER_CONFLICT if `wanted` sets a size or a count otherwise than `running` has it. */
foster_status settings_compare(const settings *running, const settings *wanted);

/* Takes from `rest` the text before the first separator, and that separator. */
excerpt excerpt_split(excerpt *rest, char separator);

#endif
