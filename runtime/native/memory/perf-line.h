/* Tells perf which procedure some machine code belongs to. */
#ifndef RUNTIME_NATIVE_MEMORY_PERF_LINE_H
#define RUNTIME_NATIVE_MEMORY_PERF_LINE_H

#include "runtime/bytecode/code.h"

/* Adds "START SIZE NAME FILE:LINE" to perf's map. Light code, and a safepoint. */
void write_perf_line(context *cx, const code *owner, const uint8_t *start, size_t size);

#endif
