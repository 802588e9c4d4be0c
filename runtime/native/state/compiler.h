/* The state of the compiler to machine code. It walks a procedure's bytecode in order, and tracks
 * for each slot of the frame what is known of its value and where that value is. A value stays in a
 * register, and a flonum or a C pointer stays unboxed (see boxing.h), until something needs it in
 * the frame.
 *
 * An inlined procedure's slots lie where its frame would, above the caller's. So a slot is named by
 * its distance from the frame register, which points to the outermost frame. */
#ifndef RUNTIME_NATIVE_STATE_COMPILER_H
#define RUNTIME_NATIVE_STATE_COMPILER_H

#include "runtime/bytecode/code.h"
#include "runtime/native/exit/detours.h"
#include "runtime/native/exit/routines.h"
#include "runtime/native/state/knowledge.h"
#include "runtime/native/state/listing.h"

typedef uint32_t slot_index;

/* A live slot's value is a constant, or is in a register, or is stored; or several of these. */
typedef struct {
    uint32_t identity;         /* slots with the same identity have the same value; 0 if dead */
    machine_register general;  /* has the tagged value, unless NO_MACHINE_REGISTER */
    machine_register floating; /* has the unboxed value, likewise */
    bool is_stored;            /* the frame has the tagged value */
    bool is_constant;
    value sample; /* the constant; or else what the value was while compiling, or NULL */
    knowledge known;
} slot_state;

static inline bool is_unboxed_pointer(const slot_state *slot) {
    return slot->identity != 0 && slot->known.type == TYPE_C_POINTER &&
           slot->floating != NO_MACHINE_REGISTER;
}

/* A top-level variable that has been checked to have the value that it had while compiling; or else
 * one that has been loaded, whose `contents` are then ABSENT. */
typedef struct {
    const void *cell;
    value contents;
    uint32_t identity; /* of the value that was loaded */
} checked_variable;

/* An element of C memory that has been checked to lie within its pointer's bounds. It is named by
 * the identities of the pointer and of the index, and its address is in a register that no slot
 * has. It is forgotten when that register is needed, and wherever paths meet. */
typedef struct {
    uint32_t pointer, index; /* 0 for no element, and for no index */
    machine_register address;
} checked_element;

enum { MOST_CHECKED_VARIABLES = 16 };

/* What holds at one point of the machine code. */
typedef struct {
    bool is_floating; /* need_floating has been called */
    bool is_polled;   /* this run of the procedure has polled */
    uint32_t work;    /* about how many instructions have run since the latest poll or call */
    uint32_t room;    /* this many slots are known to lie below the stack's limit */
    uint32_t checked_count;
    checked_variable checked[MOST_CHECKED_VARIABLES];
    checked_element element;
    uint32_t size; /* the slots from here up are dead */
    slot_state slots[];
} frame_state;

/* A *path* is a way that control may go, whose code is yet to be finished. */
typedef struct path {
    fragment *code;
    const frame_state *state;
    machine_label label; /* at the start of `code`, for a path from fork_path */
    bool is_cold;
    struct path *next;
} path;

typedef struct loop_header loop_header;
typedef struct loop_notes loop_notes;

/* The paths that return from an inlined procedure. */
typedef struct {
    path *single; /* with the result in its frame's first slot */
    path *spread; /* with multiple values in the slots after that */
} inlined_returns;

/* The procedure that is being compiled, or one that is inlined in it. */
typedef struct {
    const code *body;
    const clause *clause;
    slot_index base;
    unsigned depth;           /* of inlining; 0 for the procedure itself */
    bool hides_owner;         /* it, or a caller, has replaced the frame of the procedure itself */
    uint64_t key;             /* tells one inlining of the code from another */
    inlined_returns *returns; /* NULL if its returns leave the machine code */
    uint32_t received_count;  /* how many values its caller takes apart, or 0 */
    path **arrivals;          /* by site: the list of the paths that lead there */
    loop_header **headers;    /* by site: for a junction that has been compiled */
} compiled_frame;

/* A label that is to be published: at a junction, or as a way in. */
typedef struct publication {
    const void **word;
    machine_label label;
    struct publication *next;
} publication;

