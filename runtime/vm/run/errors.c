/* Puts the interpreter's own errors into words. */
#include "runtime/vm/run/errors.h"

#include "runtime/value/c-text.h"
#include "runtime/value/cell.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/vector.h"

static const char *reason_for_unbound(context *cx, value variable) {
    const sandbox *box = sandbox_of_home(slot_get(&as_cell(variable)->home));
    if (box != NULL && box->is_closed) {
        return "its sandbox has been released";
    }
    if (cx->world->explain_unbound == NULL) {
        return NULL;
    }
    const value reason = cx->world->explain_unbound(cx, variable);
    return is_string(reason) ? string_to_c(cx, reason) : NULL;
}

step fail_unbound(vm_entry *entry, value variable) {
    context *cx = &entry->cx;
    const char *reason = reason_for_unbound(cx, variable);
    fail(cx, ERROR_UNBOUND, LIST(cx, as_cell(variable)->name),
         "%s%sunbound variable:", reason != NULL ? reason : "", reason != NULL ? "; " : "");
    return STEP_FAIL;
}

step fail_uninitialised(vm_entry *entry, value name) {
    fail(&entry->cx, ERROR_GENERAL, LIST(&entry->cx, name),
         "variable used before its definition has run:");
    return STEP_FAIL;
}

step fail_value_count(vm_entry *entry, value values, size_t wanted) {
    fail(&entry->cx, ERROR_ARITY, NIL, "expected %zu value%s, got %zu", wanted,
         wanted == 1 ? "" : "s", is_values(values) ? vector_length(values) : 1);
    return STEP_FAIL;
}

/* Whether there is an argument count between `minimum` and `maximum` that no clause accepts. */
static bool has_gap(const code *body, size_t minimum, size_t maximum) {
    for (const clause *each = body->clauses; each < body->clauses + body->clause_count; each++) {
        if (each->required > minimum && each->required <= maximum &&
            clause_for(body, each->required - 1) == NULL) {
            return true;
        }
    }
    return false;
}

step fail_argument_count(vm_entry *entry, const code *body, size_t count) {
    size_t minimum = SIZE_MAX;
    size_t maximum = 0;
    for (const clause *each = body->clauses; each < body->clauses + body->clause_count; each++) {
        const size_t most = each->has_rest ? SIZE_MAX : each->required;
        minimum = each->required < minimum ? each->required : minimum;
        maximum = most > maximum ? most : maximum;
    }
    if (body->clause_count > 1 && has_gap(body, minimum, maximum)) {
        fail(&entry->cx, ERROR_ARITY, NIL, "no clause takes %zu argument%s", count,
             count == 1 ? "" : "s");
    } else {
        wrong_count(&entry->cx, minimum, maximum, count);
    }
    return STEP_FAIL;
}
