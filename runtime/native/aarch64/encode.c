/* Encodes the abstract machine's instructions for Armv8.0. The flags and the scratch registers hold
 * nothing between two instructions. */
#include "runtime/native/aarch64/encode.h"

#include "runtime/native/machine/assembly.h"
#include "runtime/native/machine/comparison.h"
#include "runtime/native/machine/processor.h"

#if defined(AARCH64_BACK_END) || defined(EVERY_ENCODER)

/* The compiler keeps return addresses itself, so the link register is a second scratch register. */
enum { SCRATCH = 16, ROUTINES = 22, FRAME_POINTER = 29, LINK = 30, ZERO = 31, STACK = 31 };

/* Each is an instruction on 64 bits, with zeroes in its fields. They do not all fit an enum. */
#define OP_ADD 0x8b000000U
#define OP_ADDS 0xab000000U
#define OP_SUB 0xcb000000U
#define OP_SUBS 0xeb000000U
#define OP_AND 0x8a000000U
#define OP_ORR 0xaa000000U
#define OP_EOR 0xca000000U
#define OP_ANDS 0xea000000U
#define OP_MOVN 0x92800000U
#define OP_MOVZ 0xd2800000U
#define OP_MOVK 0xf2800000U
#define OP_SBFM 0x93400000U
#define OP_UBFM 0xd3400000U
#define OP_EXTR 0x93c00000U
#define OP_LSLV 0x9ac02000U
#define OP_LSRV 0x9ac02400U
#define OP_ASRV 0x9ac02800U
#define OP_SDIV 0x9ac00c00U
#define OP_MUL 0x9b007c00U
#define OP_MSUB 0x9b008000U
#define OP_SMULH 0x9b407c00U
#define OP_MRS_TPIDR_EL0 0xd53bd040U
#define OP_BTI_C 0xd503245fU
#define OP_ADR 0x10000000U
#define OP_B 0x14000000U
#define OP_BL 0x94000000U
#define OP_B_IF 0x54000000U
#define OP_CBZ 0xb4000000U
#define OP_TBZ 0x36000000U
#define OP_BR 0xd61f0000U
#define OP_BLR 0xd63f0000U
#define OP_RET 0xd65f0000U
#define OP_NOP 0xd503201fU
#define OP_FMOV 0x1e604000U
#define OP_FABS 0x1e60c000U
#define OP_FNEG 0x1e614000U
#define OP_FSQRT 0x1e61c000U
#define OP_FCVT_TO_DOUBLE 0x1e22c000U
#define OP_FCVT_TO_FLOAT 0x1e624000U
#define OP_FMUL 0x1e600800U
#define OP_FDIV 0x1e601800U
#define OP_FADD 0x1e602800U
#define OP_FSUB 0x1e603800U
#define OP_FCMP 0x1e602000U
#define OP_FMOV_FROM_BITS 0x9e670000U
#define OP_FMOV_TO_BITS 0x9e660000U
#define OP_SCVTF 0x9e620000U
#define OP_FCVTZS 0x9e780000U

/* These leave out the size. All but the last two have an unscaled offset. */
#define OP_STORE 0x38000000U
#define OP_LOAD 0x38400000U
#define OP_LOAD_SIGNED 0x38800000U
#define OP_FLOAT_STORE 0x3c000000U
#define OP_FLOAT_LOAD 0x3c400000U
#define OP_STLR 0x089ffc00U
#define OP_LDAR 0x08dffc00U

/* What turns one of those into another form. */
enum {
    ARITHMETIC_WITH_NUMBER = 0x1a000000, /* by exclusive or, as are the next three */
    LOGIC_WITH_NUMBER = 0x18000000,
    ADD_FOR_SUBTRACT = 1 << 30,
    NOT_ZERO = 1 << 24, /* cbnz and tbnz */
    NUMBER_TIMES_4096 = 1 << 22,
    SHIFTED_WITH_SIGN = 2 << 22,
    SCALED_OFFSET = 1 << 24,
    REGISTER_OFFSET = 0x00206800,
    SCALED_REGISTER = 1 << 12
};

/* Each condition is beside its opposite. */
typedef enum {
    IF_EQ,
    IF_NE,
    IF_HS,
    IF_LO,
    IF_MI,
    IF_PL,
    IF_VS,
    IF_VC,
    IF_HI,
    IF_LS,
    IF_GE,
    IF_LT,
    IF_GT,
    IF_LE
} arm_condition;

