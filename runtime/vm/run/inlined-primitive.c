/* Decodes an instruction's operands by its format, and calls its primitive on them. */
#include "runtime/vm/run/inlined-primitive.h"

#include "runtime/value/primitive.h"
#include "runtime/value/vector.h"
#include "runtime/vm/inspect/backtrace.h"

step call_inlined_primitive(vm_entry *entry) {
    context *cx = &entry->cx;
    saved_registers *saved = &entry->current->run.saved;
    need_floating(entry->current);
    const unit *start = saved_instruction(saved);
    const unit *operand = saved->pc;
    const unit *result_register = NULL;
    const unit *jump = NULL;
    value args[3] = {0};
    size_t count = 0;
    for (const char *letter = opcode_descriptors[opcode_at(start)].format; *letter != '\0';
         letter++, operand++) {
        if (*letter == 'd') {
            result_register = operand;
        } else if (*letter == 'j') {
            jump = start + (int32_t)*operand;
        } else {
            args[count++] = *letter == 'r' ? saved->fp[*operand] : small_at(operand);
        }
    }
    const primitive *callee =
        as_primitive(vector_ref(root_get(cx, ROOT_INLINED_PRIMITIVES), opcode_at(start)));
    const value result = callee->function(cx, args, count);
    if (result == FAILED) {
        place_condition(cx, cx->condition, callee->name);
        return STEP_FAIL;
    }
    if (result_register != NULL) {
        saved->fp[*result_register] = result;
    }
    saved->pc = jump != NULL && is_true(result) == jumps_if_true(opcode_at(start)) ? jump : operand;
    return STEP_RUN;
}
