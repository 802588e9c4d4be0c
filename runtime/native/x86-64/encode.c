/* Encodes the abstract machine's instructions for x86-64, with nothing later than SSE2. The flags
 * and the scratch registers hold nothing between two instructions. */
#include "runtime/native/x86-64/encode.h"

#include "runtime/native/machine/assembly.h"
#include "runtime/native/machine/comparison.h"
#include "runtime/native/machine/processor.h"

#include <stdlib.h>
#include <string.h>

#if defined(X86_64_BACK_END) || defined(EVERY_ENCODER)

enum { SCRATCH = R11, NO_INDEX = RSP };

/* An opcode has its last byte in bits 0 to 7, and a mandatory prefix in bits 8 to 15. */
typedef uint32_t x86_opcode;

enum {
    PREFIX_66 = 0x66 << 8,
    PREFIX_F2 = 0xf2 << 8,
    PREFIX_F3 = 0xf3 << 8,
    IN_FS = 0x64 << 8,
    NOTRACK = 0x3e << 8, /* exempts an indirect branch from IBT, so that labels need no endbr64 */
    ESCAPE = 1 << 16,    /* 0x0f comes before the last byte */
    WIDE = 1 << 17,      /* the operands have 64 bits */
    BYTE_REG = 1 << 18,  /* ModRM's `reg` is a byte register */
    BYTE_RM = 1 << 19,   /* and likewise its `r/m` */

    OP_STORE_BYTE = 0x88 | BYTE_REG,
    OP_STORE = 0x89,
    OP_LOAD = 0x8b,
    OP_LOAD_BYTE = 0xb6 | ESCAPE | BYTE_RM,
    OP_LOAD_16_BITS = 0xb7 | ESCAPE,
    OP_LOAD_SIGNED_BYTE = 0xbe | ESCAPE | WIDE,
    OP_LOAD_SIGNED_16_BITS = 0xbf | ESCAPE | WIDE,
    OP_LOAD_SIGNED_32_BITS = 0x63 | WIDE,
    OP_LEA = 0x8d,
    OP_TEST = 0x85,
    OP_IMUL = 0xaf | ESCAPE | WIDE,
    OP_PUSH = 0x50,
    OP_POP = 0x58,
    OP_RET = 0xc3,
    OP_CQO = 0x99 | WIDE,

    /* In these, `reg` selects the operation. */
    OP_ALU_BYTE = 0x80 | BYTE_RM,
    OP_SHIFT_BY_NUMBER = 0xc1 | WIDE,
    OP_SHIFT_BY_ONE = 0xd1 | WIDE,
    OP_SHIFT_BY_CL = 0xd3 | WIDE,
    OP_STORE_BYTE_NUMBER = 0xc6,
    OP_STORE_NUMBER = 0xc7,
    OP_TEST_BYTE = 0xf6 | BYTE_RM,
    OP_UNARY = 0xf7 | WIDE,
    OP_INDIRECT = 0xff,
    OP_SHIFT_XMM = 0x73 | ESCAPE | PREFIX_66,

    OP_MOVAPS = 0x28 | ESCAPE,
    OP_LOAD_SCALAR = 0x10 | ESCAPE, /* these three take F3 for a float, and F2 for a double */
    OP_STORE_SCALAR = 0x11 | ESCAPE,
    OP_CONVERT_SCALAR = 0x5a | ESCAPE,
    OP_ANDPS = 0x54 | ESCAPE,
    OP_XORPS = 0x57 | ESCAPE,
    OP_MOVQ_TO_XMM = 0x6e | ESCAPE | PREFIX_66 | WIDE,
    OP_MOVQ_FROM_XMM = 0x7e | ESCAPE | PREFIX_66 | WIDE,
    OP_PCMPEQD = 0x76 | ESCAPE | PREFIX_66,
    OP_UCOMISD = 0x2e | ESCAPE | PREFIX_66,
    OP_CVTSI2SD = 0x2a | ESCAPE | PREFIX_F2 | WIDE,
    OP_CVTTSD2SI = 0x2c | ESCAPE | PREFIX_F2 | WIDE,
    OP_SQRTSD = 0x51 | ESCAPE | PREFIX_F2,
    OP_ADDSD = 0x58 | ESCAPE | PREFIX_F2,
    OP_MULSD = 0x59 | ESCAPE | PREFIX_F2,
    OP_SUBSD = 0x5c | ESCAPE | PREFIX_F2,
    OP_DIVSD = 0x5e | ESCAPE | PREFIX_F2
};

typedef enum { ALU_ADD, ALU_OR, ALU_AND = 4, ALU_SUB, ALU_XOR, ALU_CMP } alu_operation;
typedef enum { SHIFT_ROL, SHIFT_SHL = 4, SHIFT_SHR, SHIFT_SAR = 7 } shift_operation;
enum { UNARY_NEG = 3, UNARY_IDIV = 7, INDIRECT_CALL = 2, INDIRECT_JMP = 4 };
enum { XMM_RIGHT = 2, XMM_LEFT = 6 };

