/* Walks the portable form, or the optimiser's terms, once, and emits register code for it.
 * Generation is destination-driven: lower_to compiles an expression for its value, and is told
 * where that goes; lower_branch compiles one as a test, and is told where to jump. */
#include "runtime/bytecode/codegen.h"

#include "runtime/bytecode/captured-variables.h"
#include "runtime/bytecode/frame-plan.h"
#include "runtime/bytecode/inlining.h"
#include "runtime/bytecode/intrinsic.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/recursion.h"
#include "runtime/value/sandbox.h"
#include "runtime/value/vector.h"

/* Where an expression's value goes: DISCARD, RETURN, RECEIVE or a register. The register is written
 * only after everything else is read, so the expression may use its old value. */
typedef uint32_t target;
#define DISCARD UINT32_MAX
#define RETURN (UINT32_MAX - 1)
#define RECEIVE (UINT32_MAX - 2) /* the plan's `receiver` takes the values apart */

/* The variables of a let-values. */
struct value_receiver {
    const node *call; /* with `inlining`, the place of the error for a wrong count of values */
    inlining_number inlining;
    uint32_t first, count; /* their registers */
};

/* Where the value of a call/cc goes. */
struct escape_point {
    target to;
    const value_receiver *receiver;
    label end;
};

enum {
    LONGEST_INLINED_MEMBER_LIST = 32,
    MOST_OPERANDS = 3, /* of an inlined primitive */
    MOST_RECEIVED = 16 /* the values that each branch of a producer may take apart for itself */
};

static void lower_to(frame_plan *plan, value expression, target to);
static void lower_branch(frame_plan *plan, value expression, bool when, label *destination);
static void branch_in_scope(frame_plan *plan, const node *form, bool when, label *destination);
static value lower_procedure(const frame_plan *outer, value lambda, value self);

/* ---- Targets and operands ---- */

/* The register in which to compute a target's value: the target itself, or a new one. */
static uint32_t register_for(frame_plan *plan, target to) {
    return to == DISCARD || to == RETURN || to == RECEIVE ? take_registers(plan, 1) : to;
}

static void take_values_apart(frame_plan *plan, const value_receiver *receiver, uint32_t values) {
    const inlining_number producer = plan->out.inlining;
    plan->out.inlining = receiver->inlining;
    EMIT(&plan->out, receiver->call, OP_CHECK_VALUES, values, receiver->count);
    for (uint32_t i = 0; i < receiver->count && may_go_on(&plan->out); i++) {
        EMIT(&plan->out, receiver->call, OP_VALUE, receiver->first + i, values, i);
    }
    plan->out.inlining = producer;
}

/* Emits code that sends the value in the register `location` to the target. */
static void deliver(frame_plan *plan, const node *source, uint32_t location, target to) {
    if (to == RETURN) {
        EMIT(&plan->out, source, OP_RETURN, location);
    } else if (to == RECEIVE) {
        take_values_apart(plan, plan->receiver, location);
    } else if (to != DISCARD) {
        emit_move(plan, source, to, location);
    }
}

static void deliver_constant(frame_plan *plan, const node *source, value constant, target to) {
    if (to != DISCARD) {
        const uint32_t location = register_for(plan, to);
        EMIT(&plan->out, source, OP_CONSTANT, location, bits_of(constant));
        deliver(plan, source, location, to);
    }
}

/* The expression's value if that is known now, and otherwise ABSENT. */
static value constant_of(const frame_plan *plan, value expression) {
    const node *form = as_node(expression);
    return form->type == NODE_LOCAL ? facts_of(plan->variables, form->parts[0])->constant
                                    : known_value(expression);
}

/* A known value, as this code's environment is to see it. */
static value specialised(frame_plan *plan, value known) {
    primitive_specialiser *specialise =
        is_kind(known, KIND_PRIMITIVE) ? as_primitive(known)->definition->specialise : NULL;
    if (specialise == NULL || !is_true(plan->home)) {
        return known;
    }
    const value made = specialise(plan->out.cx, known, plan->home);
    plan->out.failed = plan->out.failed || made == FAILED;
    return made != FAILED ? made : known;
}

/* Emits code to evaluate the expression, and returns the register that has its value. For an
 * unboxed variable of this frame, that is the variable's own register. Otherwise it is a new
 * register. */
static uint32_t lower_operand(frame_plan *plan, value expression) {
    const node *form = as_node(expression);
    if (form->type == NODE_LOCAL) {
        const variable_facts *facts = facts_of(plan->variables, form->parts[0]);
        if (!facts->boxed && facts->constant == ABSENT &&
            is_register(capture_of(plan, form->parts[0]))) {
            return capture_of(plan, form->parts[0]);
        }
    }
    const uint32_t location = take_registers(plan, 1);
    lower_to(plan, expression, location);
    return location;
}

/* ---- Variables ---- */

