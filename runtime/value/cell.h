/* Cells: the locations of top-level and library variables. Importers share the exporter's cell. */
#ifndef RUNTIME_VALUE_CELL_H
#define RUNTIME_VALUE_CELL_H

#include "runtime/value/heap.h"

typedef struct {
    object_header header;
    value name;     /* a symbol */
    value contents; /* ABSENT if it is unbound or forwarded; see cell_value */
    value home;     /* the environment that it belongs to, or #f */
    value forward;  /* itself, or the cell that has taken its place; see resolve_cell */
    bool sealed;    /* built in and never assigned: once bound, its contents may be inlined */
    _Atomic bool is_default; /* it has only a default definition; see compile/body.h */
} cell;

static inline cell *as_cell(value v) {
    return object_of(v);
}

/* The cell that has the variable's value: `v` itself, unless it is forwarded. A reload compiles a
 * library against new cells, and then forwards each to the cell that importers already share, so
 * that no code has to change.
 *
 * A forwarded cell's contents are ABSENT for good, and the cell that it leads to is never
 * forwarded. Nor is a sealed cell. Only code goes on naming a forwarded cell; the library's
 * environment and exports are given the cell that it leads to. */
static inline cell *resolve_cell(value v) {
    return as_cell(as_cell(v)->forward);
}

/* The variable's value, or ABSENT while it is unbound. */
static inline value cell_value(value v) {
    const value contents = slot_get(&as_cell(v)->contents);
    return LIKELY(contents != ABSENT) ? contents : slot_get(&resolve_cell(v)->contents);
}

/* Defines or assigns the variable. */
static inline void set_cell_value(value v, value contents) {
    slot_set(&resolve_cell(v)->contents, contents);
}

/* Makes `from` stand for the cell `to` from now on, and drops its own value. Call it during a hold,
 * since readers take the two fields with no ordering between them. */
void forward_cell(value from, value to);

/* A new cell, which is unbound. */
value make_cell(context *cx, value name, value home);

#endif
