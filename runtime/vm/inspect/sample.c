/* Adds a thread's stack to the profiler's tree of calls. */
#include "runtime/vm/inspect/sample.h"

#include "runtime/vm/state/counters.h"

/* Once the tree has this many nodes, a sample keeps only its innermost frame, so that a long
 * profile stays small. */
enum { MOST_NODES = 1 << 18 };

static call_node *find_callee(call_node *first, trace_item item) {
    while (first != NULL &&
           (first->item.subject != item.subject || first->item.detail != item.detail)) {
        first = first->next;
    }
    return first;
}

/* Finds or adds the caller's child node for the item. Racing threads may add the same child twice,
 * and the report merges the two. NULL if the heap is full. */
static call_node *callee_of(context *cx, call_tree *tree, call_node *caller, trace_item item) {
    call_node *callee = find_callee(caller->first_callee, item);
    if (callee == NULL && (callee = foster_allocate(cx->thread, sizeof *callee)) != NULL) {
        callee->item = item;
        callee->next = caller->first_callee;
        while (!atomic_compare_exchange_weak(&caller->first_callee, &callee->next, callee)) {
        }
        log_pointer(callee->next);
        tree->node_count++;
    }
    return callee;
}

static bool is_same_procedure(trace_item a, trace_item b) {
    return a.subject == b.subject &&
           (kind_of_item(a) != ITEM_SCHEME || as_code(a.subject)->inlinings == NULL ||
            frame_of_item(a).lambda == frame_of_item(b).lambda);
}

/* Drops host frames and repeat counts, so that a recursion of any depth counts as one cycle. With
 * `briefly`, keeps only the innermost frame. Returns how many items remain. */
static size_t simplify(recording *seen, bool briefly) {
    size_t kept = 0;
    for (size_t i = 0; i < seen->count; i++) {
        const trace_item item = seen->items[i];
        const item_kind kind = kind_of_item(item);
        const bool recurs = kept > 0 && is_same_procedure(item, seen->items[kept - 1]);
        if (kind == ITEM_HOST || kind == ITEM_REPEAT || recurs) {
            continue;
        }
        const bool ends = briefly && kept == 1;
        seen->items[kept++] =
            kind == ITEM_OMITTED || ends ? make_item(ITEM_OMITTED, make_fixnum(0), 0) : item;
        if (ends) {
            break;
        }
    }
    return kept;
}

static void add_stack(context *cx, const vm_entry *entry, call_tree *tree, uint32_t ticks) {
    const int64_t start = foster_clock();
    recording seen;
    record_walk(&seen, walk_from(entry->current), WALK_BRIEFLY, NULL);
    call_node *innermost = &tree->root;
    for (size_t i = simplify(&seen, tree->node_count > MOST_NODES); i-- > 0;) {
        call_node *callee = callee_of(cx, tree, innermost, seen.items[i]);
        if (callee == NULL) {
            break;
        }
        innermost = callee;
    }
    innermost->ticks += ticks;
    count_trace_time(cx, start);
}

void charge_ticks(context *cx, const vm_thread *other, const vm_entry *entry, call_tree *tree) {
    const uint32_t ticks = foster_thread_take_ticks(other->record, REQUEST_SAMPLE);
    if (ticks != 0 && tree != NULL && entry != NULL && entry->cx.world == cx->world) {
        add_stack(cx, entry, tree, ticks);
    }
}

void take_sample_of(vm_entry *running, const vm_entry *charged) {
    charge_ticks(&running->cx, running->thread, charged, running_tree(running->cx.world));
}
