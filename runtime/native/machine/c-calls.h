/* How C functions of scalars take their arguments, in the abstract machine's terms.
 *
 * At a CALL_C, integers and pointers are in the general registers from 1 on, and floats and doubles
 * in the floating-point registers from 0 on. Those that get no register are on the C stack, a word
 * each. The result comes in register 0 of its kind. */
#ifndef RUNTIME_NATIVE_MACHINE_C_CALLS_H
#define RUNTIME_NATIVE_MACHINE_C_CALLS_H

#include "runtime/native/machine/instruction.h"

enum { MOST_ARGUMENT_REGISTERS = 8 };

/* The argument registers of a call from C, on the C stack. A narrow argument lies at the address of
 * its word, whose other bits are garbage. */
typedef struct {
    uint64_t general[MOST_ARGUMENT_REGISTERS], floating[MOST_ARGUMENT_REGISTERS];
} received_arguments;

struct c_receiver;
typedef uint64_t c_handler(const received_arguments *arguments, const struct c_receiver *receiver);

/* A C_ENTRY has no frame, and so all that it may do is put the address of one of these in
 * TEMPORARY, and jump through register 0 to its `routine`. That calls the handler, and gives C the
 * handler's result in both kinds of register. */
typedef struct c_receiver {
    void (*routine)(void);
    c_handler *handler;
} c_receiver;

/* The library itself has this many such entries, for a process that can get no executable memory.
 */
enum { FIXED_ENTRY_COUNT = 256, FIXED_ENTRY_SIZE = 32 };

typedef struct {
    unsigned general_count, floating_count; /* of argument registers */
    bool is_positional;                     /* an argument uses up a register of each kind */
    bool packs_stack;                       /* a narrow argument takes less than a word of stack */
    unsigned shadow_size; /* the bytes that a caller leaves free below its arguments on the stack */
    unsigned received_size;  /* the bytes from received_arguments to the caller's stack pointer */
    bool has_thread_pointer; /* THREAD_POINTER may be used */

    /* The routines for a c_receiver. The first leaves out the floating-point arguments. */
    void (*receive_words)(void);
    void (*receive_all)(void);

    /* The first of the fixed entries, which follow one another; and the receiver of each. */
    void (*fixed_entries)(void);
    const c_receiver **fixed_receivers;
} c_convention;

typedef struct {
    bool is_floating;
    machine_register holder; /* NO_MACHINE_REGISTER for an argument on the stack */
    unsigned offset;         /* from the caller's stack pointer, if so */
} argument_location;

/* What the arguments so far have used. To start, set `convention` and zero the rest. */
typedef struct {
    const c_convention *convention;
    unsigned general, floating, stack_words;
} argument_cursor;

static inline argument_location next_argument(argument_cursor *used, bool is_floating) {
    const c_convention *rules = used->convention;
    const unsigned index = is_floating ? used->floating : used->general;
    used->general += !is_floating || rules->is_positional;
    used->floating += is_floating || rules->is_positional;
    if (index < (is_floating ? rules->floating_count : rules->general_count)) {
        return (argument_location){is_floating, (machine_register)(index + !is_floating), 0};
    }
    return (argument_location){is_floating, NO_MACHINE_REGISTER,
                               rules->shadow_size +
                                   used->stack_words++ * (unsigned)sizeof(uint64_t)};
}

/* Whether next_argument has been right about all the arguments so far. */
static inline bool are_locations_known(const argument_cursor *used) {
    return used->stack_words == 0 || !used->convention->packs_stack;
}

/* Where an argument of a call from C lies, in bytes from its received_arguments. */
static inline size_t received_offset(const c_convention *rules, argument_location where) {
    if (where.holder == NO_MACHINE_REGISTER) {
        return rules->received_size + where.offset;
    }
    return where.is_floating
               ? offsetof(received_arguments, floating) + where.holder * sizeof(uint64_t)
               : offsetof(received_arguments, general) + (where.holder - 1U) * sizeof(uint64_t);
}

#endif