/* Each condition is beside its opposite. */
typedef enum {
    IF_OVERFLOW,
    IF_BELOW = 2,
    IF_NOT_BELOW,
    IF_EQUAL,
    IF_UNEQUAL,
    IF_NOT_ABOVE,
    IF_ABOVE,
    IF_PARITY = 10,
    IF_LESS = 12,
    IF_AT_LEAST,
    IF_AT_MOST,
    IF_GREATER
} x86_condition;

/* A FIXUP_JUMP's detail is an offset from its label, and a FIXUP_BRANCH's is its condition. */
enum { FIXUP_JUMP = FIXUP_LABEL + 1, FIXUP_BRANCH, FIXUP_CALL, FIXUP_ADDRESS };

#define ENDBR64 0xfa1e0ff3U

enum { SHORT_BRANCH_SIZE = 2, WAY_IN_SIZE = 2, CODE_ALIGNMENT = 16 };

typedef struct {
    uint8_t base, index, shift;
    int32_t offset;
} x86_address;

/* A register, or a number that fits 32 bits with its sign. */
typedef struct {
    bool is_number;
    uint8_t r;
    int32_t number;
} x86_operand;

/* The code, after all the rest, that takes back an addition or subtraction that overflowed. */
typedef struct {
    machine_label here, next;
    alu_operation operation;
    uint8_t d;
    x86_operand b;
} undoing;

typedef struct {
    assembly as;
    const x86_conventions *conventions;
    assembly_buffer undoings;
} encoder;

static bool fits_8_bits(int64_t number) {
    return number >= INT8_MIN && number <= INT8_MAX;
}

static bool fits_32_bits(int64_t number) {
    return number >= INT32_MIN && number <= INT32_MAX;
}

/*** The processor's formats */

static void put_byte(encoder *e, unsigned byte) {
    put_bytes(&e->as, byte, 1);
}

/* `rex` is any of the prefix's low three bits, or 0x40 to have the prefix without them. */
static void put_opcode(encoder *e, x86_opcode opcode, unsigned rex) {
    if (opcode & 0xff00) {
        put_byte(e, (opcode >> 8) & 0xff);
    }
    if (opcode & WIDE) {
        rex |= 8;
    }
    if (rex) {
        put_byte(e, 0x40 | rex);
    }
    if (opcode & ESCAPE) {
        put_byte(e, 0x0f);
    }
    put_byte(e, opcode & 0xff);
}

/* Without a REX prefix, byte registers 4 to 7 are ah, ch, dh and bh. */
static unsigned rex_for_byte(bool is_byte, unsigned r) {
    return is_byte && r >= RSP ? 0x40 : 0;
}

static void on_registers(encoder *e, x86_opcode opcode, unsigned reg, unsigned rm) {
    put_opcode(e, opcode, (reg >> 3) << 2 | rm >> 3 | rex_for_byte(opcode & BYTE_RM, rm));
    put_byte(e, 0xc0 | (reg & 7) << 3 | (rm & 7));
}

static void on_memory(encoder *e, x86_opcode opcode, unsigned reg, x86_address at) {
    unsigned base = at.base & 7;
    unsigned rex = (reg >> 3) << 2 | (at.index >> 3) << 1 | at.base >> 3;
    put_opcode(e, opcode, rex | rex_for_byte(opcode & BYTE_REG, reg));

    /* As a base, rbp and r13 need a displacement, and rsp and r12 need a SIB byte. */
    unsigned mode = fits_8_bits(at.offset) ? 1 : 2;
    if (at.offset == 0 && base != RBP) {
        mode = 0;
    }
    bool has_sib = at.index != NO_INDEX || base == RSP;
    put_byte(e, mode << 6 | (reg & 7) << 3 | (has_sib ? RSP : base));
    if (has_sib) {
        put_byte(e, at.shift << 6 | (at.index & 7) << 3 | base);
    }
    put_bytes(&e->as, (uint32_t)at.offset, mode == 2 ? 4 : mode);
}

/* For an opcode that has the register in its own low bits. */
static void on_register(encoder *e, x86_opcode opcode, unsigned r) {
    put_opcode(e, opcode | (r & 7), r >> 3);
}

static x86_address based(unsigned base, int32_t offset) {
    return (x86_address){(uint8_t)base, NO_INDEX, 0, offset};
}

static x86_operand in_register(unsigned r) {
    return (x86_operand){.r = (uint8_t)r};
}

static bool is_in(x86_operand operand, unsigned r) {
    return !operand.is_number && operand.r == r;
}

static void move(encoder *e, unsigned d, unsigned a) {
    if (d != a) {
        on_registers(e, OP_LOAD | WIDE, d, a);
    }
}

static void move_number(encoder *e, unsigned d, int64_t number) {
    if (number == 0) {
        on_registers(e, ALU_XOR << 3 | 3, d, d);
    } else if (number > 0 && number <= UINT32_MAX) {
        on_register(e, 0xb8, d);
        put_bytes(&e->as, (uint64_t)number, 4);
    } else if (fits_32_bits(number)) {
        on_registers(e, OP_STORE_NUMBER | WIDE, 0, d);
        put_bytes(&e->as, (uint64_t)number, 4);
    } else {
        on_register(e, 0xb8 | WIDE, d);
        put_bytes(&e->as, (uint64_t)number, 8);
    }
}

