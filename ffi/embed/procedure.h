/* The host's procedures. An image knows one by its environment and its name, or by the variable
 * that exports it. */
#ifndef FFI_EMBED_PROCEDURE_H
#define FFI_EMBED_PROCEDURE_H

#include "ffi/embed/request.h"

typedef struct {
    size_t minimum, maximum;
    foster_procedure *function;
    void *data;
    void (*destroy)(void *data); /* may be NULL */
} host_function;

/* Checks `function` and makes a procedure of it, which is defined in `home` unless that is #f.
 * `name` may be #f if `home` is. `out`, unless it is NULL, gets a reference to the procedure. */
value make_host_procedure(context *cx, request *self, value home, value name,
                          const host_function *function, foster_ref *out);

bool is_host_procedure(value v);

/* The environment in which the host procedure was defined, or #f. */
value home_of_host_procedure(value procedure);

/* The cell of a host's library that exports the host procedure, or has done so; or #f. */
value export_of_host_procedure(value procedure);

/* Returns the procedure that the host has defined under that name. If there is none yet, returns an
 * *awaited* one, whose calls fail until the host defines it. */
value await_host_procedure(context *cx, value home, value name);

/* The same for the procedure that a host's library exports in `variable`. If `home` is not #f, a
 * definition of `name` there serves too. */
value await_exported_procedure(context *cx, value variable, value home, value name);

/* Called as the host exports `object` in `variable`. Returns the value that the variable is to
 * have: `object`, or the awaited procedure that now calls it, so that the variable is eq? to what
 * an image's data already holds. */
value note_export(context *cx, value variable, value object);

#endif
