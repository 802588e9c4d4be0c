/* Describes values and frames to the gdb extension, which finds this table by its first name. */
#include "runtime/bytecode/junction.h"
#include "runtime/bytecode/variable-notes.h"
#include "runtime/number/bignum.h"
#include "runtime/number/complex.h"
#include "runtime/value/cell.h"
#include "runtime/value/flonum.h"
#include "runtime/value/pair.h"
#include "runtime/value/record.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/vm/stack/frame.h"
#include "runtime/vm/state/vm-thread.h"

/* gdb/foster_gdb/memory.py reads these. A change to their form needs a new first name. */
typedef struct {
    char name[48];
    uintptr_t value, size;
} fact;

/* clang-format off */
#define FACT(constant) {#constant, (uintptr_t)(constant), 0}
#define SIZE(type) {"sizeof " #type, sizeof(type), 0}
#define FIELD(type, member) {#type "." #member, offsetof(type, member), sizeof(((type *)0)->member)}
#define ARRAY(type, member) {#type "." #member, offsetof(type, member), sizeof(*((type *)0)->member)}
/* clang-format on */

/* It is not const, so that it lies in the data section.
 * NOLINTBEGIN(bugprone-sizeof-expression) */
__attribute__((used)) static fact layout[] = {
    {"libfoster layout 2", 0, 0},

    FACT(NUMBER_TAG_MASK),
    FACT(TAG_MASK),
    FACT(TAG_FIXNUM),
    FACT(TAG_FLONUM),
    FACT(TAG_OBJECT),
    FACT(TAG_PAIR),
    FACT(TAG_CLOSURE),
    FACT(TAG_CHARACTER),
    FACT(HAS_IMMEDIATE_FLONUMS),
    FACT(FLONUM_BIAS),
    FACT(FALSE_VALUE),
    FACT(TRUE_VALUE),
    FACT(NIL),
    FACT(UNSPECIFIED),
    FACT(EOF_VALUE),
    FACT(ABSENT),
    FACT(FAILED),

    FACT(KIND_RECORD),
    FACT(KIND_RECORD_TYPE),
    FACT(KIND_VECTOR),
    FACT(KIND_BYTEVECTOR),
    FACT(KIND_STRING),
    FACT(KIND_SYMBOL),
    FACT(KIND_FLONUM),
    FACT(KIND_BIGNUM),
    FACT(KIND_RATIO),
    FACT(KIND_COMPLEX),
    FACT(KIND_CELL),
    FACT(KIND_CODE),
    FACT(KIND_NODE),
    FACT(KIND_COUNT),
    FACT(kind_descriptors),
    SIZE(kind_descriptor),
    FIELD(kind_descriptor, name),
    FIELD(kind_descriptor, labelled),

    FIELD(pair, car),
    FIELD(pair, cdr),
    FIELD(vector, length),
    ARRAY(vector, items),
    FIELD(bytevector, length),
    ARRAY(bytevector, bytes),
    FIELD(string, length),
    ARRAY(string, characters),
    FIELD(symbol, name),
    FIELD(boxed_flonum, number),
    FIELD(bignum, count),
    FIELD(bignum, negative),
    ARRAY(bignum, limbs),
    FIELD(ratio, numerator),
    FIELD(ratio, denominator),
    FIELD(complex_number, real),
    FIELD(complex_number, imaginary),
    FIELD(record, type),
    ARRAY(record, fields),
    FIELD(record_type, fields),
    FIELD(cell, contents),
    FIELD(closure, code),
    ARRAY(closure, free),

    FIELD(code, name),
    FIELD(code, source),
    FIELD(code, variables),
    FIELD(code, constants),
    FIELD(code, sites),
    FIELD(code, inlinings),
    FIELD(code, site_count),
    FIELD(code, subsets),
    FIELD(code, frame_size),
    ARRAY(code, native.ways_in),
    ARRAY(code, units),
    FACT(NATIVE_WAYS_IN),
    FACT(OPCODE_BYTE),
    FACT(OP_JUNCTION),
    FACT(OP_RETURNED),
    SIZE(site),
    FIELD(site, live),
    FIELD(site, source),
    FIELD(site, offset),
    FIELD(site, inlining),
    FIELD(site, is_tail),
    FIELD(inlining, lambda),
    FIELD(inlining, call),
    FIELD(inlining, caller),
    FIELD(inlining, is_tail),
    FIELD(node, count),
    FIELD(node, position.file),
    FIELD(node, position.line),
    FIELD(node, position.column),
    ARRAY(node, parts),
    FACT(NARROW_FRAME),
    FACT(SUBSET_INDEX_BITS),
    FACT(LAMBDA_NAME),
    FACT(LAMBDA_HOME),
    FACT(NOTE_VARIABLE),
    FACT(NOTE_OWNER),
    FACT(NOTE_STORAGE),
    FACT(NOTE_PLACE),
    FACT(NOTE_START),
    FACT(NOTE_END),
    FACT(NOTE_SIZE),
    FACT(STORED_IN_BOX),
    FACT(STORED_NOWHERE),

    FIELD(vm_thread, current),
    FIELD(vm_thread, open),
    FIELD(vm_entry, current),
    FIELD(vm_entry, thread),
    FIELD(vm_entry, span_base),
    FIELD(vm_entry, next),
    FIELD(vm_entry, on_fiber),
    FIELD(vm_entry, base.state.nesting.parent),
    FIELD(activation, entry),
    FIELD(activation, stack),
    FIELD(activation, limit),
    FIELD(activation, run.saved.fp),
    FIELD(activation, run.saved.pc),
    FIELD(activation, run.saved.window),
    FIELD(activation, state.continuation.below),
    FIELD(activation, state.nesting.parent),
    FIELD(activation, state.foreign.call),
    FIELD(resume_point, segment),
    FIELD(resume_point, top),
    FIELD(segment, below),
    ARRAY(segment, slots),
    FACT(SLOT_PROCEDURE),
    FACT(SLOT_RETURN_ADDRESS),
    FACT(SLOT_TRAP_DISTANCE),
    FACT(SLOT_TRAP_PC),
    FACT(CALL_RESULT_REGISTER),
    FACT(CALL_WINDOW_REGISTER),
    FACT(UNDERFLOW_ADDRESS),
    FACT(RETRY_ADDRESS),
    {"", 0, 0},
};
/* NOLINTEND(bugprone-sizeof-expression) */