static void put_immediate(encoder *e, int32_t number) {
    put_bytes(&e->as, (uint32_t)number, fits_8_bits(number) ? 1 : 4);
}

static x86_opcode alu_with_number(int32_t number) {
    return fits_8_bits(number) ? 0x83 : 0x81;
}

/* `size` is WIDE or 0. */
static void alu(encoder *e, alu_operation operation, x86_opcode size, unsigned d, x86_operand b) {
    if (!b.is_number) {
        on_registers(e, operation << 3 | 3 | size, d, b.r);
        return;
    }
    if (d == RAX && !fits_8_bits(b.number)) {
        put_opcode(e, operation << 3 | 5 | size, 0);
    } else {
        on_registers(e, alu_with_number(b.number) | size, operation, d);
    }
    put_immediate(e, b.number);
}

/*** References to labels */

static void refer(encoder *e, unsigned kind, machine_label label, uint32_t detail) {
    static const uint8_t sizes[] = {
        [FIXUP_JUMP] = 5, [FIXUP_BRANCH] = 6, [FIXUP_CALL] = 5, [FIXUP_ADDRESS] = 4};
    bool has_short_form = kind == FIXUP_JUMP || kind == FIXUP_BRANCH;
    put_fixup(&e->as, (fixup){.kind = (uint8_t)kind,
                              .label = label,
                              .detail = detail,
                              .size = sizes[kind],
                              .short_size = has_short_form ? SHORT_BRANCH_SIZE : 0});
}

static void branch(encoder *e, x86_condition condition, machine_label label) {
    refer(e, FIXUP_BRANCH, label, condition);
}

static void load_address(encoder *e, unsigned d, machine_label label) {
    put_opcode(e, OP_LEA | WIDE, (d >> 3) << 2);
    put_byte(e, (d & 7) << 3 | 5); /* relative to rip */
    refer(e, FIXUP_ADDRESS, label, 0);
}

static bool write_fixup(uint8_t *to, const fixup *f, int64_t distance) {
    int64_t displacement = distance - f->size + (f->kind == FIXUP_JUMP ? f->detail : 0);
    if (f->size == SHORT_BRANCH_SIZE) {
        to[0] = (uint8_t)(f->kind == FIXUP_JUMP ? 0xeb : 0x70 | f->detail);
        to[1] = (uint8_t)displacement;
        return fits_8_bits(displacement);
    }
    if (f->kind == FIXUP_BRANCH) {
        to[0] = 0x0f;
        to[1] = (uint8_t)(0x80 | f->detail);
    } else if (f->kind != FIXUP_ADDRESS) {
        to[0] = f->kind == FIXUP_JUMP ? 0xe9 : 0xe8;
    }
    store_32_bits(to + f->size - 4, (uint32_t)displacement);
    return true;
}

static void pad(uint8_t *to, size_t size) {
    enum { LONGEST_NOP = 8 };
    static const uint8_t nops[LONGEST_NOP][LONGEST_NOP] = {{0x90},
                                                           {0x66, 0x90},
                                                           {0x0f, 0x1f, 0x00},
                                                           {0x0f, 0x1f, 0x40},
                                                           {0x0f, 0x1f, 0x44},
                                                           {0x66, 0x0f, 0x1f, 0x44},
                                                           {0x0f, 0x1f, 0x80},
                                                           {0x0f, 0x1f, 0x84}};
    while (size > 0) {
        size_t step = size < LONGEST_NOP ? size : LONGEST_NOP;
        memcpy(to, nops[step - 1], step);
        to += step;
        size -= step;
    }
}

/* The forward reach leaves room for a jump to just after a WAY_IN. */
static const fixup_rules x86_rules = {INT8_MIN + SHORT_BRANCH_SIZE,
                                      INT8_MAX + SHORT_BRANCH_SIZE - WAY_IN_SIZE, write_fixup, pad};

/*** Operands */

static unsigned general(const encoder *e, machine_register r) {
    return r == STACK_REGISTER ? RSP : e->conventions->general[r];
}

static unsigned floating(const encoder *e, machine_register r) {
    return r == TEMPORARY ? e->conventions->floating_count : r;
}

static unsigned floating_scratch(const encoder *e) {
    return e->conventions->floating_count + 1;
}

/* A number that is too large goes to the scratch register. */
static x86_operand number_operand(encoder *e, int64_t number) {
    if (fits_32_bits(number)) {
        return (x86_operand){.is_number = true, .number = (int32_t)number};
    }
    move_number(e, SCRATCH, number);
    return in_register(SCRATCH);
}

static x86_operand operand_b(encoder *e, const machine_instruction *i) {
    if (i->b == NO_MACHINE_REGISTER) {
        return number_operand(e, i->number);
    }
    return in_register(general(e, i->b));
}

static x86_address field_of(const encoder *e, const machine_instruction *i) {
    return based(general(e, i->a), i->offset);
}

