/* The Scheme value for a name that a scope has declared. An image keeps such a value as its name.
 */
#ifndef FFI_CALL_NAMED_VALUE_H
#define FFI_CALL_NAMED_VALUE_H

#include "ffi/types/declaration.h"

/* What a value was made from. */
typedef struct {
    const c_declaration *declaration;
    value libraries; /* a list, which is empty for the process's own symbols */
    bool event_loop;
} c_origin;

/* A constant's value, a pointer to a variable, or a procedure that is looked up at its first call.
 * In place of a variable that cannot be found, it is a procedure too, whose every use says why. */
value c_named_value(context *cx, c_origin origin);

/* The same from at least three values, which it checks: a scope, a name, whether that is an event
 * loop, and the libraries. */
value c_value_named_by(context *cx, const value *args, size_t count);

/* Whether `v` is a procedure or a pointer that c_named_value made. It takes no lock. */
bool find_origin(const context *cx, value v, c_origin *out);

/* A pointer to a variable at that address, or to its first element if it is an array. */
value c_variable_pointer(context *cx, const c_declaration *variable, void *address);

#endif
