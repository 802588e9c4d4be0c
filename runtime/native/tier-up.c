/* Runs the compiler's passes over a procedure, and installs the result. */
#include "runtime/native/tier-up.h"

#include "runtime/native/compile/callee.h"
#include "runtime/native/compile/clause.h"
#include "runtime/native/compile/convention.h"
#include "runtime/native/exit/versions.h"
#include "runtime/native/memory/code-memory.h"
#include "runtime/native/state/exits.h"
#include "runtime/native/state/layout.h"
#include "runtime/native/state/samples.h"
#include "runtime/value/vector.h"

#include <stdlib.h>

enum {
    /* A larger procedure stays in the interpreter. */
    MOST_SITES = 10000,
    LARGEST_FRAME = 1000,
    MOST_SITES_BY_REGISTERS = 1000000, /* their product, which the time of a pass follows */

    /* After this many passes, loops keep nothing that would need another. */
    MOST_OPTIMISTIC_PASSES = 10
};

/* What outlives a longjmp out of the passes. */
typedef struct {
    jmp_buf give_up;
    const vm_routines *routines;
    arena lasting, pass;
    sample_roots samples;
} workspace;

/* The first answer stands. A shadow stack may be turned off later, but code that was encoded for
 * one cannot call code that was not. */
static const back_end *chosen_back_end(void) {
    static const back_end *_Atomic chosen;
    const back_end *none = NULL;
    if (chosen == NULL) {
        atomic_compare_exchange_strong(&chosen, &none, machine_back_end());
    }
    return chosen;
}

static void emit_shared_code(compiler *c) {
    listing *out = &c->out;
    c->log_data = emit_handler(out, log_in_detour);
    c->floating_data = emit_handler(out, need_floating_in_detour);
    c->sample_data = emit_handler(out, sample_in_detour);
    emit_ways_out(c);
}

static void begin_clause(compiler *c, const clause *which, const struct c_type *c_caller_type) {
    c->frame = take_memory(c, sizeof(compiled_frame));
    *c->frame = (compiled_frame){.body = c->owner, .clause = which, .key = c_caller_type != NULL};
    c->site = first_site_of(c->owner, which);
    c->c_caller_type = c_caller_type;
    c->inlined_sites =
        c_caller_type != NULL ? 0 : c->inlined_sites; /* so both copies inline alike */
}

static void make_pass(compiler *c, value sample) {
    const code *body = c->owner;
    c->state = take_memory(c, sizeof(frame_state) + c->slot_limit * sizeof(slot_state));
    c->ways_in = take_memory(c, body->clause_count * sizeof(machine_label));
    for (uint32_t i = 0; i < body->clause_count; i++) {
        c->ways_in[i] = new_label(&c->out);
    }
    c->call_endings = take_memory(c, body->site_count * sizeof(call_ending));
    emit_shared_code(c);
    for (const clause *each = body->clauses; each < body->clauses + body->clause_count; each++) {
        begin_clause(c, each, NULL);
        compile_way_in(c, each, sample);
        compile_clause(c);
    }
    const struct c_type *c_caller_type = body->native.c_caller_type;
    if (c_caller_type != NULL) {
        begin_clause(c, body->clauses, c_caller_type);
        compile_way_in_from_c(c, sample);
        compile_clause(c);
    }
}

/* A vector of what the machine code must keep alive; #f for nothing; or FAILED. */
static value gather_kept(const compiler *c) {
    size_t count = 0;
    for (const kept_value *each = c->kept; each != NULL; each = each->next) {
        count++;
    }
    if (count == 0) {
        return FALSE_VALUE;
    }
    vector *made = with_header(
        foster_allocate(c->cx->thread, sizeof(vector) + count * sizeof(value)), KIND_VECTOR);
    for (const kept_value *each = c->kept; made != NULL && each != NULL; each = each->next) {
        made->items[made->length++] = each->item;
    }
    return object_value(made);
}