static x86_address place_of(const encoder *e, const machine_instruction *i) {
    x86_address at = field_of(e, i);
    if (i->b != NO_MACHINE_REGISTER) {
        at.index = (uint8_t)general(e, i->b);
        at.shift = i->shift;
    }
    return at;
}

/*** Moves */

static void encode_move(encoder *e, const machine_instruction *i) {
    if (i->b == NO_MACHINE_REGISTER) {
        move_number(e, general(e, i->d), i->number);
    } else {
        move(e, general(e, i->d), general(e, i->b));
    }
}

/* Each has the opcodes for widths of 1, 2, 4 and 8. */
static const x86_opcode loads[] = {OP_LOAD_BYTE, OP_LOAD_16_BITS, OP_LOAD, OP_LOAD | WIDE};
static const x86_opcode signed_loads[] = {OP_LOAD_SIGNED_BYTE, OP_LOAD_SIGNED_16_BITS,
                                          OP_LOAD_SIGNED_32_BITS, OP_LOAD | WIDE};
static const x86_opcode stores[] = {OP_STORE_BYTE, OP_STORE | PREFIX_66, OP_STORE, OP_STORE | WIDE};

static void encode_access(encoder *e, const machine_instruction *i, const x86_opcode *by_width) {
    on_memory(e, by_width[__builtin_ctz(i->width)], general(e, i->d), place_of(e, i));
}

/* The ELF ABI has the thread's control block begin with its own address. */
static void encode_thread_pointer(encoder *e, unsigned d) {
    put_opcode(e, OP_LOAD | WIDE | IN_FS, (d >> 3) << 2);
    put_byte(e, (d & 7) << 3 | RSP);
    put_byte(e, NO_INDEX << 3 | RBP); /* with no base either */
    put_bytes(&e->as, 0, 4);
}

static void encode_store_number(encoder *e, const machine_instruction *i) {
    if (i->width == 1) {
        on_memory(e, OP_STORE_BYTE_NUMBER, 0, field_of(e, i));
        put_bytes(&e->as, (uint64_t)i->number, 1);
    } else if (i->width == 4 || fits_32_bits(i->number)) {
        on_memory(e, OP_STORE_NUMBER | (i->width == 8 ? WIDE : 0), 0, field_of(e, i));
        put_bytes(&e->as, (uint64_t)i->number, 4);
    } else {
        move_number(e, SCRATCH, i->number);
        on_memory(e, OP_STORE | WIDE, SCRATCH, field_of(e, i));
    }
}

/*** Integers */

static void commutative(encoder *e, alu_operation operation, unsigned d, unsigned a,
                        x86_operand b) {
    if (is_in(b, d)) {
        alu(e, operation, WIDE, d, in_register(a));
    } else {
        move(e, d, a);
        alu(e, operation, WIDE, d, b);
    }
}

static void add(encoder *e, unsigned d, unsigned a, x86_operand b) {
    if (b.is_number && b.number == 0) {
        move(e, d, a);
    } else if (d == a || is_in(b, d)) {
        commutative(e, ALU_ADD, d, a, b);
    } else if (b.is_number) {
        on_memory(e, OP_LEA | WIDE, d, based(a, b.number));
    } else {
        on_memory(e, OP_LEA | WIDE, d, (x86_address){(uint8_t)a, b.r, 0, 0});
    }
}

static void encode_subtract(encoder *e, const machine_instruction *i) {
    unsigned d = general(e, i->d), a = general(e, i->a);
    if (i->b == NO_MACHINE_REGISTER) {
        add(e, d, a, number_operand(e, (int64_t)(0 - (uint64_t)i->number)));
    } else if (i->d == i->b && d != a) {
        on_registers(e, OP_UNARY, UNARY_NEG, d);
        alu(e, ALU_ADD, WIDE, d, in_register(a));
    } else {
        move(e, d, a);
        alu(e, ALU_SUB, WIDE, d, operand_b(e, i));
    }
}

static void multiply(encoder *e, unsigned d, unsigned a, x86_operand b) {
    if (b.is_number) {
        on_registers(e, (fits_8_bits(b.number) ? 0x6b : 0x69) | WIDE, d, a);
        put_immediate(e, b.number);
    } else if (b.r == d) {
        on_registers(e, OP_IMUL, d, a);
    } else {
        move(e, d, a);
        on_registers(e, OP_IMUL, d, b.r);
    }
}

/* A 32-bit operation clears the upper half, which suits a mask that has none. */
static void encode_and(encoder *e, const machine_instruction *i) {
    unsigned d = general(e, i->d), a = general(e, i->a);
    if (i->b != NO_MACHINE_REGISTER || (uint64_t)i->number > UINT32_MAX) {
        commutative(e, ALU_AND, d, a, operand_b(e, i));
    } else if (i->number == UINT8_MAX) {
        on_registers(e, OP_LOAD_BYTE, d, a);
    } else if (i->number == UINT32_MAX) {
        on_registers(e, OP_LOAD, d, a);
    } else {
        if (d != a) {
            on_registers(e, OP_LOAD, d, a);
        }
        alu(e, ALU_AND, 0, d, number_operand(e, (int32_t)i->number));
    }
}