/* A fix-up's detail is its instruction, without the distance. */
enum { FIXUP_JUMP = FIXUP_LABEL + 1, FIXUP_BRANCH, FIXUP_BIT_TEST, FIXUP_ADDRESS };

enum { INSTRUCTION_SIZE = 4, CODE_ALIGNMENT = 16 };

typedef struct {
    assembly as;
    bool only_jumps;
} encoder;

/*** The processor's formats */

static void put(encoder *e, uint32_t opcode, unsigned d, unsigned n, unsigned m) {
    put_bytes(&e->as, opcode | m << 16 | n << 5 | d, INSTRUCTION_SIZE);
}

static bool fits_signed(int64_t number, unsigned bits) {
    int64_t limit = INT64_C(1) << (bits - 1);
    return number >= -limit && number < limit;
}

static uint32_t low_bits(int64_t number, unsigned bits) {
    return (uint32_t)number & ((UINT32_C(1) << bits) - 1);
}

static uint64_t rotate_right(uint64_t bits, unsigned count) {
    return bits >> (count & 63) | bits << (-count & 63);
}

/* A logical instruction can hold a number that repeats a rotated run of ones, with a period that is
 * a power of two. Gives the instruction's N, immr and imms fields, in place. */
static bool is_bitmask(uint64_t number, uint32_t *fields) {
    if (number == 0 || number == UINT64_MAX) {
        return false;
    }
    unsigned period = 64;
    while (period > 2 && rotate_right(number, period / 2) == number) {
        period /= 2;
    }

    uint64_t run_starts = number & ~rotate_right(number, 63);
    unsigned start = (unsigned)__builtin_ctzll(run_starts);
    uint64_t element = rotate_right(number, start) & (UINT64_MAX >> (64 - period));
    if ((element & (element + 1)) != 0) {
        return false;
    }

    unsigned ones = (unsigned)__builtin_ctzll(~element);
    uint32_t immr = -start & (period - 1), imms = (-(2 * period) | (ones - 1)) & 63;
    *fields = (uint32_t)(period == 64) << 22 | immr << 16 | imms << 10;
    return true;
}

static void move(encoder *e, unsigned d, unsigned a) {
    if (d != a) {
        put(e, OP_ORR, d, ZERO, a);
    }
}

static uint32_t quarter(uint64_t bits, unsigned n) {
    return (uint32_t)(bits >> (16 * n)) & UINT16_MAX;
}

static unsigned count_nonzero_quarters(uint64_t bits) {
    unsigned count = 0;
    for (unsigned n = 0; n < 4; n++) {
        count += quarter(bits, n) != 0;
    }
    return count;
}

static void move_number(encoder *e, unsigned d, int64_t number) {
    uint64_t bits = (uint64_t)number;
    bool inverts = count_nonzero_quarters(~bits) < count_nonzero_quarters(bits);
    uint64_t to_set = inverts ? ~bits : bits;
    uint32_t fields = 0;
    if (count_nonzero_quarters(to_set) > 1 && is_bitmask(bits, &fields)) {
        put(e, (OP_ORR ^ LOGIC_WITH_NUMBER) | fields, d, ZERO, 0);
        return;
    }
    unsigned first = to_set == 0 ? 0 : (unsigned)__builtin_ctzll(to_set) / 16;
    put(e, (inverts ? OP_MOVN : OP_MOVZ) | first << 21, d, quarter(to_set, first), 0);
    for (unsigned n = first + 1; n < 4; n++) {
        if (quarter(to_set, n) != 0) {
            put(e, OP_MOVK | n << 21, d, quarter(bits, n), 0);
        }
    }
}

/* For add, sub, adds and subs. Adding -n sets the same flags as subtracting n. */
static void arithmetic_with_number(encoder *e, uint32_t opcode, unsigned d, unsigned a,
                                   int64_t number) {
    uint64_t magnitude = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    uint32_t with_number = opcode ^ ARITHMETIC_WITH_NUMBER ^ (number < 0 ? ADD_FOR_SUBTRACT : 0);
    if (magnitude < 4096) {
        put(e, with_number | (uint32_t)magnitude << 10, d, a, 0);
    } else if (magnitude % 4096 == 0 && magnitude / 4096 < 4096) {
        put(e, with_number | NUMBER_TIMES_4096 | (uint32_t)(magnitude / 4096) << 10, d, a, 0);
    } else {
        move_number(e, LINK, number);
        put(e, opcode, d, a, LINK);
    }
}

