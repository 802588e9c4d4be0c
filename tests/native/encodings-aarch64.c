/* The encoder for AArch64 emits the instructions that were meant. This runs on any processor. */
/* pkg-config: capstone */
#define EVERY_ENCODER
#include "runtime/native/aarch64/encode.c"   // NOLINT(bugprone-suspicious-include)
#include "runtime/native/machine/assembly.c" // NOLINT(bugprone-suspicious-include)

#include "tests/native/encodings.h"

static bool encode(bool only_jumps, const machine_program *program, machine_code *out) {
    return encode_aarch64(only_jumps, program, out);
}

static const char *general_name(unsigned r, char sigil) {
    static const int numbers[] = {8,  0,  1,  2,  3,  4,  5,  6,  7,  9,
                                  10, 11, 12, 13, 14, 15, 17, 19, 20, 21};
    static char name[16];
    snprintf(name, sizeof name, "%c%d", sigil == '$' ? 'x' : 'w', numbers[r]);
    return name;
}

static const char *floating_name(unsigned r, char sigil) {
    static char name[16];
    snprintf(name, sizeof name, "%c%u", sigil == '$' ? 'd' : 's',
             r < 8 || r == TEMPORARY ? r : 16 + r);
    return r <= TEMPORARY ? name : NULL;
}

/* clang-format off */
#define ARITHMETIC(name, op, opposite, after) \
    FORM(name, "xyz", op " $x, $y, $z" after), \
    FORM(name, "xy-", op " $x, $y, #0xfff" after, NUMBER(4095)), \
    FORM(name, "xy-", opposite " $x, $y, #0xfff" after, NUMBER(-4095)), \
    FORM(name, "xy-", op " $x, $y, #1, lsl #12" after, NUMBER(4096)), \
    FORM(name, "xy-", opposite " $x, $y, #0xfff, lsl #12" after, NUMBER(-0xfff000)), \
    FORM(name, "xy-", "movz x30, #0x1001; " op " $x, $y, x30" after, NUMBER(4097)), \
    FORM(name, "xy-", "movz x30, #0x100, lsl #16; " op " $x, $y, x30" after, NUMBER(0x1000000))

#define LOGIC(name, op) \
    FORM(name, "xyz", op " $x, $y, $z"), \
    FORM(name, "xy-", op " $x, $y, #0xfffffffffffffff8", NUMBER(-8)), \
    FORM(name, "xy-", "movz x30, #0x5; " op " $x, $y, x30", NUMBER(5)), \
    FORM(name, "xy-", "movn x30, #0; " op " $x, $y, x30", NUMBER(-1))

#define SHIFTS(name, op) \
    FORM(name, "xyz", op " $x, $y, $z"), \
    FORM(name, "xy-", op " $x, $y, #1", NUMBER(1)), \
    FORM(name, "xy-", op " $x, $y, #0x3f", NUMBER(63))

#define RELATION(name, condition, narrow_condition) \
    FORM(BRANCH, "-xy", "cmp $x, $y; b." condition " @0", WHEN(name)), \
    FORM(BRANCH_ON_FIELD, "-xy", "ldr x16, [$x]; cmp x16, $y; b." condition " @0", \
         WHEN(name), WIDTH(8)), \
    FORM(BRANCH_ON_FIELD, "-x-", "ldurb w16, [$x, #-1]; cmp x16, #0xff; b." narrow_condition " @0", \
         WHEN(name), WIDTH(1), OFFSET(-1), NUMBER(255))

#define FLOAT_RELATION(name, condition, opposite) \
    FORM(FLOAT_BRANCH_IF, "-fg", "fcmp $f, $g; b." condition " @0", WHEN(name)), \
    FORM(FLOAT_BRANCH_UNLESS, "-fg", "fcmp $f, $g; b." opposite " @0", WHEN(name))

