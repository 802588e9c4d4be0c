/* Committing a reload changes no bytecode, constant or node of the new version's procedures.
 *
 * The library's body makes one of them a before-save hook. That puts it in a root of the world,
 * where this test can read it both before the commit and after. */
#include "runtime/bytecode/code.h"
#include "runtime/value/pair.h"
#include "runtime/value/vector.h"
#include "runtime/vm/state/vm-thread.h"
#include "tests/api/check.h"

static const char definition[] = "(define-library (stock) (export level step)"
                                 "  (import (scheme base) (scheme eval) (foster image))"
                                 "  (begin (define level 0)"
                                 "         (define (next) (+ level 1))"
                                 "         (define (step) (set! level (next)) level)"
                                 "         (add-before-save-hook! step)"
                                 "         (eval '(take-snapshot))))";

typedef struct {
    uint8_t bytes[4096];
    size_t size;
} snapshot;

static snapshot bytecode, nodes;

static void append(snapshot *to, const void *bytes, size_t size) {
    if (size > sizeof to->bytes - to->size) {
        tap_bail("the snapshot is too large");
    }
    memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
}

static void append_tree(const node *tree) {
    append(&nodes, (const void *)tree->parts, tree->count * sizeof(value));
    for (uint32_t i = 0; i < tree->count; i++) {
        if (is_kind(tree->parts[i], KIND_NODE)) {
            append_tree(as_node(tree->parts[i]));
        }
    }
}

static foster_status take_snapshot(const foster_ref *args MAYBE_UNUSED, size_t count MAYBE_UNUSED,
                                   foster_ref *result MAYBE_UNUSED, void *data MAYBE_UNUSED) {
    foster_thread *thread = NULL;
    MUST(foster_thread_adopt(&thread));
    const value hooks = root_get(&((vm_thread *)thread->object)->current->cx, ROOT_SAVE_HOOKS);
    const code *body = as_closure(car(hooks))->code;
    bytecode.size = nodes.size = 0;
    /* The last instruction is a return, which has no constant among its operands. */
    append(&bytecode, body->units, body->sites[body->site_count - 1].offset * sizeof(unit));
    append(&bytecode, (const void *)as_vector(body->constants)->items,
           vector_length(body->constants) * sizeof(value));
    append_tree(as_node(body->source));
    return FOSTER_OK;
}

static bool is_same(const snapshot *a, const snapshot *b) {
    return a->size > 0 && a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

int main(void) {
    MUST(foster_init(NULL));
    MUST(foster_define_procedure(FOSTER_GLOBAL, "take-snapshot", 0, 0, take_snapshot, NULL));
    value_of(definition);
    value_of("(import (stock) (foster image)) (remove-before-save-hook! step)");

    value_of(definition);
    const snapshot bytecode_before = bytecode;
    const snapshot nodes_before = nodes;
    value_of("(take-snapshot)");
    tap_ok(is_same(&bytecode_before, &bytecode), "a reload leaves bytecode and constants alone");
    tap_ok(is_same(&nodes_before, &nodes), "and the portable form");
    evaluates_to("(set! level 10) (step) level", "11", "yet the code uses its importers' variable");
    return tap_done();
}