static void lower_local(frame_plan *plan, const node *form, target to) {
    const value variable = form->parts[0];
    if (to == DISCARD && !facts_of(plan->variables, variable)->boxed) {
        capture_of(plan, variable); /* an image of the closure will want it all the same */
        return;
    }
    const uint32_t spare = register_for(plan, to);
    uint32_t location = load_variable(plan, form, variable, spare);
    if (facts_of(plan->variables, variable)->boxed) {
        EMIT(&plan->out, form, OP_UNBOX, spare, location, bits_of(as_node(variable)->parts[0]));
        location = spare;
    }
    deliver(plan, form, location, to);
}

static void lower_global(frame_plan *plan, const node *form, target to) {
    const uint32_t location = register_for(plan, to);
    EMIT(&plan->out, form, OP_GLOBAL, location, bits_of(form->parts[0]));
    deliver(plan, form, location, to);
}

static void lower_assignment(frame_plan *plan, const node *form, target to) {
    const uint32_t contents = lower_operand(plan, form->parts[1]);
    if (form->type == NODE_SET_LOCAL) {
        const uint32_t box = load_variable(plan, form, form->parts[0], take_registers(plan, 1));
        EMIT(&plan->out, form, OP_SET_BOX, box, contents);
    } else {
        EMIT(&plan->out, form, form->type == NODE_DEFINE ? OP_DEFINE : OP_SET_GLOBAL, contents,
             bits_of(form->parts[0]));
    }
    deliver_constant(plan, form, UNSPECIFIED, to);
}

/* ---- Inlined primitives ---- */

static bool is_test(const intrinsic *row) {
    return row->shape >= INTRINSIC_TEST && row->shape != INTRINSIC_MEMBER;
}

/* The variant of a test opcode that jumps if the outcome is `when`. */
static opcode with_sense(opcode test, bool when) {
    return when ? test : (opcode)(test + 1);
}

/* Emits the instruction for the call's primitive. `first` is the register of the first operand, and
 * `rest` are the expressions of the others; a small fixnum becomes an immediate if the intrinsic
 * has an opcode for that. A test jumps to `destination` if its outcome is `when`. For any other
 * intrinsic, `destination` is NULL, and the instruction writes the register `result` unless that is
 * DISCARD. */
static void emit_intrinsic(frame_plan *plan, const node *call, const intrinsic *row, uint32_t first,
                           const value *rest, target result, bool when, label *destination) {
    operand operands[MOST_OPERANDS + 1];
    size_t count = 0;
    opcode op = row->op;
    if (result != DISCARD) {
        operands[count++] = result;
    }
    operands[count++] = first;
    for (uint32_t i = 0; i + 1 < row->arity; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the table bounds the arity */
        const value constant = constant_of(plan, rest[i]);
        const bool small = row->small_op != row->op && is_small(constant);
        op = small ? row->small_op : op;
        operands[count++] = small ? bits_of(constant) : lower_operand(plan, rest[i]);
    }
    if (destination != NULL) {
        op = with_sense(op, when);
        operands[count] = (operand)destination;
    }
    emit_operands(&plan->out, call, op, operands);
    plan->out.failed =
        plan->out.failed || !note_inlined_primitive(plan->out.cx, op, known_value(call->parts[0]));
}

/* Compiles a call of an intrinsic that is not a test. */
static void lower_computation(frame_plan *plan, const node *call, const intrinsic *row, target to) {
    value operands[MOST_OPERANDS] = {call->parts[1], row->arity > 1 ? call->parts[2] : FALSE_VALUE,
                                     row->arity > 2 ? call->parts[3] : FALSE_VALUE};
    if (row->shape == INTRINSIC_COMMUTES && is_small(constant_of(plan, operands[0]))) {
        operands[0] = call->parts[2];
        operands[1] = call->parts[1];
    }
    uint32_t first = lower_operand(plan, operands[0]);
    if (row->shape == INTRINSIC_EFFECT) {
        emit_intrinsic(plan, call, row, first, &operands[1], DISCARD, true, NULL);
        deliver_constant(plan, call, UNSPECIFIED, to);
        return;
    }
    const uint32_t result = register_for(plan, to);
    const uint32_t partial = call->count - 1 > row->arity ? take_registers(plan, 1) : result;
    const uint32_t top = plan->top;
    for (uint32_t next = 1 + row->arity; next < call->count && may_go_on(&plan->out); next++) {
        emit_intrinsic(plan, call, row, first, &operands[1], partial, true, NULL);
        first = partial;
        operands[1] = call->parts[next];
        plan->top = top;
    }
    emit_intrinsic(plan, call, row, first, &operands[1], result, true, NULL);
    deliver(plan, call, result, to);
}

static void branch_on_constant(frame_plan *plan, const node *call, value expression, value constant,
                               bool when, label *destination) {
    const uint32_t location = lower_operand(plan, expression);
    EMIT(&plan->out, call, with_sense(OP_IF_CONSTANT, when), location, bits_of(constant),
         (operand)destination);
}

