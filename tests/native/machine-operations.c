/* On this processor, each operation gives C's answer and changes nothing else, whichever registers
 * it is given. */
/* internal */
#include "tests/native/machine.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* On each side of every limit of an immediate, on both processors. */
static const int64_t numbers[] = {0,
                                  1,
                                  -1,
                                  2,
                                  -2,
                                  3,
                                  7,
                                  -8,
                                  31,
                                  32,
                                  63,
                                  127,
                                  128,
                                  -128,
                                  -129,
                                  255,
                                  256,
                                  4095,
                                  4096,
                                  -4095,
                                  -4096,
                                  4097,
                                  65535,
                                  65536,
                                  -65536,
                                  -65537,
                                  0xfff000,
                                  0x1000000,
                                  INT32_MAX,
                                  INT32_MIN,
                                  0x80000000,
                                  -0x80000001LL,
                                  0xfffffff8,
                                  UINT32_MAX,
                                  0x100000000,
                                  3037000499,
                                  3037000500,
                                  0x5555555555555555,
                                  0x00ff00ff00ff00ff,
                                  0x123456789abcdef0,
                                  -0x123400005678,
                                  INT64_MAX - 1,
                                  INT64_MAX,
                                  INT64_MIN + 1,
                                  INT64_MIN};
static const int32_t offsets[] = {0,     1,     -1,    8,     127,       128,      -128,
                                  -129,  255,   257,   -256,  -257,      4095,     4096,
                                  16380, 16384, 32760, 32768, INT32_MAX, INT32_MIN};
static const double doubles[] = {0.0,
                                 -0.0,
                                 1.0,
                                 -1.5,
                                 0.1,
                                 3.0,
                                 5e-324,
                                 1.7e308,
                                 0x1p63,
                                 -0x1p63,
                                 0x1.fffffffffffffp62,
                                 INFINITY,
                                 -INFINITY,
                                 NAN};
static const uint8_t widths[] = {1, 2, 4, 8};

typedef struct {
    register_file registers;
    uint64_t memory[11];
} machine_state;

/* What machine code runs on. Addresses always point into this one. */
static machine_state actual;

/*** C's answers */

