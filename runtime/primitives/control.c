/* Control: application, multiple values, continuations, and the dynamic state that
 * (foster private control) builds on. */
#include "runtime/text/port.h"
#include "runtime/value/pair.h"
#include "runtime/value/parameter.h"
#include "runtime/value/primitive.h"
#include "runtime/value/record.h"
#include "runtime/value/work.h"
#include "runtime/vm/inspect/backtrace.h"
#include "runtime/vm/run/continuation.h"

LIGHT_PRIMITIVE(procedure_p, "(procedure? obj)", "Whether obj can be called.") {
    return make_boolean(is_procedure(args[0]));
}

LIGHT_PRIMITIVE(accepts_p, "(%accepts? procedure count)",
                "False if procedure is known to refuse that many arguments.") {
    const value callee = args[0];
    const size_t given = (size_t)fixnum_of(args[1]);
    if (is_closure(callee)) {
        return make_boolean(clause_for(as_closure(callee)->code, given) != NULL);
    }
    if (is_kind(callee, KIND_PRIMITIVE)) {
        return make_boolean(primitive_accepts(callee, given));
    }
    if (is_kind(callee, KIND_RECORD_PROCEDURE)) {
        return make_boolean(((const record_procedure *)object_of(callee))->arity == given);
    }
    return make_boolean(is_procedure(callee));
}

LIGHT_PRIMITIVE(apply, "(apply procedure arguments more ...)",
                "Calls procedure on the arguments, of which the last is a list of further ones.") {
    EXPECT(is_procedure, args[0], "a procedure");
    if (!safepoint(cx)) { /* it may be applying itself, with no instruction between */
        return FAILED;
    }
    value list = args[count - 1];
    const intptr_t length = count > 2 ? measure_list(cx, list) : 0;
    if (length < 0) {
        return length == LIST_INTERRUPTED ? FAILED
                                          : wrong_type(cx, "a list as the last argument", list);
    }
    for (size_t i = count - 2; i > 0 && list != FAILED; i--) {
        list = count_step(cx, i) ? cons(cx, args[i], list) : FAILED;
    }
    return ask_for_control(cx, CONTROL_APPLY, args[0], list);
}

LIGHT_PRIMITIVE(values, "(values obj ...)", "Returns each obj to the continuation.") {
    return make_values(cx, args, count);
}

LIGHT_PRIMITIVE(apply_values, "(%apply-values procedure values)",
                "Calls procedure on the values.") {
    return ask_for_control(cx, CONTROL_APPLY_VALUES, args[0], args[1]);
}

LIGHT_PRIMITIVE(
    call_cc, "(call-with-current-continuation procedure)",
    "Calls procedure on the current continuation, which may be called any number of times.") {
    EXPECT(is_procedure, args[0], "a procedure");
    return ask_for_control(cx, CONTROL_CAPTURE, args[0], FALSE_VALUE);
}

LIGHT_PRIMITIVE(continuation_winds, "(%continuation-winds k)",
                "The dynamic-winds of this activation that are in force after a jump to k.") {
    return is_local_continuation(entry_of(cx), args[0]) ? as_continuation(args[0])->winds : NIL;
}

LIGHT_PRIMITIVE(catch, "(%catch k result raised)",
                "Jumps to the continuation of a guard that has caught raised.") {
    return ask_for_control(cx, CONTROL_CATCH, args[0], cons(cx, args[1], args[2]));
}

LIGHT_PRIMITIVE(delimit, "(%delimit thunk)", "Calls thunk as the body of a reset.") {
    return ask_for_control(cx, CONTROL_DELIMIT, args[0], FALSE_VALUE);
}

LIGHT_PRIMITIVE(suspend, "(%suspend receiver)",
                "Leaves the innermost reset, and calls receiver on the rest of its body.") {
    if (!current_activation(cx)->state.continuation.delimited) {
        return fail(cx, ERROR_CONTINUATION, NIL,
                    "there is no reset around it, or a C frame or a deadline lies between them");
    }
    return ask_for_control(cx, CONTROL_SUSPEND, args[0], FALSE_VALUE);
}

LIGHT_PRIMITIVE(leave, "(%leave)", "Ends the activation, whose dynamic-wind cleanups have run.") {
    return ask_for_control(cx, CONTROL_LEAVE, FALSE_VALUE, FALSE_VALUE);
}

