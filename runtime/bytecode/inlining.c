/* Builds a code object's table of inlined calls, and finds which calls would have been tail calls.
 */
#include "runtime/bytecode/inlining.h"

#include "runtime/optimise/term.h"
#include "runtime/value/recursion.h"

static void mark_expression(frame_plan *plan, const node *form);

/* The body of a lambda that has a frame is marked when that frame begins. */
static void mark_inlined_body(frame_plan *plan, const node *lambda) {
    if (lambda != NULL && !annotation_of(lambda)->has_frame) {
        mark_tail_calls(plan, lambda);
    }
}

static void mark_expression(frame_plan *plan, const node *form) {
    plan->out.failed = plan->out.failed || !room_to_recurse(plan->out.cx);
    if (!may_go_on(&plan->out)) {
        return;
    }
    annotation_of(form)->is_tail = true;
    switch (form->type) {
    case NODE_CALL:
        mark_inlined_body(plan, inline_call_of(form).lambda);
        return;
    case NODE_IF:
    case NODE_COND:
        for (uint32_t i = 1; i < form->count; i += 2) {
            if (is_true(form->parts[i])) {
                mark_expression(plan, as_node(form->parts[i]));
            }
        }
        break;
    case NODE_LETREC:
        mark_inlined_body(plan,
                          is_loop_form(plan->variables, form) ? as_node(form->parts[1]) : NULL);
        break;
    case NODE_LET:
    case NODE_SEQUENCE:
    case NODE_AND:
        break;
    default:
        return;
    }
    mark_expression(plan, as_node(form->parts[form->count - 1]));
}

void mark_tail_calls(frame_plan *plan, const node *lambda) {
    if (plan->out.from_terms) {
        mark_expression(plan, as_node(lambda->parts[LAMBDA_BODY]));
    }
}

void begin_inlining(frame_plan *plan, const node *lambda, const node *call) {
    assembler *out = &plan->out;
    if (!out->from_terms || !annotation_of(lambda)->has_frame ||
        out->inlinings.count == MOST_INLININGS) {
        return;
    }
    const annotation *notes = annotation_of(lambda);
    inlining *made = allocate(out->cx, sizeof(inlining));
    if (made == NULL || !buffer_push(out->cx, &out->inlinings, (value)made)) {
        out->failed = true;
        return;
    }
    *made =
        (inlining){.lambda = notes->original,
                   .call = notes->caller != NULL ? notes->caller : annotation_of(call)->original,
                   .caller = out->inlining,
                   .is_tail = annotation_of(call)->is_tail};
    out->inlining = (inlining_number)out->inlinings.count;
    mark_tail_calls(plan, lambda);
}
