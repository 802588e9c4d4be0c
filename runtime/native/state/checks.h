/* Emits tests of a slot's type, and the other checks that machine code makes as it runs. */
#ifndef RUNTIME_NATIVE_STATE_CHECKS_H
#define RUNTIME_NATIVE_STATE_CHECKS_H

#include "runtime/native/state/exits.h"

/* The bits of a value that have TAG_CHARACTER. */
enum { CHARACTER_MASK = UINT8_MAX };

/* Whether the slot's value cannot be as wanted. */
bool is_ruled_out(const compiler *c, slot_index slot, knowledge wanted);

/* Emits branches to `otherwise` for a slot that is not as wanted, and learns that it is. The slot
 * must be in a general register, unless the answer is known to be yes, and must not be ruled out.
 */
void emit_type_test(compiler *c, slot_index slot, knowledge wanted, machine_label otherwise);

/* Exits unless the slot's value is as wanted. If it cannot be, the path ends, and the slot gets an
 * arbitrary value of that type, so that the caller need not look before it emits the rest. */
void require(compiler *c, slot_index slot, knowledge wanted, exit_reason reason);
void require_constant(compiler *c, slot_index slot, value constant, exit_reason reason);

/* As `require`, and gives the register that has the value. */
machine_register require_general(compiler *c, slot_index slot, knowledge wanted,
                                 exit_reason reason);

/* Emits need_floating, unless that has been done. */
void require_floating(compiler *c);

/* Exits if the thread has a request, for the interpreter to serve. */
void emit_poll(compiler *c);

/* Polls if enough has been done since the latest poll for the profiler to tell it apart. */
void poll_after_work(compiler *c);

#endif
