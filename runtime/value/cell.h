/* Cells: the homes of top-level and library variables. Importers share the exporter's cell. */
#ifndef RUNTIME_VALUE_CELL_H
#define RUNTIME_VALUE_CELL_H

#include "runtime/value/heap.h"

typedef struct {
    object_header header;
    value name;     /* a symbol */
    value contents; /* ABSENT while unbound */
    value home;     /* the environment that it belongs to, or #f */
    value forward;  /* #f, or the cell that has taken its place; see resolve_cell */
    bool sealed;    /* built in and never assigned: once bound, its contents may be inlined */
} cell;

static inline cell *as_cell(value v) {
    return object_of(v);
}

/* The cell that holds the variable now. A reload compiles a library against new cells, and then
 * forwards each to the cell that importers already share, so that no code has to change. A
 * forwarded cell's contents are ABSENT for good, and the cell that it leads to is never forwarded.
 */
static inline cell *resolve_cell(value v) {
    const value forward = as_cell(v)->forward;
    return as_cell(UNLIKELY(forward != FALSE_VALUE) ? forward : v);
}

/* The variable's value, or ABSENT while it is unbound. */
static inline value cell_value(value v) {
    const value contents = slot_get(&as_cell(v)->contents);
    return LIKELY(contents != ABSENT) ? contents : slot_get(&resolve_cell(v)->contents);
}

/* An unbound cell. */
value make_cell(context *cx, value name, value home);

#endif
