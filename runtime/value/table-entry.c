/* Makes the entries of hash tables. */
#include "runtime/value/table-entry.h"

value make_entry(context *cx, key_strength strength, value key, value item) {
    const bool is_name = is_kind(key, KIND_SYMBOL);
    const bool can_die = is_object(key) || is_pair(key) || is_closure(key);
    if (strength == STRONG_KEYS || !can_die || (is_name && strength == WEAK_KEYS) ||
        item == FAILED) {
        return cons(cx, key, item);
    }
    foster_ephemeron *made = foster_allocate_ephemeron(cx->thread, key, item, is_name);
    if (made == NULL) {
        return out_of_memory(cx);
    }
    made->header = header_for(KIND_WEAK_ENTRY);
    return object_value(made);
}
