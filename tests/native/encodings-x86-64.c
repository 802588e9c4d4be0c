/* The encoder for x86-64 emits the instructions that were meant. This runs on any processor. */
/* pkg-config: capstone */
#include <stdlib.h>

/* The allocation that finds this at 0 fails. */
static long allocations_to_go = -1;

static void *fallible_realloc(void *block, size_t size) {
    return allocations_to_go-- == 0 ? NULL : realloc(block, size);
}

#define EVERY_ENCODER
#define realloc fallible_realloc
#define malloc(size) fallible_realloc(NULL, size)
#include "runtime/native/machine/assembly.c" // NOLINT(bugprone-suspicious-include)
#include "runtime/native/x86-64/encode.c"    // NOLINT(bugprone-suspicious-include)

#include "tests/native/encodings.h"

static bool encode(bool only_jumps, const machine_program *program, machine_code *out) {
    const x86_conventions conventions = {
        .general = {RAX, RCX, RDX, RSI, RDI, R8, R9, R12, R13, [TEMPORARY] = R10, RBX, R14, R15},
        .floating_count = 14,
        .only_jumps = only_jumps,
        .call_c_by_jump = 0x1111,
        .detour_by_jump = 0x2222};
    return encode_x86_64(&conventions, program, out);
}

/* clang-format off */
static const char *general_name(unsigned r, char sigil) {
    static const char *const names[][3] = {
        {"rax", "eax", "al"}, {"rcx", "ecx", "cl"}, {"rdx", "edx", "dl"}, {"rsi", "esi", "sil"},
        {"rdi", "edi", "dil"}, {"r8", "r8d", "r8b"}, {"r9", "r9d", "r9b"}, {"r12", "r12d", "r12b"},
        {"r13", "r13d", "r13b"}, [TEMPORARY] = {"r10", "r10d", "r10b"}, {"rbx", "ebx", "bl"},
        {"r14", "r14d", "r14b"}, {"r15", "r15d", "r15b"}};
    return names[r][(sigil == '%') + 2 * (sigil == '&')];
}

static const char *floating_name(unsigned r, char sigil) {
    (void)sigil;
    static const char *const names[THREAD_REGISTER + 1] = {
        "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10",
        "xmm11", "xmm12", "xmm13", [TEMPORARY] = "xmm14"};
    return names[r];
}

#define LARGE NUMBER(0x123456789)
#define LOAD_LARGE "movabs r11, 0x123456789; "

#define COMMUTATIVE(name, op) \
    FORM(name, "xyz", "mov $x, $y; " op " $x, $z"), \
    FORM(name, "xxy", op " $x, $y"), \
    FORM(name, "xyx", op " $x, $y"), \
    FORM(name, "xxx", op " $x, $x"), \
    FORM(name, "xx-", LOAD_LARGE op " $x, r11", LARGE)

#define SHIFTS(name, op) \
    FORM(name, "xy-", "mov $x, $y; " op " $x, 0x3f", NUMBER(63)), \
    FORM(name, "xx-", op " $x, 2", NUMBER(2)), \
    FORM(name, "xx-", "", NUMBER(0)), \
    FORM(name, "xy1", "mov $x, $y; " op " $x, cl"), \
    FORM(name, "1xy", "mov r11, $x; mov rcx, $y; " op " r11, cl; mov rcx, r11"), \
    FORM(name, "x1y", "mov r11, rcx; mov rcx, $y; mov $x, r11; " op " $x, cl; mov rcx, r11"), \
    FORM(name, "xyz", "mov r11, rcx; mov rcx, $z; mov $x, $y; " op " $x, cl; mov rcx, r11", \
         .except = "1")

#define RELATION(name, jump, narrow_jump) \
    FORM(BRANCH, "-xy", "cmp $x, $y; " jump " @0", WHEN(name)), \
    FORM(BRANCH, "-x-", "test $x, $x; " jump " @0", WHEN(name)), \
    FORM(BRANCH_ON_FIELD, "-xy", "cmp qword ptr [$x], $y; " jump " @0", WHEN(name), WIDTH(8)), \
    FORM(BRANCH_ON_FIELD, "-x-", "cmp byte ptr [$x - 1], 0xff; " narrow_jump " @0", \
         WHEN(name), WIDTH(1), OFFSET(-1), NUMBER(255))

