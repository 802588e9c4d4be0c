/* Machine code is entered, calls itself and C, takes detours and leaves, as machine.h says. Each
 * claim is made of the usual back end, and of the one for shadow stacks. */
/* internal */
#include "tests/native/machine.h"

#include "common/os/sanitizers.h"
#include "runtime/os/callers.h"

#include <pthread.h>
#include <string.h>

static const back_end *end;
static const char *variant;

static void claim(bool holds, const char *text) {
    tap_ok(holds, "%s: %s", variant, text);
}

/* What THREAD_REGISTER points at. */
static struct exchange {
    register_file before, after;
    uint8_t *addresses[2];
} shared;

#define AT(member) offsetof(struct exchange, member)

enum { START };

static test_program begin_program(void) {
    test_program p = {.end = end};
    label_here(&p);
    memset(&shared, 0, sizeof shared);
    shared.before = distinct_registers(end, 1);
    shared.before.general[ACTIVATION_REGISTER] = (uintptr_t)&variant;
    shared.before.general[THREAD_REGISTER] = (uintptr_t)&shared;
    return p;
}

static uintptr_t enter(const test_program *p, uintptr_t first) {
    return machine_enter(&end, &variant, &shared, address_of(p, START), first);
}

static uintptr_t run_once(test_program *p, uintptr_t first) {
    load_program(p);
    uintptr_t result = enter(p, first);
    free_program(p);
    return result;
}