/* For and, orr, eor and ands. */
static void logic_with_number(encoder *e, uint32_t opcode, unsigned d, unsigned a, int64_t number) {
    uint32_t fields = 0;
    if (is_bitmask((uint64_t)number, &fields)) {
        put(e, (opcode ^ LOGIC_WITH_NUMBER) | fields, d, a, 0);
    } else {
        move_number(e, LINK, number);
        put(e, opcode, d, a, LINK);
    }
}

static unsigned scale_of(unsigned width) {
    return (unsigned)__builtin_ctz(width);
}

static void access_field(encoder *e, uint32_t opcode, unsigned width, unsigned r, unsigned base,
                         int32_t offset) {
    unsigned scale = scale_of(width);
    opcode |= scale << 30;
    if (offset >= 0 && (uint32_t)offset % width == 0 && offset >> scale < 4096) {
        put(e, opcode | SCALED_OFFSET | (uint32_t)(offset >> scale) << 10, r, base, 0);
    } else if (fits_signed(offset, 9)) {
        put(e, opcode | low_bits(offset, 9) << 12, r, base, 0);
    } else {
        move_number(e, LINK, offset);
        put(e, opcode | REGISTER_OFFSET, r, base, LINK);
    }
}

/*** References to labels */

static void refer(encoder *e, unsigned kind, uint32_t instruction, machine_label label) {
    bool has_two_forms = kind == FIXUP_BIT_TEST;
    put_fixup(&e->as, (fixup){.kind = (uint8_t)kind,
                              .label = label,
                              .detail = instruction,
                              .size = has_two_forms ? 2 * INSTRUCTION_SIZE : INSTRUCTION_SIZE,
                              .short_size = has_two_forms ? INSTRUCTION_SIZE : 0});
}

static void branch(encoder *e, arm_condition condition, machine_label label) {
    refer(e, FIXUP_BRANCH, OP_B_IF | condition, label);
}

static void branch_on_bit(encoder *e, unsigned r, unsigned bit, bool if_set, machine_label label) {
    uint32_t test = OP_TBZ | (bit >> 5) << 31 | (bit & 31) << 19 | r;
    refer(e, FIXUP_BIT_TEST, test | (if_set ? NOT_ZERO : 0), label);
}

static bool write_branch(uint8_t *to, uint32_t instruction, int64_t distance, unsigned bits,
                         unsigned position) {
    int64_t count = distance / INSTRUCTION_SIZE;
    store_32_bits(to, instruction | low_bits(count, bits) << position);
    return fits_signed(count, bits);
}

static bool write_fixup(uint8_t *to, const fixup *f, int64_t distance) {
    switch (f->kind) {
    case FIXUP_JUMP:
        return write_branch(to, f->detail, distance, 26, 0);
    case FIXUP_BIT_TEST:
        if (f->size == INSTRUCTION_SIZE) {
            return write_branch(to, f->detail, distance, 14, 5);
        }
        /* The opposite test skips a jump. */
        return write_branch(to, f->detail ^ NOT_ZERO, f->size, 14, 5) &&
               write_branch(to + INSTRUCTION_SIZE, OP_B, distance - INSTRUCTION_SIZE, 26, 0);
    default: /* adr has the same field as b.cond, for a distance that is a multiple of 4 */
        return write_branch(to, f->detail, distance, 19, 5);
    }
}

static void pad(uint8_t *to, size_t size) {
    for (size_t n = 0; n < size; n += INSTRUCTION_SIZE) {
        store_32_bits(to + n, OP_NOP);
    }
}

static const fixup_rules arm_rules = {INT16_MIN, INT16_MAX, write_fixup, pad};

/*** Operands */

/* Registers 1 to 8 are C's arguments. Only the fixed ones are callee-saved. */
static unsigned general(machine_register r) {
    if (r < 9) {
        return (r + 8U) % 9;
    }
    if (r == TEMPORARY || r == STACK_REGISTER) {
        return r == TEMPORARY ? 17 : STACK;
    }
    return r < TEMPORARY ? r : r - FRAME_REGISTER + 19U;
}