/* Where a call goes: to the address in a slot, or else to a label. */
typedef struct {
    bool is_label;
    uint32_t where;
} call_target;

/* The end of a call that is not a tail call, from where its arguments are in place. */
typedef struct {
    bool has_return_point; /* that has been published */
    bool is_emitted;       /* and so the other fields are set */
    call_target target;
    machine_label start;
    machine_label restored; /* where it goes on once the frame register has been restored */
} call_ending;

enum { MOST_SAMPLES = 128 };

/* The heap values that the compiler has looked at. Its own memory is not scanned, so this struct
 * lies on the C stack, and keeps them alive. */
typedef struct {
    value items[MOST_SAMPLES];
    size_t count;
} sample_roots;

/* A sample that the machine code refers to, and that must last as long as it does. */
typedef struct kept_value {
    value item;
    struct kept_value *next;
} kept_value;

typedef struct {
    /* The same in every pass. */
    context *cx;
    const back_end *machine;
    const vm_routines *routines;
    const code *owner;
    unsigned version;
    slot_index slot_limit; /* the slots that the machine code may use */
    arena *lasting_memory;
    sample_roots *samples;
    loop_notes *loops;
    bool assumes_nothing_in_loops;

    /* The results of this pass. */
    listing out;
    publication *publications;
    kept_value *kept;
    call_ending *call_endings; /* by site */
    bool needs_another_pass;
    bool wants_floating; /* the copy for C needs floating point, on a path that is not cold */

    /* Where the pass is. */
    const struct c_type *c_caller_type; /* in the copy of a clause that serves C; otherwise NULL */
    compiled_frame *frame;
    const site *site;
    unsigned seen; /* the feedback at the site, read once since other threads add to it */
    frame_state *state;
    bool is_reachable;      /* false once the current path has ended */
    bool is_cold;           /* the current path is seldom taken */
    bool is_between_frames; /* a call is moving the slots, so no exit could describe them */
    bool inlining_failed;   /* the inlined procedure does something that only a real frame can */
    uint32_t inlined_sites;
    uint32_t latest_identity;

    /* Masks of the registers that the current instruction uses, and when each was last used. */
    uint32_t pinned_general, pinned_floating;
    uint32_t general_use[MOST_REGISTERS], floating_use[MOST_REGISTERS], clock;

    /* Code and data that the whole procedure shares. */
    machine_label leave, onward, onward_way_in, return_to_interpreter, log_data, floating_data,
        sample_data, *ways_in;
    const exit_record *latest_exit;
    machine_label latest_exit_label;
} compiler;

/* Slots just past a frame, for an instruction's own use. A call keeps in them its callee, its rest
 * list and the address that it goes to. Other instructions keep constants and arguments. */
enum { SCRATCH_SLOTS = 3 };

static inline const unit *current_instruction(const compiler *c) {
    return c->frame->body->units + c->site->offset;
}

/* The slot of one of the current frame's registers. */
static inline slot_index slot_of(const compiler *c, unit bytecode_register) {
    return c->frame->base + bytecode_register;
}

static inline slot_index scratch_slot(const compiler *c) {
    return slot_of(c, c->frame->body->frame_size);
}

static inline slot_state *slot_at(const compiler *c, slot_index slot) {
    return &c->state->slots[slot];
}

static inline known_type type_at(const compiler *c, slot_index slot) {
    return slot_at(c, slot)->known.type;
}

static inline machine_place home_of_slot(slot_index slot) {
    return word_at(FRAME_REGISTER, (ptrdiff_t)(slot * sizeof(value)));
}

/* Of the outermost frame. */
static inline machine_place return_address_place(void) {
    return word_at(FRAME_REGISTER, -WINDOW_LINKAGE * (ptrdiff_t)sizeof(value));
}

#define IN_ACTIVATION(member) MEMBER_AT(ACTIVATION_REGISTER, 0, activation, member)
#define IN_THREAD(member) MEMBER_AT(THREAD_REGISTER, 0, foster_thread, member)

/* Zeroed memory that lasts for this pass. */
static inline void *take_memory(const compiler *c, size_t size) {
    return arena_take(c->out.memory, size);
}

#endif
