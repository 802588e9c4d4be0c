/* A *scoped* primitive reads C text in the scope of the code that names it. That is decided as the
 * code is lowered, so it holds when the primitive is passed to another procedure too. */
#ifndef FFI_TYPES_SCOPED_PRIMITIVE_H
#define FFI_TYPES_SCOPED_PRIMITIVE_H

#include "ffi/types/scope.h"
#include "runtime/value/primitive.h"

typedef value scoped_function(context *cx, c_scope *scope, const value *args, size_t count);

/* The version of a scoped primitive for one scope. */
typedef struct {
    native native;
    value primitive;
    c_scope *scope;
    scoped_function *function;
} scoped_procedure;

bool is_scoped_procedure(value v);

/* `owner` is an environment or a scope. */
value scoped_procedure_for(context *cx, value general, value owner, scoped_function *function);

/* Like LIGHT_PRIMITIVE, but its body has a `scope` too. Called as it is, it uses the global one. */
#define SCOPED_PRIMITIVE(id, signature, documentation)                                         \
    static scoped_function call_##id;                                                          \
    static value call_globally_##id(context *cx, const value *args, size_t count) {            \
        c_scope *scope = global_c_scope(cx);                                                   \
        return scope != NULL ? call_##id(cx, scope, args, count) : FAILED;                     \
    }                                                                                          \
    static value specialise_##id(context *cx, value procedure, value owner) {                  \
        return scoped_procedure_for(cx, procedure, owner, call_##id);                          \
    }                                                                                          \
    extern const primitive_definition primitive_##id;                                          \
    const primitive_definition primitive_##id = {signature, documentation, call_globally_##id, \
                                                 true, specialise_##id};                       \
    static value call_##id(context *cx, c_scope *scope, const value *args,                     \
                           size_t count __attribute__((unused)))

#endif