/* Compiles a test by memq or memv as a series of comparisons. The list must be a short constant
 * whose members can be compared by eq?. Otherwise this returns false, and emits nothing. */
static bool branch_on_member(frame_plan *plan, const node *call, bool when, label *destination) {
    value members[LONGEST_INLINED_MEMBER_LIST];
    size_t count = 0;
    value rest = known_value(call->parts[2]);
    for (; is_pair(rest) && count < COUNT_OF(members); rest = cdr(rest)) {
        members[count] = car(rest);
        if (!has_identity(members[count++])) {
            return false;
        }
    }
    if (rest != NIL || count == 0) {
        return false;
    }
    label found = NEW_LABEL;
    const uint32_t key = lower_operand(plan, call->parts[1]);
    for (size_t i = 0; i + 1 < count; i++) {
        EMIT(&plan->out, call, OP_IF_CONSTANT, key, bits_of(members[i]),
             (operand)(when ? destination : &found));
    }
    EMIT(&plan->out, call, with_sense(OP_IF_CONSTANT, when), key, bits_of(members[count - 1]),
         (operand)destination);
    place_label(&plan->out, &found);
    return true;
}

/* Compiles a call as a conditional jump. The callee must be an intrinsic that is a test. Otherwise
 * this returns false, and emits nothing. */
static bool branch_on_intrinsic(frame_plan *plan, const node *call, bool when, label *destination) {
    const intrinsic *row = intrinsic_of(call);
    if (row == NULL || !is_test(row)) {
        return row != NULL && row->shape == INTRINSIC_MEMBER &&
               branch_on_member(plan, call, when, destination);
    }
    const value *operands = &call->parts[1];
    if (row->shape == INTRINSIC_NOT) {
        lower_branch(plan, operands[0], !when, destination);
    } else if (row->shape == INTRINSIC_NULL) {
        branch_on_constant(plan, call, operands[0], NIL, when, destination);
    } else if (row->shape == INTRINSIC_IDENTITY && has_identity(constant_of(plan, operands[1]))) {
        branch_on_constant(plan, call, operands[0], constant_of(plan, operands[1]), when,
                           destination);
    } else if (row->shape == INTRINSIC_IDENTITY && has_identity(constant_of(plan, operands[0]))) {
        branch_on_constant(plan, call, operands[1], constant_of(plan, operands[0]), when,
                           destination);
    } else {
        emit_intrinsic(plan, call, row, lower_operand(plan, operands[0]), &operands[1], DISCARD,
                       when, destination);
    }
    return true;
}

/* ---- Conditionals ---- */

static void emit_jump(frame_plan *plan, const node *source, label *destination) {
    EMIT(&plan->out, source, OP_JUMP, (operand)destination);
}

static void branch_on_and(frame_plan *plan, const node *form, bool when, label *destination) {
    label failed = NEW_LABEL;
    for (uint32_t i = 0; i + 1 < form->count; i++) {
        lower_branch(plan, form->parts[i], false, when ? &failed : destination);
    }
    lower_branch(plan, form->parts[form->count - 1], when, destination);
    place_label(&plan->out, &failed);
}

static void branch_on_chain(frame_plan *plan, const node *form, bool when, label *destination) {
    label end = NEW_LABEL;
    for (uint32_t i = 0; i + 1 < form->count && may_go_on(&plan->out); i += 2) {
        if (!is_true(form->parts[i + 1])) {
            lower_branch(plan, form->parts[i], true, when ? destination : &end);
            continue;
        }
        label next = NEW_LABEL;
        lower_branch(plan, form->parts[i], false, &next);
        lower_branch(plan, form->parts[i + 1], when, destination);
        emit_jump(plan, form, &end);
        place_label(&plan->out, &next);
    }
    lower_branch(plan, form->parts[form->count - 1], when, destination);
    place_label(&plan->out, &end);
}

static bool may_descend(frame_plan *plan) {
    plan->out.failed = plan->out.failed || !room_to_recurse(plan->out.cx);
    return may_go_on(&plan->out);
}

/* Compiles all of a sequence but its last expression, which it returns. */
static value enter_sequence(frame_plan *plan, const node *form) {
    for (uint32_t i = 0; i + 1 < form->count; i++) {
        lower_to(plan, form->parts[i], DISCARD);
    }
    return form->parts[form->count - 1];
}

static bool is_binding_form(const node *form) {
    return form->type == NODE_LET ||
           (form->type == NODE_CALL && inline_call_of(form).lambda != NULL);
}