/* The first eight are C's arguments. None is callee-saved. */
static unsigned floating(machine_register r) {
    return r < 8 || r == TEMPORARY ? r : r + 16U;
}

/* A number goes to the scratch register. */
static unsigned register_b(encoder *e, const machine_instruction *i) {
    if (i->b != NO_MACHINE_REGISTER) {
        return general(i->b);
    }
    move_number(e, SCRATCH, i->number);
    return SCRATCH;
}

/* The register that holds a PLACE's address, less its offset. */
static unsigned base_of_place(encoder *e, const machine_instruction *i) {
    if (i->b == NO_MACHINE_REGISTER) {
        return general(i->a);
    }
    put(e, OP_ADD | (uint32_t)i->shift << 10, SCRATCH, general(i->a), general(i->b));
    return SCRATCH;
}

/*** Moves */

static void encode_data(encoder *e, const machine_instruction *i) {
    put_data(&e->as, i);
    put_bytes(&e->as, 0, -(unsigned)i->offset % INSTRUCTION_SIZE);
}

static void encode_move(encoder *e, const machine_instruction *i) {
    if (i->b == NO_MACHINE_REGISTER) {
        move_number(e, general(i->d), i->number);
    } else {
        move(e, general(i->d), general(i->b));
    }
}

static void encode_access(encoder *e, const machine_instruction *i, uint32_t opcode, unsigned r) {
    unsigned scale = scale_of(i->width);
    if (i->b != NO_MACHINE_REGISTER && i->offset == 0 && (i->shift == 0 || i->shift == scale)) {
        opcode |= scale << 30 | REGISTER_OFFSET | (i->shift == 0 ? 0 : SCALED_REGISTER);
        put(e, opcode, r, general(i->a), general(i->b));
    } else {
        access_field(e, opcode, i->width, r, base_of_place(e, i), i->offset);
    }
}

static void encode_ordered(encoder *e, const machine_instruction *i, uint32_t opcode) {
    unsigned base = base_of_place(e, i);
    if (i->offset != 0) {
        arithmetic_with_number(e, OP_ADD, SCRATCH, base, i->offset);
        base = SCRATCH;
    }
    put(e, opcode | scale_of(i->width) << 30, general(i->d), base, 0);
}

static void encode_store_number(encoder *e, const machine_instruction *i) {
    if (i->number != 0) {
        move_number(e, SCRATCH, i->number);
    }
    access_field(e, OP_STORE, i->width, i->number != 0 ? SCRATCH : ZERO, general(i->a), i->offset);
}

/*** Integers */

static void arithmetic(encoder *e, uint32_t opcode, unsigned d, unsigned a,
                       const machine_instruction *i) {
    if (i->b == NO_MACHINE_REGISTER) {
        arithmetic_with_number(e, opcode, d, a, i->number);
    } else {
        put(e, opcode, d, a, general(i->b));
    }
}

static void encode_logic(encoder *e, const machine_instruction *i, uint32_t opcode) {
    if (i->b == NO_MACHINE_REGISTER) {
        logic_with_number(e, opcode, general(i->d), general(i->a), i->number);
    } else {
        put(e, opcode, general(i->d), general(i->a), general(i->b));
    }
}

/* A shift by a number is a move of a bit field. */
static void encode_shift(encoder *e, const machine_instruction *i, uint32_t opcode) {
    unsigned d = general(i->d), a = general(i->a), count = (unsigned)i->number;
    if (i->b != NO_MACHINE_REGISTER) {
        put(e, opcode, d, a, general(i->b));
    } else if (opcode == OP_LSLV) {
        put(e, OP_UBFM | (63 - count) << 10, d, a, -count & 63);
    } else {
        put(e, (opcode == OP_LSRV ? OP_UBFM : OP_SBFM) | 63 << 10, d, a, count);
    }
}

static void encode_rotation(encoder *e, const machine_instruction *i) {
    unsigned a = general(i->a), rightward = -(unsigned)i->number & 63;
    put(e, OP_EXTR | rightward << 10, general(i->d), a, a);
}

static void encode_remainder(encoder *e, const machine_instruction *i) {
    unsigned a = general(i->a), b = general(i->b);
    put(e, OP_SDIV, SCRATCH, a, b);
    put(e, OP_MSUB | a << 10, general(i->d), SCRATCH, b);
}

