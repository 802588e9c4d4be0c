/* A *scope* has the C names that one environment has declared, or that one header has. Any thread
 * may use it. lookup.h finds the names that a scope takes from others. */
#ifndef FFI_TYPES_SCOPE_H
#define FFI_TYPES_SCOPE_H

#include "ffi/types/declaration.h"

/* Each of these is a table. */
typedef struct {
    value names;      /* its own declarations */
    value mentioned;  /* the type of each tag that it has mentioned and not defined, while in use */
    value lenders;    /* by name: the scope whose declaration it has taken */
    value memos;      /* by literal, and by text as a symbol: what that declares; see parse.c */
    value noted;      /* the texts in its history */
    value procedures; /* by primitive: its version for this scope; see scoped-primitive.h */
} c_scope_tables;

struct c_scope {
    object_header header;
    c_scope_tables tables;
    value
        environment; /* a weak reference, or #f: shared names must not keep an environment alive */
    value library;   /* the key of that environment's library, or #f */
    value includes;  /* a list of (header's scope . the prefix, a symbol), latest first */
    value history;   /* a list of c_events, latest first */
    bool is_header;  /* it takes no name from any other scope, and has no history */
    value text, expansions; /* a header's: what it was read from; see ffi/header/header.h */
    value own_names; /* a header's, once it is read: the list of the library's own names; or #f */
    _Atomic bool is_replaying; /* an image is making it again, and has given it its lenders */
};

static inline bool is_c_scope(value v) {
    return is_kind(v, KIND_C_SCOPE);
}

/* These return NULL if the heap is full. `key` is for the field `library`. */
c_scope *make_c_scope(context *cx, value key, bool is_header);
c_scope *c_scope_of(context *cx, value environment);
c_scope *global_c_scope(context *cx);

/* An environment's scope, or NULL if it has none yet. */
const c_scope *existing_c_scope(value environment);

/* A declaration of the scope's own, or NULL. */
const c_declaration *scope_find_own(const c_scope *scope, value name);

/* The same, or else one of the latest of its headers that has the name. */
const c_declaration *scope_find_included(const c_scope *scope, value name);

/* Makes the header the latest of the scope's `includes`, in which it stands once for each prefix.
 */
bool scope_note_include(context *cx, c_scope *scope, const c_scope *header, value prefix);

/* The *history* is what has made the scopes what they are, so that an image can make them again.
 * The numbers are those of the image format. */
typedef enum {
    EVENT_DECLARATIONS = 0, /* a text, as a symbol; whether it was read without error */
    EVENT_TYPE = 1,         /* the same, for a lone type that defines something */
    EVENT_INCLUDE = 2,      /* a header's scope, and the prefix */
    EVENT_BORROW = 3,       /* a name, and its lender; these are made from `lenders` */
} c_event_kind;

typedef struct {
    object_header header;
    size_t time; /* it orders the events of all scopes */
    c_scope *scope;
    c_event_kind kind;
    value parts[2];
} c_event;

/* Notes a string that has been read, unless it has nothing more to add. */
bool scope_note_text(context *cx, c_scope *scope, c_event_kind kind, value text, bool is_whole);

#endif