static const form forms[] = {
    FORM(MOVE, "x-y", "mov $x, $y"),
    FORM(MOVE, "x-x", ""),
    FORM(MOVE, "x--", "movz $x, #0"),
    FORM(MOVE, "x--", "movz $x, #0xffff", NUMBER(65535)),
    FORM(MOVE, "x--", "movz $x, #0x8000, lsl #48", NUMBER(INT64_MIN)),
    FORM(MOVE, "x--", "movn $x, #0xffff", NUMBER(-65536)),
    FORM(MOVE, "x--", "orr $x, xzr, #0x1ffff", NUMBER(0x1ffff)),
    FORM(MOVE, "x--", "movz $x, #0x5678; movk $x, #0x1234, lsl #32", NUMBER(0x123400005678)),
    FORM(MOVE, "x--", "movn $x, #0x5677; movk $x, #0xedcb, lsl #32", NUMBER(-0x123400005678)),
    FORM(MOVE, "x--", "movz $x, #0x4; movk $x, #0x3, lsl #16; movk $x, #0x2, lsl #32; "
                      "movk $x, #0x1, lsl #48", NUMBER(0x0001000200030004)),

    FORM(LOAD, "xy-", "ldr $x, [$y]", WIDTH(8)),
    FORM(LOAD, "xy-", "ldr $x, [$y, #0x7ff8]", WIDTH(8), OFFSET(32760)),
    FORM(LOAD, "xy-", "movz x30, #0x8000; ldr $x, [$y, x30]", WIDTH(8), OFFSET(32768)),
    FORM(LOAD, "xy-", "ldur $x, [$y, #0xff]", WIDTH(8), OFFSET(255)),
    FORM(LOAD, "xy-", "movz x30, #0x101; ldr $x, [$y, x30]", WIDTH(8), OFFSET(257)),
    FORM(LOAD, "xy-", "ldur %x, [$y, #-0x100]", WIDTH(4), OFFSET(-256)),
    FORM(LOAD, "xy-", "movn x30, #0x100; ldr %x, [$y, x30]", WIDTH(4), OFFSET(-257)),
    FORM(LOAD, "xy-", "ldrb %x, [$y, #0xfff]", WIDTH(1), OFFSET(4095)),
    FORM(LOAD, "xyz", "ldr $x, [$y, $z, lsl #3]", WIDTH(8), SHIFT(3)),
    FORM(LOAD, "xyy", "ldrb %x, [$y, $y]", WIDTH(1)),
    FORM(LOAD, "xxy", "add x16, $x, $y, lsl #2; ldr $x, [x16]", WIDTH(8), SHIFT(2)),
    FORM(LOAD, "xyz", "ldrh %x, [$y, $z, lsl #1]", WIDTH(2), SHIFT(1)),
    FORM(LOAD, "xs-", "ldr $x, [sp, #8]", WIDTH(8), OFFSET(8)),
    FORM(LOAD_SIGNED, "xy-", "ldursb $x, [$y, #-1]", WIDTH(1), OFFSET(-1)),
    FORM(LOAD_SIGNED, "xy-", "ldrsh $x, [$y, #0x1ffe]", WIDTH(2), OFFSET(8190)),
    FORM(LOAD_SIGNED, "xyz", "ldrsw $x, [$y, $z, lsl #2]", WIDTH(4), SHIFT(2)),
    FORM(LOAD_SIGNED, "xx-", "ldr $x, [$x]", WIDTH(8)),
    FORM(LOAD_ACQUIRE, "xy-", "ldar $x, [$y]", WIDTH(8)),
    FORM(LOAD_ACQUIRE, "xy-", "add x16, $y, #4; ldar %x, [x16]", WIDTH(4), OFFSET(4)),
    FORM(STORE, "xyz", "strh %x, [$y, $z, lsl #1]", WIDTH(2), SHIFT(1)),
    FORM(STORE, "xs-", "str $x, [sp]", WIDTH(8)),
    FORM(STORE, "xy-", "strb %x, [$y, #1]", WIDTH(1), OFFSET(1)),
    FORM(STORE, "xy-", "str %x, [$y, #0x3ffc]", WIDTH(4), OFFSET(16380)),
    FORM(STORE, "xyz", "add x16, $y, $z, lsl #3; stur $x, [x16, #7]", WIDTH(8), SHIFT(3), OFFSET(7)),
    FORM(STORE_RELEASE, "xy-", "stlr %x, [$y]", WIDTH(4)),
    FORM(STORE_RELEASE, "xy-", "stlr $x, [$y]", WIDTH(8)),
    FORM(STORE_RELEASE, "xy-", "sub x16, $y, #1; stlr $x, [x16]", WIDTH(8), OFFSET(-1)),
    FORM(STORE_RELEASE, "xyz", "add x16, $y, $z; add x16, x16, #8; stlr $x, [x16]", WIDTH(8), OFFSET(8)),
    FORM(STORE_NUMBER, "-x-", "str xzr, [$x]", WIDTH(8)),
    FORM(STORE_NUMBER, "-x-", "movz x16, #0xff; movz x30, #0x1000; strb w16, [$x, x30]", WIDTH(1), NUMBER(255), OFFSET(4096)),
    FORM(STORE_NUMBER, "-s-", "str xzr, [sp, #0x10]", WIDTH(8), OFFSET(16)),
    FORM(THREAD_POINTER, "x--", "mrs $x, tpidr_el0"),

    FORM(ADD, "xs-", "mov $x, sp"),
    FORM(ADD, "xs-", "add $x, sp, #0x28", NUMBER(40)),
    FORM(ADD, "ss-", "add sp, sp, #0x100", NUMBER(256)),
    FORM(ADD, "ss-", "sub sp, sp, #0x10", NUMBER(-16)),
    ARITHMETIC(ADD, "add", "sub", ""),
    ARITHMETIC(SUBTRACT, "sub", "add", ""),
    FORM(MULTIPLY, "xyz", "mul $x, $y, $z"),
    FORM(MULTIPLY, "xy-", "movz x16, #0x3; mul $x, $y, x16", NUMBER(3)),
    LOGIC(AND, "and"),
    LOGIC(OR, "orr"),
    LOGIC(XOR, "eor"),
    SHIFTS(SHIFT_LEFT, "lsl"),
    SHIFTS(SHIFT_RIGHT, "lsr"),
    SHIFTS(SHIFT_SIGNED, "asr"),
    FORM(ROTATE_LEFT, "xy-", "ror $x, $y, #0x3f", NUMBER(1)),
    FORM(QUOTIENT, "xyz", "sdiv $x, $y, $z"),
    FORM(REMAINDER, "xyz", "sdiv x16, $y, $z; msub $x, x16, $z, $y"),

    ARITHMETIC(CHECKED_ADD, "adds", "subs", "; b.vs @0"),
    ARITHMETIC(CHECKED_SUBTRACT, "subs", "adds", "; b.vs @0"),
    FORM(CHECKED_ADD, "xxy", "adds x16, $x, $y; b.vs @0; mov $x, x16"),
    FORM(CHECKED_SUBTRACT, "xyx", "subs x16, $y, $x; b.vs @0; mov $x, x16"),
    FORM(CHECKED_MULTIPLY, "xyz", "smulh x30, $y, $z; mul $x, $y, $z; cmp x30, $x, asr #63; b.ne @0"),
    FORM(CHECKED_MULTIPLY, "xx-", "movz x16, #0x3; smulh x30, $x, x16; mul x16, $x, x16; "
                                  "cmp x30, x16, asr #63; b.ne @0; mov $x, x16", NUMBER(3)),

    FORM(JUMP, "---", "b @0"),
    RELATION(EQUAL, "eq", "eq"),
    RELATION(UNEQUAL, "ne", "ne"),
    RELATION(LESS, "lt", "lo"),
    RELATION(AT_LEAST, "ge", "hs"),
    RELATION(GREATER, "gt", "hi"),
    RELATION(AT_MOST, "le", "ls"),
    RELATION(BELOW, "lo", "lo"),
    RELATION(NOT_BELOW, "hs", "hs"),
    RELATION(ABOVE, "hi", "hi"),
    RELATION(NOT_ABOVE, "ls", "ls"),
    FORM(BRANCH, "-x-", "cbz $x, @0"),
    FORM(BRANCH, "-x-", "cbnz $x, @0", WHEN(UNEQUAL)),
    FORM(BRANCH, "-x-", "tbnz $x, #0x3f, @0", WHEN(LESS)),
    FORM(BRANCH, "-x-", "tbz $x, #0x3f, @0", WHEN(AT_LEAST)),
    FORM(BRANCH, "-x-", "cmn $x, #1; b.eq @0", NUMBER(-1)),
    FORM(BRANCH_ON_FIELD, "-x-", "ldr w16, [$x, #4]; cbz x16, @0", WIDTH(4), OFFSET(4)),
    FORM(BRANCH_ON_BITS, "-x-", "tbz %x, #7, @0", NUMBER(128)),
    FORM(BRANCH_ON_BITS, "-x-", "tbnz %x, #0, @0", NUMBER(1), OFFSET(-1)),
    FORM(BRANCH_ON_BITS, "-x-", "tst $x, #7; b.ne @0", NUMBER(7), OFFSET(8), WHEN(UNEQUAL)),
    FORM(BRANCH_ON_BITS, "-x-", "add x16, $x, #5; tst x16, #7; b.eq @0", NUMBER(7), OFFSET(-3)),
    FORM(BRANCH_ON_BITS, "-x-", "movz x30, #0x5; tst $x, x30; b.eq @0", NUMBER(5)),

    FORM(FLOAT_MOVE, "fg-", "fmov $f, $g"),
    FORM(FLOAT_MOVE, "ff-", ""),
    FORM(FLOAT_LOAD, "fx-", "ldur %f, [$x, #-4]", WIDTH(4), OFFSET(-4)),
    FORM(FLOAT_LOAD, "fxy", "ldr $f, [$x, $y, lsl #3]", WIDTH(8), SHIFT(3)),
    FORM(FLOAT_STORE, "fxy", "add x16, $x, $y, lsl #3; str %f, [x16, #4]", WIDTH(4), SHIFT(3), OFFSET(4)),
    FORM(FLOAT_STORE, "fx-", "movz x30, #0x8000; str $f, [$x, x30]", WIDTH(8), OFFSET(32768)),
    FORM(FLOAT_STORE, "fs-", "str $f, [sp, #8]", WIDTH(8), OFFSET(8)),
    FORM(FLOAT_WIDEN, "fg-", "fcvt $f, %g"),
    FORM(FLOAT_NARROW, "fg-", "fcvt %f, $g"),
    FORM(FLOAT_FROM_BITS, "fx-", "fmov $f, $x"),
    FORM(FLOAT_TO_BITS, "xf-", "fmov $x, $f"),
    FORM(FLOAT_FROM_INTEGER, "fx-", "scvtf $f, $x"),
    FORM(FLOAT_TO_INTEGER, "xf-", "fcvtzs $x, $f"),
    FORM(FLOAT_ADD, "fgh", "fadd $f, $g, $h"),
    FORM(FLOAT_SUBTRACT, "fgh", "fsub $f, $g, $h"),
    FORM(FLOAT_MULTIPLY, "fgh", "fmul $f, $g, $h"),
    FORM(FLOAT_DIVIDE, "fgh", "fdiv $f, $g, $h"),
    FORM(FLOAT_NEGATE, "fg-", "fneg $f, $g"),
    FORM(FLOAT_ABSOLUTE, "fg-", "fabs $f, $g"),
    FORM(FLOAT_ROOT, "fg-", "fsqrt $f, $g"),
    FLOAT_RELATION(EQUAL, "eq", "ne"),
    FLOAT_RELATION(LESS, "mi", "pl"),
    FLOAT_RELATION(AT_MOST, "ls", "hi"),
    FLOAT_RELATION(GREATER, "gt", "le"),
    FLOAT_RELATION(AT_LEAST, "ge", "lt"),

    FORM(CALL, "---", "bl @0"),
    FORM(CALL, "-x-", "blr $x"),
    FORM(TAIL_CALL, "---", "b @0"),
    FORM(TAIL_CALL, "-x-", "br $x"),
    FORM(JUMP_TO, "-x-", "br $x"),
    FORM(RETURN, "-x-", "ret $x"),
    FORM(C_ENTRY, "---", "hint #0x22"), /* bti c, which Capstone 4 does not know */
    FORM(CALL_C, "---", "blr x22"),
    FORM(DETOUR, "---", "adr x16, @0; add x30, x22, #0x80; blr x30"),
    FORM(LEAVE, "---", "add x30, x22, #0x40; br x30"),

    FORM(CALL, "---", "b @0", .only_jumps = true),
    FORM(CALL, "-x-", "br $x", .only_jumps = true),
    FORM(RETURN, "-x-", "br $x", .only_jumps = true),
    FORM(CALL_C, "---", "adr x30, @4; str x30, [x29, #0x30]; add x30, x22, #0x20; br x30", .only_jumps = true),
    FORM(DETOUR, "---", "adr x16, @0; adr x30, @5; str x30, [x29, #0x30]; add x30, x22, #0x60; br x30", .only_jumps = true),
};
/* clang-format on */