/* Emits code that jumps if the expression's truth is `when`, and otherwise falls through. */
static void lower_branch(frame_plan *plan, value expression, bool when, label *destination) {
    if (!may_descend(plan)) {
        return;
    }
    const node *form = as_node(expression);
    const uint32_t top = plan->top;
    const value constant = constant_of(plan, expression);
    if (constant != ABSENT) {
        if (is_true(constant) == when) {
            emit_jump(plan, form, destination);
        }
    } else if (form->type == NODE_AND) {
        branch_on_and(plan, form, when, destination);
    } else if (form->type == NODE_IF || form->type == NODE_COND) {
        branch_on_chain(plan, form, when, destination);
    } else if (plan->out.from_terms && form->type == NODE_SEQUENCE) {
        lower_branch(plan, enter_sequence(plan, form), when, destination);
    } else if (plan->out.from_terms && is_binding_form(form)) {
        branch_in_scope(plan, form, when, destination);
    } else if (form->type != NODE_CALL || !branch_on_intrinsic(plan, form, when, destination)) {
        const uint32_t location = lower_operand(plan, expression);
        EMIT(&plan->out, form, with_sense(OP_IF_TRUE, when), location, (operand)destination);
    }
    plan->top = top;
}

static bool is_test_call(value expression) {
    const intrinsic *row =
        as_node(expression)->type == NODE_CALL ? intrinsic_of(as_node(expression)) : NULL;
    return row != NULL && is_test(row);
}

/* Emits code that jumps to `otherwise` if the test is false, and else delivers the test's own
 * value, as a clause of `or` does. */
static void lower_test_value(frame_plan *plan, value test, target to, label *otherwise) {
    if (to == DISCARD || is_test_call(test)) {
        lower_branch(plan, test, false, otherwise);
        deliver_constant(plan, as_node(test), TRUE_VALUE, to);
    } else {
        const uint32_t location = lower_operand(plan, test);
        EMIT(&plan->out, as_node(test), OP_UNLESS_TRUE, location, (operand)otherwise);
        deliver(plan, as_node(test), location, to);
    }
}

/* Compiles a NODE_IF or a NODE_COND for its value. */
static void lower_chain(frame_plan *plan, const node *form, target to) {
    const uint32_t top = plan->top;
    label end = NEW_LABEL;
    for (uint32_t i = 0; i + 1 < form->count && may_go_on(&plan->out); i += 2) {
        label next = NEW_LABEL;
        if (is_true(form->parts[i + 1])) {
            lower_branch(plan, form->parts[i], false, &next);
            lower_to(plan, form->parts[i + 1], to);
        } else {
            lower_test_value(plan, form->parts[i], to, &next);
        }
        emit_jump(plan, form, &end);
        place_label(&plan->out, &next);
        plan->top = top;
    }
    lower_to(plan, form->parts[form->count - 1], to);
    place_label(&plan->out, &end);
}

/* Emits the code at the label `failed`, which delivers #f. A jump is emitted first, so that the
 * preceding code does not fall into the label. */
static void finish_with_false(frame_plan *plan, const node *form, label *failed, target to) {
    label end = NEW_LABEL;
    emit_jump(plan, form, &end);
    place_label(&plan->out, failed);
    deliver_constant(plan, form, FALSE_VALUE, to);
    place_label(&plan->out, &end);
}

static void lower_and(frame_plan *plan, const node *form, target to) {
    label failed = NEW_LABEL;
    for (uint32_t i = 0; i + 1 < form->count; i++) {
        lower_branch(plan, form->parts[i], false, &failed);
    }
    lower_to(plan, form->parts[form->count - 1], to);
    finish_with_false(plan, form, &failed, to);
}

/* ---- Bindings and closures ---- */

/* Delivers a closure of the code `body`. A closure with no slots is a constant, so it is allocated
 * now and returned. For a closure with slots, the result is ABSENT. */
static value deliver_closure(frame_plan *plan, const node *source, value body, target to) {
    if (vector_length(as_code(body)->captured) == 0) {
        const value constant = make_closure(plan->out.cx, as_code(body), 0);
        deliver_constant(plan, source, constant, to);
        return constant;
    }
    const uint32_t location = register_for(plan, to);
    emit_closure(plan, source, as_code(body), location);
    deliver(plan, source, location, to);
    return ABSENT;
}

static void lower_lambda(frame_plan *plan, value lambda, target to) {
    const value body = lower_procedure(plan, lambda, FALSE_VALUE);
    plan->out.failed = plan->out.failed || body == FAILED;
    if (!plan->out.failed) {
        deliver_closure(plan, as_node(lambda), body, to);
    }
}

/* Lets the variable share the register of another that the expression names, if neither can be
 * assigned. */
static bool share_register(frame_plan *plan, variable_facts *facts, const node *expression) {
    if (!plan->out.from_terms || facts->boxed || expression->type != NODE_LOCAL) {
        return false;
    }
    const variable_facts *other = facts_of(plan->variables, expression->parts[0]);
    if (other->boxed || other->owner != plan) {
        return false;
    }
    facts->alias_of = is_true(other->alias_of) ? other->alias_of : expression->parts[0];
    facts->owner = plan;
    facts->location = other->location;
    return true;
}

/* The caller notes the variable's location. */
static void lower_binding(frame_plan *plan, const node *form, value variable, value expression) {
    variable_facts *facts = facts_of(plan->variables, variable);
    facts->constant = facts->boxed ? ABSENT : constant_of(plan, expression);
    if (facts->constant == ABSENT && !share_register(plan, facts, as_node(expression))) {
        const uint32_t location = take_registers(plan, 1);
        lower_to(plan, expression, location);
        assign_register(plan, form, variable, location);
    }
}

