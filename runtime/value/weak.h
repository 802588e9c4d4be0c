/* Weak references, which do not keep their targets alive. */
#ifndef RUNTIME_VALUE_WEAK_H
#define RUNTIME_VALUE_WEAK_H

#include "runtime/value/heap.h"

/* The collector does not scan it, and clears `target` once that is unreachable. */
typedef struct {
    object_header header;
    void *target;
    bool linked; /* false for an immediate value, which never dies and may look like NULL */
} weak_reference;

static inline bool is_weak(value v) {
    return is_kind(v, KIND_WEAK);
}

value make_weak(context *cx, value target);

/* Changes the target of one that no other thread has seen. */
bool aim_weak(context *cx, value reference, value target);

/* ABSENT once the target has been collected. */
static inline value weak_target(value v) {
    const weak_reference *self = object_of(v);
    if (!self->linked) {
        return self->target;
    }
    void *target = foster_barrier_read_link(&heap_barrier, &self->target);
    return target != NULL ? target : ABSENT;
}

#endif
