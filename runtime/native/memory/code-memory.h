/* The memory that machine code runs in. It lies outside the collected heap, counts toward the heap
 * limit, is never writable and executable at once, and is freed with the code object that owns it.
 *
 * These functions are light code. They store no condition, and leave an interrupt pending. */
#ifndef RUNTIME_NATIVE_MEMORY_CODE_MEMORY_H
#define RUNTIME_NATIVE_MEMORY_CODE_MEMORY_H

#include "runtime/bytecode/code.h"

/* Copies machine code to executable memory, and gives its address: a multiple of MACHINE_ALIGNMENT,
 * which any thread may run once it has been told of it. The copy, and the value `kept`, last as
 * long as `owner` does. NULL if there is no room, or if the system refuses. A safepoint.
 *
 * Only one thread at a time may call this for one owner. */
const uint8_t *install_machine_code(context *cx, const code *owner, const uint8_t *bytes,
                                    size_t size, value kept);

/* Likewise for machine code that has no owner, is never freed, and is not counted. Unlike the other
 * functions it is called outside, and may change errno. */
const uint8_t *install_for_good(const uint8_t *bytes, size_t size);

/* The value `kept` of the latest installation for an owner that has had one. */
value latest_kept(const code *owner);

/* Whether the system has refused executable memory, so that there is no point in compiling. */
bool is_executable_memory_refused(void);

#endif
