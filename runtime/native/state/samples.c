/* Keeps alive the heap values that the compiler and its machine code refer to. */
#include "runtime/native/state/samples.h"

#include "runtime/native/exit/versions.h"
#include "runtime/value/pair.h"

bool may_guess(const compiler *c) {
    return c->version < LAST_VERSION;
}

value sample_of(const compiler *c, value seen) {
    sample_roots *roots = c->samples;
    if (!is_procedure(seen) && !is_pair(seen)) {
        return NULL;
    }
    for (size_t i = 0; i < roots->count; i++) {
        if (roots->items[i] == seen) {
            return seen;
        }
    }
    return roots->count < MOST_SAMPLES ? roots->items[roots->count++] = seen : NULL;
}

void keep_with_code(compiler *c, value item) {
    for (const kept_value *each = c->kept; each != NULL; each = each->next) {
        if (each->item == item) {
            return;
        }
    }
    if (item != object_value(c->owner)) {
        kept_value *added = take_memory(c, sizeof(kept_value));
        *added = (kept_value){item, c->kept};
        c->kept = added;
    }
}
