/* Libraries: their names, the world's registry of them, and loading each just once. */
#ifndef RUNTIME_COMPILE_LIBRARY_H
#define RUNTIME_COMPILE_LIBRARY_H

#include "runtime/value/condition.h"

typedef struct {
    object_header header;
    value name;                /* a list */
    value file;                /* a string, or #f if it was defined at top level */
    value exports;             /* a table of bindings by name; #f until it is loaded */
    value environment;         /* #f until it is loaded */
    value definition;          /* a built-in one's define-library form; otherwise #f */
    value loader;              /* the id of the thread that is loading it, or #f */
    value awaited;             /* the library that this load is waiting for or loading, or #f */
    _Atomic uint32_t attempts; /* counts the loads that have ended; waiters sleep on it */
} library;

static inline library *as_library(value v) {
    return object_of(v);
}

static inline bool is_builtin_library(value v) {
    return is_true(as_library(v)->definition);
}

/* The library's table of exports, or #f until it is loaded. */
static inline value library_exports(value v) {
    return slot_get(&as_library(v)->exports);
}

/* The hook that reads, expands and runs a library. It sets the exports last, since other threads
 * take those to mean that the library is loaded. */
typedef bool library_loader(context *cx, value which);
void set_library_loader(library_loader *loader);

/* The symbol that stands for a library's name: scheme/base for (scheme base). */
value library_key(context *cx, value name, position where);

/* A new library, which is neither loaded nor registered. */
value make_library(context *cx, value name, value file);

/* Who is asking for a library. Confined code may not read files, so it finds only libraries that
 * are built in or loaded. */
typedef enum { FROM_USER_CODE, FROM_CONFINED_CODE, FROM_BUILTIN_CODE } requester;

/* The library of that name, which need not be loaded. If there is none, this fails with an error
 * that says where it looked. */
value find_library(context *cx, value name, requester from, position where);

/* Whether find_library would find the library: #t, #f or FAILED. */
value library_exists(context *cx, value name, requester from, position where);

/* The library with that key, if it has been loaded and is not built in; otherwise #f. */
value loaded_user_library(const context *cx, value key);

/* The built-in library whose source has that path. */
value builtin_library(context *cx, const char *path);

/* Loads the library, or waits for the thread that is doing so. A load that failed is tried anew. */
bool load_library(context *cx, value which, position where);

/* The external names of a built-in library, read from its source without loading it. #f if only
 * loading can tell. */
value declared_exports(context *cx, value which);

/* The symbol in a built-in library's `reaches` declaration, which says what the library gives
 * access to outside a sandbox. It is `everything` if there is none, and #f for a user's library. */
value reach_of(context *cx, value which);

#endif
