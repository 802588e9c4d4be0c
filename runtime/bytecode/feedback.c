/* Classifies operands for feedback. */
#include "runtime/bytecode/feedback.h"

#include "runtime/value/flonum.h"

unsigned feedback_for(value first, value second) {
    if (is_fixnum(first)) {
        return is_fixnum(second)   ? SEEN_FIXNUMS
               : is_flonum(second) ? SEEN_FIRST_FIXNUM | SEEN_SECOND_FLONUM
                                   : SEEN_OTHER;
    }
    if (!is_flonum(first)) {
        return SEEN_OTHER;
    }
    return is_flonum(second)   ? SEEN_FLONUMS
           : is_fixnum(second) ? SEEN_FIRST_FLONUM | SEEN_SECOND_FIXNUM
                               : SEEN_OTHER;
}

unsigned feedback_for_instruction(const value *fp, const unit *instruction) {
    value operands[2];
    size_t count = 0;
    const unit *operand = instruction + 1;
    for (const char *letter = opcode_descriptors[opcode_at(instruction)].format; *letter != '\0';
         operand += operand_units(*letter++, operand)) {
        if (*letter == 'b') {
            for (count = 0; count < COUNT_OF(operands) && count < operand[-2]; count++) {
                operands[count] = fp[*operand + 1 + count];
            }
        } else if ((*letter == 'r' || *letter == 'i') && count < COUNT_OF(operands)) {
            operands[count++] = *letter == 'r' ? fp[*operand] : small_at(operand);
        }
    }
    return count > 0 ? feedback_for(operands[0], operands[count - 1]) : 0;
}
