/* The C code that machine code turns to when it cannot go on by itself.
 *
 * Machine code keeps some of a frame's slots only in registers, and does not write the frames of
 * procedures that it has inlined. An *exit* describes all that at one place. From it a handler
 * completes the frames, so that they are what the interpreter would have at the same instruction.
 * Then the interpreter takes over, or the handler allocates and the machine code goes on. */
#ifndef RUNTIME_NATIVE_EXIT_DETOURS_H
#define RUNTIME_NATIVE_EXIT_DETOURS_H

#include "runtime/native/machine/machine.h"
#include "runtime/vm/state/entry.h"

/* What machine_enter returns:
 *
 *     RESUMING               the interpreter is to run the instruction at the saved pc
 *     FAILING                an exit's handler has stored a condition
 *     STEPPING               a routine (see routines.h) has left a step for the interpreter
 *     DECLINING              the way in from C cannot take these arguments, and has done nothing
 *     FAILED or CONTROLLING  a primitive has given that
 *     any other value        the frame at the saved fp returns it */
#define RESUMING CONSTANT(10)
#define FAILING CONSTANT(11)
#define STEPPING CONSTANT(12)
#define DECLINING CONSTANT(13)

/* The runtime's own constants are FAILED and those after it. */
static inline bool is_returned_value(value result) {
    return (bits_of(result) & UINT8_MAX) != TAG_IMMEDIATE || bits_of(result) < bits_of(FAILED);
}

/* A slot whose value is not in the frame. It is in one of the registers, or else is the constant.
 */
typedef struct {
    uint32_t slot;
    machine_register general, floating;
    union {
        value constant;
        const struct c_type *pointer_type; /* for `floating`: NULL if that has a flonum */
    };
} unstored_slot;

typedef struct {
    detour_handler *handler;
    const code *owner;       /* the procedure whose machine code this is */
    const unit *instruction; /* in the innermost frame, which may be an inlined procedure's */
    uint16_t base;           /* where that frame begins, in slots from the frame register */
    uint16_t count;          /* of `slots` */
    union {
        uint32_t size; /* the bytes for allocate_in_detour; the slots in use for leave_for_room */
        uint32_t parameter; /* the index of a callback's argument that is to be converted */
    };
    uint8_t version;
    uint8_t miss; /* the feedback to note; 0 if no guess has failed */

    /* For the handlers that make an object: where it goes, and what it is made from. */
    machine_register result, number;
    unstored_slot slots[];
} exit_record;

/* Each of these has an exit_record. The first two always leave; leave_for_room is for a procedure
 * that has just been called, and whose frame does not fit on the stack. */
detour_handler leave_to_interpreter, leave_for_room, allocate_in_detour, box_in_detour,
    box_pointer_in_detour;

/* These have no data of their own. The first logs the TEMPORARY register for the write barrier.
 * The last takes a sample for the profiler if one is due, at the place that a call of C has saved.
 */
detour_handler log_in_detour, need_floating_in_detour, sample_in_detour;

/* ---- For the writers of handlers ---- */

static inline activation *activation_in(const machine_registers *registers) {
    return (activation *)registers->general[ACTIVATION_REGISTER];
}

static inline context *context_in(const machine_registers *registers) {
    return &activation_in(registers)->entry->cx;
}

static inline bool leave_with(machine_registers *registers, value outcome) {
    registers->general[0] = bits_of(outcome);
    return false;
}

/* Writes the frames, and saves their place. False if a value could not be boxed. A safepoint. */
bool complete_frames(const machine_registers *registers, const exit_record *exit);

/* After an inlined tail call no frame refers to the running code's owner. So a handler that may
 * stop for a collection keeps it in its own C frame, and calls this once it is past that. */
static inline void keep_until_here(const code *owner) {
    __asm__ volatile("" : : "r"(owner) : "memory");
}

#endif
