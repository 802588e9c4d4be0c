/* Builds programs for the abstract machine and makes them executable, for the tests that run them.
 */
#ifndef TESTS_NATIVE_MACHINE_H
#define TESTS_NATIVE_MACHINE_H

#include "runtime/native/machine/shadow-stack.h"
#include "runtime/os/executable.h"
#include "tests/support/tap.h"

#include <stdlib.h>

#define WHY_NO_BACK_END "this build has no back end"

enum { NONE = NO_MACHINE_REGISTER, GENERAL_NUMBERS = THREAD_REGISTER + 1 };

typedef struct {
    const back_end *end;
    machine_instruction *instructions;
    size_t count, capacity, label_count;

    /* Once it is loaded. */
    machine_code code;
    page_range pages;
} test_program;

static inline void emit(test_program *p, machine_instruction instruction) {
    if (p->count == p->capacity) {
        p->capacity = 2 * p->capacity + 64;
        machine_instruction *more = realloc(p->instructions, p->capacity * sizeof *more);
        if (more == NULL) {
            tap_bail("no memory");
        }
        p->instructions = more;
    }
    p->instructions[p->count++] = instruction;
}

#define INSTRUCTION(name, ...) ((machine_instruction){.operation = MACHINE_##name, __VA_ARGS__})
#define EMIT(p, name, ...) emit(p, INSTRUCTION(name, __VA_ARGS__))

static inline machine_label fresh_label(test_program *p) {
    return (machine_label)p->label_count++;
}

static inline machine_label label_here(test_program *p) {
    machine_label label = fresh_label(p);
    EMIT(p, LABEL, .label = label);
    return label;
}

static inline bool has_general(const back_end *end, unsigned r) {
    return r < end->general_count || r >= TEMPORARY;
}

static inline bool has_floating(const back_end *end, unsigned r) {
    return r < end->floating_count || r == TEMPORARY;
}

/* A machine_registers, with the doubles as their bits. */
typedef struct {
    uint64_t general[GENERAL_NUMBERS], floating[TEMPORARY + 1];
} register_file;

static inline void emit_word(test_program *p, machine_operation operation, unsigned r, size_t at) {
    emit(p, (machine_instruction){.operation = (uint8_t)operation,
                                  .d = (machine_register)r,
                                  .a = THREAD_REGISTER,
                                  .b = NONE,
                                  .width = 8,
                                  .offset = (int32_t)at});
}

/* Loads every register up to FRAME_REGISTER from `offset` past THREAD_REGISTER. */
static inline void emit_loads(test_program *p, size_t offset) {
    for (unsigned r = 0; r <= TEMPORARY; r++) {
        if (!has_floating(p->end, r)) {
            continue;
        }
        emit_word(p, MACHINE_LOAD, 0, offset + sizeof(uint64_t) * (GENERAL_NUMBERS + r));
        EMIT(p, FLOAT_FROM_BITS, .d = r, .a = 0);
    }
    for (unsigned r = 0; r <= FRAME_REGISTER; r++) {
        if (has_general(p->end, r)) {
            emit_word(p, MACHINE_LOAD, r, offset + sizeof(uint64_t) * r);
        }
    }
}

/* Stores every register there, and loses register 0. */
static inline void emit_stores(test_program *p, size_t offset) {
    for (unsigned r = 0; r < GENERAL_NUMBERS; r++) {
        if (has_general(p->end, r)) {
            emit_word(p, MACHINE_STORE, r, offset + sizeof(uint64_t) * r);
        }
    }
    for (unsigned r = 0; r <= TEMPORARY; r++) {
        if (!has_floating(p->end, r)) {
            continue;
        }
        EMIT(p, FLOAT_TO_BITS, .d = 0, .a = r);
        emit_word(p, MACHINE_STORE, 0, offset + sizeof(uint64_t) * (GENERAL_NUMBERS + r));
    }
}

static inline void emit_leave(test_program *p, int64_t result) {
    EMIT(p, MOVE, .d = 0, .b = NONE, .number = result);
    EMIT(p, LEAVE);
}

/* Gives each register that exists a value of its own, and the rest 0. */
static inline register_file distinct_registers(const back_end *end, uint64_t seed) {
    register_file file = {{0}, {0}};
    for (unsigned r = 0; r < GENERAL_NUMBERS; r++) {
        if (has_general(end, r)) {
            file.general[r] = (seed + r) * UINT64_C(0x9e3779b97f4a7c15);
        }
        if (has_floating(end, r)) {
            file.floating[r] = UINT64_C(0x4001234500000000) + (seed << 8) + r;
        }
    }
    return file;
}

static inline void load_program(test_program *p) {
    machine_program program = {p->instructions, p->count, p->label_count};
    if (!p->end->encode(&program, &p->code)) {
        tap_bail("a program cannot be encoded");
    }
    size_t size = (p->code.size / os_page_size() + 1) * os_page_size();
    if (os_map_code(size, &p->pages) != EXECUTABLE_OK ||
        os_write_code(p->pages, 0, p->code.bytes, p->code.size) != EXECUTABLE_OK) {
        tap_bail("no executable memory");
    }
}

static inline uint8_t *address_of(const test_program *p, machine_label label) {
    return p->pages.start + p->code.label_offsets[label];
}

static inline void free_program(test_program *p) {
    os_unmap_code(p->pages);
    free(p->code.bytes);
    free(p->code.label_offsets);
    free(p->instructions);
}

#endif
