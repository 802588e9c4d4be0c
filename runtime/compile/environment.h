/* Top-level environments, which any number of threads may share.
 *
 * A binding is a cell or a macro. A built-in library is loaded only when one of its names is first
 * used, so until then an import of it is bound to a promise: the pair (library . name). */
#ifndef RUNTIME_COMPILE_ENVIRONMENT_H
#define RUNTIME_COMPILE_ENVIRONMENT_H

#include "runtime/value/cell.h"
#include "runtime/value/sandbox.h"

typedef enum {
    ENVIRONMENT_INTERACTION,
    ENVIRONMENT_PROGRAM,
    ENVIRONMENT_LIBRARY,
    ENVIRONMENT_RESTRICTED,
    ENVIRONMENT_CONFINED /* restricted, and its code cannot evaluate in a wider one */
} environment_kind;

/* Its tables are weak. They let go of a name that a macro inserted once nothing can mention it, and
 * of a cell that is not in `bindings` once no code uses it. */
typedef struct {
    environment_head head;
    value imports;     /* #f, or an environment that it shares, whose bindings lie under its own */
    value bindings;    /* a table by identifier, as the next two are */
    value cells;       /* its own, among them those that were used before any definition */
    value announced;   /* names that are about to be defined */
    value replaced_in; /* #f, or the library in which a reload has replaced it */
    value c_scope;     /* #f, or its C names, which are the business of ffi/ */
    value local_versions; /* a list; see local-version.h */
    environment_kind kind;
} top_level;

static inline const top_level *as_environment(value v) {
    return object_of(v);
}

static inline bool is_restricted(value environment) {
    return as_environment(environment)->kind >= ENVIRONMENT_RESTRICTED;
}

/* The environment itself, or if a reload has replaced it, its library's current one. */
value latest_environment(value environment);

static inline bool is_cell(value v) {
    return is_kind(v, KIND_CELL);
}

value make_environment(context *cx, environment_kind kind, value name);

/* A new list of (identifier . binding): the environment's own, and then those that it shares. */
value environment_bindings(context *cx, value environment);

/* The cell or macro that a binding or a promise of one stands for; ABSENT or FAILED. */
value force_binding(context *cx, value binding);

/* The same, for an identifier. */
value environment_lookup(context *cx, value environment, value identifier);

/* The same, but it may give a promise, and loads nothing. */
value unforced_binding(value environment, value identifier);

bool environment_bind(context *cx, value environment, value identifier, value binding);

/* The environment's own cell for an identifier, which a later definition will fill. */
value own_cell(context *cx, value environment, value identifier);

/* Binds the identifier to that cell, and returns it. Where this shadows an imported variable, the
 * cell starts with that variable's value. */
value define_cell(context *cx, value environment, value identifier);

/* Whether the binding is the environment's own cell, and has only a default definition. */
bool is_default_of(value binding, value environment);

/* The cell that code should use for an identifier that is bound to `found`. */
value cell_to_use(context *cx, value environment, value identifier, value found);

/* The cell of the variable that a symbol names; ABSENT if it names none, or syntax. */
value environment_find(context *cx, value environment, value name);

/* As a top-level `define` of the symbol would. */
bool environment_define(context *cx, value environment, value name, value contents);

#endif
