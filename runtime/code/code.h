/* Code objects, which hold a procedure's bytecode, and closures over them. */
#ifndef RUNTIME_CODE_CODE_H
#define RUNTIME_CODE_CODE_H

#include "runtime/code/node.h"
#include "runtime/code/opcode.h"
#include "runtime/code/register-set.h"
#include "runtime/value/heap.h"
#include "runtime/value/map.h"

/* What is known of one instruction. */
typedef struct {
    register_set live;  /* on entering it; register 0 stands for the closure's free variables */
    const node *source; /* the code's portable form keeps it alive */
    uint32_t offset;
} site;

/* One way to call a procedure. Only a case-lambda has several. */
typedef struct {
    uint32_t required;
    uint32_t offset;
    bool has_rest;
} clause;

#define NO_SIMPLE_ARITY UINT32_MAX

typedef struct {
    object_header header;
    value name;
    value source;       /* the NODE_LAMBDA that it was lowered from */
    value captured;     /* a vector: the variable that each slot of a closure holds */
    value self;         /* the variable that names the closure itself, or #f */
    const map *settled; /* see capture.h; the code that is lowered together shares it */
    value constants;    /* a vector that keeps alive what the instructions name */
    value variables;    /* a vector of notes, as in variables.h; or #f for none */
    const site *sites;
    const register_set *subsets; /* of the sites' sets; NULL for a narrow frame */
    const clause *clauses;
    uint32_t site_count, clause_count;
    uint32_t frame_size; /* in registers */
    uint32_t arity;      /* the argument count that enters at the first unit with nothing to do */
    unit units[];
} code;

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

/* Its free variables are for the caller to fill in. */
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

/* The index, among sites in order, of the instruction that holds the unit at `offset`. */
size_t site_index(const site *sites, size_t count, size_t offset);

static inline const site *site_at(const code *body, const unit *pc) {
    return &body->sites[site_index(body->sites, body->site_count, (size_t)(pc - body->units))];
}

/* For a site's set, and a register of the frame. */
static inline bool is_live(const code *body, register_set live, uint32_t index) {
    return set_has(body->subsets, set_width(body->frame_size), live, index);
}

#endif
