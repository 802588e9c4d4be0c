/* The dynamic loader, through dlopen. */
#include "ffi/os/loader.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#ifdef __APPLE__
#define SUFFIX ".dylib"
#define VERSIONED "lib%s.%d.dylib"
#else
#define SUFFIX ".so"
#define VERSIONED "lib%s.so.%d"
#endif

enum { HIGHEST_VERSION = 99, FILE_NAME_SIZE = 256 };

static void *open_file(const char *file) {
    return dlopen(file, RTLD_NOW | RTLD_LOCAL);
}

static void *open_or_explain(const char *file, char *problem, size_t problem_size) {
    void *library = open_file(file);
    if (library == NULL) {
        const char *reason = dlerror();
        (void)snprintf(problem, problem_size, "%s", reason != NULL ? reason : file);
    }
    return library;
}

static bool is_short_name(const char *name) {
    return strchr(name, '/') == NULL && strstr(name, SUFFIX) == NULL &&
           strlen(name) + sizeof VERSIONED <= FILE_NAME_SIZE;
}

/* The unversioned file comes only with a development package, and may be a linker script. Asking
 * the loader for each version in turn keeps to its own search path. */
void *loader_open(const char *name, char *problem, size_t problem_size) {
    if (!is_short_name(name)) {
        return open_or_explain(name, problem, problem_size);
    }
    char file[FILE_NAME_SIZE];
    (void)snprintf(file, sizeof file, "lib%s" SUFFIX, name);
    void *library = open_or_explain(file, problem, problem_size);
    for (int version = HIGHEST_VERSION; library == NULL && version >= 0; version--) {
        (void)snprintf(file, sizeof file, VERSIONED, name, version);
        library = open_file(file);
    }
    (void)dlerror(); /* so that the host's dlerror does not report Foster's failure */
    return library;
}

void *loader_find(void *library, const char *name) {
    void *address = dlsym(library != NULL ? library : RTLD_DEFAULT, name);
    (void)dlerror();
    return address;
}
