/* Completes the frames at an exit, and serves machine code's slow paths. All this is light code. */
#include "runtime/native/exit/detours.h"

#include "runtime/bytecode/feedback.h"
#include "runtime/bytecode/junction.h"
#include "runtime/native/exit/versions.h"
#include "runtime/value/c-pointer.h"
#include "runtime/value/flonum.h"
#include "runtime/vm/inspect/sample.h"
#include "runtime/vm/stack/stack.h"

static void *unboxed_address(const machine_registers *registers, const unstored_slot *slot) {
    void *address;
    memcpy((void *)&address, &registers->floating[slot->floating], sizeof address);
    return address;
}

/* A value that needs a box gives #f for now, since the frame is not yet fit for a safepoint. An
 * address is logged before any safepoint, for the reason that allocate_c_pointer gives. */
static value unstored_value(const machine_registers *registers, const unstored_slot *slot) {
    if (slot->general != NO_MACHINE_REGISTER) {
        return (value)registers->general[slot->general];
    }
    if (slot->floating == NO_MACHINE_REGISTER) {
        return slot->constant;
    }
    if (slot->pointer_type != NULL) {
        log_pointer(unboxed_address(registers, slot));
        return FALSE_VALUE;
    }
    const value encoded = encode_flonum(registers->floating[slot->floating]);
    return is_immediate_flonum(encoded) ? encoded : FALSE_VALUE;
}

static value boxed_value(const machine_registers *registers, const unstored_slot *slot) {
    context *cx = context_in(registers);
    return slot->pointer_type != NULL
               ? object_value(
                     allocate_c_pointer(cx, slot->pointer_type, unboxed_address(registers, slot)))
               : make_flonum(cx, registers->floating[slot->floating]);
}

bool complete_frames(const machine_registers *registers, const exit_record *exit) {
    value *fp = (value *)registers->general[FRAME_REGISTER];
    const unstored_slot *const end = exit->slots + exit->count;
    for (const unstored_slot *each = exit->slots; each < end; each++) {
        fp[each->slot] = unstored_value(registers, each);
    }
    saved_registers *saved = &activation_in(registers)->run.saved;
    saved->fp = fp + exit->base;
    saved->pc = exit->instruction + 1;
    for (const unstored_slot *each = exit->slots; each < end; each++) {
        if (each->floating == NO_MACHINE_REGISTER || fp[each->slot] != FALSE_VALUE) {
            continue;
        }
        const value boxed = boxed_value(registers, each);
        if (boxed == FAILED) {
            return false;
        }
        for (const unstored_slot *alias = each; alias < end; alias++) {
            fp[alias->slot] = alias->floating == each->floating ? boxed : fp[alias->slot];
        }
    }
    return true;
}

/* A junction is skipped, or it would lead straight back to the guess that has failed. */
static bool resume_at(machine_registers *registers, const unit *instruction) {
    activation_in(registers)->run.saved.pc =
        is_junction(instruction) ? instruction + JUNCTION_UNITS : instruction;
    return leave_with(registers, RESUMING);
}

/* The interpreter takes it that a frame lies below the limit, so room is made for all that the
 * machine code may have had. */
bool leave_to_interpreter(machine_registers *registers, const void *data) {
    const exit_record *exit = data;
    const code *owner = exit->owner;
    activation *self = activation_in(registers);
    const saved_registers *saved = &self->run.saved;
    if (!complete_frames(registers, exit) ||
        !stack_reserve(context_in(registers), self, saved->fp - exit->base,
                       owner->frame_size + STACK_SLACK)) {
        return leave_with(registers, FAILING);
    }
    if (exit->miss != 0) {
        note_feedback(exit->instruction,
                      exit->miss | feedback_for_instruction(saved->fp, exit->instruction));
        count_miss(owner, exit->version);
    }
    keep_until_here(owner);
    return resume_at(registers, exit->instruction);
}

/* While the stack grows, an empty window just past the arguments tells the collector where the
 * frame ends. If it cannot grow, the call has not begun, and so the error is the caller's. */
bool leave_for_room(machine_registers *registers, const void *data) {
    const exit_record *exit = data;
    activation *self = activation_in(registers);
    saved_registers *saved = &self->run.saved;
    complete_frames(registers, exit); /* no argument is unboxed, so this cannot fail */
    saved->window = saved->fp + exit->size + WINDOW_LINKAGE;
    saved->window[SLOT_PROCEDURE] = FALSE_VALUE;
    saved->count = 0;
    const bool has_room =
        stack_reserve(context_in(registers), self, saved->fp, exit->owner->frame_size);
    saved->window = NULL;
    if (!has_room) {
        start_launch_frame(saved->fp);
        return leave_with(registers, FAILING);
    }
    return resume_at(registers, exit->instruction);
}

bool allocate_in_detour(machine_registers *registers, const void *data) {
    const exit_record *exit = data;
    const code *owner = exit->owner;
    void *made =
        complete_frames(registers, exit) ? allocate(context_in(registers), exit->size) : NULL;
    keep_until_here(owner);
    registers->general[exit->result] = (uintptr_t)made;
    return made != NULL || leave_with(registers, FAILING);
}

bool box_in_detour(machine_registers *registers, const void *data) {
    const exit_record *exit = data;
    const code *owner = exit->owner;
    context *cx = context_in(registers);
    const bool may_stop = cx->thread->pointer_free[sizeof(boxed_flonum) / FOSTER_GRANULE] == NULL;
    const value made = !may_stop || complete_frames(registers, exit)
                           ? make_flonum(cx, registers->floating[exit->number])
                           : FAILED;
    keep_until_here(owner);
    registers->general[exit->result] = bits_of(made);
    return made != FAILED || leave_with(registers, FAILING);
}

/* Completing the frames boxes the pointer. A collection may then have cleared its slot, if the
 * instruction does not need that, so this makes the object that the machine code goes on with. */
bool box_pointer_in_detour(machine_registers *registers, const void *data) {
    const exit_record *exit = data;
    const code *owner = exit->owner;
    const unstored_slot *slot = exit->slots;
    while (slot->floating != exit->number) {
        slot++;
    }
    const value made = complete_frames(registers, exit) ? boxed_value(registers, slot) : FAILED;
    keep_until_here(owner);
    registers->general[exit->result] = bits_of(made);
    return made != FAILED || leave_with(registers, FAILING);
}

bool log_in_detour(machine_registers *registers, const void *data __attribute__((unused))) {
    log_slots((const value *)&registers->general[TEMPORARY], 1);
    return true;
}

bool need_floating_in_detour(machine_registers *registers,
                             const void *data __attribute__((unused))) {
    need_floating(activation_in(registers));
    return true;
}

bool sample_in_detour(machine_registers *registers, const void *data __attribute__((unused))) {
    vm_entry *entry = activation_in(registers)->entry;
    if (is_sample_due(entry->thread)) {
        take_sample(entry);
    }
    return true;
}
