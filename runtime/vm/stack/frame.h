/* The layout of a Scheme frame, and what a return address leads to. No other module knows these
 * details: the interpreter and the stack walkers use these functions, and gdb reads these
 * constants.
 *
 * A stack grows toward higher addresses. A frame's slots are the bytecode's registers:
 *
 *     fp[-1]    the return address, which points just past a call instruction
 *     fp[0]     the running closure
 *     fp[1]...  the arguments, then locals and temporaries
 *
 * A caller puts the callee and its arguments in a *window* of its own highest registers, and the
 * window becomes the callee's frame. So frames have no links: the last operands of the call
 * instruction, just before the return address, say how far below the caller's frame lies. */
#ifndef RUNTIME_VM_STACK_FRAME_H
#define RUNTIME_VM_STACK_FRAME_H

#include "runtime/vm/state/activation.h"

/* Indexes from a frame pointer. The last two exist only in a trap's frame; see push_trap_frame. */
enum {
    SLOT_PROCEDURE = 0,
    SLOT_FIRST_ARGUMENT = 1,
    SLOT_RETURN_ADDRESS = -WINDOW_LINKAGE,
    SLOT_TRAP_DISTANCE = -2,
    SLOT_TRAP_PC = -3
};

/* Indexes from a return address: the three operands that end every call instruction, which are
 * "ndb" in the notation of bytecode/opcode.h. */
enum { CALL_ARGUMENT_COUNT = -3, CALL_RESULT_REGISTER = -2, CALL_WINDOW_REGISTER = -1 };

/* A frame, and a place in its code. */
typedef struct {
    value *fp;
    const unit *pc;
} frame_position;

/* ---- Calls and returns ---- */

static inline size_t call_argument_count(const unit *return_address) {
    return return_address[CALL_ARGUMENT_COUNT];
}

/* The window of the call that the frame at `fp` is making. */
static inline value *call_window_of(value *fp, const unit *return_address) {
    return fp + return_address[CALL_WINDOW_REGISTER];
}

/* The cell that a call of a global variable names. */
static inline value called_cell(const unit *return_address) {
    return constant_at(return_address + CALL_ARGUMENT_COUNT - WORD_UNITS);
}

/* Gives the frame at `fp` the result of the call that it is making. */
static inline void store_call_result(value *fp, const unit *return_address, value result) {
    fp[return_address[CALL_RESULT_REGISTER]] = result;
}

/* The result that the frame at `fp` has been given for that call. */
static inline value call_result(const value *fp, const unit *return_address) {
    return fp[return_address[CALL_RESULT_REGISTER]];
}

/* Copies a frame's few slots, to a lower address or another array. Volatile, or the compiler would
 * call memmove. */
static inline void copy_slots(value *to, const volatile value *from, size_t count) {
    for (size_t i = 0; i < count; i++) {
        to[i] = from[i];
    }
}

/* The first argument of a frame or of a window. */
static inline value *arguments_of(value *frame_or_window) {
    return frame_or_window + SLOT_FIRST_ARGUMENT;
}

/* The slots that a window takes for its callee and `count` arguments. */
static inline size_t window_size(size_t count) {
    return SLOT_FIRST_ARGUMENT + count;
}

static inline const closure *running_closure(const value *fp) {
    return as_closure(fp[SLOT_PROCEDURE]);
}

static inline const unit *return_address_of(const value *fp) {
    return (const unit *)fp[SLOT_RETURN_ADDRESS];
}

static inline void set_return_address(value *fp, const unit *address) {
    fp[SLOT_RETURN_ADDRESS] = (value)address;
}

/* Stores `result` in the caller of the frame at `fp`, and gives the place at which that caller
 * resumes. */
static inline frame_position pop_frame(value *fp, value result) {
    const unit *pc = return_address_of(fp);
    value *caller = fp - pc[CALL_WINDOW_REGISTER];
    store_call_result(caller, pc, result);
    return (frame_position){caller, pc};
}

/* ---- Return addresses that follow no call ----
 * Each points into a stub that looks like the end of a call, so pop_frame needs no test for them.
 * A return to a stub leaves fp where it is, stores the result over the procedure, and then runs the
 * stub's opcode. */

