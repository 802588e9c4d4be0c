/* What a keyword is bound to: syntax that is written in C, or a macro's transformer. */
#ifndef RUNTIME_COMPILE_MACRO_H
#define RUNTIME_COMPILE_MACRO_H

#include "runtime/value/condition.h"
#include "runtime/value/heap.h"

typedef struct expander expander;
typedef struct body body;

/* The keywords that other forms look for inside themselves. */
typedef enum {
    MARKER_NONE,
    MARKER_ELSE,
    MARKER_ARROW,
    MARKER_UNDERSCORE,
    MARKER_ELLIPSIS,
    MARKER_UNQUOTE,
    MARKER_UNQUOTE_SPLICING,
    MARKER_QUASIQUOTE,
    MARKER_FAILED /* the identifier could not be looked up */
} marker;

/* Syntax that is written in C. Its form has been checked to be a list with enough operands before
 * any of the functions gets it, and each is NULL where the form has no such use. */
typedef struct {
    const char *name;
    const char *operands; /* as help and errors show them */
    const char *documentation;
    intptr_t minimum, maximum;
    value (*expand)(expander *x, value form, value scope);    /* as an expression, to a node */
    bool (*scan)(expander *x, value form, body *into);        /* as a definition */
    value (*transform)(expander *x, value form, value scope); /* as a transformer, to a macro */
    marker marker;
    /* A keyword that its standard leaves unbound. It matches its own name where that is unbound,
     * and gives way to any other import, so a program need not know whether it has imported it. */
    bool is_optional;
} core_syntax;

#define ANY_NUMBER INTPTR_MAX

typedef struct {
    object_header header;
    value name;          /* a symbol, or #f */
    value scope;         /* where it was made; #f for core syntax */
    value transformer;   /* a list of compiled rules, or a procedure; #f for core syntax */
    value documentation; /* a string, or #f */
    value ellipsis, literals,
        rules;               /* the source of a syntax-rules: an identifier or #f, and lists */
    position position;       /* of its transformer */
    const core_syntax *core; /* static, and known by its name; NULL for a macro */
    bool uses_definitions;   /* the procedure refers to variables that its top level defines */
} macro;

static inline bool is_macro(value v) {
    return is_kind(v, KIND_MACRO);
}

static inline macro *as_macro(value v) {
    return object_of(v);
}

/* Whether `v` is a macro that was made under that name in that environment. */
static inline bool is_macro_of(value v, value environment, value name) {
    return is_macro(v) && as_macro(v)->scope == environment && as_macro(v)->name == name;
}

static inline value make_macro(context *cx, value scope, value transformer) {
    macro *made = transformer == FAILED ? NULL : allocate_object(cx, KIND_MACRO, sizeof(macro));
    if (made != NULL) {
        made->name = made->documentation = made->ellipsis = FALSE_VALUE;
        made->literals = made->rules = NIL;
        made->position = NOWHERE;
        made->scope = scope;
        made->transformer = transformer;
    }
    return object_value(made);
}

static inline bool is_optional_keyword(value binding) {
    return is_macro(binding) && as_macro(binding)->core != NULL &&
           as_macro(binding)->core->is_optional;
}

#endif
