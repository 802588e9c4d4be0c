/* Makes cells, and forwards them. */
#include "runtime/value/cell.h"

value make_cell(context *cx, value name, value home) {
    cell *made = name == FAILED ? NULL : allocate_object(cx, KIND_CELL, sizeof(cell));
    if (made != NULL) {
        *made = (cell){made->header, name, ABSENT, home, object_value(made), .sealed = false};
    }
    return object_value(made);
}

void forward_cell(value from, value to) {
    slot_set(&as_cell(from)->forward, to);
    slot_set(&as_cell(from)->contents, ABSENT);
}