static double double_of(uint64_t bits) {
    double x = 0;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static uint64_t bits_of(double x) {
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static float float_of(uint64_t bits) {
    float x = 0;
    memcpy(&x, &(uint32_t){(uint32_t)bits}, sizeof x);
    return x;
}

/* A float is the low half of a register. */
static uint64_t with_float(uint64_t bits, float x) {
    uint32_t low = 0;
    memcpy(&low, &x, sizeof low);
    return (bits & ~(uint64_t)UINT32_MAX) | low;
}

static bool holds(machine_relation relation, uint64_t a, uint64_t b) {
    switch (relation) {
    case IS_EQUAL:
        return a == b;
    case IS_LESS:
        return (int64_t)a < (int64_t)b;
    case IS_GREATER:
        return (int64_t)a > (int64_t)b;
    case IS_BELOW:
        return a < b;
    case IS_ABOVE:
        return a > b;
    default:
        return !holds(opposite_relation(relation), a, b);
    }
}

static bool holds_for_doubles(machine_relation relation, double a, double b) {
    switch (relation) {
    case IS_EQUAL:
        return a == b;
    case IS_LESS:
        return a < b;
    case IS_AT_MOST:
        return a <= b;
    case IS_GREATER:
        return a > b;
    default:
        return a >= b;
    }
}

static bool is_float_access(machine_operation operation) {
    return operation == MACHINE_FLOAT_LOAD || operation == MACHINE_FLOAT_STORE;
}

static bool has_place(const machine_instruction *i) {
    return (i->operation >= MACHINE_LOAD && i->operation <= MACHINE_STORE_RELEASE) ||
           is_float_access(i->operation);
}

static bool is_ordered(machine_operation operation) {
    return operation == MACHINE_LOAD_ACQUIRE || operation == MACHINE_STORE_RELEASE;
}

static bool is_checked(const machine_instruction *i) {
    return i->operation >= MACHINE_CHECKED_ADD && i->operation <= MACHINE_CHECKED_MULTIPLY;
}

static bool is_shift(machine_operation operation) {
    return operation >= MACHINE_SHIFT_LEFT && operation <= MACHINE_ROTATE_LEFT;
}

static bool is_division(machine_operation operation) {
    return operation == MACHINE_QUOTIENT || operation == MACHINE_REMAINDER;
}

static uint8_t *bytes_at(machine_state *s, const machine_instruction *i) {
    uint64_t address = s->registers.general[i->a] + (uint64_t)i->offset;
    if (has_place(i) && i->b != NONE) {
        address += s->registers.general[i->b] << i->shift;
    }
    return (uint8_t *)s->memory + (address - (uintptr_t)actual.memory);
}

/* Both processors are little-endian. */
static uint64_t read_bytes(machine_state *s, const machine_instruction *i) {
    uint64_t word = 0;
    memcpy(&word, bytes_at(s, i), i->width);
    return word;
}

/* Any word but 0 will do, so long as it is always the same. */
static uint64_t thread_pointer(uint64_t got) {
    static uint64_t first;
    first = first == 0 ? got : first;
    return first == 0 ? 1 : first;
}

/* Each of the simulate_ functions returns whether the instruction jumps. */
static bool simulate_integers(machine_state *s, const machine_instruction *i) {
    uint64_t *general = s->registers.general, *d = &general[i->d], a = general[i->a];
    uint64_t b = i->b == NONE ? (uint64_t)i->number : general[i->b];
    int64_t signed_a = (int64_t)a, signed_b = (int64_t)b, *signed_d = (int64_t *)d;
    switch (i->operation) {
    case MACHINE_MOVE:
        *d = b;
        break;
    case MACHINE_LOAD:
    case MACHINE_LOAD_ACQUIRE:
        *d = read_bytes(s, i);
        break;
    case MACHINE_LOAD_SIGNED:
        *signed_d = (int64_t)(read_bytes(s, i) << (64 - 8 * i->width)) >> (64 - 8 * i->width);
        break;
    case MACHINE_THREAD_POINTER:
        *d = thread_pointer(actual.registers.general[i->d]);
        break;
    case MACHINE_STORE:
    case MACHINE_STORE_RELEASE:
        memcpy(bytes_at(s, i), d, i->width);
        break;
    case MACHINE_STORE_NUMBER:
        memcpy(bytes_at(s, i), &i->number, i->width);
        break;
    case MACHINE_ADD:
        *d = a + b;
        break;
    case MACHINE_SUBTRACT:
        *d = a - b;
        break;
    case MACHINE_MULTIPLY:
        *d = a * b;
        break;
    case MACHINE_AND:
        *d = a & b;
        break;
    case MACHINE_OR:
        *d = a | b;
        break;
    case MACHINE_XOR:
        *d = a ^ b;
        break;
    case MACHINE_SHIFT_LEFT:
        *d = a << b;
        break;
    case MACHINE_SHIFT_RIGHT:
        *d = a >> b;
        break;
    case MACHINE_SHIFT_SIGNED:
        *signed_d = signed_a >> b;
        break;
    case MACHINE_ROTATE_LEFT:
        *d = a << b | a >> (-b & 63);
        break;
    case MACHINE_QUOTIENT:
        *signed_d = signed_a / signed_b;
        break;
    case MACHINE_REMAINDER:
        *signed_d = signed_a % signed_b;
        break;
    case MACHINE_CHECKED_ADD:
        return __builtin_add_overflow(signed_a, signed_b, signed_d);
    case MACHINE_CHECKED_SUBTRACT:
        return __builtin_sub_overflow(signed_a, signed_b, signed_d);
    case MACHINE_CHECKED_MULTIPLY:
        return __builtin_mul_overflow(signed_a, signed_b, signed_d);
    case MACHINE_JUMP:
        return true;
    case MACHINE_BRANCH:
        return holds(i->relation, a, b);
    case MACHINE_BRANCH_ON_FIELD:
        return holds(i->relation, read_bytes(s, i), b);
    case MACHINE_BRANCH_ON_BITS:
        return holds(i->relation, (a + (uint64_t)i->offset) & b, 0);
    default:
        tap_bail("operation %d has no model", i->operation);
    }
    return false;
}

/* Takes the processor's word for it where the contract leaves a choice. */
static uint64_t truncated(double x, uint64_t got) {
    if (x >= -0x1p63 && x < 0x1p63) {
        return (uint64_t)(int64_t)x;
    }
    return got == 0 || got == INT64_MAX ? got : (uint64_t)INT64_MIN;
}

static bool simulate_doubles(register_file *s, const machine_instruction *i) {
    const uint64_t sign = UINT64_C(1) << 63;
    uint64_t bits = i->a <= TEMPORARY ? s->floating[i->a] : 0;
    double a = double_of(bits), b = i->b == NONE ? 0 : double_of(s->floating[i->b]), result = 0;
    switch (i->operation) {
    case MACHINE_FLOAT_MOVE:
        s->floating[i->d] = bits;
        return false;
    case MACHINE_FLOAT_NEGATE:
        s->floating[i->d] = bits ^ sign;
        return false;
    case MACHINE_FLOAT_ABSOLUTE:
        s->floating[i->d] = bits & ~sign;
        return false;
    case MACHINE_FLOAT_FROM_BITS:
        s->floating[i->d] = s->general[i->a];
        return false;
    case MACHINE_FLOAT_TO_BITS:
        s->general[i->d] = bits;
        return false;
    case MACHINE_FLOAT_TO_INTEGER:
        s->general[i->d] = truncated(a, actual.registers.general[i->d]);
        return false;
    case MACHINE_FLOAT_BRANCH_IF:
        return holds_for_doubles(i->relation, a, b);
    case MACHINE_FLOAT_BRANCH_UNLESS:
        return !holds_for_doubles(i->relation, a, b);
    case MACHINE_FLOAT_FROM_INTEGER:
        result = (double)(int64_t)s->general[i->a];
        break;
    case MACHINE_FLOAT_WIDEN:
        result = float_of(bits);
        break;
    case MACHINE_FLOAT_NARROW:
        s->floating[i->d] = with_float(actual.registers.floating[i->d], (float)a);
        return false;
    case MACHINE_FLOAT_ADD:
        result = a + b;
        break;
    case MACHINE_FLOAT_SUBTRACT:
        result = a - b;
        break;
    case MACHINE_FLOAT_MULTIPLY:
        result = a * b;
        break;
    case MACHINE_FLOAT_DIVIDE:
        result = a / b;
        break;
    case MACHINE_FLOAT_ROOT:
        result = sqrt(a);
        break;
    default:
        tap_bail("operation %d has no model", i->operation);
    }
    uint64_t got = actual.registers.floating[i->d];
    s->floating[i->d] = isnan(result) && isnan(double_of(got)) ? got : bits_of(result);
    return false;
}

static bool simulate_float_access(machine_state *s, const machine_instruction *i) {
    uint64_t *d = &s->registers.floating[i->d];
    if (i->operation == MACHINE_FLOAT_STORE) {
        memcpy(bytes_at(s, i), d, i->width);
    } else {
        *d = actual.registers.floating[i->d]; /* for the half that a float leaves undefined */
        memcpy(d, bytes_at(s, i), i->width);
    }
    return false;
}

static bool simulate(machine_state *s, const machine_instruction *i) {
    if (is_float_access(i->operation)) {
        return simulate_float_access(s, i);
    }
    return i->operation >= MACHINE_FLOAT_MOVE ? simulate_doubles(&s->registers, i)
                                              : simulate_integers(s, i);
}

/*** Running one instruction */

static bool has_floating_operands(machine_operation operation) {
    return operation >= MACHINE_FLOAT_MOVE && operation != MACHINE_FLOAT_FROM_BITS &&
           operation != MACHINE_FLOAT_FROM_INTEGER && !is_float_access(operation);
}

static bool has_floating_result(machine_operation operation) {
    return operation >= MACHINE_FLOAT_MOVE && operation != MACHINE_FLOAT_TO_BITS &&
           operation != MACHINE_FLOAT_TO_INTEGER;
}

/* Sets `a` so that the operand lies `skew` bytes into a word of the memory. False if no value
 * would do. */
static bool aim_at_memory(machine_state *s, const machine_instruction *i, int skew) {
    uint64_t *general = s->registers.general;
    bool has_index = has_place(i) && i->b != NONE;
    int64_t factor = has_index && i->a == i->b ? 1 + (1 << i->shift) : 1;
    for (size_t n = 1; n < COUNT(s->memory) - 1; n++) {
        int64_t sum = (int64_t)(uintptr_t)&actual.memory[n] + skew - i->offset;
        if (sum % factor != 0) {
            continue;
        }
        uint64_t index = has_index && i->a != i->b ? general[i->b] << i->shift : 0;
        general[i->a] = (uint64_t)(sum / factor) - index;
        return true;
    }
    return false;
}

/* Gives the operands the values with these indices. False if the contract rules them out. */
static bool set_operands(machine_state *s, const machine_instruction *i, size_t x, size_t y) {
    uint64_t *general = s->registers.general;
    if (i->operation == MACHINE_FLOAT_WIDEN) {
        s->registers.floating[i->a] =
            with_float((uint64_t)numbers[y], (float)doubles[x % COUNT(doubles)]);
        return true;
    }
    if (has_floating_operands(i->operation)) {
        s->registers.floating[i->a] = bits_of(doubles[x % COUNT(doubles)]);
        if (i->b != NONE) {
            s->registers.floating[i->b] = bits_of(doubles[y % COUNT(doubles)]);
        }
        return true;
    }
    general[i->a] = (uint64_t)numbers[x];
    if (i->b != NONE) {
        general[i->b] = (uint64_t)numbers[y] & (is_shift(i->operation) ? 63 : UINT64_MAX);
    }
    if (is_division(i->operation)) {
        return general[i->b] != 0 && general[i->b] != UINT64_MAX;
    }
    for (size_t n = 0; n < COUNT(s->memory); n++) {
        s->memory[n] = (uint64_t)numbers[x];
    }
    const bool is_aligned = !has_place(i) || is_ordered(i->operation) || y % 2 == 0;
    return i->width == 0 || aim_at_memory(s, i, is_aligned ? 0 : (int)(y % 8));
}

/* The program loads every register, goes to the case in ACTIVATION_REGISTER, stores every register,
 * and returns whether the case jumped. A case is a label, an instruction and a jump. */
enum { START, FELL_THROUGH, JUMPED, FIRST_CASE, CASE_LENGTH = 3 };

typedef struct {
    test_program program;
    size_t first_instruction;
    machine_state before;
    unsigned long runs, faults;
} trial;

static void run_case(trial *t, const machine_instruction *i, uint8_t *address, size_t x, size_t y) {
    machine_state wanted = t->before;
    wanted.registers.general[ACTIVATION_REGISTER] = (uintptr_t)address;
    wanted.registers.general[THREAD_REGISTER] = (uintptr_t)&actual;
    if (!set_operands(&wanted, i, x, y)) {
        return;
    }
    actual = wanted;
    bool jumped = machine_enter(NULL, address, &actual, address_of(&t->program, START), 0);

    uint64_t old_d = wanted.registers.general[i->d];
    bool jumps = simulate(&wanted, i);
    if (jumps && is_checked(i)) {
        bool is_operand = i->d == i->a || i->d == i->b;
        wanted.registers.general[i->d] = is_operand ? old_d : actual.registers.general[i->d];
    }
    t->runs++;
    if ((jumped != jumps || memcmp(&actual, &wanted, sizeof actual) != 0) && t->faults++ < 3) {
        tap_note("d %d, a %d, b %d, relation %d, width %d, shift %d, offset %d, number %" PRId64
                 ", with values %d and %d",
                 i->d, i->a, i->b, i->relation, i->width, i->shift, (int)i->offset, i->number,
                 (int)x, (int)y);
    }
}

/* The first two registers get every pair of values, and the others a sample. */
static void run_cases(trial *t) {
    const test_program *p = &t->program;
    const size_t values = COUNT(numbers);
    size_t next = 0;
    for (size_t n = t->first_instruction; n < p->count; n += CASE_LENGTH) {
        const machine_instruction *i = &p->instructions[n + 1];
        size_t runs = 4;
        if (i->d < 2 && i->a < 2 && i->b == NONE) {
            runs = values;
        }
        if (i->d < 2 && i->a < 2 && i->b < 2 && i->offset == 0) {
            runs = values * values;
        }
        for (; runs > 0; runs--) {
            next = (next + values + 1) % (values * values); /* it visits every pair */
            run_case(t, i, address_of(p, p->instructions[n].label), next % values, next / values);
        }
    }
}

static void begin_trial(trial *t) {
    test_program *p = &t->program;
    *p = (test_program){.end = machine_back_end(), .label_count = FIRST_CASE};
    t->before.registers = distinct_registers(p->end, 1);
    EMIT(p, LABEL, .label = START);
    emit_loads(p, 0);
    EMIT(p, JUMP_TO, .a = ACTIVATION_REGISTER);
    for (machine_label label = FELL_THROUGH; label <= JUMPED; label++) {
        EMIT(p, LABEL, .label = label);
        emit_stores(p, 0);
        emit_leave(p, label == JUMPED);
    }
    t->first_instruction = p->count;
}

static void end_trial(trial *t) {
    load_program(&t->program);
    run_cases(t);
    free_program(&t->program);
}

/*** The cases */

static void add_case(trial *t, machine_instruction i) {
    enum { MOST_CASES = 10000 }; /* so that every branch reaches */
    if (t->program.label_count == MOST_CASES) {
        end_trial(t);
        begin_trial(t);
    }
    i.label = JUMPED;
    label_here(&t->program);
    emit(&t->program, i);
    EMIT(&t->program, JUMP, .label = FELL_THROUGH);
}

/* The fields that get every register up to some number. The others stay as they are. */
enum { D = 1, A = 2, B = 4 };
enum { FEW = 1, ALL = FRAME_REGISTER };

static void add_cases(trial *t, machine_instruction i, unsigned fields, unsigned last) {
    if (fields == 0) {
        add_case(t, i);
        return;
    }
    unsigned field = fields & -fields;
    bool is_floating =
        field == D ? has_floating_result(i.operation) : has_floating_operands(i.operation);
    for (unsigned r = 0; r <= last; r++) {
        if (!(is_floating ? has_floating : has_general)(t->program.end, r)) {
            continue;
        }
        if (field == D) {
            i.d = (machine_register)r;
        }
        if (field == A) {
            i.a = (machine_register)r;
        }
        if (field == B) {
            i.b = (machine_register)r;
        }
        add_cases(t, i, fields - field, last);
    }
}

static void add_numbers(trial *t, machine_instruction i, unsigned fields, unsigned last) {
    uint64_t mask = is_shift(i.operation) ? 63 : UINT64_MAX;
    if (i.width == 1 || i.width == 4) {
        mask >>= 64 - 8 * i.width;
    }
    for (size_t n = 0; n < COUNT(numbers); n++) {
        i.number = (int64_t)((uint64_t)numbers[n] & mask);
        add_cases(t, i, fields, last);
    }
}

static void add_arithmetic(trial *t, machine_instruction i) {
    if (i.operation != MACHINE_ROTATE_LEFT) {
        add_cases(t, i, D | A | B, ALL);
    }
    if (is_division(i.operation)) {
        return;
    }
    add_numbers(t, i, D | A, FEW);
    i.number = 5;
    add_cases(t, i, D | A, ALL);
}

/* Every mask that AArch64 can hold in an instruction, and a neighbour that it mostly cannot. */
static void add_bitmasks(trial *t, machine_instruction i) {
    i.d = i.a = 2;
    for (unsigned period = 2; period <= 64; period *= 2) {
        for (unsigned ones = 1; ones < period; ones++) {
            uint64_t mask = (UINT64_C(1) << ones) - 1;
            for (unsigned width = period; width < 64; width *= 2) {
                mask |= mask << width;
            }
            for (unsigned turn = 0; turn < period; turn++, mask = mask << 1 | mask >> 63) {
                i.number = (int64_t)mask;
                add_case(t, i);
                i.number ^= 1 << 20;
                add_case(t, i);
            }
        }
    }
}

static void add_accesses(trial *t, machine_instruction i) {
    add_cases(t, i, i.width == 8 ? D | A | B : D | A, ALL);
    for (size_t n = 0; n < COUNT(offsets); n++) {
        i.offset = offsets[n];
        for (i.shift = 0; i.shift <= 3; i.shift++) {
            add_cases(t, i, D | A | B, FEW);
        }
        add_cases(t, i, D | A, FEW);
    }
}

static void add_fields(trial *t, machine_instruction i) {
    add_cases(t, i, A, ALL);
    add_numbers(t, i, A, FEW);
    i.number = i.width == 1 ? 0x85 : 0x80000005;
    for (size_t n = 0; n < COUNT(offsets); n++) {
        i.offset = offsets[n];
        add_cases(t, i, A, FEW);
    }
}

static void add_branches(trial *t, machine_instruction i) {
    for (i.relation = IS_EQUAL; i.relation <= IS_NOT_ABOVE; i.relation++) {
        if (i.width == 0 || i.width == 8) {
            add_cases(t, i, A | B, ALL);
        }
        add_fields(t, i);
    }
}

static void add_bit_tests(trial *t, machine_instruction i) {
    for (i.relation = IS_EQUAL; i.relation <= IS_UNEQUAL; i.relation++) {
        for (i.number = 1; i.number <= UINT8_MAX; i.number++) {
            bool is_common = i.number < 8 || i.number == UINT8_MAX;
            const int32_t addends[] = {0, -1, -3, 8, (int32_t)i.number, 0x180, INT32_MIN};
            for (size_t n = 0; n < COUNT(addends); n++) {
                i.offset = addends[n];
                add_cases(t, i, A, is_common ? ALL : 0);
            }
        }
    }
}

static void add_float_branches(trial *t, machine_instruction i) {
    for (i.relation = IS_EQUAL; i.relation <= IS_AT_MOST; i.relation++) {
        if (i.relation != IS_UNEQUAL) {
            add_cases(t, i, A | B, ALL);
        }
    }
}

static bool has_width(machine_operation operation, unsigned width) {
    if (is_ordered(operation) || is_float_access(operation)) {
        return width >= 4;
    }
    return width != 2 ||
           (operation != MACHINE_STORE_NUMBER && operation != MACHINE_BRANCH_ON_FIELD);
}

static void for_each_width(trial *t, machine_instruction i,
                           void (*add)(trial *, machine_instruction)) {
    for (size_t n = 0; n < COUNT(widths); n++) {
        i.width = widths[n];
        if (has_width(i.operation, i.width)) {
            add(t, i);
        }
    }
}

static void add_operation(trial *t, machine_operation operation) {
    machine_instruction i = {.operation = (uint8_t)operation, .b = NONE};
    switch (operation) {
    case MACHINE_MOVE:
        add_cases(t, i, D | B, ALL);
        add_numbers(t, i, D, ALL);
        add_bitmasks(t, i);
        break;
    case MACHINE_LOAD:
    case MACHINE_LOAD_SIGNED:
    case MACHINE_LOAD_ACQUIRE:
    case MACHINE_STORE:
    case MACHINE_STORE_RELEASE:
    case MACHINE_FLOAT_LOAD:
    case MACHINE_FLOAT_STORE:
        for_each_width(t, i, add_accesses);
        break;
    case MACHINE_THREAD_POINTER:
        add_cases(t, i, D, ALL);
        break;
    case MACHINE_STORE_NUMBER:
        for_each_width(t, i, add_fields);
        break;
    case MACHINE_XOR:
        add_arithmetic(t, i);
        add_bitmasks(t, i);
        break;
    case MACHINE_JUMP:
        add_case(t, i);
        break;
    case MACHINE_BRANCH:
        add_branches(t, i);
        break;
    case MACHINE_BRANCH_ON_FIELD:
        for_each_width(t, i, add_branches);
        break;
    case MACHINE_BRANCH_ON_BITS:
        add_bit_tests(t, i);
        break;
    case MACHINE_FLOAT_ADD:
    case MACHINE_FLOAT_SUBTRACT:
    case MACHINE_FLOAT_MULTIPLY:
    case MACHINE_FLOAT_DIVIDE:
        add_cases(t, i, D | A | B, ALL);
        break;
    case MACHINE_FLOAT_BRANCH_IF:
    case MACHINE_FLOAT_BRANCH_UNLESS:
        add_float_branches(t, i);
        break;
    default:
        if (operation >= MACHINE_FLOAT_MOVE) {
            add_cases(t, i, D | A, ALL);
        } else {
            add_arithmetic(t, i);
        }
    }
}

int main(void) {
#define NAME(name) #name,
    static const char *const names[] = {MACHINE_OPERATIONS(NAME)};
    if (machine_back_end() == NULL) {
        tap_skip("operations", WHY_NO_BACK_END);
        return tap_done();
    }
    for (machine_operation operation = MACHINE_MOVE; operation < MACHINE_WAY_IN; operation++) {
        if (operation == MACHINE_THREAD_POINTER &&
            !machine_back_end()->convention->has_thread_pointer) {
            continue;
        }
        trial t = {0};
        begin_trial(&t);
        add_operation(&t, operation);
        end_trial(&t);
        tap_ok(t.runs > 0 && t.faults == 0, "%s agrees with C in %lu runs", names[operation],
               t.runs);
    }
    return tap_done();
}