enum { STUB_OPERANDS = -CALL_RESULT_REGISTER };
extern const unit underflow_stub[], retry_stub[];

/* The return address of a stack's lowest frame, which leads to OP_UNDERFLOW. */
#define UNDERFLOW_ADDRESS (&underflow_stub[STUB_OPERANDS])

/* The return address of a trap's frame, which leads to OP_RETRY. */
#define RETRY_ADDRESS (&retry_stub[STUB_OPERANDS])

/* The value that the frame at `fp` has returned to a stub. */
static inline value stub_result(const value *fp) {
    return fp[SLOT_PROCEDURE];
}

/* The lowest frame of a stack, or of a segment, that begins at `slots`. */
static inline value *lowest_frame(value *slots) {
    return slots - SLOT_RETURN_ADDRESS;
}

/* Makes a return from the lowest frame of the stack at `slots` an underflow. */
static inline void init_lowest_frame(value *slots) {
    set_return_address(lowest_frame(slots), UNDERFLOW_ADDRESS);
}

static inline bool is_lowest_frame(const value *fp) {
    return return_address_of(fp) == UNDERFLOW_ADDRESS;
}

/* A *trap* is a call that the VM makes on top of a frame that stopped in mid-instruction, to run an
 * error's handlers or another thread's thunk. No call instruction describes the stopped frame, so
 * the trap's frame records it, in this many slots below its own. */
enum { TRAP_SLOTS = -SLOT_TRAP_PC };

/* Begins a trap's frame above a stopped frame of `size` slots, and gives its frame pointer. */
static inline value *push_trap_frame(frame_position stopped, size_t size) {
    value *fp = stopped.fp + size + TRAP_SLOTS;
    fp[SLOT_TRAP_PC] = (value)stopped.pc;
    fp[SLOT_TRAP_DISTANCE] = make_fixnum(fp - stopped.fp);
    set_return_address(fp, RETRY_ADDRESS);
    return fp;
}

/* The frame and pc that had stopped when the trap whose frame is at `fp` began. */
static inline frame_position trapped_frame(value *fp) {
    return (frame_position){fp - fixnum_of(fp[SLOT_TRAP_DISTANCE]), (const unit *)fp[SLOT_TRAP_PC]};
}

/* Where to resume when the trap at `fp` returns: at the start of the instruction that stopped. */
static inline frame_position retry_position(value *fp) {
    const frame_position stopped = trapped_frame(fp);
    return (frame_position){stopped.fp, stopped.pc - 1};
}

/* A *launch frame* runs no code: it is only a place from which the VM makes a tail call. Its
 * procedure slot contains #f, and above that come a return address and the window. A launch frame
 * takes this many slots, counting the callee's but not those of the arguments. */
enum { LAUNCH_FRAME_SLOTS = 3 };

/* Makes the frame at `fp` a launch frame, and gives its window. */
static inline value *start_launch_frame(value *fp) {
    fp[SLOT_PROCEDURE] = FALSE_VALUE;
    return fp + LAUNCH_FRAME_SLOTS - SLOT_FIRST_ARGUMENT;
}

/* ---- Walking ---- */

/* Frames that capturing a continuation has moved to the heap, in the stack's layout. */
struct segment {
    resume_point below; /* where its lowest frame returns to */
    size_t depth;       /* the slots in all the segments below it */
    value slots[];
};

/* Identifies a resume point without keeping its segment alive: the complement of an address in that
 * segment. */
static inline uintptr_t resume_identity(resume_point point) {
    return ~((uintptr_t)point.segment + point.top);
}

/* A frame that is not running. */
typedef struct {
    value *fp;
    const unit *pc; /* a return address if `waiting`; otherwise past an instruction's opcode */
    size_t size;    /* the slots from `fp` up that belong to this frame, and not to its callee */
    bool waiting;   /* the frame has made a call, and waits for the result */
} frame;

