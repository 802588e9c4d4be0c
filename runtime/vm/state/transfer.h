/* Transfers: a raise, an escape, an exit or an abort that is on its way out of an activation. */
#ifndef RUNTIME_VM_STATE_TRANSFER_H
#define RUNTIME_VM_STATE_TRANSFER_H

#include "runtime/value/value.h"

/* Ordered by severity: a later kind ends more of the computation than an earlier kind. */
typedef enum {
    TRANSFER_NONE,
    TRANSFER_RAISE,    /* a raise that handlers further out have yet to see */
    TRANSFER_UNCAUGHT, /* a raise that every handler has seen */
    TRANSFER_ESCAPE,   /* a jump to a continuation of an enclosing activation */
    TRANSFER_EXIT,     /* a call of `exit` */
    TRANSFER_ABORT     /* an interrupt, or a deadline that has passed */
} transfer_kind;

/* A transfer is not a heap object, because it must work when the heap is full. */
typedef struct transfer {
    transfer_kind kind;
    uint32_t depth; /* for an abort: the depth of the outermost activation that it ends */
    bool reported;  /* the host's failure hook has been told of the transfer */
    value raised;   /* what was raised, or exit's argument; ABSENT for an escape with no raise */
    value trace;
    value continuation, result; /* for an escape: where it goes, and with what value */
    value verdict;              /* the debugger's answer to this failure; NULL until asked */
} transfer;

static inline bool is_raise(const transfer *what) {
    return what->kind == TRANSFER_RAISE || what->kind == TRANSFER_UNCAUGHT;
}

#endif