/* Binds a let's variables, and returns its body. */
static value enter_let(frame_plan *plan, const node *form) {
    for (uint32_t i = 0; i + 1 < form->count && may_go_on(&plan->out); i += 2) {
        lower_binding(plan, form, form->parts[i], form->parts[i + 1]);
        note_location(plan, form->parts[i]);
    }
    return form->parts[form->count - 1];
}

/* Makes the closures for the run of lambdas in the letrec's parts [first, end). They may be
 * mutually recursive, so all are allocated first, and their forward references are then filled in.
 */
static void lower_closure_group(frame_plan *plan, const node *form, uint32_t first, uint32_t end) {
    value_buffer made = {0}; /* the code and the register of each closure */
    for (uint32_t i = first; i < end && may_go_on(&plan->out); i += 2) {
        variable_facts *facts = facts_of(plan->variables, form->parts[i]);
        const uint32_t location = facts->boxed ? take_registers(plan, 1) : facts->location;
        const value body =
            lower_procedure(plan, form->parts[i + 1], facts->boxed ? FALSE_VALUE : form->parts[i]);
        plan->out.failed = !buffer_push(plan->out.cx, &made, body) ||
                           !buffer_push(plan->out.cx, &made, make_fixnum((intptr_t)location));
        if (!plan->out.failed) {
            const value constant =
                deliver_closure(plan, as_node(form->parts[i + 1]), body, location);
            facts->constant = facts->boxed ? ABSENT : constant;
            facts->init_pending = false;
        }
    }
    const uint32_t last = facts_of(plan->variables, form->parts[end - 2])->location;
    for (uint32_t i = first; i < first + made.count && may_go_on(&plan->out); i += 2) {
        const variable_facts *facts = facts_of(plan->variables, form->parts[i]);
        const uint32_t location = (uint32_t)fixnum_of(made.items[i - first + 1]);
        patch_closure(plan, as_node(form->parts[i + 1]), as_code(made.items[i - first]), location,
                      facts->location, last);
        if (facts->boxed) {
            EMIT(&plan->out, form, OP_SET_BOX, facts->location, location);
        } else {
            note_location(plan, form->parts[i]);
        }
    }
}

static void lower_initialiser(frame_plan *plan, const node *form, value variable,
                              value expression) {
    variable_facts *facts = is_true(variable) ? facts_of(plan->variables, variable) : NULL;
    if (facts == NULL) {
        lower_to(plan, expression, DISCARD);
    } else if (facts->boxed) {
        const uint32_t contents = lower_operand(plan, expression);
        EMIT(&plan->out, form, OP_SET_BOX, facts->location, contents);
    } else {
        facts->constant = constant_of(plan, expression);
        lower_to(plan, expression, facts->constant == ABSENT ? facts->location : DISCARD);
        facts->init_pending = false;
        note_location(plan, variable);
    }
}

static void lower_letrec(frame_plan *plan, const node *form, target to) {
    const uint32_t body = form->count - 1;
    for (uint32_t i = 0; i < body && may_go_on(&plan->out); i += 2) {
        if (is_true(form->parts[i])) {
            variable_facts *facts = facts_of(plan->variables, form->parts[i]);
            const uint32_t location = take_registers(plan, 1);
            facts->init_pending = !facts->boxed;
            deliver_constant(plan, form, ABSENT, facts->boxed ? location : DISCARD);
            place_variable(plan, form, form->parts[i], location);
        }
    }
    const uint32_t top = plan->top;
    for (uint32_t i = 0; i < body && may_go_on(&plan->out); plan->top = top) {
        const uint32_t end = end_of_lambdas(form, i);
        if (end > i) {
            lower_closure_group(plan, form, i, end);
            i = end;
        } else {
            lower_initialiser(plan, form, form->parts[i], form->parts[i + 1]);
            i += 2;
        }
    }
    lower_to(plan, form->parts[body], to);
}

static void bind_parameters(frame_plan *plan, const node *lambda, uint32_t first) {
    for (uint32_t i = 0; i < parameter_count(lambda) && may_go_on(&plan->out); i++) {
        place_variable(plan, lambda, lambda->parts[LAMBDA_PARAMETERS + i], first + i);
    }
}

/* ---- Loops ---- */

/* Compiles a letrec whose one lambda is a loop. The loop's parameters are registers of this frame,
 * and the loop's body is emitted after the letrec's body. */