#define FLOAT_RELATION(name, operands, jump, opposite) \
    FORM(FLOAT_BRANCH_IF, "-fg", "ucomisd " operands "; " jump " @0", WHEN(name)), \
    FORM(FLOAT_BRANCH_UNLESS, "-fg", "ucomisd " operands "; " opposite " @0", WHEN(name))

#define FLOAT_ARITHMETIC(name, op, when_d_is_b) \
    FORM(name, "fgh", "movaps $f, $g; " op " $f, $h"), \
    FORM(name, "ffg", op " $f, $g"), \
    FORM(name, "fff", op " $f, $f"), \
    FORM(name, "fgf", when_d_is_b)

static const form forms[] = {
    FORM(MOVE, "x-y", "mov $x, $y"),
    FORM(MOVE, "x-x", ""),
    FORM(MOVE, "x--", "xor %x, %x"),
    FORM(MOVE, "x--", "mov %x, 0xffffffff", NUMBER(UINT32_MAX)),
    FORM(MOVE, "x--", "movabs $x, 0x100000000", NUMBER(0x100000000)),
    FORM(MOVE, "x--", "mov $x, -0x80000000", NUMBER(INT32_MIN), .size = 7),
    FORM(MOVE, "x--", "movabs $x, 0xffffffff7fffffff", NUMBER(INT32_MIN - 1LL)),

    FORM(LOAD, "xy-", "mov $x, qword ptr [$y]", WIDTH(8)),
    FORM(LOAD, "x0-", "mov $x, qword ptr [rax]", WIDTH(8), .size = 3),
    FORM(LOAD, "x0-", "mov $x, qword ptr [rax + 0x7f]", WIDTH(8), OFFSET(127), .size = 4),
    FORM(LOAD, "x0-", "mov $x, qword ptr [rax - 0x80]", WIDTH(8), OFFSET(-128), .size = 4),
    FORM(LOAD, "xy-", "mov %x, dword ptr [$y + 0x80]", WIDTH(4), OFFSET(128)),
    FORM(LOAD, "xy-", "movzx %x, byte ptr [$y - 0x81]", WIDTH(1), OFFSET(-129)),
    FORM(LOAD, "xyz", "mov $x, qword ptr [$y + $z*8]", WIDTH(8), SHIFT(3)),
    FORM(LOAD, "xxx", "movzx %x, byte ptr [$x + $x + 7]", WIDTH(1), OFFSET(7)),
    FORM(LOAD, "xyz", "movzx %x, word ptr [$y + $z*2]", WIDTH(2), SHIFT(1)),
    FORM(LOAD, "xs-", "mov $x, qword ptr [rsp]", WIDTH(8)),
    FORM(LOAD_SIGNED, "xy-", "movsx $x, byte ptr [$y + 1]", WIDTH(1), OFFSET(1)),
    FORM(LOAD_SIGNED, "xyz", "movsx $x, word ptr [$y + $z*2]", WIDTH(2), SHIFT(1)),
    FORM(LOAD_SIGNED, "xyz", "movsxd $x, dword ptr [$y + $z*4 - 0x81]", WIDTH(4), SHIFT(2), OFFSET(-129)),
    FORM(LOAD_SIGNED, "xx-", "mov $x, qword ptr [$x]", WIDTH(8)),
    FORM(LOAD_ACQUIRE, "xy-", "mov %x, dword ptr [$y + 4]", WIDTH(4), OFFSET(4)),
    FORM(LOAD_ACQUIRE, "xyz", "mov $x, qword ptr [$y + $z*8]", WIDTH(8), SHIFT(3)),
    FORM(STORE, "xy-", "mov byte ptr [$y], &x", WIDTH(1)),
    FORM(STORE, "0xy", "mov word ptr [$x + $y*2], ax", WIDTH(2), SHIFT(1)),
    FORM(STORE, "8x-", "mov word ptr [$x + 2], r13w", WIDTH(2), OFFSET(2)),
    FORM(STORE, "xs-", "mov qword ptr [rsp + 0x20], $x", WIDTH(8), OFFSET(32)),
    FORM(STORE_RELEASE, "xy-", "mov dword ptr [$y], %x", WIDTH(4)),
    FORM(STORE, "xyz", "mov byte ptr [$y + $z*2 + 1], &x", WIDTH(1), SHIFT(1), OFFSET(1)),
    FORM(STORE, "xyz", "mov dword ptr [$y + $z*4 - 0x80000000], %x", WIDTH(4), SHIFT(2), OFFSET(INT32_MIN)),
    FORM(STORE, "xy-", "mov qword ptr [$y + 0x7fffffff], $x", WIDTH(8), OFFSET(INT32_MAX)),
    FORM(STORE_RELEASE, "xyz", "mov qword ptr [$y + $z + 8], $x", WIDTH(8), OFFSET(8)),
    FORM(STORE_NUMBER, "-x-", "mov byte ptr [$x], 0xff", WIDTH(1), NUMBER(255)),
    FORM(STORE_NUMBER, "-x-", "mov dword ptr [$x], 0xffffffff", WIDTH(4), NUMBER(UINT32_MAX)),
    FORM(STORE_NUMBER, "-x-", "mov qword ptr [$x], 0x7fffffff", WIDTH(8), NUMBER(INT32_MAX)),
    FORM(STORE_NUMBER, "-x-", "mov r11d, 0x80000000; mov qword ptr [$x], r11", WIDTH(8), NUMBER(0x80000000)),
    FORM(STORE_NUMBER, "-s-", "mov qword ptr [rsp + 8], 0", WIDTH(8), OFFSET(8)),
    FORM(THREAD_POINTER, "x--", "mov $x, qword ptr fs:[0]", .size = 9),

    FORM(ADD, "xs-", "mov $x, rsp"),
    FORM(ADD, "xs-", "lea $x, [rsp + 0x28]", NUMBER(40)),
    FORM(ADD, "ss-", "add rsp, 0x100", NUMBER(256)),
    FORM(ADD, "ss-", "add rsp, -0x10", NUMBER(-16)),
    FORM(ADD, "xyz", "lea $x, [$y + $z]"),
    FORM(ADD, "xxy", "add $x, $y"),
    FORM(ADD, "xyx", "add $x, $y"),
    FORM(ADD, "xy-", "mov $x, $y"),
    FORM(ADD, "xy-", "lea $x, [$y - 1]", NUMBER(-1)),
    FORM(ADD, "xx-", "add $x, 0x7f", NUMBER(127), .size = 4),
    FORM(ADD, "xx-", "add $x, 0x80", NUMBER(128)),
    FORM(ADD, "00-", "add rax, 0x80", NUMBER(128), .size = 6),
    FORM(ADD, "xy-", LOAD_LARGE "lea $x, [$y + r11]", LARGE),
    FORM(SUBTRACT, "xyz", "mov $x, $y; sub $x, $z"),
    FORM(SUBTRACT, "xxx", "sub $x, $x"),
    FORM(SUBTRACT, "xyx", "neg $x; add $x, $y"),
    FORM(SUBTRACT, "xx-", "add $x, -0x80", NUMBER(128), .size = 4),
    FORM(SUBTRACT, "xy-", "mov r11d, 0x80000000; lea $x, [$y + r11]", NUMBER(INT32_MIN)),
    COMMUTATIVE(MULTIPLY, "imul"),
    FORM(MULTIPLY, "xy-", "imul $x, $y, 0x7f", NUMBER(127), .size = 4),
    FORM(MULTIPLY, "xy-", "imul $x, $y, 0x80", NUMBER(128)),
    COMMUTATIVE(AND, "and"),
    FORM(AND, "xy-", "mov %x, %y; and %x, 7", NUMBER(7)),
    FORM(AND, "xy-", "movzx %x, &y", NUMBER(255)),
    FORM(AND, "xx-", "mov %x, %x", NUMBER(UINT32_MAX)),
    FORM(AND, "xx-", "and %x, 0x80000000", NUMBER(0x80000000)),
    FORM(AND, "xx-", "and $x, 0xfffffffffffffff8", NUMBER(-8), .size = 4),
    COMMUTATIVE(OR, "or"),
    FORM(OR, "xx-", "or $x, 0x7fffffff", NUMBER(INT32_MAX)),
    COMMUTATIVE(XOR, "xor"),
    FORM(XOR, "xy-", "mov $x, $y; xor $x, 1", NUMBER(1)),

    SHIFTS(SHIFT_LEFT, "shl"),
    SHIFTS(SHIFT_RIGHT, "shr"),
    SHIFTS(SHIFT_SIGNED, "sar"),
    FORM(SHIFT_LEFT, "xy-", "lea $x, [$y + $y]", NUMBER(1)),
    FORM(SHIFT_SIGNED, "xx-", "sar $x, 1", NUMBER(1), .size = 3),
    FORM(ROTATE_LEFT, "xy-", "mov $x, $y; rol $x, 0x3f", NUMBER(63)),

    FORM(QUOTIENT, "xyz", "push rax; push rdx; mov rax, $y; cqo; idiv $z; mov $x, rax; pop rdx; pop rax", .except = "02"),
    FORM(QUOTIENT, "002", "mov r11, rdx; push rdx; cqo; idiv r11; pop rdx"),
    FORM(REMAINDER, "x0y", "push rax; push rdx; cqo; idiv $y; mov $x, rdx; pop rdx; pop rax", .except = "2"),
    FORM(REMAINDER, "2x0", "mov r11, rax; push rax; mov rax, $x; cqo; idiv r11; pop rax"),

    FORM(CHECKED_ADD, "xyz", "mov $x, $y; add $x, $z; jo @0"),
    FORM(CHECKED_ADD, "xxy", "add $x, $y; jo @2; sub $x, $y; jmp @0"),
    FORM(CHECKED_ADD, "xyx", "add $x, $y; jo @2; sub $x, $y; jmp @0"),
    FORM(CHECKED_ADD, "xxx", "mov r11, $x; add r11, $x; jo @0; mov $x, r11"),
    FORM(CHECKED_ADD, "xx-", LOAD_LARGE "add $x, r11; jo @3; sub $x, r11; jmp @0", LARGE),
    FORM(CHECKED_SUBTRACT, "xyz", "mov $x, $y; sub $x, $z; jo @0"),
    FORM(CHECKED_SUBTRACT, "xyx", "mov r11, $y; sub r11, $x; jo @0; mov $x, r11"),
    FORM(CHECKED_SUBTRACT, "xx-", "sub $x, 2; jo @2; add $x, 2; jmp @0", NUMBER(2)),
    FORM(CHECKED_MULTIPLY, "xyz", "mov $x, $y; imul $x, $z; jo @0"),
    FORM(CHECKED_MULTIPLY, "xyx", "mov r11, $y; imul r11, $x; jo @0; mov $x, r11"),
    FORM(CHECKED_MULTIPLY, "xx-", "imul r11, $x, 3; jo @0; mov $x, r11", NUMBER(3)),
    FORM(CHECKED_MULTIPLY, "xx-", LOAD_LARGE "imul r11, $x; jo @0; mov $x, r11", LARGE),

    FORM(JUMP, "---", "jmp @0", .size = 2),
    RELATION(EQUAL, "je", "je"),
    RELATION(UNEQUAL, "jne", "jne"),
    RELATION(LESS, "jl", "jb"),
    RELATION(AT_LEAST, "jge", "jae"),
    RELATION(GREATER, "jg", "ja"),
    RELATION(AT_MOST, "jle", "jbe"),
    RELATION(BELOW, "jb", "jb"),
    RELATION(NOT_BELOW, "jae", "jae"),
    RELATION(ABOVE, "ja", "ja"),
    RELATION(NOT_ABOVE, "jbe", "jbe"),
    FORM(BRANCH, "-x-", "cmp $x, -0x80; je @0", NUMBER(-128), .size = 6),
    FORM(BRANCH, "-x-", "cmp $x, 0x80; je @0", NUMBER(128)),
    FORM(BRANCH, "-x-", LOAD_LARGE "cmp $x, r11; je @0", LARGE),
    FORM(BRANCH_ON_FIELD, "-x-", "cmp dword ptr [$x], 0x80000000; je @0", WIDTH(4), NUMBER(0x80000000)),
    FORM(BRANCH_ON_FIELD, "-x-", "cmp qword ptr [$x], 0; je @0", WIDTH(8)),
    FORM(BRANCH_ON_FIELD, "-x-", LOAD_LARGE "cmp qword ptr [$x], r11; je @0", WIDTH(8), LARGE),
    FORM(BRANCH_ON_BITS, "-x-", "test &x, 7; je @0", NUMBER(7)),
    FORM(BRANCH_ON_BITS, "-0-", "test al, 7; jne @0", NUMBER(7), OFFSET(8), WHEN(UNEQUAL), .size = 4),
    FORM(BRANCH_ON_BITS, "-x-", "test &x, 1; jne @0", NUMBER(1), OFFSET(-1)),
    FORM(BRANCH_ON_BITS, "-x-", "cmp &x, 0x1e; je @0", NUMBER(255), OFFSET(-30)),
    FORM(BRANCH_ON_BITS, "-x-", "lea r11d, [$x - 3]; test r11b, 7; je @0", NUMBER(7), OFFSET(-3)),

    FORM(FLOAT_MOVE, "fg-", "movaps $f, $g"),
    FORM(FLOAT_MOVE, "ff-", ""),
    FORM(FLOAT_LOAD, "fx-", "movss $f, dword ptr [$x - 4]", WIDTH(4), OFFSET(-4)),
    FORM(FLOAT_LOAD, "fxy", "movsd $f, qword ptr [$x + $y*8]", WIDTH(8), SHIFT(3)),
    FORM(FLOAT_STORE, "fxy", "movss dword ptr [$x + $y*4 + 0x80], $f", WIDTH(4), SHIFT(2), OFFSET(128)),
    FORM(FLOAT_STORE, "fx-", "movsd qword ptr [$x], $f", WIDTH(8)),
    FORM(FLOAT_STORE, "fs-", "movsd qword ptr [rsp + 8], $f", WIDTH(8), OFFSET(8)),
    FORM(FLOAT_WIDEN, "fg-", "movaps $f, $g; cvtss2sd $f, $f"),
    FORM(FLOAT_WIDEN, "ff-", "cvtss2sd $f, $f"),
    FORM(FLOAT_NARROW, "fg-", "movaps $f, $g; cvtsd2ss $f, $f"),
    FORM(FLOAT_NARROW, "ff-", "cvtsd2ss $f, $f"),
    FORM(FLOAT_FROM_BITS, "fx-", "movq $f, $x"),
    FORM(FLOAT_TO_BITS, "xf-", "movq $x, $f"),
    FORM(FLOAT_FROM_INTEGER, "fx-", "xorps $f, $f; cvtsi2sd $f, $x"),
    FORM(FLOAT_TO_INTEGER, "xf-", "cvttsd2si $x, $f"),
    FLOAT_ARITHMETIC(FLOAT_ADD, "addsd", "addsd $f, $g"),
    FLOAT_ARITHMETIC(FLOAT_MULTIPLY, "mulsd", "mulsd $f, $g"),
    FLOAT_ARITHMETIC(FLOAT_SUBTRACT, "subsd", "movaps xmm15, $f; movaps $f, $g; subsd $f, xmm15"),
    FLOAT_ARITHMETIC(FLOAT_DIVIDE, "divsd", "movaps xmm15, $f; movaps $f, $g; divsd $f, xmm15"),
    FORM(FLOAT_NEGATE, "fg-", "pcmpeqd $f, $f; psllq $f, 0x3f; xorps $f, $g"),
    FORM(FLOAT_NEGATE, "ff-", "pcmpeqd xmm15, xmm15; psllq xmm15, 0x3f; xorps $f, xmm15"),
    FORM(FLOAT_ABSOLUTE, "fg-", "pcmpeqd $f, $f; psrlq $f, 1; andps $f, $g"),
    FORM(FLOAT_ROOT, "fg-", "movaps $f, $g; sqrtsd $f, $f"),
    FLOAT_RELATION(LESS, "$g, $f", "ja", "jbe"),
    FLOAT_RELATION(AT_MOST, "$g, $f", "jae", "jb"),
    FLOAT_RELATION(GREATER, "$f, $g", "ja", "jbe"),
    FLOAT_RELATION(AT_LEAST, "$f, $g", "jae", "jb"),
    FORM(FLOAT_BRANCH_IF, "-fg", "ucomisd $f, $g; jp @3; je @0"),
    FORM(FLOAT_BRANCH_UNLESS, "-fg", "ucomisd $f, $g; jne @0; jp @0"),

    FORM(CALL, "---", "call @0"),
    FORM(CALL, "-x-", "notrack call $x"),
    FORM(TAIL_CALL, "---", "jmp @1"), /* two bytes on, after a WAY_IN's pop */
    FORM(TAIL_CALL, "-x-", "lea r11, [$x + 2]; notrack jmp r11"),
    FORM(JUMP_TO, "-x-", "notrack jmp $x"),
    FORM(RETURN, "-x-", "push $x; ret"),
    FORM(C_ENTRY, "---", "endbr64"),
    FORM(CALL_C, "---", "call qword ptr [rbp - 0x30]"),
    FORM(DETOUR, "---", "lea r11, [rip - 7]; call qword ptr [rbp - 0x38]"),
    FORM(LEAVE, "---", "jmp qword ptr [rbp - 0x40]"),

    FORM(CALL, "---", "jmp @0", .only_jumps = true),
    FORM(CALL, "-x-", "notrack jmp $x", .only_jumps = true),
    FORM(TAIL_CALL, "---", "jmp @0", .only_jumps = true),
    FORM(TAIL_CALL, "-x-", "notrack jmp $x", .only_jumps = true),
    FORM(RETURN, "-x-", "notrack jmp $x", .only_jumps = true),
    FORM(CALL_C, "---", "lea r12, [rip + 0xa]; mov r11d, 0x1111; notrack jmp r11", .only_jumps = true),
    FORM(DETOUR, "---", "lea r11, [rip + 0x15]; push r11; lea r11, [rip - 0x10]; push r11; "
                        "mov r11d, 0x2222; notrack jmp r11", .only_jumps = true),
};
/* clang-format on */