static void shift_by_number(encoder *e, shift_operation operation, unsigned d, unsigned a,
                            unsigned count) {
    if (operation == SHIFT_SHL && count == 1) {
        add(e, d, a, in_register(a));
        return;
    }
    move(e, d, a);
    if (count == 0) {
        return;
    }
    on_registers(e, count == 1 ? OP_SHIFT_BY_ONE : OP_SHIFT_BY_NUMBER, operation, d);
    if (count != 1) {
        put_byte(e, count);
    }
}

/* The count must be in cl. */
static void shift_by_register(encoder *e, shift_operation operation, unsigned d, unsigned a,
                              unsigned b) {
    if (d == RCX) {
        move(e, SCRATCH, a);
        move(e, RCX, b);
        on_registers(e, OP_SHIFT_BY_CL, operation, SCRATCH);
        move(e, RCX, SCRATCH);
    } else if (b == RCX) {
        move(e, d, a);
        on_registers(e, OP_SHIFT_BY_CL, operation, d);
    } else {
        move(e, SCRATCH, RCX);
        move(e, RCX, b);
        move(e, d, a == RCX ? SCRATCH : a);
        on_registers(e, OP_SHIFT_BY_CL, operation, d);
        move(e, RCX, SCRATCH);
    }
}

static void encode_shift(encoder *e, const machine_instruction *i, shift_operation operation) {
    unsigned d = general(e, i->d), a = general(e, i->a);
    if (i->b == NO_MACHINE_REGISTER) {
        shift_by_number(e, operation, d, a, (unsigned)i->number);
    } else {
        shift_by_register(e, operation, d, a, general(e, i->b));
    }
}

/* idiv takes rax and rdx. They are kept below the frame, where they cannot linger as roots. */
static void encode_division(encoder *e, const machine_instruction *i, x86_register result) {
    unsigned d = general(e, i->d), divisor = general(e, i->b);
    if (divisor == RAX || divisor == RDX) {
        move(e, SCRATCH, divisor);
        divisor = SCRATCH;
    }
    if (d != RAX) {
        on_register(e, OP_PUSH, RAX);
    }
    if (d != RDX) {
        on_register(e, OP_PUSH, RDX);
    }
    move(e, RAX, general(e, i->a));
    put_opcode(e, OP_CQO, 0);
    on_registers(e, OP_UNARY, UNARY_IDIV, divisor);
    move(e, d, result);
    if (d != RDX) {
        on_register(e, OP_POP, RDX);
    }
    if (d != RAX) {
        on_register(e, OP_POP, RAX);
    }
}

/* Works in place where it can, and takes the operation back if it overflows. */
static void encode_checked(encoder *e, const machine_instruction *i, alu_operation operation) {
    unsigned d = general(e, i->d), a = general(e, i->a);
    x86_operand b = operand_b(e, i);
    if (operation == ALU_ADD && is_in(b, d)) {
        b = in_register(a);
        a = d;
    }
    unsigned result = is_in(b, d) ? SCRATCH : d;
    move(e, result, a);
    alu(e, operation, WIDE, result, b);
    if (result == a) {
        undoing undo = {new_assembly_label(&e->as), i->label,
                        operation == ALU_ADD ? ALU_SUB : ALU_ADD, (uint8_t)d, b};
        append_to_assembly(&e->as, &e->undoings, &undo, sizeof undo);
        branch(e, IF_OVERFLOW, undo.here);
    } else {
        branch(e, IF_OVERFLOW, i->label);
        move(e, d, result);
    }
}

static void put_undoings(encoder *e) {
    const undoing *undoings = (const void *)e->undoings.bytes;
    for (size_t n = 0; n < e->undoings.size / sizeof(undoing); n++) {
        const undoing *undo = &undoings[n];
        put_label(&e->as, undo->here, 1);
        alu(e, undo->operation, WIDE, undo->d, undo->b);
        refer(e, FIXUP_JUMP, undo->next, 0);
    }
}

static void encode_checked_multiply(encoder *e, const machine_instruction *i) {
    unsigned d = general(e, i->d);
    unsigned result = i->d == i->a || i->d == i->b ? SCRATCH : d;
    multiply(e, result, general(e, i->a), operand_b(e, i));
    branch(e, IF_OVERFLOW, i->label);
    move(e, d, result);
}

/*** Branches */

static const uint8_t conditions[] = {
    [IS_EQUAL] = IF_EQUAL,        [IS_UNEQUAL] = IF_UNEQUAL,     [IS_LESS] = IF_LESS,
    [IS_AT_LEAST] = IF_AT_LEAST,  [IS_GREATER] = IF_GREATER,     [IS_AT_MOST] = IF_AT_MOST,
    [IS_BELOW] = IF_BELOW,        [IS_NOT_BELOW] = IF_NOT_BELOW, [IS_ABOVE] = IF_ABOVE,
    [IS_NOT_ABOVE] = IF_NOT_ABOVE};

