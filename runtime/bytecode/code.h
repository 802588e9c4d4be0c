/* Code objects, each with one procedure's bytecode, and the closures that run them. What a code
 * object's instructions do never changes once lowering has returned it, not even when its library
 * is reloaded. Only its feedback, its junctions and its `native` field are written later. */
#ifndef RUNTIME_BYTECODE_CODE_H
#define RUNTIME_BYTECODE_CODE_H

#include "runtime/bytecode/opcode.h"
#include "runtime/bytecode/register-set.h"
#include "runtime/code/node.h"
#include "runtime/value/heap.h"
#include "runtime/value/map.h"

/* Numbers the inlined calls of one code object from 1, outer ones before those inside them. 0
 * stands for the procedure itself. */
typedef uint16_t inlining_number;
#define MOST_INLININGS UINT16_MAX

/* A call that the optimiser has inlined, and that would otherwise have had a frame. */
typedef struct {
    const node *lambda; /* the procedure that was called */
    const node *call;   /* where, in the caller's portable form */
    inlining_number caller;
    bool is_tail; /* its frame would have replaced the caller's */
} inlining;

/* What is recorded for one instruction: the live registers, for scanning a frame that has stopped
 * there, and the place in the source. */
typedef struct {
    register_set live;  /* before it runs; includes register 0 while the closure is needed */
    const node *source; /* what it was lowered from; `source` or `inlinings` keeps this alive */
    uint32_t offset;    /* of the instruction, in units */
    inlining_number inlining;
    bool is_tail;   /* `source` is in tail position of that inlined call, or of the procedure */
    bool is_folded; /* `source` is a call, which the optimiser has replaced with its result */
} site;

/* An entry point of a procedure, with its arity. Only a case-lambda has several. */
typedef struct {
    uint32_t required;
    uint32_t offset;
    bool has_rest;
} clause;

/* A call whose argument count equals a code's `arity` starts at its first unit, with no clause to
 * choose and no rest list to build. No argument count equals NO_SIMPLE_ARITY, so code with this
 * `arity` never takes that shortcut. */
#define NO_SIMPLE_ARITY UINT32_MAX

/* A call of machine code picks its way in by the count of arguments. The last way in serves all the
 * greater counts too, and only for a count that equals the code's `arity`. */
enum { NATIVE_WAYS_IN = 8 };

static inline size_t way_in_index(size_t count) {
    return count < NATIVE_WAYS_IN ? count : NATIVE_WAYS_IN - 1;
}

/* Parameters that are 32 apart share a bit. */
static inline uint32_t parameter_bit(size_t index) {
    return UINT32_C(1) << index % 32;
}

/* What runtime/native/ keeps for a procedure. All zeroes until it first runs. */
typedef struct {
    const void *_Atomic ways_in[NATIVE_WAYS_IN]; /* NULL where there is no machine code */

    /* For a single clause with a rest parameter: the way in for a caller that has built the list.
     */
    const void *_Atomic way_in_with_rest;
    _Atomic uint32_t required_before_rest;

    /* For a callback's procedure: the C function type that it was first called with, which is set
     * once, and the way in that takes C's arguments for that type. */
    const struct c_type *_Atomic c_caller_type;
    const void *_Atomic way_in_from_c;
    _Atomic uint32_t null_parameters;          /* those that C has given NULL, by parameter_bit */
    _Atomic uint32_t null_parameters_compiled; /* those of them that the way in was compiled for */
    _Atomic bool wants_floating;               /* that way in is likely to call need_floating */

    struct call_sample *_Atomic call_samples; /* see call-samples.h */

    _Atomic uint16_t heat;   /* how often the interpreter has met a junction */
    _Atomic uint16_t misses; /* how often the current version has guessed wrong */
    _Atomic uint8_t version; /* how many versions have been discarded */
    _Atomic uint8_t stage;   /* a native_stage */
    bool had_lasted;         /* the latest discarded version was in use for a good while */
    uint32_t changed_at;     /* when the stage last changed, in milliseconds */
    _Atomic size_t size;     /* in bytes, of all the versions that have been installed */
    void *memory;            /* for runtime/native/memory/ */
} native_state;

typedef struct {
    object_header header;
    value name; /* directly after the header, where label_of reads it */
    native_state native;
    value source;                 /* the NODE_LAMBDA that it was lowered from */
    value captured;               /* a vector: the free variable in each slot of a closure */
    value self;                   /* the variable that names the closure itself, or #f */
    const map *boxed_or_constant; /* see captured-variables.h; shared with nested code */
    value constants;              /* a vector that keeps the values in the instructions alive */
    value variables;              /* a vector of notes, as in variable-notes.h; or #f */
    struct sandbox *sandbox;      /* that it runs in, as OP_IN_SANDBOX makes sure; or NULL */
    const site *sites;
    const inlining *const *inlinings; /* see inlining_of; NULL if there are none */
    const register_set *subsets;      /* for the sites' register sets; NULL for a narrow frame */
    const clause *clauses;
    uint32_t site_count, clause_count;
    uint32_t frame_size; /* in registers */
    uint32_t arity;      /* the first clause's, or NO_SIMPLE_ARITY if it has a rest parameter */
    unit units[];
} code;

/* A flat closure: each slot has a copy of a free variable's value, or its box. */
typedef struct {
    const code *code;
    value free[];
} closure;

static inline const code *as_code(value v) {
    return object_of(v);
}

static inline closure *as_closure(value v) {
    return untag_pointer(v, TAG_CLOSURE);
}

/* A new closure, or FAILED. The caller fills in its free variables. */
static inline value make_closure(context *cx, const code *body, size_t free_count) {
    closure *made = allocate(cx, sizeof(closure) + free_count * sizeof(value));
    if (UNLIKELY(made == NULL)) {
        return FAILED;
    }
    made->code = body;
    return tag_pointer(made, TAG_CLOSURE);
}

/* The first clause that takes that many arguments, or NULL. */
static inline const clause *clause_for(const code *body, size_t count) {
    for (const clause *each = body->clauses; each < body->clauses + body->clause_count; each++) {
        if (count == each->required || (count > each->required && each->has_rest)) {
            return each;
        }
    }
    return NULL;
}

/* The index of the site whose instruction contains the unit at `offset`. The sites are sorted by
 * offset. */
size_t site_index(const site *sites, size_t count, size_t offset);

/* The site of the instruction that contains `pc`. */
static inline const site *site_at(const code *body, const unit *pc) {
    return &body->sites[site_index(body->sites, body->site_count, (size_t)(pc - body->units))];
}

/* `number` must not be 0. */
static inline const inlining *inlining_of(const code *body, inlining_number number) {
    return body->inlinings[number - 1];
}

/* The NODE_LAMBDA of an inlined call, or for 0 that of the procedure itself. */
static inline const node *lambda_of(const code *body, inlining_number number) {
    return number != 0 ? inlining_of(body, number)->lambda : as_node(body->source);
}

/* The same, but quicker, for the address at which an instruction begins. */
static inline const site *site_beginning_at(const code *body, const unit *instruction) {
    const size_t index = near_site_at(instruction);
    return LIKELY(index < LAST_NEAR_SITE) ? &body->sites[index] : site_at(body, instruction);
}

/* Whether register `index` is in `live`, which is the set of one of this code's sites. */
static inline bool is_live(const code *body, register_set live, uint32_t index) {
    return set_has(body->subsets, set_width(body->frame_size), live, index);
}

#endif
