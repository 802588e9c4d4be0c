/* Procedures written in C: primitives, which run managed, and natives, which may call the host. */
#ifndef RUNTIME_VALUE_PRIMITIVE_H
#define RUNTIME_VALUE_PRIMITIVE_H

#include "runtime/value/condition.h"

/* The VM has checked `count`. It keeps `args` alive, and in place, for the whole call. */
typedef value primitive_function(context *cx, const value *args, size_t count);

/* What code that was written in `environment` gets when it names the primitive `procedure`. */
typedef value primitive_specialiser(context *cx, value procedure, value environment);

typedef struct {
    /* It gives the name and the arity: "(name required [optional ones] more ...)". A name that
     * begins with % is a helper of the built-in libraries. */
    const char *signature;
    const char *documentation;
    primitive_function *function;      /* light code may call it, whether or not it `is_light` */
    bool is_light;                     /* it runs on during a collection; see light.h */
    primitive_specialiser *specialise; /* NULL if it means the same everywhere */
} primitive_definition;

/* Each of these two begins a primitive's definition, at the start of a line, and its body follows.
 * The build finds them, and all are exported by (foster private primitives).
 *
 * A PRIMITIVE first waits for any collection that is under way. A LIGHT_PRIMITIVE does not, so it
 * and all that it calls must keep the rules in light.h. */
#define PRIMITIVE(id, signature, documentation)                                     \
    static primitive_function call_##id;                                            \
    static value wait_and_call_##id(context *cx, const value *args, size_t count) { \
        return call_without_light(cx, args, count, call_##id);                      \
    }                                                                               \
    DEFINE_PRIMITIVE(id, signature, documentation, wait_and_call_##id, false)

#define LIGHT_PRIMITIVE(id, signature, documentation) \
    static primitive_function call_##id;              \
    DEFINE_PRIMITIVE(id, signature, documentation, call_##id, true)

#define DEFINE_PRIMITIVE(id, signature, documentation, function, is_light)                     \
    extern const primitive_definition primitive_##id;                                          \
    const primitive_definition primitive_##id = {signature, documentation, function, is_light, \
                                                 NULL};                                        \
    static value call_##id(context *cx __attribute__((unused)),                                \
                           const value *args __attribute__((unused)),                          \
                           size_t count __attribute__((unused)))

/* Calls the body of a primitive that is not light. */
value call_without_light(context *cx, const value *args, size_t count, primitive_function *body);

/* In a primitive's body: fails, as "expected a pair, got 5", unless the test holds. */
#define EXPECT(test, argument, wanted)               \
    do {                                             \
        if (UNLIKELY(!test(argument))) {             \
            return wrong_type(cx, wanted, argument); \
        }                                            \
    } while (0)

/* In a primitive's body: an optional argument. */
#define OPTIONAL(index, otherwise) (count > (index) ? args[index] : (otherwise))

typedef struct {
    object_header header;
    value name;
    primitive_function *function;
    size_t minimum, maximum; /* arguments; SIZE_MAX for any number */
    const primitive_definition *definition;
} primitive;

static inline const primitive *as_primitive(value v) {
    return object_of(v);
}

/* Whether `callee` is a primitive that takes that many arguments. */
static inline bool primitive_accepts(value callee, size_t count) {
    return is_kind(callee, KIND_PRIMITIVE) && as_primitive(callee)->minimum <= count &&
           count <= as_primitive(callee)->maximum;
}

/* A primitive's name, which no NUL follows. */
const char *name_in_signature(value procedure, size_t *length);
bool is_primitive_named(value procedure, const char *name);

/* Whether a primitive has the VM do something in its place, such as call a procedure. Only such a
 * primitive can return more than once. */
bool is_controlling(value procedure);

value make_primitive(context *cx, const primitive_definition *definition);

/* The head of a procedure that carries data of its own, such as a foreign function. It checks its
 * own arguments, and is kept alive during the call, as they are. */
typedef struct native {
    object_header header;
    value name;
    value (*call)(context *cx, const struct native *self, const value *args, size_t count);
    bool is_foreign; /* it calls a C function, and is a foreign_head (ffi/data/callable.h) */
    bool is_light;   /* `call` keeps the rules in light.h */
} native;

value call_native_without_light(context *cx, const native *self, const value *args, size_t count);

/* The way to call a native from light code. */
static inline value call_native(context *cx, const native *self, const value *args, size_t count) {
    return LIKELY(self->is_light) ? self->call(cx, self, args, count)
                                  : call_native_without_light(cx, self, args, count);
}

/* "expected 2 arguments, got 3". Returns FAILED. */
value wrong_count(context *cx, size_t minimum, size_t maximum, size_t count) __attribute__((cold));

/* Reads an index in [0, end) from an argument. */
static inline bool index_argument(context *cx, value argument, size_t end, size_t *index) {
    if (UNLIKELY(!is_fixnum(argument) || (size_t)fixnum_of(argument) >= end)) {
        bad_index(cx, argument, 0, end);
        return false;
    }
    *index = (size_t)fixnum_of(argument);
    return true;
}

typedef struct {
    size_t start, end;
} range;

/* Reads the optional [start end] at args[first], for a sequence of that length. */
bool range_arguments(context *cx, const value *args, size_t count, size_t first, size_t length,
                     range *out);

/* Reads the length of a new sequence. One that no heap could hold is an out-of-memory error. */
bool length_argument(context *cx, value argument, size_t *length);

#endif