static void encode_branch(encoder *e, const machine_instruction *i) {
    unsigned a = general(e, i->a);
    x86_operand b = operand_b(e, i);
    if (b.is_number && b.number == 0) {
        on_registers(e, OP_TEST | WIDE, a, a);
    } else {
        alu(e, ALU_CMP, WIDE, a, b);
    }
    branch(e, conditions[i->relation], i->label);
}

static void encode_branch_on_field(encoder *e, const machine_instruction *i) {
    x86_address at = field_of(e, i);
    if (i->width == 1) {
        on_memory(e, OP_ALU_BYTE, ALU_CMP, at);
        put_bytes(&e->as, (uint64_t)i->number, 1);
    } else {
        x86_opcode size = i->width == 8 ? WIDE : 0;
        x86_operand b = size ? operand_b(e, i) : number_operand(e, (int32_t)i->number);
        if (b.is_number) {
            on_memory(e, alu_with_number(b.number) | size, ALU_CMP, at);
            put_immediate(e, b.number);
        } else {
            on_memory(e, ALU_CMP << 3 | 1 | WIDE, b.r, at);
        }
    }
    branch(e, conditions[i->width == 8 ? i->relation : without_sign(i->relation)], i->label);
}

static void encode_branch_on_bits(encoder *e, const machine_instruction *i) {
    unsigned a = general(e, i->a), mask = (unsigned)i->number;
    machine_relation relation = i->relation;
    unsigned offset = offset_under_mask(i);
    if (mask == UINT8_MAX) {
        on_registers(e, OP_ALU_BYTE, ALU_CMP, a);
        put_byte(e, 0 - offset);
    } else {
        if (offset == mask && has_one_bit(mask)) {
            relation = opposite_relation(relation);
        } else if (offset != 0) {
            on_memory(e, OP_LEA, SCRATCH, based(a, (int8_t)i->offset));
            a = SCRATCH;
        }
        if (a == RAX) {
            put_byte(e, 0xa8); /* test al */
        } else {
            on_registers(e, OP_TEST_BYTE, 0, a);
        }
        put_byte(e, mask);
    }
    branch(e, conditions[relation], i->label);
}

/*** Floating point */

static void float_move(encoder *e, unsigned d, unsigned a) {
    if (d != a) {
        on_registers(e, OP_MOVAPS, d, a);
    }
}

static void encode_float_access(encoder *e, const machine_instruction *i, x86_opcode opcode) {
    on_memory(e, opcode | (i->width == 4 ? PREFIX_F3 : PREFIX_F2), floating(e, i->d),
              place_of(e, i));
}

static void encode_float_arithmetic(encoder *e, const machine_instruction *i, x86_opcode opcode) {
    unsigned d = floating(e, i->d), a = floating(e, i->a), b = floating(e, i->b);
    if (d == b && d != a) {
        if (opcode == OP_ADDSD || opcode == OP_MULSD) {
            on_registers(e, opcode, d, a);
            return;
        }
        b = floating_scratch(e);
        float_move(e, b, d);
    }
    float_move(e, d, a);
    on_registers(e, opcode, d, b);
}

/* Makes the mask by shifting a register of ones, which needs no constant in memory. */
static void encode_sign_change(encoder *e, const machine_instruction *i, bool negates) {
    unsigned d = floating(e, i->d), a = floating(e, i->a);
    unsigned mask = d == a ? floating_scratch(e) : d;
    on_registers(e, OP_PCMPEQD, mask, mask);
    on_registers(e, OP_SHIFT_XMM, negates ? XMM_LEFT : XMM_RIGHT, mask);
    put_byte(e, negates ? 63 : 1);
    on_registers(e, negates ? OP_XORPS : OP_ANDPS, d, d == a ? mask : a);
}

/* sqrtsd and the conversions keep their destination's upper half, and so would wait for its old
 * value. */
static void encode_in_place(encoder *e, const machine_instruction *i, x86_opcode opcode) {
    unsigned d = floating(e, i->d);
    float_move(e, d, floating(e, i->a));
    on_registers(e, opcode, d, d);
}

static void encode_float_from_integer(encoder *e, const machine_instruction *i) {
    unsigned d = floating(e, i->d);
    on_registers(e, OP_XORPS, d, d);
    on_registers(e, OP_CVTSI2SD, d, general(e, i->a));
}

/* A NaN sets the flags for "below", "equal" and "parity" at once. */
static void encode_float_branch(encoder *e, const machine_instruction *i, bool unless) {
    bool swaps = i->relation == IS_LESS || i->relation == IS_AT_MOST;
    on_registers(e, OP_UCOMISD, floating(e, swaps ? i->b : i->a), floating(e, swaps ? i->a : i->b));
    if (i->relation != IS_EQUAL) {
        bool is_strict = i->relation == IS_LESS || i->relation == IS_GREATER;
        branch(e, (x86_condition)((is_strict ? IF_ABOVE : IF_NOT_BELOW) ^ unless), i->label);
    } else if (unless) {
        branch(e, IF_UNEQUAL, i->label);
        branch(e, IF_PARITY, i->label);
    } else {
        machine_label unordered = new_assembly_label(&e->as);
        branch(e, IF_PARITY, unordered);
        branch(e, IF_EQUAL, i->label);
        put_label(&e->as, unordered, 1);
    }
}

