/* Gathers one procedure's instructions, and makes its code object. */
#ifndef RUNTIME_CODE_ASSEMBLE_H
#define RUNTIME_CODE_ASSEMBLE_H

#include "runtime/code/code.h"
#include "runtime/code/variable-notes.h"

/* A place to jump to. It starts as NEW_LABEL. Until it is placed, the jumps to it form a chain
 * through their own operands. */
typedef struct {
    uint32_t offset; /* where it is, or else the latest jump's operand; 0 for none */
    bool placed;
} label;

#define NEW_LABEL ((label){0, false})

/* All zeroes but `cx` is an empty one. After a failure it ignores all else that it is given. */
typedef struct {
    context *cx;
    bool failed;
    bool unreachable; /* the latest instruction does not go on, and no label follows it */
    byte_buffer units, sites, clauses;
    value_buffer constants;
    variable_notes notes;
} assembler;

/* An operand is a number, or else the bits of a value or of a label's address. A 'c' operand is
 * its count, and the captures follow. */
typedef uintptr_t operand;

/* The poll, for each loop over a form's parts. False once anything has failed. */
bool may_go_on(assembler *out);

void emit_operands(assembler *out, const node *source, opcode op, const operand *operands);

#define EMIT(out, source, op, ...) emit_operands(out, source, op, (const operand[]){__VA_ARGS__})

void place_label(assembler *out, label *target);

/* The instructions that follow are the body of this clause of a lambda. */
void begin_clause(assembler *out, const node *lambda);

/* The variable lies there for the instructions that follow, until its scope ends. */
void note_variable(assembler *out, value variable, variable_storage storage, value place);

/* Ends the scopes of those noted since the notes' `innermost` was `outer`. */
void end_scopes(assembler *out, size_t outer);

/* What a code object records beside its instructions. Each field is described in code.h. */
typedef struct {
    value source, captured, self;
    const map *settled;
    uint32_t frame_size;
} procedure_layout;

value finish_code(assembler *out, procedure_layout layout);

#endif