/* The code that the frame at `fp` runs; NULL for a launch frame. */
static inline const code *code_of_frame(const value *fp) {
    /* The load is atomic because a crash report may walk frames while the collector prunes them. */
    const value procedure = __atomic_load_n(&fp[SLOT_PROCEDURE], __ATOMIC_RELAXED);
    if (is_closure(procedure)) {
        return as_closure(procedure)->code;
    }
    return is_object(procedure) ? as_code(procedure) : NULL;
}

/* An address within the frame's current instruction, for site_at. */
static inline const unit *instruction_of(const frame *which) {
    return which->pc - 1;
}

/* The start of the instruction that saved these registers. Do not use this once a call has begun,
 * because the saved pc is then the call's return address. */
static inline const unit *saved_instruction(const saved_registers *saved) {
    return saved->pc - 1;
}

/* Saves the call that the top frame is making, for a slow path to complete. The saved pc must be
 * that call's return address. */
static inline void open_window(activation *self, value callee, bool tail) {
    saved_registers *saved = &self->run.saved;
    saved->window = call_window_of(saved->fp, saved->pc);
    saved->count = call_argument_count(saved->pc);
    saved->tail = tail;
    saved->window[SLOT_PROCEDURE] = callee;
}

/* The callee in the activation's saved window; #f if no window is saved. */
static inline value saved_callee(const activation *self) {
    const value *window = self->run.saved.window;
    return window != NULL ? window[SLOT_PROCEDURE] : FALSE_VALUE;
}

/* The top frame of an activation that is running Scheme code. */
frame top_frame(const activation *self);

/* Finds the frame that the one at `fp` returns to. False, and `out` is left alone, for the lowest
 * frame of a stack or a segment. */
static inline bool find_caller(value *fp, frame *out) {
    const unit *pc = return_address_of(fp);
    if (pc == RETRY_ADDRESS) {
        const frame_position stopped = trapped_frame(fp);
        *out = (frame){stopped.fp, stopped.pc, (size_t)(fp - stopped.fp) - TRAP_SLOTS, false};
    } else if (pc != UNDERFLOW_ADDRESS) {
        const size_t distance = pc[CALL_WINDOW_REGISTER];
        *out = (frame){fp - distance, pc, distance - WINDOW_LINKAGE, true};
    }
    return pc != UNDERFLOW_ADDRESS;
}

/* The frame pointer that a callee of the resume point's frame would have. To get the resume point's
 * own frame, pass the result to find_caller. */
static inline value *resume_callee(resume_point point) {
    return (value *)point.segment->slots + point.top;
}

/* If the instruction that begins at `instruction` calls a primitive, gives the register at which
 * that call's window begins; otherwise NO_REGISTER. */
#define NO_REGISTER UINT32_MAX
uint32_t primitive_window_register(const unit *instruction);

/* ---- Liveness ---- */

typedef struct {
    const code *body; /* NULL for a launch frame, which has no live register */
    register_set live;
    uint32_t awaited; /* the register that the callee's result will go to, or NO_REGISTER */
} frame_liveness;

/* Looks up which of the frame's registers are live at its pc. */
static inline frame_liveness liveness_of(const frame *which) {
    const code *body = code_of_frame(which->fp);
    if (body == NULL) {
        return (frame_liveness){0};
    }
    if (which->waiting) {
        return (frame_liveness){body, site_beginning_at(body, which->pc)->live,
                                which->pc[CALL_RESULT_REGISTER]};
    }
    return (frame_liveness){body, site_at(body, instruction_of(which))->live, NO_REGISTER};
}

/* Whether a register below the frame's `size` has a value that its code may yet read. */
static inline bool is_live_register(const frame_liveness *liveness, uint32_t index) {
    return liveness->body != NULL && index != liveness->awaited &&
           is_live(liveness->body, liveness->live, index);
}

/* Clears the dead registers of `top` and of the frames that it returns to, down to the end of their
 * stack or segment. Once a frame has no further use for its closure, its first slot gets the code
 * object instead, so that the closure can be collected.
 *
 * Unless `visit` is NULL, it is called on each frame once that frame is pruned. If it returns
 * false, pruning stops, and the result is false. */
bool prune_frames(frame top, bool (*visit)(const frame *, void *data), void *data);

#endif