static void test_labels(void) {
    static const uint8_t jump_to_itself[] = {0x00, 0x00, 0x00, 0x14};
    const machine_instruction program[] = {
        {.operation = MACHINE_JUMP, .label = 1},
        {.operation = MACHINE_DATA, .number = (int64_t)(uintptr_t)jump_to_itself, .offset = 4},
        {.operation = MACHINE_LABEL, .label = 1, .number = 1},
        {.operation = MACHINE_JUMP, .label = 2},
        {.operation = MACHINE_WAY_IN, .label = 2}};
    check_program(program, COUNT(program), false, "b @4; nop; b @2; nop; b @8; nop; nop; nop",
                  "data, labels and a WAY_IN are aligned");
}

static bool holds_mask(uint64_t mask) {
    const machine_instruction and = {.operation = MACHINE_AND, .b = NONE, .number = (int64_t)mask};
    machine_code code = encoded(false, &and, 1);
    char text[TEXT_SIZE];
    disassemble(code.bytes, code.size, text);
    free_code(code);
    const char start[] = "and x8, x8, #";
    return strncmp(text, start, strlen(start)) == 0 &&
           strtoull(text + strlen(start), NULL, 0) == mask;
}

static void test_bitmasks(void) {
    int held = 0;
    for (unsigned period = 2; period <= 64; period *= 2) {
        for (unsigned ones = 1; ones < period; ones++) {
            uint64_t mask = (UINT64_C(1) << ones) - 1;
            for (unsigned width = period; width < 64; width *= 2) {
                mask |= mask << width;
            }
            for (unsigned turn = 0; turn < period; turn++) {
                held += holds_mask(rotate_right(mask, turn));
            }
        }
    }
    tap_int(held, 5334, "every bitmask immediate takes one instruction");
}

