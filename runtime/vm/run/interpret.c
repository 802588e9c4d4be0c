/* The interpreter's dispatch loop. Each instruction does its common case here, and for any other
 * case jumps to a slow path at the end of `interpret`. SAVE comes before anything that may allocate
 * or stop, so that the collector finds the top frame.
 *
 * The interpreter and its slow paths are light code; see runtime/value/light.h. */
#include "runtime/vm/run/interpret.h"

#include "common/os/wipe-stack.h"
#include "runtime/bytecode/call-samples.h"
#include "runtime/bytecode/feedback.h"
#include "runtime/bytecode/intrinsic.h"
#include "runtime/bytecode/junction.h"
#include "runtime/native/exit/versions.h"
#include "runtime/native/tier-up.h"
#include "runtime/value/c-pointer.h"
#include "runtime/value/cell.h"
#include "runtime/value/flonum.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/vm/inspect/sample.h"
#include "runtime/vm/run/continuation.h"
#include "runtime/vm/run/errors.h"
#include "runtime/vm/run/inlined-primitive.h"
#include "runtime/vm/run/machine-code.h"
#include "runtime/vm/run/poll.h"
#include "runtime/vm/run/slow-call.h"

/* The register that operand `n` names, counting from 1. */
#define R(n) fp[pc[n]]

/* The units that a constant operand takes. */
#define K WORD_UNITS

#define OP(name) op_##name:
#define DISPATCH() goto *handlers[opcode_at(pc)] /* NOLINT(bugprone-macro-parentheses) */
#define NEXT(units)    \
    do {               \
        pc += (units); \
        DISPATCH();    \
    } while (0)
#define GO_TO(position)                           \
    do {                                          \
        const frame_position target = (position); \
        fp = target.fp;                           \
        pc = target.pc;                           \
        DISPATCH();                               \
    } while (0)
#define SAVE() (self->run.saved.fp = fp, self->run.saved.pc = pc + 1)

/* Leaves the fast path for a slow path: `call` is an expression that gives a step. */
#define SLOWLY(call)     \
    do {                 \
        SAVE();          \
        next = (call);   \
        goto take_steps; \
    } while (0)

/* In an instruction that stands for a primitive: calls that primitive if the condition is false. */
#define REQUIRE(condition)               \
    do {                                 \
        if (UNLIKELY(!(condition))) {    \
            goto call_inlined_primitive; \
        }                                \
    } while (0)
