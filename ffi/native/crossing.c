/* The inline path of a foreign call, and the detours for the rest. */
#include "ffi/native/crossing.h"

#include "ffi/call/foreign-function.h"
#include "runtime/native/state/exits.h"
#include "runtime/vm/state/vm-thread.h"

/* What a call keeps on the C stack. */
typedef struct {
    foreign_call call;
    uintptr_t thread_pointer;
} crossing;
_Static_assert(sizeof(crossing) <= CROSSING_SIZE, "a crossing fits its room");

#define OWN(own, member) MEMBER_AT(STACK_REGISTER, -(own), crossing, member)

/* Otherwise each half is a detour. */
static bool is_inline(const compiler *c) {
    return ERRORS_HAVE_PLACE && c->machine->convention->has_thread_pointer;
}

/* ---- Going outside ---- */

static bool restore_errors_in_detour(machine_registers *registers,
                                     const void *data __attribute__((unused))) {
    const vm_thread *thread = thread_of(context_in(registers));
    os_errors_write(thread->errors, thread->foreign_errors);
    return true;
}

/* Only register 0 and TEMPORARY are free of arguments. */
static void emit_departure(compiler *c, int32_t own) {
    listing *out = &c->out;
    if (is_inline(c)) {
        emit_load(out, TEMPORARY, IN_THREAD(object));
        emit_load(out, 0, MEMBER_AT(TEMPORARY, 0, vm_thread, foreign_errors.number));
        emit_load(out, TEMPORARY, MEMBER_AT(TEMPORARY, 0, vm_thread, errors));
        emit_store(out, field_at(TEMPORARY, 0, sizeof(int)), in_register(0));
        emit_unary(out, MACHINE_THREAD_POINTER, TEMPORARY, 0);
        emit_store(out, OWN(own, thread_pointer), in_register(TEMPORARY));
    } else {
        emit_at_label(out, MACHINE_DETOUR, emit_handler(out, restore_errors_in_detour));
    }
    emit_store(out, OWN(own, call.caller), in_register(ACTIVATION_REGISTER));
    emit_binary(out, MACHINE_ADD, TEMPORARY, STACK_REGISTER, immediate(OWN(own, call).offset));
    emit_store(out, IN_ACTIVATION(state.foreign.call), in_register(TEMPORARY));
    emit_move(out, TEMPORARY, immediate(0));
    emit_access(out, MACHINE_STORE_RELEASE, TEMPORARY, IN_THREAD(managed));
}

/* ---- Coming back ---- */

static bool end_call_in_detour(machine_registers *registers,
                               const void *data __attribute__((unused))) {
    context *cx = context_in(registers);
    foreign_call *call = (foreign_call *)activation_in(registers)->state.foreign.call;
    call->is_light = true;
    const bool returned = end_foreign_call(cx, call);
    registers->general[THREAD_REGISTER] = (uintptr_t)cx->thread;
    return returned || leave_with(registers, FAILING);
}

/* Branches unless the same thread has come back, on its own stack, and has no request. Whatever
 * else may need attention is the work of a callback, and every entry changes the thread's
 * span_base. */
static void emit_quick_return(listing *out, int32_t own, machine_label slowly) {
    const machine_register entry = 1;
    emit_unary(out, MACHINE_THREAD_POINTER, TEMPORARY, 0);
    emit_branch_on_field(out, OWN(own, thread_pointer), IS_UNEQUAL, in_register(TEMPORARY), slowly);
    emit_load(out, entry, IN_ACTIVATION(entry));
    emit_branch_on_field(out, MEMBER_AT(entry, 0, vm_entry, on_fiber), IS_UNEQUAL, immediate(false),
                         slowly);
    emit_load(out, TEMPORARY, MEMBER_AT(entry, 0, vm_entry, span_base));
    emit_branch_on_field(out, IN_THREAD(span_base), IS_UNEQUAL, in_register(TEMPORARY), slowly);

    /* As foster_thread_enter_as. */
    emit_store(out, IN_THREAD(managed), immediate(FOSTER_MANAGED_LIGHT));
    emit_access(out, MACHINE_LOAD_ACQUIRE, TEMPORARY, IN_THREAD(request));
    emit_binary(out, MACHINE_AND, TEMPORARY, TEMPORARY, immediate(~FOSTER_REQUEST_ONLY_LIGHT));
    emit_branch(out, TEMPORARY, IS_UNEQUAL, immediate(0), slowly);
    emit_store(out, IN_ACTIVATION(state.foreign.call), immediate(0));
}

/* It stores errno only if that has changed, or each call would wait for the store of the last. */
static void emit_saving_of_errors(listing *out) {
    const machine_register thread = 1, saved = 2;
    const machine_place place = MEMBER_AT(thread, 0, vm_thread, foreign_errors.number);
    const machine_label changed = new_label(out);
    const machine_label done = new_label(out);
    emit_load(out, thread, IN_THREAD(object));
    emit_load(out, TEMPORARY, MEMBER_AT(thread, 0, vm_thread, errors));
    emit_load(out, TEMPORARY, field_at(TEMPORARY, 0, sizeof(int)));
    emit_load(out, saved, place);
    emit_branch(out, TEMPORARY, IS_UNEQUAL, in_register(saved), changed);
    emit_label(out, done);

    fragment *before = begin_labelled(out, SECTION_COLD, changed);
    emit_store(out, place, in_register(TEMPORARY));
    emit_jump(out, done);
    out->current = before;
}

static void emit_arrival(compiler *c, int32_t own) {
    listing *out = &c->out;
    const machine_label ending = emit_handler(out, end_call_in_detour);
    if (!is_inline(c)) {
        emit_at_label(out, MACHINE_DETOUR, ending);
        return;
    }
    const machine_label done = new_label(out);
    emit_quick_return(out, own, shared_detour_label(c, ending, done));
    emit_saving_of_errors(out);
    emit_label(out, done);
}

void emit_crossing(compiler *c, const void *address, int32_t own) {
    emit_departure(c, own);
    emit_move(&c->out, 0, immediate_word(address));
    emit_at_label(&c->out, MACHINE_CALL_C, 0);
    emit_arrival(c, own);
    note_call_of_c(c);
}
