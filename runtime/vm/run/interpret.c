/* The dispatch loop. Each instruction does its common case here, and jumps to a label at the end
 * for the rest. Whatever may allocate or stop is preceded by SAVE. */
#include "runtime/vm/run/interpret.h"

#include "common/os/wipe-stack.h"
#include "runtime/code/intrinsic.h"
#include "runtime/value/cell.h"
#include "runtime/value/flonum.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/vm/inspect/sample.h"
#include "runtime/vm/run/inlined-primitive.h"
#include "runtime/vm/run/slow-call.h"

/* The register that operand `n` names, counting from 1. */
#define R(n) fp[pc[n]]
#define K WORD_UNITS

#define OP(name) op_##name:
#define DISPATCH() goto *handlers[*pc] /* NOLINT(bugprone-macro-parentheses) */
#define NEXT(units)    \
    do {               \
        pc += (units); \
        DISPATCH();    \
    } while (0)
#define SAVE() (self->fp = fp, self->pc = pc + 1)
#define SLOWLY(call)     \
    do {                 \
        SAVE();          \
        next = (call);   \
        goto take_steps; \
    } while (0)
#define REQUIRE(condition)            \
    do {                              \
        if (UNLIKELY(!(condition))) { \
            goto fall_back;           \
        }                             \
    } while (0)
#define POLL()                                           \
    do {                                                 \
        if (UNLIKELY(foster_thread_requested(polled))) { \
            SAVE();                                      \
            if ((next = serve_poll(vm)) != STEP_RUN) {   \
                goto take_steps;                         \
            }                                            \
        }                                                \
    } while (0)

/* Stores a value whose allocation may have failed. */
#define STORE_NEW(expression)            \
    do {                                 \
        SAVE();                          \
        const value made = (expression); \
        if (UNLIKELY(made == FAILED)) {  \
            SLOWLY(STEP_FAIL);           \
        }                                \
        R(1) = made;                     \
    } while (0)

/* An instruction that is `units` long, and whose last operand is a jump. */
#define BRANCH(units, taken)              \
    do {                                  \
        if (taken) {                      \
            NEXT((int32_t)pc[(units)-1]); \
        }                                 \
        NEXT(units);                      \
    } while (0)

