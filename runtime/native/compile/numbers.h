/* Compiles arithmetic. From what is known of the operands and from the instruction's feedback, each
 * operation is compiled for fixnums, for flonums, or for any numbers. */
#ifndef RUNTIME_NATIVE_COMPILE_NUMBERS_H
#define RUNTIME_NATIVE_COMPILE_NUMBERS_H

#include "runtime/native/compile/operation.h"

typedef enum { FOR_FIXNUMS, FOR_FLONUMS, FOR_ANY_NUMBERS } number_plan;

/* The plan for an operation on its first two operands, or on its only one. */
number_plan plan_numbers(const compiler *c, const operation *op);

/* Checks that an operand is a fixnum, and gives its register. */
machine_register fixnum_operand(compiler *c, const operation *op, uint32_t index);

typedef struct {
    machine_register first, second;
} doubles;

/* Checks the operands as plan_numbers expects them, which must not be FOR_ANY_NUMBERS, and gives
 * registers that have them as doubles. With `exactly`, a fixnum that would be rounded is a miss. */
doubles double_operands(compiler *c, const operation *op, bool exactly);

/* Each checks the slot, and gives a register that has it as a double. The first accepts a flonum,
 * and the second a fixnum too. */
machine_register unbox_flonum(compiler *c, slot_index slot);
machine_register real_in(compiler *c, slot_index slot);

typedef enum {
    ARITHMETIC_ADD,
    ARITHMETIC_SUBTRACT,
    ARITHMETIC_MULTIPLY,
    ARITHMETIC_DIVIDE
} arithmetic;
typedef enum { DIVISION_QUOTIENT, DIVISION_REMAINDER, DIVISION_MODULO } integer_division;

void compile_arithmetic(compiler *c, const operation *op, arithmetic which);
void compile_division(compiler *c, const operation *op, integer_division which);

/* Compares two operands, or a single one with zero. */
void compile_comparison(compiler *c, const operation *given, machine_relation relation);

#endif
