/* A collection's handshakes, with their statistics. */
#include "threads/heap/pause.h"

#include "threads/heap/statistics.h"
#include "threads/safepoint/handshake.h"

static bool is_on;
static int64_t start, time_to_safepoint;

void pause_begin(uint32_t bits) {
    if (!is_on) {
        is_on = true;
        start = sys_clock();
        handshake_stop(bits, NULL);
        time_to_safepoint = sys_clock() - start;
    }
}

void pause_end(uint32_t bits) {
    if (is_on) {
        is_on = false;
        statistics_count_pause(time_to_safepoint, sys_clock() - start);
    }
    handshake_resume(bits);
}
