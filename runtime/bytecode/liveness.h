/* Liveness analysis: finds the registers that are live at each instruction, so that the collector
 * need not keep what a dead one points to. */
#ifndef RUNTIME_BYTECODE_LIVENESS_H
#define RUNTIME_BYTECODE_LIVENESS_H

#include "runtime/bytecode/code.h"

/* Fills in each site's `live`, which must start empty. If `sets->failed` is set afterwards, the
 * results are not valid. */
void find_live_registers(set_maker *sets, const unit *units, site *sites, size_t count);

#endif