static void lower_loop(frame_plan *plan, const node *form, target to) {
    variable_facts *loop = facts_of(plan->variables, form->parts[0]);
    label end = NEW_LABEL;
    const inlining_number outer = plan->out.inlining;
    loop->location = take_registers(plan, parameter_count(loop->lambda));
    lower_to(plan, form->parts[2], to);
    emit_jump(plan, form, &end);
    place_label(&plan->out, &loop->start);
    begin_inlining(plan, loop->lambda, form);
    emit_junction(&plan->out, plan->out.inlining == outer ? form : loop->lambda, OP_JUNCTION);
    bind_parameters(plan, loop->lambda, loop->location);
    lower_to(plan, loop->lambda->parts[LAMBDA_BODY], to);
    place_label(&plan->out, &end);
}

/* Whether an operand after the one at `index` may read the old value of parameter `index`. The
 * answer is false for a call that first enters the loop; such a call is compiled before the loop's
 * `start` label is placed. */
static bool needed_later(const frame_plan *plan, const node *call, const variable_facts *loop,
                         uint32_t index) {
    enum { MOST_SEARCHED = 16 };
    if (!loop->start.placed) {
        return false;
    }
    for (uint32_t later = index + 2; later < call->count; later++) {
        if (later - index > MOST_SEARCHED ||
            may_mention(plan->variables, call->parts[later],
                        loop->lambda->parts[LAMBDA_PARAMETERS + index])) {
            return true;
        }
    }
    return false;
}

static bool passes_unchanged(const frame_plan *plan, const node *call, const variable_facts *loop,
                             uint32_t index) {
    const node *argument = as_node(call->parts[index + 1]);
    return argument->type == NODE_LOCAL &&
           argument->parts[0] == loop->lambda->parts[LAMBDA_PARAMETERS + index] &&
           !facts_of(plan->variables, argument->parts[0])->boxed;
}

static bool needs_temporary(const frame_plan *plan, const node *call, const variable_facts *loop,
                            uint32_t index) {
    return !passes_unchanged(plan, call, loop, index) && needed_later(plan, call, loop, index);
}

/* Compiles a call of a loop as a parallel move to its parameters, and a jump. An operand goes
 * through a temporary if storing it directly would overwrite a parameter that a later operand still
 * needs. */
static void lower_loop_call(frame_plan *plan, const node *call, variable_facts *loop) {
    uint32_t temporary = plan->top;
    for (uint32_t i = 0; i + 1 < call->count && may_go_on(&plan->out); i++) {
        const bool via_temporary = needs_temporary(plan, call, loop, i);
        lower_to(plan, call->parts[i + 1],
                 via_temporary ? take_registers(plan, 1) : loop->location + i);
        if (!via_temporary && loop->start.placed && !passes_unchanged(plan, call, loop, i)) {
            const value parameter = loop->lambda->parts[LAMBDA_PARAMETERS + i];
            note_variable(&plan->out, parameter, facts_of(plan->variables, parameter)->inlining,
                          STORED_NOWHERE, ABSENT);
        }
    }
    for (uint32_t i = 0; i + 1 < call->count && may_go_on(&plan->out); i++) {
        if (needs_temporary(plan, call, loop, i)) {
            emit_move(plan, call, loop->location + i, temporary++);
        }
    }
    EMIT(&plan->out, call, loop->start.placed ? OP_LOOP : OP_JUMP, (operand)&loop->start);
}

/* ---- Inlined calls ---- */

/* Compiles the producer of a let-values, and returns the first of the registers that get its
 * values. */
static uint32_t lower_producer(frame_plan *plan, const node *call, value producer, uint32_t count) {
    const value_receiver receiver = {call, plan->out.inlining, take_registers(plan, count), count};
    if (plan->out.from_terms && count <= MOST_RECEIVED) {
        const value_receiver *outer = plan->receiver;
        plan->receiver = &receiver;
        lower_to(plan, producer, RECEIVE);
        plan->receiver = outer;
    } else {
        take_values_apart(plan, &receiver, lower_operand(plan, producer));
    }
    return receiver.first;
}

/* Whether the call's operands are the values that the receiver wants, so that no object need carry
 * them. A single operand may itself be several values. */
static bool fits_receiver(const frame_plan *plan, const node *call, target to) {
    return to == RECEIVE && call->count - 1 == plan->receiver->count && call->count != 2;
}

static void lower_received_operands(frame_plan *plan, const node *call) {
    for (uint32_t i = 1; i < call->count; i++) {
        lower_to(plan, call->parts[i], plan->receiver->first + i - 1);
    }
}

/* Binds the variables of a call that is a binding form, and returns its body. */
static value enter_inline_call(frame_plan *plan, const node *call, inline_call binding) {
    const node *lambda = binding.lambda;
    const value *parameters = &lambda->parts[LAMBDA_PARAMETERS];
    const uint32_t count = parameter_count(lambda);
    if (is_true(binding.producer)) {
        bind_parameters(plan, lambda, lower_producer(plan, call, binding.producer, count));
        return lambda->parts[LAMBDA_BODY];
    }
    for (uint32_t i = 0; i < count && may_go_on(&plan->out); i++) {
        lower_binding(plan, call, parameters[i], call->parts[i + 1]);
    }
    begin_inlining(plan, lambda, call);
    for (uint32_t i = 0; i < count && may_go_on(&plan->out); i++) {
        note_location(plan, parameters[i]);
    }
    return lambda->parts[LAMBDA_BODY];
}

