/* Compares an encoder's output with the instructions that were meant, as Capstone disassembles it.
 * The test that includes this defines the three functions that are only declared here. */
#ifndef TESTS_NATIVE_ENCODINGS_H
#define TESTS_NATIVE_ENCODINGS_H

#include "runtime/native/machine/machine.h"
#include "tests/support/tap.h"

#include <capstone.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { NONE = NO_MACHINE_REGISTER, ORIGIN = 0x7654000, TEXT_SIZE = 400 };

/* An instruction, and what it must become with every choice of registers.
 *
 * `registers` has a letter each for d, a and b. x, y and z are general registers, and f, g and h
 * floating-point ones; different letters are different registers. A digit is that general register,
 * s is STACK_REGISTER, and a dash is none. No letter is any of the digits in `registers` or in
 * `except`.
 *
 * In `text`, $x is a register's name, %x that of its low 32 bits, and &x that of its low byte. @N
 * is the address of the Nth instruction. Label 0 is at @0. */
typedef struct {
    const char *registers, *text, *except;
    machine_instruction instruction;
    bool only_jumps;
    size_t size; /* if it is not 0, the number of bytes */
} form;

#define FORM(name, letters, meant, ...) \
    { .instruction.operation = MACHINE_##name, .registers = letters, .text = meant, __VA_ARGS__ }
#define NUMBER(n) .instruction.number = (n)
#define OFFSET(n) .instruction.offset = (n)
#define WIDTH(n) .instruction.width = (n)
#define SHIFT(n) .instruction.shift = (n)
#define WHEN(name) .instruction.relation = IS_##name

static bool encode(bool only_jumps, const machine_program *program, machine_code *out);

/* `sigil` is one of the three above. These give NULL if there is no such register. */
static const char *general_name(unsigned r, char sigil);
static const char *floating_name(unsigned r, char sigil);

static csh disassembler;

/* Other releases spell some instructions differently. */
static bool start_disassembler(cs_arch architecture, cs_mode mode) {
    if (CS_API_MAJOR != 4) {
        tap_skip("encodings", "it needs Capstone 4");
        return false;
    }
    if (cs_open(architecture, mode, &disassembler) != CS_ERR_OK) {
        tap_bail("Capstone does not start");
    }
    return true;
}

static void append(char text[TEXT_SIZE], const char *more) {
    size_t length = strlen(text);
    snprintf(text + length, TEXT_SIZE - length, "%s", more);
}

/* The address that an instruction's last operand is, or 0. */
static uint64_t target_of(const cs_insn *instruction) {
    const char *number = strstr(instruction->op_str, "0x7");
    return number == NULL ? 0 : strtoull(number, NULL, 16);
}

/* Capstone 4 does not show x86's notrack prefix. */
static void append_instruction(char text[TEXT_SIZE], const cs_insn *all, size_t count, size_t n) {
    const cs_insn *one = &all[n];
    if (n > 0) {
        append(text, "; ");
    }
    if (one->bytes[0] == 0x3e && strchr("jc", one->mnemonic[0]) && one->op_str[0] == 'r') {
        append(text, "notrack ");
    }
    append(text, one->mnemonic);
    if (one->op_str[0] != '\0') {
        append(text, " ");
    }
    append(text, one->op_str);
    for (size_t k = 0; k <= count; k++) {
        uint64_t address = k < count ? all[k].address : all[k - 1].address + all[k - 1].size;
        if (target_of(one) != address) {
            continue;
        }
        char *end = strrchr(text, ' ');
        snprintf(end, TEXT_SIZE - (size_t)(end - text), " @%zu", k);
    }
}

static void disassemble(const uint8_t *bytes, size_t size, char text[TEXT_SIZE]) {
    cs_insn *all = NULL;
    size_t count = cs_disasm(disassembler, bytes, size, ORIGIN, 0, &all), decoded = 0;
    text[0] = '\0';
    for (size_t n = 0; n < count; n++) {
        append_instruction(text, all, count, n);
        decoded += all[n].size;
    }
    if (decoded != size) {
        append(text, " and bytes that are no instruction");
    }
    cs_free(all, count);
}

static machine_code encoded(bool only_jumps, const machine_instruction *instructions,
                            size_t count) {
    enum { LABELS = 3 };
    machine_code code;
    if (!encode(only_jumps, &(machine_program){instructions, count, LABELS}, &code)) {
        tap_bail("a program cannot be encoded");
    }
    return code;
}

static void free_code(machine_code code) {
    free(code.bytes);
    free(code.label_offsets);
}

static void check_program(const machine_instruction *instructions, size_t count, bool only_jumps,
                          const char *meant, const char *claim) {
    machine_code code = encoded(only_jumps, instructions, count);
    char text[TEXT_SIZE];
    disassemble(code.bytes, code.size, text);
    tap_string(text, meant, "%s", claim);
    free_code(code);
}

/* The size of the instruction at `offset`, or 0 unless it goes to `target`. */
static size_t size_of_branch(machine_code code, size_t offset, size_t target) {
    cs_insn *one = NULL;
    size_t count =
        cs_disasm(disassembler, code.bytes + offset, code.size - offset, ORIGIN + offset, 1, &one);
    size_t size = count == 1 && target_of(one) == ORIGIN + target ? one->size : 0;
    cs_free(one, count);
    return size;
}

/*** Forms */

static const char *name_for(char letter, unsigned r, char sigil) {
    return strchr("fgh", letter) ? floating_name(r, sigil) : general_name(r, sigil);
}

static void fill_in(const form *f, const machine_register chosen[3], char text[TEXT_SIZE]) {
    text[0] = '\0';
    for (const char *c = f->text; *c != '\0'; c++) {
        if (strchr("$%&", *c)) {
            append(text, name_for(c[1], chosen[strchr(f->registers, c[1]) - f->registers], *c));
            c++;
        } else {
            append(text, (char[]){*c, '\0'});
        }
    }
}

static bool encodes_as_meant(const form *f, const machine_register chosen[3]) {
    machine_instruction program[] = {{.operation = MACHINE_LABEL}, f->instruction};
    program[1].d = chosen[0];
    program[1].a = chosen[1];
    program[1].b = chosen[2];
    machine_code code = encoded(f->only_jumps, program, COUNT(program));
    char got[TEXT_SIZE], meant[TEXT_SIZE];
    disassemble(code.bytes, code.size, got);
    fill_in(f, chosen, meant);
    bool is_right = strcmp(got, meant) == 0 && (f->size == 0 || f->size == code.size);
    if (!is_right) {
        tap_note("meant \"%s\", but got \"%s\" in %zu bytes", meant, got, code.size);
    }
    free_code(code);
    return is_right;
}

static bool may_choose(const form *f, const machine_register chosen[3], size_t field, unsigned r) {
    char letter = f->registers[field], digit = (char)('0' + r);
    if (letter == '-' || letter == 's') {
        return r == (letter == 's' ? STACK_REGISTER : NONE);
    }
    if (letter <= '9') {
        return r <= 9 && letter == digit;
    }
    if (r > THREAD_REGISTER || name_for(letter, r, '$') == NULL) {
        return false;
    }
    if (r <= 9 && (strchr(f->registers, digit) || (f->except && strchr(f->except, digit)))) {
        return false;
    }
    for (size_t earlier = 0; earlier < field; earlier++) {
        char other = f->registers[earlier];
        bool is_same_kind = other > '9' && other != 's' && (other < 'x') == (letter < 'x');
        if (is_same_kind && (other == letter) != (chosen[earlier] == r)) {
            return false;
        }
    }
    return true;
}

/* Tries every choice for the fields from `field` on, as far as the first that fails. */
static bool check_choices(const form *f, machine_register chosen[3], size_t field, size_t *count) {
    if (field == 3) {
        ++*count;
        return encodes_as_meant(f, chosen);
    }
    for (unsigned n = 0; n <= STACK_REGISTER + 1; n++) {
        chosen[field] = n > STACK_REGISTER ? NONE : (machine_register)n;
        if (may_choose(f, chosen, field, chosen[field]) &&
            !check_choices(f, chosen, field + 1, count)) {
            return false;
        }
    }
    return true;
}

/* LABEL, DATA and WAY_IN need a program around them. */
static void check_forms(const form *forms, size_t count) {
#define NAME(name) #name,
    static const char *const names[] = {MACHINE_OPERATIONS(NAME)};
    for (unsigned operation = MACHINE_MOVE; operation < MACHINE_OPERATION_COUNT; operation++) {
        if (operation == MACHINE_WAY_IN) {
            continue;
        }
        size_t choices = 0;
        bool is_right = true;
        for (size_t n = 0; n < count; n++) {
            if (forms[n].instruction.operation != operation) {
                continue;
            }
            size_t before = choices;
            is_right = check_choices(&forms[n], (machine_register[3]){0}, 0, &choices) &&
                       choices > before && is_right;
        }
        tap_ok(is_right && choices > 0, "%s is encoded as meant, in %zu ways", names[operation],
               choices);
    }
}

#endif
