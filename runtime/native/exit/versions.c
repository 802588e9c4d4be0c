/* Counts misses, and discards a version of machine code. */
#include "runtime/native/exit/versions.h"

#include "runtime/bytecode/junction.h"

/* The misses before the last one let the interpreter gather feedback for the next version. */
enum { MOST_MISSES = 8 };

enum {
    HOT = 300, /* calls and turns of loops */
    VERSIONS_PER_DOUBLING = 8,
    LASTING_MILLISECONDS = 100
};
_Static_assert(HOT << LAST_VERSION / VERSIONS_PER_DOUBLING <= UINT16_MAX, "heat has 16 bits");

static uint32_t milliseconds(void) {
    return (uint32_t)(foster_clock() / 1000000);
}

bool is_hot(const code *body) {
    native_state *state = native_state_of(body);
    const uint16_t heat = atomic_load_explicit(&state->heat, memory_order_relaxed);
    if (heat >= HOT << state->version / VERSIONS_PER_DOUBLING) {
        return true;
    }
    atomic_store_explicit(&state->heat, (uint16_t)(heat + 1), memory_order_relaxed);
    return false;
}

bool begin_change(const code *body, native_stage from) {
    uint8_t expected = (uint8_t)from;
    return atomic_compare_exchange_strong(&native_state_of(body)->stage, &expected,
                                          NATIVE_CHANGING);
}

void end_change(const code *body, native_stage to) {
    native_state *state = native_state_of(body);
    atomic_store_explicit(&state->heat, 0, memory_order_relaxed);
    atomic_store_explicit(&state->misses, 0, memory_order_relaxed);
    state->changed_at = milliseconds();
    atomic_store(&state->stage, (uint8_t)to);
}

static void discard(const code *body) {
    native_state *state = native_state_of(body);
    for (size_t i = 0; i < NATIVE_WAYS_IN; i++) {
        state->ways_in[i] = NULL;
    }
    state->way_in_with_rest = NULL;
    state->way_in_from_c = NULL;
    for (const site *each = body->sites; each < body->sites + body->site_count; each++) {
        if (is_junction(body->units + each->offset)) {
            set_junction_address(body->units + each->offset, NULL);
        }
    }
    state->had_lasted = milliseconds() - state->changed_at >= LASTING_MILLISECONDS;
    state->version++;
}

void discard_version(const code *body) {
    if (body->native.version < LAST_VERSION && begin_change(body, NATIVE_COMPILED)) {
        discard(body);
        end_change(body, NATIVE_WARMING);
    }
}

void count_miss(const code *body, unsigned version) {
    native_state *state = native_state_of(body);
    if (version == state->version && version < LAST_VERSION && ++state->misses >= MOST_MISSES) {
        discard_version(body);
    }
}
