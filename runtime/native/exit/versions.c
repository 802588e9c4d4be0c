/* Counts misses, and discards a version of machine code. */
#include "runtime/native/exit/versions.h"

#include "runtime/bytecode/junction.h"

/* The misses before the last one let the interpreter gather feedback for the next version. */
enum { MOST_MISSES = 8 };

bool begin_change(const code *body, native_stage from) {
    uint8_t expected = (uint8_t)from;
    return atomic_compare_exchange_strong(&native_state_of(body)->stage, &expected,
                                          NATIVE_CHANGING);
}

void end_change(const code *body, native_stage to) {
    native_state *state = native_state_of(body);
    atomic_store_explicit(&state->heat, 0, memory_order_relaxed);
    atomic_store_explicit(&state->misses, 0, memory_order_relaxed);
    atomic_store(&state->stage, (uint8_t)to);
}

static void discard(const code *body) {
    native_state *state = native_state_of(body);
    for (size_t i = 0; i < NATIVE_WAYS_IN; i++) {
        state->ways_in[i] = NULL;
    }
    state->way_in_with_rest = NULL;
    for (const site *each = body->sites; each < body->sites + body->site_count; each++) {
        if (is_junction(body->units + each->offset)) {
            set_junction_address(body->units + each->offset, NULL);
        }
    }
    state->version++;
}

void count_miss(const code *body, unsigned version) {
    native_state *state = native_state_of(body);
    if (version == state->version && version < LAST_VERSION && ++state->misses >= MOST_MISSES &&
        begin_change(body, NATIVE_COMPILED)) {
        discard(body);
        end_change(body, NATIVE_WARMING);
    }
}
