/* Bodies and top levels, where definitions may stand. They are expanded in two passes. The first
 * scans each form just far enough to see what it binds. The second expands what was put off, and
 * so sees every definition, earlier or later. */
#ifndef RUNTIME_COMPILE_BODY_H
#define RUNTIME_COMPILE_BODY_H

#include "runtime/compile/expand.h"

/* The second pass over `code`. It yields a node, and calls `descend` before it recurses. */
typedef value finisher(expander *x, value code, value scope);

typedef struct body_entry body_entry;

struct body {
    value scope; /* an environment, at top level */
    body_entry *first, *last;
    body_entry *last_run; /* at top level, the entries up to this one have been run */
    bool amends_library;  /* it is a REPL's form, in a library that has been loaded */
};

/* The first pass over the holder's car, and over each element of a list. */
bool scan_form(expander *x, value holder, body *into);
bool scan_forms(expander *x, value list, body *into);

/* Binds an identifier that `form` defines, and returns its variable node or cell. */
value declare_variable(expander *x, body *into, value form, value identifier);
bool declare_keyword(expander *x, body *into, value form, value identifier, value keyword);

/* The same, for a *default definition*, such as define-c makes of a header's name. It gives way to
 * any other meaning of the name: if there is one already, this returns #f, and a later definition
 * or import is no error. */
value declare_default(expander *x, body *into, value form, value identifier);

/* A variable of the body that no code can name. */
value declare_temporary(expander *x, body *into, const char *name);

/* Adds a definition of `variable`, or with #f an expression. With no `finish`, `code` is a node. */
bool add_entry(expander *x, body *into, value variable, finisher *finish, value code);

/* Both passes over the forms of a body, in a new scope. `form` is what it is the body of. */
value expand_body(expander *x, value form, value forms, value scope);

/* The second pass at top level: one node for the entries that have not been run. */
value finish_top_level(expander *x, body *self);

/* Expands and runs those entries now, one by one. */
bool run_entries(expander *x, body *self);

/* The second pass over a built-in library's entries: a list of (node . cell), for those that have
 * been run too. The cell is a variable that the node defines and nothing assigns, or #f. */
value expand_entries(expander *x, body *self);

/* Runs such a list, but for what has been run of `self`. Each cell is sealed once it has its value,
 * so that the entries after it can inline that. */
bool run_and_seal_entries(expander *x, const body *self, value entries);

/* Lowers and runs an expression during expansion. */
value evaluate_now(expander *x, value expression);

#endif
