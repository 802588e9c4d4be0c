/* Windows has no signals to mask: bdwgc stops a thread with SuspendThread. */
#include "threads/os/sys.h"

#include <windows.h> /* so that no other system takes this file */

void sys_signals_defer(sys_stop_signals spared, sys_signal_mask *saved) {
    (void)spared;
    *saved = (sys_signal_mask){0};
}

void sys_signals_restore(const sys_signal_mask *saved) {
    (void)saved;
}

sys_stop_signals sys_signals_unblock(sys_stop_signals signals) {
    return signals;
}

void sys_signals_block(sys_stop_signals signals) {
    (void)signals;
}

bool sys_signals_are_blocked(sys_stop_signals signals) {
    (void)signals;
    return false;
}