static void test_labels(void) {
    static const uint8_t two_int3s[] = {0xcc, 0xcc};
    const machine_instruction program[] = {
        {.operation = MACHINE_JUMP, .label = 1},
        {.operation = MACHINE_DATA, .number = (int64_t)(uintptr_t)two_int3s, .offset = 2},
        {.operation = MACHINE_LABEL, .label = 1, .number = 1},
        {.operation = MACHINE_WAY_IN, .label = 2}};
    check_program(program, COUNT(program), false,
                  "jmp @5; nop word ptr [rax + rax]; int3; int3; nop word ptr [rax + rax]; pop r11",
                  "data and labels are aligned, and a WAY_IN pops");
    check_program(&program[3], 1, true, "", "but not for a shadow stack");

    bool are_nops = true;
    for (size_t size = 1; size < CODE_ALIGNMENT; size++) {
        uint8_t bytes[CODE_ALIGNMENT];
        char text[TEXT_SIZE];
        pad(bytes, size);
        disassemble(bytes, size, text);
        const char *second = strstr(text, "; ");
        are_nops = are_nops && strncmp(text, "nop", 3) == 0 && !strstr(text, "bytes") &&
                   (size > 8 ? second && strncmp(second, "; nop", 5) == 0 : !second);
    }
    tap_ok(are_nops, "padding of each size is one or two nops");
}