/* Where a checked operation's result can wait without destroying an operand. */
static unsigned unchecked_result(const machine_instruction *i) {
    return i->d == i->a || i->d == i->b ? SCRATCH : general(i->d);
}

static void encode_checked(encoder *e, const machine_instruction *i, uint32_t opcode) {
    unsigned result = unchecked_result(i);
    arithmetic(e, opcode, result, general(i->a), i);
    branch(e, IF_VS, i->label);
    move(e, general(i->d), result);
}

/* The product fits if its upper half only repeats the sign of its lower half. */
static void encode_checked_multiply(encoder *e, const machine_instruction *i) {
    unsigned result = unchecked_result(i), a = general(i->a), b = register_b(e, i);
    put(e, OP_SMULH, LINK, a, b);
    put(e, OP_MUL, result, a, b);
    put(e, OP_SUBS | SHIFTED_WITH_SIGN | 63 << 10, ZERO, LINK, result);
    branch(e, IF_NE, i->label);
    move(e, general(i->d), result);
}

/*** Branches */

static void compare_and_branch(encoder *e, unsigned a, machine_relation relation,
                               const machine_instruction *i) {
    static const uint8_t conditions[] = {
        [IS_EQUAL] = IF_EQ,   [IS_UNEQUAL] = IF_NE,  [IS_LESS] = IF_LT,  [IS_AT_LEAST] = IF_GE,
        [IS_GREATER] = IF_GT, [IS_AT_MOST] = IF_LE,  [IS_BELOW] = IF_LO, [IS_NOT_BELOW] = IF_HS,
        [IS_ABOVE] = IF_HI,   [IS_NOT_ABOVE] = IF_LS};
    bool with_zero = i->b == NO_MACHINE_REGISTER && i->number == 0;
    if (with_zero && (relation == IS_EQUAL || relation == IS_UNEQUAL)) {
        refer(e, FIXUP_BRANCH, OP_CBZ | (relation == IS_EQUAL ? 0 : NOT_ZERO) | a, i->label);
    } else if (with_zero && (relation == IS_LESS || relation == IS_AT_LEAST)) {
        branch_on_bit(e, a, 63, relation == IS_LESS, i->label);
    } else {
        arithmetic(e, OP_SUBS, ZERO, a, i);
        branch(e, conditions[relation], i->label);
    }
}

static void encode_branch_on_field(encoder *e, const machine_instruction *i) {
    access_field(e, OP_LOAD, i->width, SCRATCH, general(i->a), i->offset);
    compare_and_branch(e, SCRATCH, i->width == 8 ? i->relation : without_sign(i->relation), i);
}

static void encode_branch_on_bits(encoder *e, const machine_instruction *i) {
    unsigned a = general(i->a), mask = (unsigned)i->number, offset = offset_under_mask(i);
    bool if_set = i->relation == IS_UNEQUAL;
    if (offset == mask && has_one_bit(mask)) {
        if_set = !if_set;
    } else if (offset != 0) {
        arithmetic_with_number(e, OP_ADD, SCRATCH, a, offset);
        a = SCRATCH;
    }
    if (has_one_bit(mask)) {
        branch_on_bit(e, a, (unsigned)__builtin_ctz(mask), if_set, i->label);
    } else {
        logic_with_number(e, OP_ANDS, ZERO, a, mask);
        branch(e, if_set ? IF_NE : IF_EQ, i->label);
    }
}

/*** Floating point */

static void float_unary(encoder *e, const machine_instruction *i, uint32_t opcode) {
    if (opcode != OP_FMOV || i->d != i->a) {
        put(e, opcode, floating(i->d), floating(i->a), 0);
    }
}

static void float_binary(encoder *e, const machine_instruction *i, uint32_t opcode) {
    put(e, opcode, floating(i->d), floating(i->a), floating(i->b));
}

static void encode_float_branch(encoder *e, const machine_instruction *i, bool unless) {
    /* None of these holds after a comparison with a NaN. */
    static const uint8_t conditions[] = {[IS_EQUAL] = IF_EQ,
                                         [IS_LESS] = IF_MI,
                                         [IS_AT_LEAST] = IF_GE,
                                         [IS_GREATER] = IF_GT,
                                         [IS_AT_MOST] = IF_LS};
    put(e, OP_FCMP, 0, floating(i->a), floating(i->b));
    branch(e, (arm_condition)(conditions[i->relation] ^ unless), i->label);
}

/*** Calls */