/*** Calls */

static void jump_to_register(encoder *e, unsigned r) {
    on_registers(e, OP_INDIRECT | NOTRACK, INDIRECT_JMP, r);
}

/* Discards the address that a CALL has pushed. A TAIL_CALL comes in after that. */
static void encode_way_in(encoder *e, const machine_instruction *i) {
    put_label(&e->as, i->label, CODE_ALIGNMENT);
    if (!e->conventions->only_jumps) {
        on_register(e, OP_POP, SCRATCH);
    }
}

static void encode_tail_call(encoder *e, const machine_instruction *i) {
    bool only_jumps = e->conventions->only_jumps;
    if (i->a == NO_MACHINE_REGISTER) {
        refer(e, FIXUP_JUMP, i->label, only_jumps ? 0 : WAY_IN_SIZE);
    } else if (only_jumps) {
        jump_to_register(e, general(e, i->a));
    } else {
        on_memory(e, OP_LEA | WIDE, SCRATCH, based(general(e, i->a), WAY_IN_SIZE));
        jump_to_register(e, SCRATCH);
    }
}

static void encode_call(encoder *e, const machine_instruction *i) {
    if (e->conventions->only_jumps) {
        encode_tail_call(e, i);
    } else if (i->a == NO_MACHINE_REGISTER) {
        refer(e, FIXUP_CALL, i->label, 0);
    } else {
        on_registers(e, OP_INDIRECT | NOTRACK, INDIRECT_CALL, general(e, i->a));
    }
}

static void encode_return(encoder *e, const machine_instruction *i) {
    if (e->conventions->only_jumps) {
        jump_to_register(e, general(e, i->a));
    } else {
        on_register(e, OP_PUSH, general(e, i->a));
        put_byte(e, OP_RET);
    }
}

static void jump_to_routine(encoder *e, uintptr_t routine, machine_label resumption) {
    move_number(e, SCRATCH, (int64_t)routine);
    jump_to_register(e, SCRATCH);
    put_label(&e->as, resumption, 1);
}

/* conventions.c says what each routine expects. */
static void encode_call_c(encoder *e) {
    if (e->conventions->only_jumps) {
        machine_label resumption = new_assembly_label(&e->as);
        load_address(e, R12, resumption);
        jump_to_routine(e, e->conventions->call_c_by_jump, resumption);
    } else {
        on_memory(e, OP_INDIRECT, INDIRECT_CALL, based(RBP, X86_CALL_C_SLOT));
    }
}

static void encode_detour(encoder *e, const machine_instruction *i) {
    if (e->conventions->only_jumps) {
        machine_label resumption = new_assembly_label(&e->as);
        load_address(e, SCRATCH, resumption);
        on_register(e, OP_PUSH, SCRATCH);
        load_address(e, SCRATCH, i->label);
        on_register(e, OP_PUSH, SCRATCH);
        jump_to_routine(e, e->conventions->detour_by_jump, resumption);
    } else {
        load_address(e, SCRATCH, i->label);
        on_memory(e, OP_INDIRECT, INDIRECT_CALL, based(RBP, X86_DETOUR_SLOT));
    }
}

