/* Takes over from machine code that has left without returning a value. */
#include "runtime/vm/run/machine-code.h"

#include "runtime/vm/run/inlined-primitive.h"
#include "runtime/vm/run/slow-call.h"

step after_machine_code(vm_entry *entry, value outcome) {
    activation *self = entry->current;
    const saved_registers *saved = &self->run.saved;
    if (outcome == RESUMING || outcome == FAILING) {
        return outcome == RESUMING ? STEP_RUN : STEP_FAIL;
    }
    if (saved->window == NULL) {
        const code *body = code_of_frame(saved->fp);
        const unit *instruction = body->units + site_at(body, saved->pc - 1)->offset;
        const opcode_descriptor *descriptor = &opcode_descriptors[opcode_at(instruction)];
        if (strchr(descriptor->format, 'b') == NULL) {
            return fail_inlined_primitive(entry);
        }
        open_window(self, call_window_of(saved->fp, saved->pc)[SLOT_PROCEDURE],
                    !descriptor->goes_on);
    }
    return after_primitive(entry, outcome);
}