enum { MEGABYTE = 1 << 20, BIT_TEST_REACH = 1 << 15 };

/* Encodes a branch to a label that is `distance` bytes from it. */
static bool encode_across(machine_instruction jump, int distance, machine_code *code) {
    size_t count = (size_t)abs(distance) / INSTRUCTION_SIZE + (distance < 0 ? 2 : 1);
    machine_instruction *program = malloc(count * sizeof *program);
    if (program == NULL) {
        tap_bail("no memory");
    }
    for (size_t n = 0; n < count; n++) {
        program[n] = (machine_instruction){.operation = MACHINE_MOVE, .b = 1};
    }
    program[distance < 0 ? count - 1 : 0] = jump;
    program[distance < 0 ? 0 : count - 1] = (machine_instruction){.operation = MACHINE_LABEL};
    bool succeeded = encode(false, &(machine_program){program, count, 1}, code);
    free(program);
    return succeeded;
}

/* How many instructions it takes to get there: 0 if it is refused, and -1 if it goes astray. */
static int steps_across(machine_instruction jump, int distance) {
    machine_code code;
    if (!encode_across(jump, distance, &code)) {
        return 0;
    }
    size_t start = distance < 0 ? (size_t)-distance : 0, target = code.label_offsets[0];
    int steps = size_of_branch(code, start, target) != 0 ? 1 : -1;
    if (steps != 1 && code.size >= start + 8) {
        char text[TEXT_SIZE];
        disassemble(code.bytes + start, 8, text);
        bool skips = strstr(text, "tbnz w8, #0, @2; b ") == text;
        if (skips && size_of_branch(code, start + 4, target) != 0) {
            steps = 2;
        }
    }
    free_code(code);
    return steps;
}

