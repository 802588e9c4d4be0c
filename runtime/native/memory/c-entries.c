/* Hands out the fixed entries, and encodes pages of C_ENTRY stubs. */
#include "runtime/native/memory/c-entries.h"

#include "runtime/native/memory/code-memory.h"

#include <stdlib.h>

void *take_fixed_entry(const c_receiver *receiver) {
    static atomic_size_t taken;
    const c_convention *convention = machine_back_end()->convention;
    const size_t index = atomic_fetch_add(&taken, 1);
    if (index >= FIXED_ENTRY_COUNT) {
        return NULL;
    }
    convention->fixed_receivers[index] = receiver;
    return (void *)((uintptr_t)convention->fixed_entries + index * FIXED_ENTRY_SIZE);
}

enum {
    INSTRUCTIONS_PER_ENTRY = 4,
    INSTRUCTION_COUNT = 1 + C_ENTRIES_AT_A_TIME * INSTRUCTIONS_PER_ENTRY
};

static void write_entry(machine_instruction *to, machine_label label, const c_receiver *receiver) {
    *to++ = (machine_instruction){.operation = MACHINE_C_ENTRY, .label = label};
    *to++ = (machine_instruction){.operation = MACHINE_MOVE,
                                  .d = TEMPORARY,
                                  .b = NO_MACHINE_REGISTER,
                                  .number = (intptr_t)receiver};
    *to++ = (machine_instruction){.operation = MACHINE_LOAD,
                                  .d = 0,
                                  .a = TEMPORARY,
                                  .b = NO_MACHINE_REGISTER,
                                  .width = sizeof(uint64_t),
                                  .offset = offsetof(c_receiver, routine)};
    *to = (machine_instruction){.operation = MACHINE_JUMP_TO, .a = 0};
}

/* Some padding comes first, since a caller that is built with -fsanitize=function reads the bytes
 * just before a function. */
static bool encode_entries(const c_receiver *const *receivers, machine_code *out) {
    static const uint64_t padding;
    machine_instruction *program = malloc(INSTRUCTION_COUNT * sizeof *program);
    if (program == NULL) {
        return false;
    }
    program[0] = (machine_instruction){.operation = MACHINE_DATA,
                                       .label = C_ENTRIES_AT_A_TIME,
                                       .number = (intptr_t)&padding,
                                       .offset = sizeof padding};
    for (size_t i = 0; i < C_ENTRIES_AT_A_TIME; i++) {
        write_entry(&program[1 + i * INSTRUCTIONS_PER_ENTRY], (machine_label)i, receivers[i]);
    }
    const bool encoded = machine_back_end()->encode(
        &(machine_program){program, INSTRUCTION_COUNT, C_ENTRIES_AT_A_TIME + 1}, out);
    free(program);
    return encoded;
}

bool make_c_entries(const c_receiver *const receivers[C_ENTRIES_AT_A_TIME],
                    void *entries[C_ENTRIES_AT_A_TIME]) {
    machine_code encoded;
    if (!encode_entries(receivers, &encoded)) {
        return false;
    }
    const uint8_t *start = install_for_good(encoded.bytes, encoded.size);
    for (size_t i = 0; start != NULL && i < C_ENTRIES_AT_A_TIME; i++) {
        entries[i] = (void *)(start + encoded.label_offsets[i]);
    }
    free(encoded.bytes);
    free(encoded.label_offsets);
    return start != NULL;
}
