/* Where C symbols are found: in shared libraries, and among those that the host registered. */
#ifndef FFI_CALL_LIBRARY_H
#define FFI_CALL_LIBRARY_H

#include "runtime/value/heap.h"

typedef struct {
    object_header header;
    value name;   /* as it was asked for */
    void *handle; /* NULL until it is opened */
} c_library;

/* Makes a library without opening it. It is opened when a symbol is first sought in it. */
value make_c_library(context *cx, value name);

/* Registers `address`, which must not be NULL, as the symbol `name`. The registration applies to
 * lookups that specify no library. It takes precedence over the process's own symbols, and replaces
 * an earlier registration. */
bool c_symbol_register(context *cx, const char *name, void *address);

/* Where to look for the symbol `name`: a library, or #f for the process. Of a list of libraries it
 * is the first that has the symbol, or else the very first; an empty list means the process. */
value c_library_with(context *cx, value where, value name);

/* The symbol's address there. NULL, with a condition stored, if there is none. */
void *c_symbol_find(context *cx, value where, value name);

static inline bool is_c_library(value v) {
    return is_kind(v, KIND_C_LIBRARY);
}

#endif