static void test_reach(void) {
    const machine_instruction bit_test = {.operation = MACHINE_BRANCH_ON_BITS, .number = 1},
                              zero_test = {.operation = MACHINE_BRANCH, .b = NONE},
                              jump = {.operation = MACHINE_JUMP};
    tap_ok(steps_across(bit_test, BIT_TEST_REACH - 4) == 1 &&
               steps_across(bit_test, -BIT_TEST_REACH) == 1,
           "a test of one bit reaches 32 KiB each way");
    tap_ok(steps_across(bit_test, BIT_TEST_REACH) == 2 &&
               steps_across(bit_test, -BIT_TEST_REACH - 4) == 2,
           "and skips a jump to go further");
    tap_ok(steps_across(zero_test, MEGABYTE - 4) == 1 && steps_across(zero_test, -MEGABYTE) == 1,
           "a conditional branch reaches 1 MiB each way");
    tap_ok(steps_across(zero_test, MEGABYTE) == 0 && steps_across(zero_test, -MEGABYTE - 4) == 0,
           "and is refused beyond that");
    tap_ok(steps_across(jump, MEGABYTE) == 1, "but a jump is not");
}

int main(void) {
    if (!start_disassembler(CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN)) {
        return tap_done();
    }
    check_forms(forms, COUNT(forms));
    test_labels();
    test_bitmasks();
    test_reach();
    cs_close(&disassembler);
    return tap_done();
}
