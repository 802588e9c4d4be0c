/* Conditions. C never raises: it stores a condition in the context and returns FAILED (or false,
 * or NULL), and the VM raises it. Constructors such as cons return FAILED when they are given it,
 * so that a nest of them needs one check. */
#ifndef RUNTIME_VALUE_CONDITION_H
#define RUNTIME_VALUE_CONDITION_H

#include "runtime/value/context.h"
#include "runtime/value/object.h"

/* A place in a source. Lines and columns count from 1, in characters. Line 0 is nowhere. */
typedef struct {
    value file; /* a string; #f for the built-in libraries, where no error is ever placed */
    uint32_t line, column;
} position;

#define NOWHERE ((position){FALSE_VALUE, 0, 0})

/* Each kind of condition, with its name in Scheme and the status that it gives a host. */
#define ERROR_KINDS(X)                                                  \
    X(ERROR_GENERAL, "error", FOSTER_RAISED)                            \
    X(ERROR_TYPE, "type", FOSTER_RAISED)                                \
    X(ERROR_RANGE, "range", FOSTER_RAISED)                              \
    X(ERROR_ARITY, "arity", FOSTER_RAISED)                              \
    X(ERROR_UNBOUND, "unbound", FOSTER_RAISED)                          \
    X(ERROR_DIVIDE_BY_ZERO, "divide-by-zero", FOSTER_RAISED)            \
    X(ERROR_READ, "read", FOSTER_RAISED)                                \
    X(ERROR_SYNTAX, "syntax", FOSTER_RAISED)                            \
    X(ERROR_FILE, "file", FOSTER_RAISED)                                \
    X(ERROR_LIMIT, "limit", FOSTER_RAISED)                              \
    X(ERROR_CONTINUATION, "continuation", FOSTER_RAISED)                \
    X(ERROR_FOREIGN, "foreign", FOSTER_RAISED)                          \
    X(ERROR_JOIN_TIMEOUT, "join-timeout", FOSTER_RAISED)                \
    X(ERROR_ABANDONED_MUTEX, "abandoned-mutex", FOSTER_RAISED)          \
    X(ERROR_TERMINATED_THREAD, "terminated-thread", FOSTER_RAISED)      \
    X(ERROR_UNCAUGHT_EXCEPTION, "uncaught-exception", FOSTER_RAISED)    \
    X(ERROR_CLOSED_CHANNEL, "closed-channel", FOSTER_RAISED)            \
    X(ERROR_DEAD_OBJECT, "dead-object", FOSTER_RAISED)                  \
    X(ERROR_IMAGE, "image", FOSTER_RAISED)                              \
    X(ERROR_NOT_AN_IMAGE, "not-an-image", FOSTER_NOT_AN_IMAGE)          \
    X(ERROR_TRUNCATED_IMAGE, "truncated-image", FOSTER_TRUNCATED_IMAGE) \
    X(ERROR_DAMAGED_IMAGE, "damaged-image", FOSTER_DAMAGED_IMAGE)       \
    X(ERROR_NEWER_IMAGE, "newer-image", FOSTER_NEWER_IMAGE)             \
    X(ERROR_OUT_OF_MEMORY, "out-of-memory", FOSTER_OUT_OF_MEMORY)       \
    X(ERROR_STACK_OVERFLOW, "stack-overflow", FOSTER_STACK_OVERFLOW)    \
    X(ERROR_INTERRUPTED, "interrupted", FOSTER_INTERRUPTED)             \
    X(ERROR_TIMED_OUT, "timed-out", FOSTER_TIMED_OUT)

#define ERROR_ENUMERATOR(kind, name, status) kind,
typedef enum { ERROR_KINDS(ERROR_ENUMERATOR) } error_kind;
#undef ERROR_ENUMERATOR

/* It reads as `file:line:column: who: message irritant ...`, with the irritants written. The VM
 * fills in `who` and `position` where the code that failed left them empty. */
typedef struct {
    object_header header;
    value message;
    value irritants;
    value who;   /* a symbol, or #f */
    value trace; /* where it was first raised, or #f */
    position position;
    error_kind kind;
} condition;

static inline bool is_condition(value v) {
    return is_kind(v, KIND_CONDITION);
}

static inline condition *as_condition(value v) {
    return object_of(v);
}

static inline bool is_error_of_kind(value v, error_kind kind) {
    return is_condition(v) && as_condition(v)->kind == kind;
}

const char *error_kind_name(error_kind kind);

/* The status that a host gets for a raise of `raised` that nothing caught. */
foster_status status_of_raised(value raised);
foster_status status_of_kind(error_kind kind);

value make_condition(context *cx, error_kind kind, value message, value irritants);

/* Makes the world's out-of-memory conditions. */
bool conditions_start(context *cx);

/* All of these store what is to be raised, and return FAILED. */
value fail_with(context *cx, value raised);

/* Puts the condition that was just stored in the name of `who`, unless threads share it. */
value fail_in_name_of(context *cx, value who) __attribute__((cold));

/* `irritants` is a list. The format is printf's, and never a user's text. */
value fail(context *cx, error_kind kind, value irritants, const char *format, ...)
    __attribute__((format(printf, 4, 5), cold));
value fail_at(context *cx, position where, error_kind kind, value irritants, const char *format,
              ...) __attribute__((format(printf, 5, 6), cold));

/* "expected a pair, got 5", for `wanted` "a pair". */
value wrong_type(context *cx, const char *wanted, value got) __attribute__((cold));

/* For `got` that is not an index in [low, end), whether by its type or by its size. */
value bad_index(context *cx, value got, size_t low, size_t end) __attribute__((cold));

#endif