/* Compiles a let, or a call that is a binding form, as a test. */
static void branch_in_scope(frame_plan *plan, const node *form, bool when, label *destination) {
    const size_t outer_notes = plan->out.notes.innermost;
    const inlining_number outer = plan->out.inlining;
    lower_branch(plan,
                 form->type == NODE_LET ? enter_let(plan, form)
                                        : enter_inline_call(plan, form, inline_call_of(form)),
                 when, destination);
    end_scopes(&plan->out, outer_notes);
    plan->out.inlining = outer;
}

/* ---- Escapes ---- */

/* Compiles (call/cc receiver), if the receiver's parameter is an escape. Otherwise this returns
 * false, and emits nothing. */
static bool lower_escape_point(frame_plan *plan, const node *call, target to) {
    const node *receiver = plan->out.from_terms ? continuation_receiver_of(call) : NULL;
    variable_facts *facts =
        receiver != NULL ? facts_of(plan->variables, receiver->parts[LAMBDA_PARAMETERS]) : NULL;
    if (facts == NULL || !facts->is_escape) {
        return false;
    }
    escape_point point = {to, plan->receiver, NEW_LABEL};
    facts->escape = &point;
    begin_inlining(plan, receiver, call);
    note_variable(&plan->out, receiver->parts[LAMBDA_PARAMETERS], plan->out.inlining,
                  STORED_NOWHERE, ABSENT);
    lower_to(plan, receiver->parts[LAMBDA_BODY], to);
    place_label(&plan->out, &point.end);
    facts->escape = NULL;
    return true;
}

/* An operand of an escape is not in tail position, even where the call/cc is. */
static void lower_escape(frame_plan *plan, const node *call, escape_point *point) {
    const value_receiver *inner = plan->receiver;
    plan->receiver = point->receiver;
    if (call->count == 2) {
        deliver(plan, call, lower_operand(plan, call->parts[1]), point->to);
    } else {
        deliver_constant(plan, call, make_values(plan->out.cx, &call->parts[1], 0), point->to);
    }
    plan->receiver = inner;
    emit_jump(plan, call, &point->end);
}

/* ---- Calls ---- */

/* Compiles a call that is not inlined. Its window, a "b" operand in opcode.h, is at the top of the
 * registers in use. */
static void lower_real_call(frame_plan *plan, const node *call, target to) {
    const bool tail = to == RETURN;
    const uint32_t result = tail ? 0 : register_for(plan, to);
    const uint32_t count = call->count - 1;
    const node *callee = as_node(call->parts[0]);
    const value named = known_value(call->parts[0]);
    const value known = specialised(plan, named);
    opcode op = tail ? OP_TAIL_CALL : OP_CALL;
    operand procedure = 0;
    if (primitive_accepts(known, count)) {
        op = tail ? OP_TAIL_CALL_PRIMITIVE : OP_CALL_PRIMITIVE;
        procedure = bits_of(known);
    } else if (callee->type == NODE_GLOBAL && known == named) {
        /* A tail call drops the user's frame, so the VM notes its place for backtraces. */
        const bool leaves_user_code =
            is_closure(known) && (is_true(call->position.file) || plan->out.inlining != 0);
        const opcode tail_op = leaves_user_code ? OP_TAIL_CALL_BUILTIN : OP_TAIL_CALL_GLOBAL;
        op = tail ? tail_op : OP_CALL_GLOBAL;
        procedure = bits_of(callee->parts[0]);
    } else {
        procedure = lower_operand(plan, call->parts[0]);
    }
    const uint32_t base =
        take_registers(plan, WINDOW_LINKAGE + 1) + WINDOW_LINKAGE; /* the callee */
    for (uint32_t i = 1; i <= count; i++) {
        lower_to(plan, call->parts[i], take_registers(plan, 1));
    }
    EMIT(&plan->out, call, op, procedure, count, result, base);
    emit_junction(&plan->out, call, OP_RETURNED);
    if (to == RECEIVE) {
        deliver(plan, call, result, to);
    }
}

static void lower_call(frame_plan *plan, value expression, target to) {
    const node *call = as_node(expression);
    const node *callee = as_node(call->parts[0]);
    const inline_call binding = inline_call_of(call);
    const intrinsic *row = intrinsic_of(call);
    variable_facts *local =
        callee->type == NODE_LOCAL ? facts_of(plan->variables, callee->parts[0]) : NULL;
    if (binding.lambda != NULL) {
        lower_to(plan, enter_inline_call(plan, call, binding), to);
    } else if (local != NULL && local->is_loop) {
        lower_loop_call(plan, call, local);
    } else if (local != NULL && local->is_escape) {
        lower_escape(plan, call, local->escape);
    } else if (fits_receiver(plan, call, to) && calls_built_in(call, "values")) {
        lower_received_operands(plan, call);
    } else if (row == NULL || row->shape == INTRINSIC_MEMBER) {
        if (!lower_escape_point(plan, call, to)) {
            lower_real_call(plan, call, to);
        }
    } else if (is_test(row)) {
        label failed = NEW_LABEL;
        lower_test_value(plan, expression, to, &failed);
        finish_with_false(plan, call, &failed, to);
    } else {
        lower_computation(plan, call, row, to);
    }
}