/* NATIVE_WARMING means that memory was short, which may pass. */
static native_stage install(const compiler *c) {
    bool *is_public = take_memory(c, c->out.label_count * sizeof(bool));
    for (const publication *each = c->publications; each != NULL; each = each->next) {
        is_public[each->label] = true;
    }
    const machine_program program = lay_out(&c->out, is_public);
    const value kept = gather_kept(c);
    machine_code encoded;
    if (kept == FAILED || !c->machine->encode(&program, &encoded)) {
        return kept == FAILED ? NATIVE_WARMING : NATIVE_REFUSED;
    }
    const uint8_t *start = install_machine_code(c->cx, c->owner, encoded.bytes, encoded.size, kept);
    native_state_of(c->owner)->required_before_rest = c->owner->clauses[0].required;
    native_state_of(c->owner)->wants_floating = c->wants_floating;
    for (const publication *each = c->publications; start != NULL && each != NULL;
         each = each->next) {
        __atomic_store_n(each->word, start + encoded.label_offsets[each->label], __ATOMIC_RELEASE);
    }
    free(encoded.bytes);
    free(encoded.label_offsets);
    return start != NULL ? NATIVE_COMPILED : NATIVE_WARMING;
}

__attribute__((noinline)) static native_stage compile_in(workspace *space, context *cx,
                                                         const code *body, value procedure) {
    loop_notes *loops = NULL;
    for (unsigned pass = 0;; pass++) {
        compiler c = {.cx = cx,
                      .machine = chosen_back_end(),
                      .routines = space->routines,
                      .owner = body,
                      .version = native_state_of(body)->version,
                      .slot_limit = slot_limit_of(body),
                      .lasting_memory = &space->lasting,
                      .samples = &space->samples,
                      .loops = loops,
                      .out = {.memory = &space->pass}};
        c.assumes_nothing_in_loops = pass >= MOST_OPTIMISTIC_PASSES || !may_guess(&c);
        make_pass(&c, sample_of(&c, procedure));
        if (!c.needs_another_pass) {
            return install(&c);
        }
        loops = c.loops;
        arena_clear(&space->pass);
    }
}

__attribute__((noinline)) static native_stage
compile_or_give_up(workspace *space, context *cx, const code *body, value procedure) {
    if (setjmp(space->give_up) != 0) {
        return NATIVE_REFUSED;
    }
    return compile_in(space, cx, body, procedure);
}

__attribute__((noinline)) static native_stage
compile(context *cx, const code *body, value procedure, const vm_routines *routines) {
    workspace space = {.routines = routines,
                       .lasting = {.give_up = &space.give_up},
                       .pass = {.give_up = &space.give_up}};
    const native_stage reached = compile_or_give_up(&space, cx, body, procedure);
    arena_clear(&space.pass);
    arena_clear(&space.lasting);
    return reached;
}

static bool can_compile(const code *body) {
    return chosen_back_end() != NULL && !is_executable_memory_refused() &&
           body->site_count <= MOST_SITES && body->frame_size <= LARGEST_FRAME &&
           body->site_count * body->frame_size <= MOST_SITES_BY_REGISTERS;
}

void warm_up(context *cx, const code *body, value procedure, const vm_routines *routines) {
    native_state *state = native_state_of(body);
    if (stage_of(body) == NATIVE_COMPILED) {
        /* The version has no code for this junction, since only a wrong guess leads here. */
        count_miss(body, state->version);
        return;
    }
    if (stage_of(body) != NATIVE_WARMING) {
        return;
    }
    if ((cx->world->settings.native == NATIVE_ALWAYS || is_hot(body)) &&
        begin_change(body, NATIVE_WARMING)) {
        const native_stage reached =
            can_compile(body) ? compile(cx, body, procedure, routines) : NATIVE_REFUSED;
        const bool has_tried_enough = reached == NATIVE_WARMING && state->version++ == LAST_VERSION;
        end_change(body, has_tried_enough ? NATIVE_REFUSED : reached);
    }
}
