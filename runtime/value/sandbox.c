/* Closes a sandbox that the host can no longer call. */
#include "runtime/value/sandbox.h"

#include "runtime/value/cell.h"
#include "runtime/value/table.h"

/* A backtrace, a profile or a guess of the compiler may go on referring to the sandbox's code, and
 * so to its variables. Unbinding them lets their values be collected all the same. */
static void unbind_variables(value cells) {
    for (entry_walk each = walk_entries(cells); next_entry_unpolled(&each);) {
        set_cell_value(each.item, ABSENT);
    }
}

void drop_holder(sandbox *box) {
    if (atomic_fetch_sub(&box->holders, 1) != 1 || atomic_exchange(&box->is_closed, true)) {
        return;
    }
    unbind_variables(box->cells);
    value *const fields[] = {&box->environment,     &box->cells,       &box->entry_points,
                             &box->gifts,           &box->thread_data, &box->library_state,
                             &box->parameter_values};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        slot_set(fields[i], FALSE_VALUE);
    }
}
