/* Compiles a callee's bytecode in the place of its call. */
#include "runtime/native/compile/inlining.h"

#include "runtime/native/compile/convention.h"
#include "runtime/native/compile/values.h"
#include "runtime/native/state/checks.h"
#include "runtime/native/state/conform.h"
#include "runtime/native/state/paths.h"
#include "runtime/native/state/slots.h"
#include "runtime/value/mix.h"
#include "runtime/vm/stack/frame.h"

enum {
    LARGEST_INLINED_CLAUSE = 80, /* in instructions, as is the next */
    MOST_INLINED = 1500,         /* in one procedure, failed attempts included */
    DEEPEST_INLINING = 4
};

static uint32_t length_of_clause(const code *body, const clause *which) {
    const site *end = which + 1 < body->clauses + body->clause_count
                          ? first_site_of(body, which + 1)
                          : body->sites + body->site_count;
    return (uint32_t)(end - first_site_of(body, which));
}

static bool may_inline(const compiler *c, const operation *call, const code *body,
                       const clause *chosen) {
    const slot_index base = call->is_tail ? c->frame->base : call->window;
    return body != c->frame->body && body != c->owner && c->frame->depth < DEEPEST_INLINING &&
           length_of_clause(body, chosen) <= LARGEST_INLINED_CLAUSE &&
           c->inlined_sites < MOST_INLINED &&
           base + body->frame_size + SCRATCH_SLOTS <= c->slot_limit;
}

static void enter_inlined_frame(compiler *c, const operation *call, uint32_t count) {
    drop_slots(c, argument_slot(call, count), UINT32_MAX);
    if (call->is_tail) {
        move_window_down(c, call, count);
        return;
    }
    const slot_index base = c->frame->base;
    for (slot_index i = base + SLOT_FIRST_ARGUMENT; i < call->window; i++) {
        if (i == call->result || !is_live(c->frame->body, c->site[1].live, i - base)) {
            drop_slots(c, i, i + 1);
        }
    }
    define_address(c, call->window + SLOT_RETURN_ADDRESS, call->return_address);
}

static void compile_inlined(compiler *c, const operation *call, const expected_callee *target,
                            const clause *chosen, clause_compiler *compile_clause,
                            inlined_returns *returns) {
    compiled_frame *const caller = c->frame;
    const site *const call_site = c->site;
    compiled_frame inlined = {.body = target->body,
                              .clause = chosen,
                              .base = call->is_tail ? caller->base : call->window,
                              .depth = caller->depth + 1,
                              .hides_owner =
                                  caller->hides_owner || (call->is_tail && caller->returns == NULL),
                              .key = mix(caller->key, (uintptr_t)call->return_address),
                              .returns = call->is_tail ? caller->returns : returns,
                              .received_count = call->received_count};
    poll_after_work(c); /* or the profiler would charge that work to the callee */
    check_callee(c, target);
    build_rest_list(c, call, chosen);
    enter_inlined_frame(c, call, fill_window(c, call, target, chosen, true));
    c->frame = &inlined;
    compile_clause(c);
    c->frame = caller;
    c->site = call_site;
}

static void finish_inlined(compiler *c, const operation *call, const inlined_returns *returns) {
    for (const path *each = returns->single; each != NULL; each = each->next) {
        resume_path(c, each);
        copy_slot(c, call->result, call->window);
        go_to_next_site(c);
    }
    for (const path *each = returns->spread; each != NULL; each = each->next) {
        resume_path(c, each);
        receive_spread_values(c, call);
    }
}

/* If the current frame is itself inlined, a failure is its failure too, and the outermost attempt
 * is the one that goes back. */
bool try_inlining(compiler *c, const operation *call, const expected_callee *target,
                  const clause *chosen, clause_compiler *compile_clause) {
    if (!may_inline(c, call, target->body, chosen) || !can_check(c, target)) {
        return false;
    }
    const listing_mark mark = mark_listing(&c->out);
    const frame_state *before = copy_state(c);
    kept_value *const kept = c->kept;
    const bool needed_pass = c->needs_another_pass, was_cold = c->is_cold;
    inlined_returns returns = {0};
    c->inlined_sites += length_of_clause(target->body, chosen);
    compile_inlined(c, call, target, chosen, compile_clause, &returns);
    if (!c->inlining_failed) {
        finish_inlined(c, call, &returns);
        return true;
    }
    if (c->frame->depth > 0) {
        return true;
    }
    restore_listing(&c->out, mark);
    restore_state(c, before);
    c->kept = kept;
    c->latest_exit = NULL;
    c->needs_another_pass = needed_pass;
    c->is_cold = was_cold;
    c->is_reachable = true;
    c->inlining_failed = false;
    return false;
}