LIGHT_PRIMITIVE(end_by_exit, "(%exit obj)", "Ends every activation, with obj as the reason.") {
    return fail_by_transfer(
        cx, (transfer){.kind = TRANSFER_EXIT, .raised = args[0], .trace = capture_trace(cx)});
}

LIGHT_PRIMITIVE(emergency_exit, "(emergency-exit [obj])",
                "As exit, but runs no dynamic-wind's after thunk.") {
    for (activation *each = current_activation(cx); each != NULL; each = parent_of(each)) {
        modify(each)->dynamic.winds = NIL;
    }
    const value reason = OPTIONAL(0, TRUE_VALUE);
    return call_end_by_exit(cx, &reason, 1);
}

LIGHT_PRIMITIVE(winds, "(%winds)", "This activation's dynamic-winds, innermost first.") {
    return current_activation(cx)->state.dynamic.winds;
}

LIGHT_PRIMITIVE(set_winds, "(%set-winds! winds)", "Replaces this activation's dynamic-winds.") {
    return modify(current_activation(cx))->dynamic.winds = args[0];
}

LIGHT_PRIMITIVE(handlers, "(%handlers)", "The handlers in force, innermost first.") {
    return current_activation(cx)->state.dynamic.handlers;
}

LIGHT_PRIMITIVE(set_handlers, "(%set-handlers! handlers)", "Replaces the handlers in force.") {
    return modify(current_activation(cx))->dynamic.handlers = args[0];
}

LIGHT_PRIMITIVE(handlers_outside, "(%handlers-outside mark)",
                "The handlers around the reset that left this mark.") {
    return handlers_outside(entry_of(cx), args[0]);
}

LIGHT_PRIMITIVE(parameters, "(%parameters)", "The parameters' bindings in force.") {
    return cx->parameters;
}

LIGHT_PRIMITIVE(set_parameters, "(%set-parameters! bindings)",
                "Replaces the parameters' bindings.") {
    return cx->parameters = args[0];
}

LIGHT_PRIMITIVE(bind_parameter, "(%bind-parameter bindings parameter obj)",
                "New bindings, in which the parameter has that value.") {
    return parameter_bind(cx, args[0], args[1], args[2]);
}

LIGHT_PRIMITIVE(make_parameter, "(%make-parameter value converter)",
                "A parameter; converter may be #f.") {
    return make_parameter(cx, args[0], args[1]);
}

LIGHT_PRIMITIVE(isolate_parameter, "(%isolated parameter)",
                "Returns the new parameter, whose global value no sandbox will see change.") {
    parameter *self = as_parameter(args[0]);
    self->in_sandbox = self->global;
    self->may_differ_in_sandbox = true;
    return args[0];
}

LIGHT_PRIMITIVE(parameter_converter, "(%parameter-converter parameter)",
                "The parameter's converter, or #f.") {
    if (!is_kind(args[0], KIND_PARAMETER)) {
        return wrong_type(cx, "a parameter", args[0]);
    }
    return as_parameter(args[0])->converter;
}

/* A current port that was set to something else would leave no way to print the error. */
PRIMITIVE(set_parameter, "(%set-parameter! parameter obj)", "Sets it, with no conversion.") {
    if (args[0] == root_get(cx, ROOT_CURRENT_INPUT) && !is_port_with(args[1], PORT_INPUT)) {
        return wrong_type(cx, "an input port", args[1]);
    }
    if ((args[0] == root_get(cx, ROOT_CURRENT_OUTPUT) ||
         args[0] == root_get(cx, ROOT_CURRENT_ERROR)) &&
        !is_port_with(args[1], PORT_OUTPUT)) {
        return wrong_type(cx, "an output port", args[1]);
    }
    return parameter_set(cx, args[0], args[1]) ? UNSPECIFIED : FAILED;
}

LIGHT_PRIMITIVE(
    install_control, "(%install-control! raise resume unwind set-parameter)",
    "Gives the VM the Scheme procedures that raise, resume, unwind and set a parameter.") {
    root_set(cx, ROOT_RAISE, args[0]);
    root_set(cx, ROOT_RESUME, args[1]);
    root_set(cx, ROOT_UNWIND, args[2]);
    root_set(cx, ROOT_SET_PARAMETER, args[3]);
    return UNSPECIFIED;
}