static bool same_registers(const register_file *a, const register_file *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

static bool has_fixed_registers(const register_file *file) {
    return file->general[FRAME_REGISTER] == (uintptr_t)&end &&
           file->general[ACTIVATION_REGISTER] == (uintptr_t)&variant &&
           file->general[THREAD_REGISTER] == (uintptr_t)&shared;
}

/*** Entering and leaving */

static void test_entry(void) {
    test_program p = begin_program();
    emit_stores(&p, AT(after));
    emit_leave(&p, -7);
    claim(run_once(&p, 42) == (uintptr_t)-7, "LEAVE returns register 0");
    claim(shared.after.general[0] == 42 && has_fixed_registers(&shared.after),
          "the arguments arrive in their registers");
    uint64_t others = 0;
    for (unsigned r = 1; r <= TEMPORARY; r++) {
        others |= shared.after.general[r];
    }
    claim(others == 0, "the other registers are cleared");
}

/* More values than there are callee-saved registers live across the call. */
#define EACH_VALUE(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11)
#define READ_VALUE(n)             \
    uintptr_t word##n = words[n]; \
    double real##n = reals[n];
#define CHECK_VALUE(n) kept = kept && word##n == words[n] && real##n == reals[n];

__attribute__((noinline)) static bool keeps_values_of_c(const test_program *p) {
    static volatile uintptr_t words[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    static volatile double reals[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    EACH_VALUE(READ_VALUE)
    enter(p, 0);
    bool kept = true;
    EACH_VALUE(CHECK_VALUE)
    return kept;
}

static void test_callee_saved(void) {
    test_program p = begin_program();
    emit_loads(&p, AT(before));
    EMIT(&p, FLOAT_NEGATE, .d = 0, .a = 0); /* for the sake of any scratch register */
    EMIT(&p, LEAVE);
    load_program(&p);
    claim(keeps_values_of_c(&p), "the caller's registers are kept");
    free_program(&p);
}

/*** Calls within machine code */

/* Calls one WAY_IN, which tail-calls another, which returns through `r`. The calls go through `r`
 * too, unless they are direct. */
static bool call_keeps_registers(machine_register r, bool is_direct) {
    test_program p = begin_program();
    machine_label first = fresh_label(&p), second = fresh_label(&p);
    machine_register target = is_direct ? NONE : r;
    emit_loads(&p, AT(before));
    emit_word(&p, MACHINE_LOAD, r, AT(addresses[0]));
    EMIT(&p, CALL, .a = target, .label = first);
    machine_label back = label_here(&p);
    emit_stores(&p, AT(after));
    emit_leave(&p, 1);

    EMIT(&p, WAY_IN, .label = first);
    emit_word(&p, MACHINE_LOAD, r, AT(addresses[1]));
    EMIT(&p, TAIL_CALL, .a = target, .label = second);
    emit_leave(&p, 0);

    EMIT(&p, WAY_IN, .label = second);
    emit_word(&p, MACHINE_LOAD, r, AT(before.general) + r * sizeof(uint64_t));
    EMIT(&p, RETURN, .a = r);

    load_program(&p);
    shared.addresses[0] = address_of(&p, first);
    shared.addresses[1] = address_of(&p, second);
    shared.before.general[r] = (uintptr_t)address_of(&p, back);
    bool kept = enter(&p, 0) == 1 && same_registers(&shared.before, &shared.after);
    free_program(&p);
    return kept;
}

static void test_calls(void) {
    bool direct = true, indirect = true;
    for (unsigned r = 0; r <= TEMPORARY; r++) {
        if (!has_general(end, r)) {
            continue;
        }
        direct = direct && call_keeps_registers(r, true);
        indirect = indirect && call_keeps_registers(r, false);
    }
    claim(direct, "calls to a label, and returns, keep every register");
    claim(indirect, "so do calls through each register");
}

/*** Calls of C */

typedef uintptr_t c_function(uintptr_t, uintptr_t, uintptr_t);

static void emit_call_c(test_program *p, c_function *function) {
    EMIT(p, MOVE, .d = 0, .b = NONE, .number = (int64_t)(uintptr_t)function);
    EMIT(p, CALL_C);
}

__attribute__((noinline)) static uintptr_t stack_depth(uintptr_t a, uintptr_t b, uintptr_t c) {
    (void)a, (void)b, (void)c;
    return (uintptr_t)__builtin_frame_address(0);
}

/* The compiler takes it on trust that the stack is aligned. */
__attribute__((noinline)) static bool is_stack_aligned(void) {
    _Alignas(16) char local[16] = {0};
    char *volatile address = local;
    return (uintptr_t)address % 16 == 0;
}

static uintptr_t weigh(uintptr_t a, uintptr_t b, uintptr_t c) {
    return is_stack_aligned() ? a + 10 * b + 100 * c : 0;
}

static void test_call_c(void) {
    test_program p = begin_program();
    for (machine_register r = 1; r <= 3; r++) {
        EMIT(&p, MOVE, .d = r, .b = NONE, .number = r);
    }
    emit_call_c(&p, weigh);
    emit_stores(&p, AT(after));
    EMIT(&p, LEAVE);
    run_once(&p, 0);
    claim(shared.after.general[0] == 321, "CALL_C passes three arguments, on an aligned stack");
    claim(has_fixed_registers(&shared.after), "and keeps the fixed registers");
}

/* `weigh` leaves alone the callee-saved registers, in which the collector would find stale values.
 */
static void test_call_c_clears(void) {
#if defined(__x86_64__)
    test_program p = begin_program();
    emit_loads(&p, AT(before));
    emit_call_c(&p, weigh);
    emit_stores(&p, AT(after));
    EMIT(&p, LEAVE);
    run_once(&p, 0);
#ifdef _WIN32
    const unsigned first_callee_saved = 5;
#else
    const unsigned first_callee_saved = 7;
#endif
    bool is_stale = false;
    for (unsigned r = first_callee_saved; r < end->general_count; r++) {
        is_stale = is_stale || shared.after.general[r] == shared.before.general[r];
    }
    claim(!is_stale, "no callee-saved register holds its value through a CALL_C");
#endif
}

static void test_unmatched_calls(void) {
    test_program p = begin_program();
    machine_label callee = fresh_label(&p), tail = fresh_label(&p);
    emit_call_c(&p, stack_depth);
    emit_word(&p, MACHINE_STORE, 0, AT(after));
    EMIT(&p, CALL, .a = NONE, .label = callee);
    EMIT(&p, WAY_IN, .label = callee);
    EMIT(&p, TAIL_CALL, .a = NONE, .label = tail);
    EMIT(&p, WAY_IN, .label = tail);
    emit_call_c(&p, stack_depth);
    EMIT(&p, LEAVE);
    uintptr_t depth = run_once(&p, 0);
    claim(depth == shared.after.general[0], "calls that do not return leave the C stack as it was");
}

static uintptr_t reenter(uintptr_t program, uintptr_t depth, uintptr_t unused) {
    (void)unused;
    return depth == 0 ? 0 : enter((const test_program *)program, depth - 1);
}

static void test_reentry(void) {
    test_program p = begin_program();
    EMIT(&p, MOVE, .d = FRAME_REGISTER, .b = 0);
    EMIT(&p, MOVE, .d = 1, .b = NONE, .number = (int64_t)(uintptr_t)&p);
    EMIT(&p, MOVE, .d = 2, .b = 0);
    emit_call_c(&p, reenter);
    EMIT(&p, ADD, .d = 0, .a = 0, .b = FRAME_REGISTER);
    EMIT(&p, LEAVE);
    claim(run_once(&p, 100) == 5050, "C may enter machine code again");
}

/*** The C stack, and C's convention */

static void emit_move_stack(test_program *p, int64_t distance) {
    EMIT(p, ADD, .d = STACK_REGISTER, .a = STACK_REGISTER, .b = NONE, .number = distance);
}

static uintptr_t add_one(uintptr_t address, uintptr_t b, uintptr_t c) {
    (void)b, (void)c;
    return ++*(uint64_t *)address;
}

static void test_stack(void) {
    enum { ROOM = 64, SLOT = ROOM - 8 }; /* above any shadow space */
    test_program p = begin_program();
    emit_move_stack(&p, -ROOM);
    EMIT(&p, STORE, .d = 0, .a = STACK_REGISTER, .b = NONE, .width = 8, .offset = SLOT);
    EMIT(&p, ADD, .d = 1, .a = STACK_REGISTER, .b = NONE, .number = SLOT);
    emit_call_c(&p, add_one);
    EMIT(&p, LOAD, .d = 0, .a = STACK_REGISTER, .b = NONE, .width = 8, .offset = SLOT);
    EMIT(&p, LEAVE);
    load_program(&p);
    claim(enter(&p, 41) == 42, "machine code can lend C a place on the C stack");
    claim(keeps_values_of_c(&p), "LEAVE gives that room back");
    free_program(&p);
}

/* Both kinds of register run out, under each convention. The Nth argument is N. */
#define EACH_PAIR(X) \
    X(1, 2) X(3, 4) X(5, 6) X(7, 8) X(9, 10) X(11, 12) X(13, 14) X(15, 16) X(17, 18)
#define PARAMETERS(m, n) int64_t a##m, double a##n,
#define ARGUMENTS(m, n) m, n,
#define ARE_RIGHT(m, n) a##m == (m) && a##n == (n) &&
enum { ARGUMENT_COUNT = 19 };
typedef double of_both_kinds(EACH_PAIR(PARAMETERS) int64_t last);

static bool is_floating_argument(unsigned n) {
    return n % 2 == 0;
}

static uint64_t bits_of(double x) {
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static uint64_t argument_bits(unsigned n) {
    return is_floating_argument(n) ? bits_of(n) : n;
}

static double check_both_kinds(EACH_PAIR(PARAMETERS) int64_t last) {
    return EACH_PAIR(ARE_RIGHT) last == ARGUMENT_COUNT && is_stack_aligned() ? 0.5 : 0;
}

static void emit_argument(test_program *p, argument_location where, uint64_t bits) {
    EMIT(p, MOVE, .d = TEMPORARY, .b = NONE, .number = (int64_t)bits);
    if (where.holder == NONE) {
        EMIT(p, STORE, .d = TEMPORARY, .a = STACK_REGISTER, .b = NONE, .width = 8,
             .offset = (int32_t)where.offset);
    } else if (where.is_floating) {
        EMIT(p, FLOAT_FROM_BITS, .d = where.holder, .a = TEMPORARY);
    } else {
        EMIT(p, MOVE, .d = where.holder, .b = TEMPORARY);
    }
}

static void test_arguments(void) {
    test_program p = begin_program();
    argument_cursor used = {.convention = end->convention};
    emit_move_stack(&p, -256);
    for (unsigned n = 1; n <= ARGUMENT_COUNT; n++) {
        emit_argument(&p, next_argument(&used, is_floating_argument(n)), argument_bits(n));
    }
    EMIT(&p, MOVE, .d = 0, .b = NONE, .number = (int64_t)(uintptr_t)check_both_kinds);
    EMIT(&p, CALL_C);
    EMIT(&p, FLOAT_TO_BITS, .d = 0, .a = 0);
    EMIT(&p, LEAVE);
    claim(run_once(&p, 0) == bits_of(0.5),
          "C finds its arguments where next_argument puts them, and may return a double");
}

static uintptr_t read_thread_pointer(void) {
    test_program p = {.end = end};
    label_here(&p);
    EMIT(&p, THREAD_POINTER, .d = 0);
    EMIT(&p, LEAVE);
    return run_once(&p, 0);
}

static void *store_thread_pointer(void *place) {
    *(uintptr_t *)place = read_thread_pointer();
    return NULL;
}

static void test_thread_pointer(void) {
    if (!end->convention->has_thread_pointer) {
        return;
    }
    const uintptr_t own = read_thread_pointer();
    uintptr_t other = own;
    pthread_t thread;
    if (pthread_create(&thread, NULL, store_thread_pointer, &other) == 0) {
        pthread_join(thread, NULL);
    }
    claim(other != own && read_thread_pointer() == own, "THREAD_POINTER tells threads apart");
}

/*** Calls from C */

static c_receiver receiver;

/* Loads a C_ENTRY that goes to `receiver`, and gives its address. */
static uintptr_t load_c_entry(test_program *p) {
    const machine_label entry = fresh_label(p);
    EMIT(p, LEAVE);
    EMIT(p, C_ENTRY, .label = entry);
    EMIT(p, MOVE, .d = TEMPORARY, .b = NONE, .number = (int64_t)(uintptr_t)&receiver);
    EMIT(p, LOAD, .d = 0, .a = TEMPORARY, .b = NONE, .width = 8);
    EMIT(p, JUMP_TO, .a = 0);
    load_program(p);
    return (uintptr_t)address_of(p, entry);
}

/* How many of the arguments are right, leaving out the floating-point ones or not. */
static unsigned count_right(const received_arguments *arguments, bool only_words) {
    argument_cursor used = {.convention = end->convention};
    unsigned right = 0;
    for (unsigned n = 1; n <= ARGUMENT_COUNT; n++) {
        const argument_location where = next_argument(&used, is_floating_argument(n));
        if (!where.is_floating || !only_words) {
            const uintptr_t address =
                (uintptr_t)arguments + received_offset(end->convention, where);
            right += *(const uint64_t *)address == argument_bits(n);
        }
    }
    return right;
}

static uint64_t handle_all(const received_arguments *arguments, const c_receiver *self) {
    return self == &receiver && is_stack_aligned() ? bits_of(count_right(arguments, false)) : 0;
}

static uint64_t handle_words(const received_arguments *arguments, const c_receiver *self) {
    return self == &receiver && is_stack_aligned() ? count_right(arguments, true) : 0;
}

/* Clang's check of a function's type would read the bytes before the entry. */
IGNORES_FUNCTION_TYPES static void test_receiving(void) {
    typedef int64_t giving_word(EACH_PAIR(PARAMETERS) int64_t last);
    test_program p = begin_program();
    const uintptr_t entry = load_c_entry(&p);
    receiver = (c_receiver){end->convention->receive_all, handle_all};
    claim(((of_both_kinds *)entry)(EACH_PAIR(ARGUMENTS) ARGUMENT_COUNT) == ARGUMENT_COUNT,
          "a handler finds C's arguments at their received_offset, and may give a double");
    receiver = (c_receiver){end->convention->receive_words, handle_words};
    claim(((giving_word *)entry)(EACH_PAIR(ARGUMENTS) ARGUMENT_COUNT) == (ARGUMENT_COUNT + 1) / 2,
          "one for words finds those, and may give a word");
    free_program(&p);
}

/*** Detours */

typedef struct {
    detour_handler *handler;
    char text[5];
} detour_data;

/* The DATA lies behind a jump, so that code follows its odd size. */
static void emit_detour(test_program *p, const detour_data *data) {
    machine_label label = fresh_label(p), after = fresh_label(p);
    EMIT(p, DETOUR, .label = label);
    EMIT(p, JUMP, .label = after);
    EMIT(p, DATA, .label = label, .number = (int64_t)(uintptr_t)data,
         .offset = offsetof(detour_data, text) + sizeof data->text);
    EMIT(p, LABEL, .label = after);
}

static register_file seen, replacement;
static bool was_well_called, goes_on;

static bool replace_registers(machine_registers *registers, const void *data) {
    _Static_assert(sizeof(void *) < 8 || sizeof *registers == sizeof seen,
                   "the two have one layout where there is a back end");
    was_well_called = is_stack_aligned() && (uintptr_t)data % 8 == 0 &&
                      strcmp(((const detour_data *)data)->text, "data") == 0;
    memcpy(&seen, registers, sizeof seen);
    memcpy(registers, &replacement, sizeof replacement);
    return goes_on;
}

static uintptr_t run_detour(bool handler_result) {
    test_program p = begin_program();
    static const detour_data data = {replace_registers, "data"};
    replacement = distinct_registers(end, 50);
    replacement.general[THREAD_REGISTER] = (uintptr_t)&shared;
    goes_on = handler_result;
    emit_loads(&p, AT(before));
    emit_detour(&p, &data);
    emit_stores(&p, AT(after));
    emit_leave(&p, 1);
    return run_once(&p, 0);
}

static void test_detour(void) {
    claim(run_detour(true) == 1 && was_well_called, "a detour's handler gets its data");
    for (unsigned r = end->floating_count; r < TEMPORARY; r++) {
        seen.floating[r] = 0;
    }
    claim(same_registers(&seen, &shared.before), "and every register");
    claim(same_registers(&shared.after, &replacement), "and may change every register");
    uintptr_t result = run_detour(false);
    claim(result == replacement.general[0], "a handler that returns false leaves");
}

/*** Unwinding */

static os_caller callers[MOST_CALLERS];
static size_t caller_count;

static uintptr_t list_callers(uintptr_t a, uintptr_t b, uintptr_t c) {
    (void)a, (void)b, (void)c;
    caller_count = os_callers_within((foster_stack){.high = (void *)UINTPTR_MAX}, callers);
    return 0;
}

static bool list_callers_of_detour(machine_registers *registers, const void *data) {
    (void)registers, (void)data;
    return list_callers(0, 0, 0) == 0;
}

/* The unwinder must reach the same outermost frame as it does from C. */
static bool unwinds_through(test_program *p) {
    list_callers(0, 0, 0);
    const os_caller outermost = callers[caller_count - 1];
    caller_count = 0;
    EMIT(p, LEAVE);
    run_once(p, 0);
    size_t found = 0;
    for (size_t n = 0; n < caller_count; n++) {
        found += callers[n].function == (uintptr_t)machine_enter;
    }
    return found == 1 && callers[caller_count - 1].low == outermost.low &&
           callers[caller_count - 1].address == outermost.address;
}

static uint64_t list_callers_of_handler(const received_arguments *arguments,
                                        const c_receiver *self) {
    (void)arguments, (void)self;
    return list_callers(0, 0, 0);
}

IGNORES_FUNCTION_TYPES static bool unwinds_through_routine(void (*routine)(void)) {
    list_callers(0, 0, 0);
    const os_caller outermost = callers[caller_count - 1];
    test_program p = begin_program();
    receiver = (c_receiver){routine, list_callers_of_handler};
    caller_count = 0;
    ((void (*)(void))load_c_entry(&p))();
    free_program(&p);
    return caller_count > 0 && callers[caller_count - 1].low == outermost.low &&
           callers[caller_count - 1].address == outermost.address;
}

static void test_unwinding(void) {
    list_callers(0, 0, 0);
    if (caller_count == 0) {
        tap_skip("unwinding", "this system has no unwinder");
        return;
    }
    test_program p = begin_program();
    emit_loads(&p, AT(before));
    emit_call_c(&p, list_callers);
    claim(unwinds_through(&p), "the unwinder passes through a CALL_C");

    static const detour_data data = {list_callers_of_detour, ""};
    p = begin_program();
    emit_loads(&p, AT(before));
    emit_detour(&p, &data);
    claim(unwinds_through(&p), "and through a DETOUR");

    p = begin_program();
    emit_move_stack(&p, -256);
    emit_call_c(&p, list_callers);
    claim(unwinds_through(&p), "and past room on the C stack");
    claim(unwinds_through_routine(end->convention->receive_words) &&
              unwinds_through_routine(end->convention->receive_all),
          "and through the routines that receive a call from C");
}

static void test_variant(const back_end *chosen, const char *name) {
    end = chosen;
    variant = name;
    test_entry();
    test_callee_saved();
    test_calls();
    test_call_c();
    test_call_c_clears();
    test_unmatched_calls();
    test_reentry();
    test_stack();
    test_arguments();
    test_thread_pointer();
    test_receiving();
    test_detour();
    test_unwinding();
}

int main(void) {
    if (machine_back_end() == NULL) {
        tap_skip("calls", WHY_NO_BACK_END);
        return tap_done();
    }
    test_variant(machine_back_end(), "usual");
    test_variant(shadow_stack_back_end(), "for shadow stacks");
    return tap_done();
}
