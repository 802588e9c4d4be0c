/* Decodes an instruction's operands by its format, and calls its primitive on them. */
#include "runtime/vm/run/inlined-primitive.h"

#include "runtime/bytecode/feedback.h"
#include "runtime/value/primitive.h"
#include "runtime/value/vector.h"
#include "runtime/vm/inspect/backtrace.h"

static const primitive *primitive_for(const context *cx, const unit *instruction) {
    return as_primitive(vector_ref(root_get(cx, ROOT_INLINED_PRIMITIVES), opcode_at(instruction)));
}

step fail_inlined_primitive(vm_entry *entry) {
    context *cx = &entry->cx;
    const unit *instruction = saved_instruction(&entry->current->run.saved);
    place_condition(cx, cx->condition, primitive_for(cx, instruction)->name);
    return STEP_FAIL;
}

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
    const unsigned seen = feedback_for(args[0], args[count > 1 ? 1 : 0]);
    note_feedback(start, seen == SEEN_FIXNUMS ? seen | SEEN_OTHER : seen);
    const value result = primitive_for(cx, start)->function(cx, args, count);
    if (result == FAILED) {
        return fail_inlined_primitive(entry);
    }
    if (result_register != NULL) {
        saved->fp[*result_register] = result;
    }
    saved->pc = jump != NULL && is_true(result) == jumps_if_true(opcode_at(start)) ? jump : operand;
    return STEP_RUN;
}