#define TEST(name, units, suits, holds) \
    OP(IF_##name) REQUIRE(suits);       \
    BRANCH(units, holds);               \
    OP(UNLESS_##name) REQUIRE(suits);   \
    BRANCH(units, !(holds))

#define COMPARE_BODY(a, b, units, relation, sense)                      \
    if (LIKELY(are_fixnums(a, b))) {                                    \
        BRANCH(units, ((intptr_t)(a)relation(intptr_t)(b)) == (sense)); \
    }                                                                   \
    REQUIRE(self->floating &&is_plain_real(a) && is_plain_real(b));     \
    BRANCH(units, (plain_real_of(a) relation plain_real_of(b)) == (sense))

#define COMPARE(name, a, b, units, relation)                 \
    OP(IF_##name) COMPARE_BODY(a, b, units, relation, true); \
    OP(UNLESS_##name) COMPARE_BODY(a, b, units, relation, false)

#define COMPARISONS(name, relation)         \
    COMPARE(name, R(1), R(2), 4, relation); \
    COMPARE(name##_SMALL, R(1), small_at(&pc[2]), 4, relation)

#define FLONUM_ARITHMETIC(operation)                                                       \
    REQUIRE(self->floating &&is_immediate_flonum(R(2)) && is_immediate_flonum(R(3)));      \
    result = encode_flonum(immediate_flonum_of(R(2)) operation immediate_flonum_of(R(3))); \
    REQUIRE(is_immediate_flonum(result));                                                  \
    R(1) = result;                                                                         \
    NEXT(4)

/* Tagged fixnums add and subtract as they are, and a product needs one factor untagged. */
#define FIXNUM_ARITHMETIC(overflows, a, b)                        \
    do {                                                          \
        intptr_t bits;                                            \
        REQUIRE(!overflows((intptr_t)(a), (intptr_t)(b), &bits)); \
        R(1) = (value)bits;                                       \
        NEXT(4);                                                  \
    } while (0)

#define DIVISION(name, expression)                                    \
    OP(name) REQUIRE(are_fixnums(R(2), R(3)) && fixnum_of(R(3)) > 0); \
    R(1) = make_fixnum(expression(fixnum_of(R(2)), fixnum_of(R(3)))); \
    NEXT(4)

#define PATH(name, second, first)                                     \
    OP(name) REQUIRE(is_pair(R(2)) && is_pair(result = first(R(2)))); \
    R(1) = second(result);                                            \
    NEXT(3)

static inline bool are_fixnums(value a, value b) {
    return is_fixnum((value)(bits_of(a) | bits_of(b)));
}

/* A number that is a double, or exactly one, with no load. */
static inline bool is_plain_real(value v) {
    return is_immediate_flonum(v) || is_small(v);
}

static inline double plain_real_of(value v) {
    return is_fixnum(v) ? (double)fixnum_of(v) : immediate_flonum_of(v);
}

static inline intptr_t truncate_quotient(intptr_t dividend, intptr_t divisor) {
    return dividend / divisor;
}

static inline intptr_t truncate_remainder(intptr_t dividend, intptr_t divisor) {
    return dividend % divisor;
}

/* For a positive divisor. */
static inline intptr_t floor_remainder(intptr_t dividend, intptr_t divisor) {
    const intptr_t rest = dividend % divisor;
    return rest < 0 ? rest + divisor : rest;
}

static inline bool is_index(value v, size_t length) {
    return is_fixnum(v) && (size_t)fixnum_of(v) < length;
}

static inline bool has_values(value v, size_t count) {
    return is_values(v) ? vector_length(v) == count : count == 1;
}

/* Like cell_value, but a closure is tested for first: the call that follows makes the same test. */
static inline value global_callee(value variable) {
    const value contents = slot_get(&as_cell(variable)->contents);
    return LIKELY(is_closure(contents)) ? contents : cell_value(variable);
}

static inline value close_over(context *cx, const value *fp, const unit *pc) {
    const unit count = pc[2 + K];
    const value made = make_closure(cx, as_code(constant_at(&pc[2])), count);
    for (unit i = 0; made != FAILED && i < count; i++) {
        const int32_t capture = (int32_t)pc[3 + K + i];
        as_closure(made)->free[i] = capture >= 0 ? fp[capture] : as_closure(fp[0])->free[~capture];
    }
    return made;
}

/* One function, so that the VM's registers are the machine's.
 * NOLINTNEXTLINE(readability-function-size,readability-function-cognitive-complexity) */
value interpret(vm_entry *vm, value *fp, const unit *pc) {
#define HANDLER_ADDRESS(name, format, flow) &&op_##name,
    static const void *handlers[] = {OPCODES(HANDLER_ADDRESS)};
    context *const cx = &vm->cx;
    const foster_thread *polled = cx->thread; /* a foreign call may change it */
    activation *self = vm->current;
    value callee;
    value result;
    step next;
    bool tail;
    DISPATCH();

    /* clang-format off */

    /* ---- Variables ---- */

OP(MOVE)
    R(1) = R(2);
    NEXT(3);
OP(CONSTANT)
    R(1) = constant_at(&pc[2]);
    NEXT(2 + K);
OP(FREE)
    R(1) = as_closure(fp[0])->free[pc[2]];
    NEXT(3);
OP(GLOBAL)
    result = cell_value(constant_at(&pc[2]));
    if (UNLIKELY(result == ABSENT)) {
        SLOWLY(fail_unbound(vm, as_cell(constant_at(&pc[2]))->name));
    }
    R(1) = result;
    NEXT(2 + K);
OP(SET_GLOBAL)
    if (UNLIKELY(cell_value(constant_at(&pc[2])) == ABSENT)) {
        SLOWLY(fail_unbound(vm, as_cell(constant_at(&pc[2]))->name));
    }
    /* fall through */
OP(DEFINE)
    slot_set(&resolve_cell(constant_at(&pc[2]))->contents, R(1));
    NEXT(2 + K);
OP(BOX)
    STORE_NEW(cons(cx, R(2), NIL));
    NEXT(3);
OP(UNBOX)
    result = car(R(2));
    if (UNLIKELY(result == ABSENT)) {
        SLOWLY(fail_uninitialised(vm, constant_at(&pc[3])));
    }
    R(1) = result;
    NEXT(3 + K);
OP(SET_BOX)
    set_car(R(1), R(2));
    NEXT(3);
OP(CLOSURE)
    STORE_NEW(close_over(cx, fp, pc));
    NEXT(3 + K + pc[2 + K]);
OP(PATCH)
    as_closure(R(1))->free[pc[2]] = R(3);
    NEXT(4);
OP(CHECK_VALUES)
    if (UNLIKELY(!has_values(R(1), pc[2]))) {
        SLOWLY(fail_value_count(vm, R(1), pc[2]));
    }
    NEXT(3);
OP(VALUE)
    R(1) = is_values(R(2)) ? vector_ref(R(2), pc[3]) : R(2);
    NEXT(4);

    /* ---- Jumps, calls and returns ----
     * Once a call has its callee, pc is its return address, so that pc[-3] is the count of
     * arguments, pc[-2] the result's register and pc[-1] the window's base. */

#define CALL(length)                                                                        \
    pc += (length);                                                                         \
    if (LIKELY(is_closure(callee))) {                                                       \
        const code *body = as_closure(callee)->code;                                        \
        value *window = fp + pc[-1];                                                        \
        if (LIKELY(body->arity == pc[-3] && window + body->frame_size <= self->limit)) {    \
            window[-1] = (value)pc;                                                         \
            window[0] = callee;                                                             \
            fp = window;                                                                    \
            pc = body->units;                                                               \
            DISPATCH();                                                                     \
        }                                                                                   \
    }                                                                                       \
    tail = false;                                                                           \
    goto call_other

#define TAIL_CALL(length)                                                                   \
    pc += (length);                                                                         \
    if (LIKELY(is_closure(callee))) {                                                       \
        const code *body = as_closure(callee)->code;                                        \
        const unit count = pc[-3];                                                          \
        if (LIKELY(body->arity == count && fp + body->frame_size <= self->limit)) {         \
            const volatile value *window = fp + pc[-1]; /* too few to be worth a memmove */ \
            fp[0] = callee;                                                                 \
            for (size_t i = 1; i <= count; i++) {                                           \
                fp[i] = window[i];                                                          \
            }                                                                               \
            pc = body->units;                                                               \
            DISPATCH();                                                                     \
        }                                                                                   \
    }                                                                                       \
    tail = true;                                                                            \
    goto call_other

#define RETURN(expression)       \
    result = (expression);       \
    pc = (const unit *)fp[-1];   \
    fp -= pc[-1];                \
    fp[pc[-2]] = result;         \
    DISPATCH()

#define CALL_PRIMITIVE(is_tail)                                                             \
    self->fp = fp;                                                                          \
    self->pc = pc;                                                                          \
    need_floating(self);                                                                    \
    result = as_primitive(callee)->function(cx, fp + pc[-1] + 1, pc[-3]);                   \
    polled = cx->thread;                                                                    \
    if (UNLIKELY(result == FAILED || result == CONTROLLING)) {                              \
        open_window(self, fp, pc, callee, is_tail);                                         \
        next = after_primitive(vm, result);                                             \
        goto take_steps;                                                                    \
    }

OP(LOOP)
    POLL();
    NEXT((int32_t)pc[1]);
OP(JUMP)
    NEXT((int32_t)pc[1]);
OP(RETURN)
    RETURN(R(1));
OP(CALL)
    POLL();
    callee = R(1);
    CALL(5);
OP(CALL_GLOBAL)
    POLL();
    callee = global_callee(constant_at(&pc[1]));
    CALL(4 + K);
OP(TAIL_CALL)
    POLL();
    callee = R(1);
    TAIL_CALL(5);
OP(TAIL_CALL_BUILTIN)
    self->dirty = true;
    self->note = (tail_note){fp[-1], code_of_frame(fp), pc + 1, mark_of(self->below)};
    /* fall through */
OP(TAIL_CALL_GLOBAL)
    POLL();
    callee = global_callee(constant_at(&pc[1]));
    TAIL_CALL(4 + K);
OP(CALL_PRIMITIVE)
    POLL();
    callee = constant_at(&pc[1]);
    pc += 4 + K;
    CALL_PRIMITIVE(false)
    fp[pc[-2]] = result;
    DISPATCH();
OP(TAIL_CALL_PRIMITIVE)
    POLL();
    callee = constant_at(&pc[1]);
    pc += 4 + K;
    CALL_PRIMITIVE(true)
    RETURN(result);
OP(UNDERFLOW)
    if (LIKELY(self->below.segment == NULL && !self->delimited)) {
        self->fp = NULL;
        return fp[0];
    }
    next = after_underflow(vm, fp[0]);
    goto take_steps;
OP(RETRY)
    pc = (const unit *)fp[-3] - 1;
    fp -= fixnum_of(fp[-2]);
    DISPATCH();

    /* ---- Returns while the profiler runs ----
     * A procedure that makes no call has no poll, so its ticks would go to its caller. */

OP(WATCH_RETURNS)
    handlers[OP_RETURN] = pc[1] ? &&watched_return : &&op_RETURN;
    handlers[OP_TAIL_CALL_PRIMITIVE] = pc[1] ? &&watched_primitive : &&op_TAIL_CALL_PRIMITIVE;
    return UNSPECIFIED;
watched_return:
    if (UNLIKELY(is_sample_due(vm->thread))) {
        SAVE();
        take_sample(vm);
    }
    RETURN(R(1));
watched_primitive:
    POLL();
    callee = constant_at(&pc[1]);
    pc += 4 + K;
    CALL_PRIMITIVE(true)
    if (UNLIKELY(is_sample_due(vm->thread))) {
        take_sample(vm);
    }
    RETURN(result);

    /* ---- Numbers ---- */

OP(ADD)
    if (LIKELY(are_fixnums(R(2), R(3)))) {
        FIXNUM_ARITHMETIC(__builtin_add_overflow, R(2), R(3));
    }
    FLONUM_ARITHMETIC(+);
OP(SUBTRACT)
    if (LIKELY(are_fixnums(R(2), R(3)))) {
        FIXNUM_ARITHMETIC(__builtin_sub_overflow, R(2), R(3));
    }
    FLONUM_ARITHMETIC(-);
OP(MULTIPLY)
    if (are_fixnums(R(2), R(3))) {
        FIXNUM_ARITHMETIC(__builtin_mul_overflow, R(2), fixnum_of(R(3)));
    }
    FLONUM_ARITHMETIC(*);
OP(DIVIDE)
    FLONUM_ARITHMETIC(/);
OP(ADD_SMALL)
    REQUIRE(is_fixnum(R(2)));
    FIXNUM_ARITHMETIC(__builtin_add_overflow, R(2), small_at(&pc[3]));
OP(SUBTRACT_SMALL)
    REQUIRE(is_fixnum(R(2)));
    FIXNUM_ARITHMETIC(__builtin_sub_overflow, R(2), small_at(&pc[3]));
DIVISION(QUOTIENT, truncate_quotient);
DIVISION(REMAINDER, truncate_remainder);
DIVISION(MODULO, floor_remainder);
COMPARE(ZERO, R(1), make_fixnum(0), 3, ==);
COMPARISONS(EQUAL, ==);
COMPARISONS(LESS, <);
COMPARISONS(GREATER, >);
COMPARISONS(AT_MOST, <=);
COMPARISONS(AT_LEAST, >=);

    /* ---- Other data ---- */

TEST(TRUE, 3, true, is_true(R(1)));
TEST(PAIR, 3, true, is_pair(R(1)));
TEST(SYMBOL, 3, true, is_symbol(R(1)));
TEST(SAME, 4, true, R(1) == R(2));
TEST(CONSTANT, 3 + K, true, R(1) == constant_at(&pc[2]));
TEST(EQV, 4, R(1) == R(2) || has_identity(R(1)) || is_pair(R(1)), R(1) == R(2));
TEST(SAME_CHARACTER, 4, is_character(R(1)) && is_character(R(2)), R(1) == R(2));
OP(CONS)
    STORE_NEW(make_pair(cx, R(2), R(3)));
    NEXT(4);
OP(CAR)
    REQUIRE(is_pair(R(2)));
    R(1) = car(R(2));
    NEXT(3);
OP(CDR)
    REQUIRE(is_pair(R(2)));
    R(1) = cdr(R(2));
    NEXT(3);
PATH(CADR, car, cdr);
PATH(CDDR, cdr, cdr);
PATH(CAAR, car, car);
PATH(CDAR, cdr, car);
OP(SET_CAR)
    REQUIRE(is_pair(R(1)));
    set_car(R(1), R(2));
    NEXT(3);
OP(SET_CDR)
    REQUIRE(is_pair(R(1)));
    set_cdr(R(1), R(2));
    NEXT(3);
OP(VECTOR_LENGTH)
    REQUIRE(is_vector(R(2)));
    R(1) = make_fixnum((intptr_t)vector_length(R(2)));
    NEXT(3);
OP(VECTOR_REF)
    REQUIRE(is_vector(R(2)) && is_index(R(3), vector_length(R(2))));
    R(1) = vector_ref(R(2), (size_t)fixnum_of(R(3)));
    NEXT(4);
OP(VECTOR_SET)
    REQUIRE(is_mutable(R(1), KIND_VECTOR) && is_index(R(2), vector_length(R(1))));
    vector_set(R(1), (size_t)fixnum_of(R(2)), R(3));
    NEXT(4);
OP(STRING_LENGTH)
    REQUIRE(is_string(R(2)));
    R(1) = make_fixnum((intptr_t)as_string(R(2))->length);
    NEXT(3);
OP(STRING_REF)
    REQUIRE(is_string(R(2)) && is_index(R(3), as_string(R(2))->length));
    R(1) = make_character(as_string(R(2))->characters[fixnum_of(R(3))]);
    NEXT(4);
OP(BYTE_REF)
    REQUIRE(is_bytevector(R(2)) && is_index(R(3), as_bytevector(R(2))->length));
    R(1) = make_fixnum(as_bytevector(R(2))->bytes[fixnum_of(R(3))]);
    NEXT(4);
OP(BYTE_SET)
    REQUIRE(is_mutable(R(1), KIND_BYTEVECTOR) && is_index(R(2), as_bytevector(R(1))->length) &&
            is_index(R(3), UINT8_MAX + 1));
    as_bytevector(R(1))->bytes[fixnum_of(R(2))] = (uint8_t)fixnum_of(R(3));
    NEXT(4);
OP(CHARACTER_CODE)
    REQUIRE(is_character(R(2)));
    R(1) = make_fixnum((intptr_t)character_of(R(2)));
    NEXT(3);

    /* ---- The ways out ---- */

call_other:
    self->fp = fp;
    self->pc = pc;
    if (is_kind(callee, KIND_RECORD_PROCEDURE)) {
        result = call_record_procedure(cx, object_of(callee), fp + pc[-1] + 1, pc[-3]);
        if (LIKELY(result != ABSENT && result != FAILED)) {
            goto called;
        }
    } else if (primitive_accepts(callee, pc[-3])) {
        CALL_PRIMITIVE(tail)
        goto called;
    } else if (is_kind(callee, KIND_NATIVE)) {
        need_floating(self);
        open_window(self, fp, pc, callee, tail);
        result = ((const native *)object_of(callee))->call(cx, object_of(callee), fp + pc[-1] + 1, pc[-3]);
        polled = cx->thread;
        if (UNLIKELY(result == FAILED || result == CONTROLLING)) {
            next = after_primitive(vm, result);
            goto take_steps;
        }
        self->window = NULL;
        goto called;
    } else if (UNLIKELY(callee == ABSENT)) {
        next = fail_unbound(vm, as_cell(constant_at(pc - 3 - K))->name);
        goto take_steps;
    }
    open_window(self, fp, pc, callee, tail);
    next = call_window(vm);
    goto take_steps;

called:
    if (tail) {
        RETURN(result);
    }
    fp[pc[-2]] = result;
    DISPATCH();

fall_back:
    POLL();
    SAVE();
    next = fall_back(vm);

take_steps:
    if (next != STEP_RUN && !take_steps(vm, next)) {
        return next == STEP_AFRESH ? CONTROLLING : FAILED;
    }
    polled = cx->thread;
    self = vm->current;
    fp = self->fp;
    pc = self->pc;
    DISPATCH();
    /* clang-format on */
}

value interpret_afresh(vm_entry *vm) {
    value result = CONTROLLING;
    while (result == CONTROLLING) {
        sys_wipe_stack();
        result = interpret(vm, vm->current->fp, vm->current->pc);
    }
    return result;
}

/* Only the interpreter can name its labels. */
void watch_returns(vm_entry *vm, bool wanted) {
    const unit instruction[] = {OP_WATCH_RETURNS, wanted};
    interpret(vm, NULL, instruction);
}
