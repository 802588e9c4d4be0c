/* A hash of the runtime's innermost C frames, cheap enough to take at every allocation. */
#ifndef THREADS_CHECK_BACKTRACE_HASH_H
#define THREADS_CHECK_BACKTRACE_HASH_H

#include "threads/base/record.h"

/* Mixes a word into a hash. The multiplier is 2^64 divided by the golden ratio. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
    uint64_t product = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return product ^ (product >> 32);
}

/* Hashes up to `count` return addresses, beginning with that of the function whose frame is
 * `frame`, and going outward. It stops before the host's frames. For managed code; a safepoint. */
uint64_t backtrace_hash(thread_record *r, const void *frame, const void *return_address,
                        unsigned count);

#endif
