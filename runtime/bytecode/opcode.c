/* The descriptors of the opcodes. */
#include "runtime/bytecode/opcode.h"

#define GOES_ON true
#define STOPS false
#define OPCODE_DESCRIPTOR(name, format, flow) [OP_##name] = {#name, format, flow},
const opcode_descriptor opcode_descriptors[OPCODE_COUNT] = {OPCODES(OPCODE_DESCRIPTOR)};
