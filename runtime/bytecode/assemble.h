/* The assembler: collects one procedure's instructions, and makes its code object. */
#ifndef RUNTIME_BYTECODE_ASSEMBLE_H
#define RUNTIME_BYTECODE_ASSEMBLE_H

#include "runtime/bytecode/code.h"
#include "runtime/bytecode/variable-notes.h"

/* The target of jumps. It starts as NEW_LABEL. Until it is placed, the jumps to it form a linked
 * list through their own operands, which place_label backpatches. */
typedef struct {
    /* Once the label is placed, its offset. Before that, the offset of the operand of the latest
     * jump to it, or 0 if there is no such jump. */
    uint32_t offset;
    bool placed;
} label;

#define NEW_LABEL ((label){0, false})

/* To start an assembler, set `cx` and zero the rest. Failure is sticky: once `failed` is set,
 * nothing more is assembled, and finish_code returns FAILED. */
typedef struct {
    context *cx;
    bool failed;
    bool unreachable; /* no fall-through or jump reaches here, so instructions are dropped */
    byte_buffer units, sites, clauses;
    value_buffer constants;
    variable_notes notes;
    bool from_terms;          /* the nodes that it is given are the optimiser's terms */
    inlining_number inlining; /* the inlined call that the next instruction belongs to */
    value_buffer inlinings;   /* the address of each `inlining` */
} assembler;

/* An operand to emit. Its meaning depends on its format letter in opcode.h: it is the bits of a
 * value for 'k', the address of a label for 'j', and otherwise a number. A 'c' is a count, followed
 * by that many captures. */
typedef uintptr_t operand;

/* Polls for an interrupt, and returns false if there was one or the assembler has failed. Each loop
 * over a node's parts calls it. */
bool may_go_on(assembler *out);

/* The node of the portable form that `source` is, or stands for. */
const node *portable_node(const assembler *out, const node *source);

/* Appends an instruction, and records `source` in its site. */
void emit_operands(assembler *out, const node *source, opcode op, const operand *operands);

#define EMIT(out, source, op, ...) emit_operands(out, source, op, (const operand[]){__VA_ARGS__})

/* Appends OP_JUNCTION or OP_RETURNED, unless the world never runs machine code. */
void emit_junction(assembler *out, const node *source, opcode op);

/* Binds the label to the next instruction, and resolves the jumps to it so far. */
void place_label(assembler *out, label *target);

/* Makes the next instruction the entry point of this clause of a lambda. */
void begin_clause(assembler *out, const node *lambda);

/* Notes for a debugger where the variable is, from the next instruction until its scope ends.
 * The arguments are as in variable-notes.h. */
void note_variable(assembler *out, value variable, inlining_number owner, variable_storage storage,
                   value place);

/* Ends the scope of each variable that was noted since `notes.innermost` had the value `outer`. */
void end_scopes(assembler *out, size_t outer);

/* What a code object records beside its instructions. Each field is described in code.h. */
typedef struct {
    value source, captured, self;
    const map *boxed_or_constant;
    struct sandbox *sandbox;
    uint32_t frame_size;
} procedure_layout;

/* Makes the code object, with the live registers of each instruction; or returns FAILED. */
value finish_code(assembler *out, procedure_layout layout);

#endif
