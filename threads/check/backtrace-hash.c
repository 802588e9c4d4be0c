/* Hashes the C backtrace of an allocation, for gc-stress.
 *
 * Unwinding takes microseconds. So a thread caches where on its stack each chain of return
 * addresses lay, and recognises that chain again by finding the same words in the same places. */
#include "threads/check/backtrace-hash.h"

#include "threads/os/calls.h"
#include "threads/safepoint/span.h"

#include <stdlib.h>

enum { CHAINS = 1024, CHAINS_IN_A_ROW = 4 };

typedef struct known_chain {
    uint64_t key; /* 0 if the chain cannot be recognised again */
    uint64_t hash;
    size_t count;
    sys_call calls[FOSTER_STRESS_MOST_FRAMES];
} known_chain;

typedef struct {
    thread_record *record;
    const char *low, *high;
    const void *return_address;
    unsigned count;
    uint64_t key;
    uint64_t hash; /* the answer */
} query;

static known_chain *row_for(const query *q) {
    return &q->record->chains[q->key % (CHAINS - CHAINS_IN_A_ROW)];
}

/* Sanitizers are off, since the present frames may have a red zone where the cached chain had a
 * return address. */
__attribute__((no_sanitize("address", "thread"))) static bool is_current(const known_chain *chain,
                                                                         const query *q) {
    bool same = chain->key == q->key;
    for (size_t i = 0; same && i < chain->count; i++) {
        const uintptr_t *word = (const void *)(q->low + chain->calls[i].offset);
        same = *word == chain->calls[i].return_address;
    }
    return same;
}

static void remember(const query *q, const known_chain *chain) {
    if (q->record->chains == NULL) {
        q->record->chains = calloc(CHAINS, sizeof *chain);
    }
    if (q->record->chains != NULL) {
        known_chain *row = row_for(q);
        for (size_t i = CHAINS_IN_A_ROW - 1; i > 0; i--) {
            row[i] = row[i - 1];
        }
        row[0] = *chain;
    }
}

/* The first return address is known without the unwinder, which some systems lack. */
static void unwind(void *data) {
    query *q = data;
    known_chain chain = {.hash = hash_mix(0, (uintptr_t)q->return_address), .key = q->key};
    chain.count = sys_calls(q->low, q->high, chain.calls, q->count);
    for (size_t i = 0; i < chain.count; i++) {
        chain.hash = hash_mix(chain.hash, chain.calls[i].return_address);
        chain.key = chain.calls[i].offset != SYS_NOT_ON_STACK ? chain.key : 0;
    }
    if (chain.key != 0) {
        remember(q, &chain);
    }
    q->hash = chain.hash;
}

uint64_t backtrace_hash(thread_record *r, const void *frame, const void *return_address,
                        unsigned count) {
    query q = {r, frame, r->head.span_base, return_address, count, 0, 0};
    size_t depth = (uintptr_t)q.high - (uintptr_t)q.low;
    q.key = hash_mix(hash_mix(hash_mix(0, count), depth), (uintptr_t)return_address) | UINT64_C(1)
                                                                                           << 63;
    for (size_t i = 0; r->chains != NULL && i < CHAINS_IN_A_ROW; i++) {
        if (is_current(&row_for(&q)[i], &q)) {
            return row_for(&q)[i].hash;
        }
    }
    span_outside(r, unwind, &q); /* the unwinder may take the loader's lock */
    return q.hash;
}
