/* The two ways in which control crosses between C and Scheme: an entry, and a foreign call. */
#ifndef RUNTIME_VM_STATE_CROSSING_H
#define RUNTIME_VM_STATE_CROSSING_H

typedef struct activation activation;

typedef enum {
    /* Under a foreign call, it starts from that call's handlers, winds and parameters, and a raise
     * or an escape that leaves it goes on when that call returns. */
    ENTRY_CALLBACK,
    /* A call of the embedding API. Its C caller gets the status, so a raise ends with it. */
    ENTRY_CALL,
    /* The same, and its continuations may be re-entered by a later entry of this kind. */
    ENTRY_TOP_LEVEL
} entry_kind;

/* What a foreign call needs to know on its way back. It lies in the caller's C frame. */
typedef struct {
    activation *caller;
} foreign_call;

#endif