/* Puts `gap` bytes between a branch and its label, and gives the branch's size, if it is right. */
static size_t size_across(machine_instruction jump, size_t gap, bool is_forward) {
    static const machine_instruction two = {.operation = MACHINE_MOVE, .b = NONE},
                                     three = {.operation = MACHINE_MOVE, .b = 1},
                                     label = {.operation = MACHINE_LABEL};
    machine_instruction program[200];
    size_t count = 0;
    program[count++] = is_forward ? jump : label;
    for (size_t left = gap; left > 0; left -= 2 + left % 2) {
        program[count++] = left % 2 ? three : two;
    }
    program[count++] = is_forward ? label : jump;

    machine_code code = encoded(false, program, count);
    size_t before = jump.operation == MACHINE_BRANCH ? 3 : 0;
    size_t after = jump.operation == MACHINE_TAIL_CALL ? WAY_IN_SIZE : 0;
    size_t size =
        size_of_branch(code, before + (is_forward ? 0 : gap), code.label_offsets[0] + after);
    free_code(code);
    return size;
}

static void test_reach(machine_instruction jump, size_t long_size, size_t longest_backward,
                       const char *name) {
    bool is_right = true;
    for (size_t gap = 2; gap < 300; gap++) {
        is_right = is_right && size_across(jump, gap, true) == (gap <= 125 ? 2 : long_size) &&
                   size_across(jump, gap, false) == (gap <= longest_backward ? 2 : long_size);
    }
    tap_ok(is_right, "%s reaches its label at each distance, and is short where it can be", name);
}

