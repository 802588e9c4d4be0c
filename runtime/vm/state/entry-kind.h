/* The kinds of call from C into Scheme, which differ in where a failure goes. */
#ifndef RUNTIME_VM_STATE_ENTRY_KIND_H
#define RUNTIME_VM_STATE_ENTRY_KIND_H

typedef enum {
    /* A callback. Under a foreign call it starts with that call's handlers and parameters, and a
     * raise or an escape that leaves it continues when the foreign call returns. */
    ENTRY_CALLBACK,
    /* A function of the embedding API. A raise ends here, and the C caller gets a status. */
    ENTRY_CALL,
    /* Like ENTRY_CALL, but a later activation of this kind may re-enter its continuations. */
    ENTRY_TOP_LEVEL
} entry_kind;

#endif