static void encode_instruction(encoder *e, const machine_instruction *i) {
    switch ((machine_operation)i->operation) {
    case MACHINE_LABEL:
        put_label(&e->as, i->label, i->number ? CODE_ALIGNMENT : 1);
        break;
    case MACHINE_DATA:
        put_data(&e->as, i);
        break;
    case MACHINE_MOVE:
        encode_move(e, i);
        break;
    case MACHINE_LOAD:
    case MACHINE_LOAD_ACQUIRE: /* every load has that order */
        encode_access(e, i, loads);
        break;
    case MACHINE_LOAD_SIGNED:
        encode_access(e, i, signed_loads);
        break;
    case MACHINE_STORE:
    case MACHINE_STORE_RELEASE: /* and every store this */
        encode_access(e, i, stores);
        break;
    case MACHINE_THREAD_POINTER:
        encode_thread_pointer(e, general(e, i->d));
        break;
    case MACHINE_STORE_NUMBER:
        encode_store_number(e, i);
        break;
    case MACHINE_ADD:
        add(e, general(e, i->d), general(e, i->a), operand_b(e, i));
        break;
    case MACHINE_SUBTRACT:
        encode_subtract(e, i);
        break;
    case MACHINE_MULTIPLY:
        multiply(e, general(e, i->d), general(e, i->a), operand_b(e, i));
        break;
    case MACHINE_AND:
        encode_and(e, i);
        break;
    case MACHINE_OR:
        commutative(e, ALU_OR, general(e, i->d), general(e, i->a), operand_b(e, i));
        break;
    case MACHINE_XOR:
        commutative(e, ALU_XOR, general(e, i->d), general(e, i->a), operand_b(e, i));
        break;
    case MACHINE_SHIFT_LEFT:
        encode_shift(e, i, SHIFT_SHL);
        break;
    case MACHINE_SHIFT_RIGHT:
        encode_shift(e, i, SHIFT_SHR);
        break;
    case MACHINE_SHIFT_SIGNED:
        encode_shift(e, i, SHIFT_SAR);
        break;
    case MACHINE_ROTATE_LEFT:
        encode_shift(e, i, SHIFT_ROL);
        break;
    case MACHINE_QUOTIENT:
        encode_division(e, i, RAX);
        break;
    case MACHINE_REMAINDER:
        encode_division(e, i, RDX);
        break;
    case MACHINE_CHECKED_ADD:
        encode_checked(e, i, ALU_ADD);
        break;
    case MACHINE_CHECKED_SUBTRACT:
        encode_checked(e, i, ALU_SUB);
        break;
    case MACHINE_CHECKED_MULTIPLY:
        encode_checked_multiply(e, i);
        break;
    case MACHINE_JUMP:
        refer(e, FIXUP_JUMP, i->label, 0);
        break;
    case MACHINE_BRANCH:
        encode_branch(e, i);
        break;
    case MACHINE_BRANCH_ON_FIELD:
        encode_branch_on_field(e, i);
        break;
    case MACHINE_BRANCH_ON_BITS:
        encode_branch_on_bits(e, i);
        break;
    case MACHINE_FLOAT_MOVE:
        float_move(e, floating(e, i->d), floating(e, i->a));
        break;
    case MACHINE_FLOAT_LOAD:
        encode_float_access(e, i, OP_LOAD_SCALAR);
        break;
    case MACHINE_FLOAT_STORE:
        encode_float_access(e, i, OP_STORE_SCALAR);
        break;
    case MACHINE_FLOAT_WIDEN:
        encode_in_place(e, i, OP_CONVERT_SCALAR | PREFIX_F3);
        break;
    case MACHINE_FLOAT_NARROW:
        encode_in_place(e, i, OP_CONVERT_SCALAR | PREFIX_F2);
        break;
    case MACHINE_FLOAT_FROM_BITS:
        on_registers(e, OP_MOVQ_TO_XMM, floating(e, i->d), general(e, i->a));
        break;
    case MACHINE_FLOAT_TO_BITS:
        on_registers(e, OP_MOVQ_FROM_XMM, floating(e, i->a), general(e, i->d));
        break;
    case MACHINE_FLOAT_FROM_INTEGER:
        encode_float_from_integer(e, i);
        break;
    case MACHINE_FLOAT_TO_INTEGER:
        on_registers(e, OP_CVTTSD2SI, general(e, i->d), floating(e, i->a));
        break;
    case MACHINE_FLOAT_ADD:
        encode_float_arithmetic(e, i, OP_ADDSD);
        break;
    case MACHINE_FLOAT_SUBTRACT:
        encode_float_arithmetic(e, i, OP_SUBSD);
        break;
    case MACHINE_FLOAT_MULTIPLY:
        encode_float_arithmetic(e, i, OP_MULSD);
        break;
    case MACHINE_FLOAT_DIVIDE:
        encode_float_arithmetic(e, i, OP_DIVSD);
        break;
    case MACHINE_FLOAT_NEGATE:
        encode_sign_change(e, i, true);
        break;
    case MACHINE_FLOAT_ABSOLUTE:
        encode_sign_change(e, i, false);
        break;
    case MACHINE_FLOAT_ROOT:
        encode_in_place(e, i, OP_SQRTSD);
        break;
    case MACHINE_FLOAT_BRANCH_IF:
        encode_float_branch(e, i, false);
        break;
    case MACHINE_FLOAT_BRANCH_UNLESS:
        encode_float_branch(e, i, true);
        break;
    case MACHINE_WAY_IN:
        encode_way_in(e, i);
        break;
    case MACHINE_CALL:
        encode_call(e, i);
        break;
    case MACHINE_TAIL_CALL:
        encode_tail_call(e, i);
        break;
    case MACHINE_JUMP_TO:
        jump_to_register(e, general(e, i->a));
        break;
    case MACHINE_RETURN:
        encode_return(e, i);
        break;
    case MACHINE_C_ENTRY:
        put_label(&e->as, i->label, CODE_ALIGNMENT);
        put_bytes(&e->as, ENDBR64, 4);
        break;
    case MACHINE_CALL_C:
        encode_call_c(e);
        break;
    case MACHINE_DETOUR:
        encode_detour(e, i);
        break;
    case MACHINE_LEAVE:
        on_memory(e, OP_INDIRECT, INDIRECT_JMP, based(RBP, X86_LEAVE_SLOT));
        break;
    case MACHINE_OPERATION_COUNT:
        e->as.failed = true;
        break;
    }
}

bool encode_x86_64(const x86_conventions *conventions, const machine_program *program,
                   machine_code *out) {
    encoder e = {.as = {.label_count = program->label_count}, .conventions = conventions};
    for (size_t n = 0; n < program->count; n++) {
        encode_instruction(&e, &program->instructions[n]);
    }
    put_undoings(&e);
    free(e.undoings.bytes);
    return finish_assembly(&e.as, &x86_rules, out);
}

#endif