static void encode_call(encoder *e, const machine_instruction *i, bool links) {
    if (i->a == NO_MACHINE_REGISTER) {
        refer(e, FIXUP_JUMP, links ? OP_BL : OP_B, i->label);
    } else {
        put(e, links ? OP_BLR : OP_BR, 0, general(i->a), 0);
    }
}

/* conventions.c says what each routine expects. */
static void go_to_routine(encoder *e, uint32_t opcode, int offset) {
    if (offset != 0) {
        arithmetic_with_number(e, OP_ADD, LINK, ROUTINES, offset);
    }
    put(e, opcode, 0, offset != 0 ? LINK : ROUTINES, 0);
}

/* Stores the address of the label that it returns, which is yet to be placed. */
static machine_label store_resumption(encoder *e) {
    machine_label resumption = new_assembly_label(&e->as);
    refer(e, FIXUP_ADDRESS, OP_ADR | LINK, resumption);
    access_field(e, OP_STORE, 8, LINK, FRAME_POINTER, AARCH64_RESUMPTION_SLOT);
    return resumption;
}

static void call_routine(encoder *e, int by_call, int by_jump) {
    if (e->only_jumps) {
        machine_label resumption = store_resumption(e);
        go_to_routine(e, OP_BR, by_jump);
        put_label(&e->as, resumption, 1);
    } else {
        go_to_routine(e, OP_BLR, by_call);
    }
}

static void encode_detour(encoder *e, const machine_instruction *i) {
    refer(e, FIXUP_ADDRESS, OP_ADR | SCRATCH, i->label);
    call_routine(e, AARCH64_DETOUR, AARCH64_DETOUR_BY_JUMP);
}

