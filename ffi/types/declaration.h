/* What one C name means. */
#ifndef FFI_TYPES_DECLARATION_H
#define FFI_TYPES_DECLARATION_H

#include "ffi/types/type.h"

typedef enum {
    DECLARED_NOTHING,
    DECLARED_TYPE, /* a typedef, or the definition of a tag */
    DECLARED_CONSTANT,
    DECLARED_FUNCTION, /* or a macro with parameters, which has a problem */
    DECLARED_VARIABLE,
    DECLARED_BLANK, /* a macro that stands for nothing */
    DECLARED_MEMBER /* a macro that stands for a member of a member, as st_mtime does */
} c_declaration_kind;

/* Where something is written: offsets in a bytevector of C text. */
typedef struct {
    value text;
    size_t start, name, end;
} c_excerpt;

/* It never changes once a scope has it. */
typedef struct {
    object_header header;
    c_declaration_kind kind;
    value name; /* a symbol, or #f; for a tag, one such as |struct stat| */
    const c_type *type;
    bool is_const;
    bool is_inline;
    bool is_transparent; /* of a union: as a parameter, it stands for its first member */

    /* A constant's value; the symbol of a function or a variable in its library; or the list of the
     * members that a macro stands for. */
    value meaning;

    /* NULL, or why the name cannot be used, in words that can follow it: "is a macro with
     * parameters". The type may then be NULL. */
    const char *problem;

    c_scope *scope; /* NULL for a built-in type */
    c_excerpt source;
} c_declaration;

static inline bool is_type_declaration(const c_declaration *declaration) {
    return declaration != NULL && declaration->kind == DECLARED_TYPE;
}

static inline bool has_symbol(const c_declaration *declaration) {
    return declaration->type != NULL &&
           (declaration->kind == DECLARED_FUNCTION || declaration->kind == DECLARED_VARIABLE);
}

static inline bool has_scheme_value(const c_declaration *declaration) {
    return declaration->kind == DECLARED_CONSTANT || declaration->kind == DECLARED_FUNCTION ||
           declaration->kind == DECLARED_VARIABLE;
}

/* A copy in the collected heap, or NULL. */
c_declaration *copy_declaration(context *cx, const c_declaration *model);

/* Whether they give their name the same meaning. */
bool declarations_agree(const c_declaration *a, const c_declaration *b);
bool constants_agree(value a, value b);

/* What printf would print, in the collected heap; or NULL. The format is never a user's text. */
const char *c_phrase(context *cx, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Whether the stored condition is about C, and not a full heap or an interrupt. */
static inline bool has_foreign_error(const context *cx) {
    return is_error_of_kind(cx->condition, ERROR_FOREIGN);
}

/* The name of a symbol, for a message. It is never NULL. */
const char *c_name_text(context *cx, value name);

#endif