/* ---- Expressions and procedures ---- */

static void lower_form(frame_plan *plan, value expression, target to) {
    const node *form = as_node(expression);
    switch (form->type) {
    case NODE_LOCAL:
        lower_local(plan, form, to);
        break;
    case NODE_GLOBAL:
        lower_global(plan, form, to);
        break;
    case NODE_SET_LOCAL:
    case NODE_SET_GLOBAL:
    case NODE_DEFINE:
        lower_assignment(plan, form, to);
        break;
    case NODE_IF:
    case NODE_COND:
        lower_chain(plan, form, to);
        break;
    case NODE_AND:
        lower_and(plan, form, to);
        break;
    case NODE_SEQUENCE:
        lower_to(plan, enter_sequence(plan, form), to);
        break;
    case NODE_CALL:
        lower_call(plan, expression, to);
        break;
    case NODE_LET:
        lower_to(plan, enter_let(plan, form), to);
        break;
    case NODE_LETREC:
        if (is_loop_form(plan->variables, form)) {
            lower_loop(plan, form, to);
        } else {
            lower_letrec(plan, form, to);
        }
        break;
    case NODE_LAMBDA:
        lower_lambda(plan, expression, to);
        break;
    case NODE_VARIABLE:
    case NODE_CONSTANT:
        break;
    }
}

static void lower_to(frame_plan *plan, value expression, target to) {
    if (!may_descend(plan)) {
        return;
    }
    const uint32_t top = plan->top;
    const value constant = constant_of(plan, expression);
    if (constant != ABSENT) {
        deliver_constant(plan, as_node(expression), specialised(plan, constant), to);
    } else {
        const size_t outer_notes = plan->out.notes.innermost;
        const inlining_number outer = plan->out.inlining;
        lower_form(plan, expression, to);
        end_scopes(&plan->out, outer_notes);
        plan->out.inlining = outer;
    }
    plan->top = top;
}

/* The code object for a lambda, or FAILED. `self` is the unboxed variable that is bound to its
 * closure, or #f. */
static value lower_procedure(const frame_plan *outer, value lambda, value self) {
    frame_plan plan = {.out = {.cx = outer->out.cx, .from_terms = outer->out.from_terms},
                       .variables = outer->variables,
                       .boxed_or_constant = outer->boxed_or_constant,
                       .home = outer->home,
                       .self = self};
    plan.out.notes.wanted = plan.out.from_terms || is_true(as_node(lambda)->parts[LAMBDA_HOME]);
    sandbox *const box = sandbox_of_home(plan.home);
    for (value next = lambda; is_true(next) && !plan.out.failed;
         next = as_node(next)->parts[LAMBDA_NEXT]) {
        const node *form = as_node(next);
        plan.top = 0;
        take_registers(&plan, 1 + parameter_count(form));
        begin_clause(&plan.out, form);
        emit_junction(&plan.out, form, OP_JUNCTION);
        if (box != NULL) {
            EMIT(&plan.out, form, OP_IN_SANDBOX, bits_of(object_value(box)));
        }
        mark_tail_calls(&plan, form);
        bind_parameters(&plan, form, 1);
        if (is_true(form->parts[LAMBDA_REST])) {
            place_variable(&plan, form, form->parts[LAMBDA_REST], take_registers(&plan, 1));
        }
        lower_to(&plan, form->parts[LAMBDA_BODY], RETURN);
        end_scopes(&plan.out, 0);
    }
    note_free_variables(&plan);
    const value captured = vector_from_array(plan.out.cx, plan.captured.items, plan.captured.count);
    return finish_code(&plan.out, (procedure_layout){.source = object_value(
                                                         portable_node(&plan.out, as_node(lambda))),
                                                     .captured = captured,
                                                     .self = self,
                                                     .boxed_or_constant = plan.boxed_or_constant,
                                                     .sandbox = box,
                                                     .frame_size = plan.frame_size});
}

value generate_code(context *cx, value lambda, const map *variables, bool from_terms) {
    const frame_plan none = {.out = {.cx = cx, .from_terms = from_terms},
                             .variables = variables,
                             .home = as_node(lambda)->parts[LAMBDA_HOME],
                             .boxed_or_constant = allocate(cx, sizeof(map))};
    const value body =
        none.boxed_or_constant != NULL ? lower_procedure(&none, lambda, FALSE_VALUE) : FAILED;
    return body != FAILED && record_boxed_or_constant(cx, variables, none.boxed_or_constant)
               ? body
               : FAILED;
}