#define POLL()                                            \
    do {                                                  \
        if (UNLIKELY(foster_thread_requested(polled))) {  \
            SAVE();                                       \
            if ((next = serve_poll(entry)) != STEP_RUN) { \
                goto take_steps;                          \
            }                                             \
            handlers = CHOOSE_HANDLERS();                 \
        }                                                 \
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

/* Ends an instruction that is `units` long, and whose last operand is a jump. */
#define BRANCH(units, taken)              \
    do {                                  \
        if (taken) {                      \
            NEXT((int32_t)pc[(units)-1]); \
        }                                 \
        NEXT(units);                      \
    } while (0)

/* Defines a test's IF_ and UNLESS_ instructions. `suits` says whether the fast path can decide the
 * test, and `passes` is its outcome. */
#define TEST(name, units, suits, passes) \
    OP(IF_##name) REQUIRE(suits);        \
    BRANCH(units, passes);               \
    OP(UNLESS_##name) REQUIRE(suits);    \
    BRANCH(units, !(passes))

#define COMPARE_BODY(a, b, units, relation, sense)                      \
    if (LIKELY(are_fixnums(a, b))) {                                    \
        BRANCH(units, ((intptr_t)(a)relation(intptr_t)(b)) == (sense)); \
    }                                                                   \
    REQUIRE(self->floating &&is_plain_real(a) && is_plain_real(b));     \
    note_feedback(pc, plain_feedback(a, b));                            \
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
    note_feedback(pc, SEEN_FLONUMS);                                                       \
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

/* Whether the value is a number that converts exactly to a double, without a load from the heap. */
static inline bool is_plain_real(value v) {
    return is_immediate_flonum(v) || is_small(v);
}

static inline double plain_real_of(value v) {
    return is_fixnum(v) ? (double)fixnum_of(v) : immediate_flonum_of(v);
}

/* As feedback_for, given two such numbers of which one at least is a flonum. */
static inline unsigned plain_feedback(value a, value b) {
    return (is_fixnum(a) ? SEEN_FIRST_FIXNUM : SEEN_FIRST_FLONUM) |
           (is_fixnum(b) ? SEEN_SECOND_FIXNUM : SEEN_SECOND_FLONUM);
}

/* Notes a primitive's arguments, if a flonum is the first or the second. That is all the compiler
 * needs for a first guess, and it is quick to test. */
static inline void note_arguments(const unit *instruction, value *fp) {
    const unit *end = instruction + 4 + WORD_UNITS;
    const value *args = arguments_of(call_window_of(fp, end));
    const size_t count = call_argument_count(end);
    if (count - 1 < 2 && (is_immediate_flonum(args[0]) || is_immediate_flonum(args[count - 1]))) {
        note_feedback(instruction, feedback_for(args[0], args[count - 1]));
    }
}

/* For the call whose return address is `pc`, unless no machine code will ever use the sample. */
__attribute__((noinline)) static void sample_call(context *cx, const value *fp, const unit *pc,
                                                  value seen) {
    const code *body = code_of_frame(fp);
    if (cx->world->settings.native != NATIVE_NEVER && stage_of(body) != NATIVE_REFUSED) {
        note_call_sample(cx, body, pc, seen);
    }
}

static inline void sample_pointer_argument(context *cx, value *fp, const unit *pc) {
    const value *args = arguments_of(call_window_of(fp, pc));
    if (call_argument_count(pc) > 0 && UNLIKELY(is_c_pointer(args[0]))) {
        sample_call(cx, fp, pc, object_value(as_c_pointer(args[0])->type));
    }
}

static inline intptr_t truncate_quotient(intptr_t dividend, intptr_t divisor) {
    return dividend / divisor;
}

static inline intptr_t truncate_remainder(intptr_t dividend, intptr_t divisor) {
    return dividend % divisor;
}

/* The divisor must be positive. */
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

static inline value close_over(context *cx, const value *fp, const unit *pc) {
    const unit count = pc[2 + K];
    const value made = make_closure(cx, as_code(constant_at(&pc[2])), count);
    for (unit i = 0; made != FAILED && i < count; i++) {
        const int32_t capture = (int32_t)pc[3 + K + i];
        as_closure(made)->free[i] =
            capture >= 0 ? fp[capture] : running_closure(fp)->free[~capture];
    }
    return made;
}

/* This is one long function so that fp and pc stay in machine registers.
 * NOLINTNEXTLINE(readability-function-size,readability-function-cognitive-complexity) */
value interpret(vm_entry *entry, value *fp, const unit *pc) {
    /* A procedure that makes no call has no poll, so the profiler would charge its time to its
     * caller. So while the profiler runs, a second dispatch table is used, in which return
     * instructions also take samples. A thread picks its table whenever it enters the interpreter,
     * or comes back from a slow path or a poll. */
#define PLAIN_HANDLER(name, format, flow) &&op_##name,
#define PROFILING_HANDLER(name, format, flow)                        \
    OP_##name == OP_RETURN                ? &&sampled_return         \
    : OP_##name == OP_TAIL_CALL_PRIMITIVE ? &&sampled_tail_primitive \
                                          : &&op_##name,
#define CHOOSE_HANDLERS() (UNLIKELY(is_profiling(cx)) ? profiling_handlers : plain_handlers)
    static const void *const plain_handlers[] = {OPCODES(PLAIN_HANDLER)};
    static const void *const profiling_handlers[] = {OPCODES(PROFILING_HANDLER)};
    context *const cx = &entry->cx;
    const void *const *handlers = CHOOSE_HANDLERS();
    const foster_thread *polled = cx->thread; /* a foreign call on a fiber may change it */
    activation *self = entry->current;
    const void *address;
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
    R(1) = running_closure(fp)->free[pc[2]];
    NEXT(3);
OP(GLOBAL)
    result = cell_value(constant_at(&pc[2]));
    if (UNLIKELY(result == ABSENT)) {
        SLOWLY(fail_unbound(entry, constant_at(&pc[2])));
    }
    R(1) = result;
    NEXT(2 + K);
OP(SET_GLOBAL)
    if (UNLIKELY(cell_value(constant_at(&pc[2])) == ABSENT)) {
        SLOWLY(fail_unbound(entry, constant_at(&pc[2])));
    }
    /* fall through */
OP(DEFINE)
    set_cell_value(constant_at(&pc[2]), R(1));
    NEXT(2 + K);
OP(BOX)
    STORE_NEW(cons(cx, R(2), NIL));
    NEXT(3);
OP(UNBOX)
    result = car(R(2));
    if (UNLIKELY(result == ABSENT)) {
        SLOWLY(fail_uninitialised(entry, constant_at(&pc[3])));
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
    /* No barrier is needed. The slot's placeholder is a copy of this frame's slot 0, and nothing
     * ever loads it from the closure. So any thread that still has that value got it by another
     * path, along which the collector finds it too. */
    as_closure(R(1))->free[pc[2]] = R(3);
    NEXT(4);
OP(CHECK_VALUES)
    if (UNLIKELY(!has_values(R(1), pc[2]))) {
        SLOWLY(fail_value_count(entry, R(1), pc[2]));
    }
    NEXT(3);
OP(VALUE)
    R(1) = is_values(R(2)) ? vector_ref(R(2), pc[3]) : R(2);
    NEXT(4);

    /* ---- Jumps, calls and returns ----
     * Once a call has its callee, pc moves past the instruction, and so is the return address. */

#define CALL(length)                                                                        \
    pc += (length);                                                                         \
    if (LIKELY(is_closure(callee))) {                                                       \
        const code *body = as_closure(callee)->code;                                        \
        value *window = call_window_of(fp, pc);                                             \
        if (LIKELY(body->arity == call_argument_count(pc) &&                                \
                   window + body->frame_size <= self->limit)) {                             \
            set_return_address(window, pc);                                                 \
            window[SLOT_PROCEDURE] = callee;                                                \
            fp = window;                                                                    \
            pc = body->units;                                                               \
            DISPATCH();                                                                     \
        }                                                                                   \
    }                                                                                       \
    tail = false;                                                                           \
    goto call_slowly

#define TAIL_CALL(length)                                                                   \
    pc += (length);                                                                         \
    if (LIKELY(is_closure(callee))) {                                                       \
        const code *body = as_closure(callee)->code;                                        \
        const size_t count = call_argument_count(pc);                                       \
        if (LIKELY(body->arity == count && fp + body->frame_size <= self->limit)) {         \
            fp[SLOT_PROCEDURE] = callee;                                                    \
            copy_slots(arguments_of(fp), arguments_of(call_window_of(fp, pc)), count);      \
            pc = body->units;                                                               \
            DISPATCH();                                                                     \
        }                                                                                   \
    }                                                                                       \
    tail = true;                                                                            \
    goto call_slowly

#define RETURN(expression) GO_TO(pop_frame(fp, expression))

#define CALL_PRIMITIVE(is_tail)                                                             \
    self->run.saved.fp = fp;                                                                \
    self->run.saved.pc = pc;                                                                \
    need_floating(self);                                                                    \
    sample_pointer_argument(cx, fp, pc);                                                    \
    result = as_primitive(callee)->function(cx, arguments_of(call_window_of(fp, pc)),       \
                                            call_argument_count(pc));                       \
    polled = cx->thread;                                                                    \
    if (UNLIKELY(result == FAILED || result == CONTROLLING)) {                              \
        open_window(self, callee, is_tail);                                                 \
        next = after_primitive(entry, result);                                              \
        goto take_steps;                                                                    \
    }

OP(IN_SANDBOX)
    if (UNLIKELY(self->sandbox != object_of(constant_at(&pc[1])))) {
        SLOWLY(run_frame_in_sandbox(entry, object_of(constant_at(&pc[1]))));
    }
    NEXT(1 + K);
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
    callee = slot_get(&as_cell(constant_at(&pc[1]))->contents);
    CALL(4 + K);
OP(TAIL_CALL)
    POLL();
    callee = R(1);
    TAIL_CALL(5);
OP(TAIL_CALL_BUILTIN)
    modify(self)->trace.replaced = (replaced_frame){
        code_of_frame(fp), pc, return_address_of(fp),
        resume_identity(self->state.continuation.below)};
    /* fall through */
OP(TAIL_CALL_GLOBAL)
    POLL();
    callee = slot_get(&as_cell(constant_at(&pc[1]))->contents);
    TAIL_CALL(4 + K);
OP(CALL_PRIMITIVE)
    POLL();
    note_arguments(pc, fp);
    callee = constant_at(&pc[1]);
    pc += 4 + K;
    CALL_PRIMITIVE(false)
    store_call_result(fp, pc, result);
    DISPATCH();
OP(TAIL_CALL_PRIMITIVE)
    POLL();
    note_arguments(pc, fp);
    callee = constant_at(&pc[1]);
    pc += 4 + K;
    CALL_PRIMITIVE(true)
    RETURN(result);
OP(UNDERFLOW)
    if (LIKELY(is_last_return(self))) {
        self->run.saved.fp = NULL;
        return stub_result(fp);
    }
    next = after_underflow(entry, stub_result(fp));
    goto take_steps;
OP(RETRY)
    GO_TO(retry_position(fp));

    /* ---- Junctions ----
     * Machine code does not serve requests, so with one pending the interpreter goes on to its next
     * poll. */

OP(JUNCTION)
    note_feedback(pc, SEEN_VISIT);
    if ((address = junction_address(pc)) == NULL) {
        SAVE();
        warm_up(cx, code_of_frame(fp), fp[SLOT_PROCEDURE], &routines_for_machine_code);
        address = junction_address(pc);
    }
    if (address == NULL || foster_thread_requested(polled)) {
        NEXT(JUNCTION_UNITS);
    }
    result = run_machine_code(self, polled, fp, address, NULL);
    goto left_machine_code;
OP(RETURNED)
    if ((address = junction_address(pc)) == NULL || foster_thread_requested(polled)) {
        NEXT(JUNCTION_UNITS);
    }
    result = run_machine_code(self, polled, call_window_of(fp, pc), address, call_result(fp, pc));
left_machine_code:
    if (UNLIKELY(!is_returned_value(result))) {
        next = after_machine_code(entry, result);
        goto take_steps;
    }
    polled = cx->thread;
    self = entry->current;
    fp = self->run.saved.fp;
    RETURN(result);

    /* ---- Returns while the profiler runs ---- */

sampled_return:
    if (UNLIKELY(is_sample_due(entry->thread))) {
        SAVE();
        take_sample(entry);
    }
    RETURN(R(1));
sampled_tail_primitive:
    POLL();
    callee = constant_at(&pc[1]);
    pc += 4 + K;
    CALL_PRIMITIVE(true)
    if (UNLIKELY(is_sample_due(entry->thread))) {
        take_sample(entry);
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

    /* ---- Slow paths ---- */

call_slowly:
    self->run.saved.fp = fp;
    self->run.saved.pc = pc;
    if (is_kind(callee, KIND_RECORD_PROCEDURE)) {
        result = call_record_procedure(cx, object_of(callee), arguments_of(call_window_of(fp, pc)),
                                       call_argument_count(pc));
        if (LIKELY(result != ABSENT && result != FAILED)) {
            goto called;
        }
    } else if (primitive_accepts(callee, call_argument_count(pc))) {
        CALL_PRIMITIVE(tail)
        goto called;
    } else if (is_kind(callee, KIND_NATIVE)) {
        need_floating(self);
        open_window(self, callee, tail);
        sample_call(cx, fp, pc, callee);
        result = call_native(cx, object_of(callee), arguments_of(call_window_of(fp, pc)),
                             call_argument_count(pc));
        polled = cx->thread;
        if (UNLIKELY(result == FAILED || result == CONTROLLING)) {
            next = after_primitive(entry, result);
            goto take_steps;
        }
        self->run.saved.window = NULL;
        goto called;
    } else if (callee == ABSENT) {
        /* The call names a cell that a reload has forwarded, or a variable that is unbound. */
        callee = slot_get(&resolve_cell(called_cell(pc))->contents);
        if (UNLIKELY(callee == ABSENT)) {
            next = fail_unbound(entry, called_cell(pc));
            goto take_steps;
        }
        if (tail) {
            TAIL_CALL(0);
        }
        CALL(0);
    }
    open_window(self, callee, tail);
    next = call_saved_window(entry);
    goto take_steps;

called:
    if (tail) {
        RETURN(result);
    }
    store_call_result(fp, pc, result);
    DISPATCH();

call_inlined_primitive:
    POLL();
    SAVE();
    next = call_inlined_primitive(entry);

take_steps:
    if (next != STEP_RUN && !take_steps(entry, next)) {
        return next == STEP_WIPE_STACK ? WIPE_AND_RESUME : FAILED;
    }
    handlers = CHOOSE_HANDLERS();
    polled = cx->thread;
    self = entry->current;
    fp = self->run.saved.fp;
    pc = self->run.saved.pc;
    DISPATCH();
    /* clang-format on */
}

value interpret_on_wiped_stack(vm_entry *entry) {
    value result = WIPE_AND_RESUME;
    while (result == WIPE_AND_RESUME) {
        const saved_registers *saved = &entry->current->run.saved;
        sys_wipe_stack();
        result = interpret(entry, saved->fp, saved->pc);
    }
    return result;
}