static void encode_instruction(encoder *e, const machine_instruction *i) {
    unsigned d = general(i->d), a = general(i->a);
    switch ((machine_operation)i->operation) {
    case MACHINE_LABEL:
        put_label(&e->as, i->label, i->number ? CODE_ALIGNMENT : 1);
        break;
    case MACHINE_DATA:
        encode_data(e, i);
        break;
    case MACHINE_MOVE:
        encode_move(e, i);
        break;
    case MACHINE_LOAD:
        encode_access(e, i, OP_LOAD, d);
        break;
    case MACHINE_LOAD_SIGNED:
        encode_access(e, i, i->width == 8 ? OP_LOAD : OP_LOAD_SIGNED, d);
        break;
    case MACHINE_LOAD_ACQUIRE:
        encode_ordered(e, i, OP_LDAR);
        break;
    case MACHINE_STORE:
        encode_access(e, i, OP_STORE, d);
        break;
    case MACHINE_STORE_RELEASE:
        encode_ordered(e, i, OP_STLR);
        break;
    case MACHINE_THREAD_POINTER:
        put(e, OP_MRS_TPIDR_EL0, d, 0, 0);
        break;
    case MACHINE_STORE_NUMBER:
        encode_store_number(e, i);
        break;
    case MACHINE_ADD:
        arithmetic(e, OP_ADD, d, a, i);
        break;
    case MACHINE_SUBTRACT:
        arithmetic(e, OP_SUB, d, a, i);
        break;
    case MACHINE_MULTIPLY:
        put(e, OP_MUL, d, a, register_b(e, i));
        break;
    case MACHINE_AND:
        encode_logic(e, i, OP_AND);
        break;
    case MACHINE_OR:
        encode_logic(e, i, OP_ORR);
        break;
    case MACHINE_XOR:
        encode_logic(e, i, OP_EOR);
        break;
    case MACHINE_SHIFT_LEFT:
        encode_shift(e, i, OP_LSLV);
        break;
    case MACHINE_SHIFT_RIGHT:
        encode_shift(e, i, OP_LSRV);
        break;
    case MACHINE_SHIFT_SIGNED:
        encode_shift(e, i, OP_ASRV);
        break;
    case MACHINE_ROTATE_LEFT:
        encode_rotation(e, i);
        break;
    case MACHINE_QUOTIENT:
        put(e, OP_SDIV, d, a, general(i->b));
        break;
    case MACHINE_REMAINDER:
        encode_remainder(e, i);
        break;
    case MACHINE_CHECKED_ADD:
        encode_checked(e, i, OP_ADDS);
        break;
    case MACHINE_CHECKED_SUBTRACT:
        encode_checked(e, i, OP_SUBS);
        break;
    case MACHINE_CHECKED_MULTIPLY:
        encode_checked_multiply(e, i);
        break;
    case MACHINE_JUMP:
        refer(e, FIXUP_JUMP, OP_B, i->label);
        break;
    case MACHINE_BRANCH:
        compare_and_branch(e, a, i->relation, i);
        break;
    case MACHINE_BRANCH_ON_FIELD:
        encode_branch_on_field(e, i);
        break;
    case MACHINE_BRANCH_ON_BITS:
        encode_branch_on_bits(e, i);
        break;
    case MACHINE_FLOAT_MOVE:
        float_unary(e, i, OP_FMOV);
        break;
    case MACHINE_FLOAT_LOAD:
        encode_access(e, i, OP_FLOAT_LOAD, floating(i->d));
        break;
    case MACHINE_FLOAT_STORE:
        encode_access(e, i, OP_FLOAT_STORE, floating(i->d));
        break;
    case MACHINE_FLOAT_WIDEN:
        float_unary(e, i, OP_FCVT_TO_DOUBLE);
        break;
    case MACHINE_FLOAT_NARROW:
        float_unary(e, i, OP_FCVT_TO_FLOAT);
        break;
    case MACHINE_FLOAT_FROM_BITS:
        put(e, OP_FMOV_FROM_BITS, floating(i->d), a, 0);
        break;
    case MACHINE_FLOAT_TO_BITS:
        put(e, OP_FMOV_TO_BITS, d, floating(i->a), 0);
        break;
    case MACHINE_FLOAT_FROM_INTEGER:
        put(e, OP_SCVTF, floating(i->d), a, 0);
        break;
    case MACHINE_FLOAT_TO_INTEGER:
        put(e, OP_FCVTZS, d, floating(i->a), 0);
        break;
    case MACHINE_FLOAT_ADD:
        float_binary(e, i, OP_FADD);
        break;
    case MACHINE_FLOAT_SUBTRACT:
        float_binary(e, i, OP_FSUB);
        break;
    case MACHINE_FLOAT_MULTIPLY:
        float_binary(e, i, OP_FMUL);
        break;
    case MACHINE_FLOAT_DIVIDE:
        float_binary(e, i, OP_FDIV);
        break;
    case MACHINE_FLOAT_NEGATE:
        float_unary(e, i, OP_FNEG);
        break;
    case MACHINE_FLOAT_ABSOLUTE:
        float_unary(e, i, OP_FABS);
        break;
    case MACHINE_FLOAT_ROOT:
        float_unary(e, i, OP_FSQRT);
        break;
    case MACHINE_FLOAT_BRANCH_IF:
        encode_float_branch(e, i, false);
        break;
    case MACHINE_FLOAT_BRANCH_UNLESS:
        encode_float_branch(e, i, true);
        break;
    case MACHINE_WAY_IN:
        put_label(&e->as, i->label, CODE_ALIGNMENT);
        break;
    case MACHINE_CALL:
        encode_call(e, i, !e->only_jumps);
        break;
    case MACHINE_TAIL_CALL:
        encode_call(e, i, false);
        break;
    case MACHINE_JUMP_TO:
        put(e, OP_BR, 0, a, 0);
        break;
    case MACHINE_RETURN:
        put(e, e->only_jumps ? OP_BR : OP_RET, 0, a, 0);
        break;
    case MACHINE_C_ENTRY:
        put_label(&e->as, i->label, CODE_ALIGNMENT);
        put(e, OP_BTI_C, 0, 0, 0);
        break;
    case MACHINE_CALL_C:
        call_routine(e, AARCH64_CALL_C, AARCH64_CALL_C_BY_JUMP);
        break;
    case MACHINE_DETOUR:
        encode_detour(e, i);
        break;
    case MACHINE_LEAVE:
        go_to_routine(e, OP_BR, AARCH64_LEAVE);
        break;
    case MACHINE_OPERATION_COUNT:
        e->as.failed = true;
        break;
    }
}

bool encode_aarch64(bool only_jumps, const machine_program *program, machine_code *out) {
    encoder e = {.as = {.label_count = program->label_count}, .only_jumps = only_jumps};
    for (size_t n = 0; n < program->count; n++) {
        encode_instruction(&e, &program->instructions[n]);
    }
    return finish_assembly(&e.as, &arm_rules, out);
}

#endif
