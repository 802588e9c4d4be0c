/* An *operation* is an instruction that stands for a primitive, or a call. The two differ in where
 * their operands are and in what happens to their result, which this module hides. */
#ifndef RUNTIME_NATIVE_COMPILE_OPERATION_H
#define RUNTIME_NATIVE_COMPILE_OPERATION_H

#include "runtime/native/state/compiler.h"

enum { MOST_NAMED_OPERANDS = 3 };

typedef struct operation {
    uint32_t count;
    slot_index operands[MOST_NAMED_OPERANDS]; /* the first few */
    slot_index result;
    const site *if_true, *if_false; /* for an instruction that branches; otherwise NULL */

    /* For a call, whose operands all follow its window's first slot. */
    const unit *return_address; /* NULL for any other operation */
    slot_index window;
    bool is_tail;
    uint32_t received_count; /* see announce_receiver */
    value primitive;         /* the callee, once that is known to be one */
} operation;

/* Decodes the current instruction. An immediate operand is put in a scratch slot. */
operation decode_operation(compiler *c);

static inline slot_index argument_slot(const operation *call, uint32_t index) {
    return call->window + 1 + index;
}

/* Ends the path, for which the operation's result is in its slot. A compiler of an operation need
 * not call this for the last of its paths. */
void finish_operation(compiler *c, const operation *op);

/* Ends the path with that answer to a test. */
void conclude(compiler *c, const operation *test, bool truth);

/* Ends the current path with `truth`, and the other with its opposite. */
void conclude_both(compiler *c, const operation *test, bool truth, const path *other);

/* Compiles a test by one comparison. `kind` is MACHINE_BRANCH or MACHINE_FLOAT_BRANCH_IF. */
void conclude_by_comparing(compiler *c, const operation *test, machine_operation kind,
                           machine_register a, machine_relation relation, machine_operand b);

/* Compiles a test of the first operand's type. */
void conclude_by_type(compiler *c, const operation *test, knowledge wanted);

/* Ends the path by calling the operation's primitive, which does every case. */
void call_primitive_in_c(compiler *c, const operation *op);

/* Emits a call of C, as function(cx, register 2, register 3). Every slot must be stored. The result
 * is in register 0. */
void emit_call_of_c(compiler *c, const void *function, const unit *saved_pc);

/* The two ends of any call of C. The first emits stores of the frame's place, through TEMPORARY.
 * The second forgets all that C may have changed. */
void save_position(compiler *c, const unit *saved_pc);
void note_call_of_c(compiler *c);

/* Ends the path by returning the slot's value from the current frame. */
void compile_return(compiler *c, slot_index slot);

/* Emits a return of register 0 from the outermost frame. */
void emit_return(compiler *c);

#endif