/* The outer jump is short only because those within its reach are. */
static void test_nested_jumps(void) {
    enum { INNER = 60 };
    machine_instruction program[INNER + 3] = {{.operation = MACHINE_JUMP}};
    for (size_t n = 1; n <= INNER; n++) {
        program[n] = (machine_instruction){.operation = MACHINE_JUMP, .label = 1};
    }
    program[INNER + 1] = program[INNER / 2];
    program[INNER / 2] = (machine_instruction){.operation = MACHINE_LABEL, .label = 1};
    program[INNER + 2] = (machine_instruction){.operation = MACHINE_LABEL};
    machine_code code = encoded(false, program, COUNT(program));
    tap_ok(code.size == 2 + 2 * INNER && size_of_branch(code, 0, code.size) == 2,
           "short jumps make room for more");
    free_code(code);
}

static void test_unplaced_label(void) {
    const machine_instruction jump = {.operation = MACHINE_JUMP};
    machine_code code = {0};
    tap_ok(!encode(false, &(machine_program){&jump, 1, 1}, &code),
           "a jump to a label that was not placed is refused");
    free_code(code);
}

/* The program is long enough for each of the encoder's buffers to grow. */
static void test_lack_of_memory(void) {
    static machine_instruction program[500];
    for (size_t n = 1; n < COUNT(program); n++) {
        program[n] = (machine_instruction){.operation = MACHINE_CHECKED_ADD, .b = 1};
    }
    long attempts = 0, refusals = 0;
    do {
        machine_code code;
        allocations_to_go = attempts++;
        if (encode(false, &(machine_program){program, COUNT(program), 1}, &code)) {
            free_code(code);
        } else {
            refusals++;
        }
    } while (allocations_to_go < 0);
    allocations_to_go = -1;
    tap_ok(refusals > 5 && refusals == attempts - 1, "if any allocation fails, so does encoding");
}

int main(void) {
    if (!start_disassembler(CS_ARCH_X86, CS_MODE_64)) {
        return tap_done();
    }
    check_forms(forms, COUNT(forms));
    test_labels();
    test_reach((machine_instruction){.operation = MACHINE_JUMP}, 5, 126, "a jump");
    test_reach((machine_instruction){.operation = MACHINE_TAIL_CALL, .a = NONE}, 5, 126,
               "a tail call");
    test_reach((machine_instruction){.operation = MACHINE_BRANCH, .b = NONE}, 6, 123, "a branch");
    test_nested_jumps();
    test_unplaced_label();
    test_lack_of_memory();
    cs_close(&disassembler);
    return tap_done();
}
