/* What C names mean. A world has one scope, as a C file does, and any thread may use it. Names are
 * symbols. */
#ifndef FFI_TYPES_SCOPE_H
#define FFI_TYPES_SCOPE_H

#include "ffi/types/type.h"
#include "runtime/value/table-entry.h"

typedef enum {
    DECLARED_NOTHING,
    DECLARED_TYPE,
    DECLARED_CONSTANT,
    DECLARED_FUNCTION,
    DECLARED_VARIABLE,
    DECLARED_BLANK /* a macro that stands for nothing */
} c_declaration_kind;

typedef struct {
    c_declaration_kind kind;
    value name;         /* or #f */
    const c_type *type; /* void for a blank */
    bool is_const;
    value number; /* a constant's */
} c_declaration;

/* The table in one of the world's roots, which is made on first use; or FAILED. */
value root_table(context *cx, world_root root);
value root_weak_table(context *cx, world_root root, key_strength strength);

/* Looks up a name; an undeclared one is DECLARED_NOTHING. Returns false only if the heap is
 * full. */
bool scope_find(context *cx, value name, c_declaration *out);

/* Declares a name. It fails if the name already means something else. */
bool scope_declare(context *cx, const c_declaration *declaration);

/* A scalar type, by its usual name. */
const c_type *c_scalar(context *cx, const char *name);
const c_type *c_void_pointer(context *cx);

/* The type that has a tag, or NULL with no condition stored. */
const c_type *scope_find_tag(const context *cx, value tag);

/* Gives `type` the tag unless that is taken, and returns the type that has it. */
const c_type *scope_add_tag(context *cx, value tag, c_type *type);

/* A tag that was only mentioned lasts while its type is in use. This makes it last for good. It
 * gives the type, or NULL. */
const c_type *scope_keep_tag(context *cx, const c_type *type);

/* The type that stands for an undeclared name. */
const c_type *scope_unknown(context *cx, value name);

/* A cache of what each immutable string declares, so that it is parsed only once while it lives.
 * scope_recall returns #t if it found the string, #f if not, or FAILED. */
value scope_recall(context *cx, value literal, c_declaration *out);
bool scope_remember(context *cx, value literal, const c_declaration *declaration);

/* The history is the texts that have made the scope what it is, so that an image can make it again.
 * A text is `whole` unless it had an error, and is either declarations or a lone type. */
bool scope_note_text(context *cx, value text, bool is_type, bool whole);

/* A list of (text is-type . whole), newest first, with each text as a symbol. It takes no lock. */
value scope_history(const context *cx);

#endif
