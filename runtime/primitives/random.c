/* The generator under SRFI 27: Blackman and Vigna's xoshiro256**. It lives in a bytevector of
 * little-endian words that only that library sees, and gives the same numbers on every machine. */
#include "runtime/number/bits.h"
#include "runtime/os/entropy.h"
#include "runtime/value/mix.h"
#include "runtime/value/primitive.h"
#include "runtime/value/vector.h"
#include "runtime/value/work.h"

#include <float.h>
#include <string.h>

enum { STATE_WORDS = 4, STATE_BYTES = 8 * STATE_WORDS };

typedef struct {
    uint64_t words[STATE_WORDS]; /* never all zero */
} random_state;

/* A generator's state while a thread has it locked. */
typedef struct {
    random_state state;
    uint8_t *home;
    foster_lock *lock;
} generator;

static bool is_generator(value v) {
    return is_bytevector(v) && as_bytevector(v)->length == STATE_BYTES;
}

/* Between the machine's order and little-endian, either way. */
static random_state reordered(random_state state) {
    for (size_t i = 0; __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ && i < STATE_WORDS; i++) {
        state.words[i] = __builtin_bswap64(state.words[i]);
    }
    return state;
}

static random_state state_in(const uint8_t *bytes) {
    random_state state;
    memcpy(&state, bytes, STATE_BYTES);
    return reordered(state);
}

static value bytes_of_state(context *cx, random_state state) {
    state = reordered(state);
    return make_bytevector(cx, &state, STATE_BYTES);
}

/* The lock lies apart, so that an image holds none. Each has a cache line of its own. */
static generator lock_generator(context *cx, value v) {
    static struct { _Alignas(64) foster_lock lock; } locks[64];
    foster_lock *lock = &locks[finish_hash(bits_of(v)) % COUNT_OF(locks)].lock;
    foster_lock_acquire(cx->thread, lock);
    return (generator){state_in(as_bytevector(v)->bytes), as_bytevector(v)->bytes, lock};
}

static void unlock_generator(const generator *source) {
    const random_state stored = reordered(source->state);
    memcpy(source->home, &stored, STATE_BYTES);
    foster_lock_release(source->lock);
}

static uint64_t rotate_left(uint64_t word, int count) {
    return word << count | word >> (64 - count);
}

static uint64_t next_word(random_state *state) {
    uint64_t *s = state->words;
    const uint64_t result = rotate_left(s[1] * 5, 7) * 9;
    const uint64_t shifted = s[1] << 17;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = rotate_left(s[3], 45);
    return result;
}

/* False means an interrupt. */
static bool state_from_seed(context *cx, const uint8_t *seed, size_t size, random_state *state) {
    for (size_t i = 0; i < STATE_WORDS; i++) {
        uint64_t word = mix(mix(MIX_MULTIPLIER, i), size);
        for (size_t j = 0; j < size; j++) {
            if (!count_step(cx, j)) {
                return false;
            }
            word = mix(word, seed[j]);
        }
        state->words[i] = mix(mix(word, 0), 0);
    }
    state->words[0] |= 1;
    return true;
}

static value set_state(context *cx, value v, random_state state) {
    EXPECT(is_generator, v, "a generator");
    generator source = lock_generator(cx, v);
    source.state = state;
    unlock_generator(&source);
    return UNSPECIFIED;
}

static value seed_generator(context *cx, value v, const uint8_t *seed, size_t size) {
    random_state state;
    return state_from_seed(cx, seed, size, &state) ? set_state(cx, v, state) : FAILED;
}

LIGHT_PRIMITIVE(make_generator, "(%make-generator)", "A new generator, always in the same state.") {
    random_state state;
    return state_from_seed(cx, NULL, 0, &state) ? bytes_of_state(cx, state) : FAILED;
}

LIGHT_PRIMITIVE(generator_seed, "(%generator-seed! generator bytes)",
                "Puts the generator in a state that depends on those bytes alone.") {
    EXPECT(is_bytevector, args[1], "a bytevector");
    const bytevector *seed = as_bytevector(args[1]);
    return seed_generator(cx, args[0], seed->bytes, seed->length);
}

typedef struct {
    uint8_t bytes[STATE_BYTES];
    bool filled;
} entropy;

static void gather_entropy(void *data) {
    entropy *seed = data;
    seed->filled = os_entropy(seed->bytes, sizeof seed->bytes);
}

LIGHT_PRIMITIVE(generator_randomize, "(%generator-randomize! generator)",
                "Puts the generator in a state that nobody can foresee.") {
    entropy seed;
    foster_thread_outside(cx->thread, gather_entropy, &seed);
    return seed.filled ? seed_generator(cx, args[0], seed.bytes, sizeof seed.bytes)
                       : fail(cx, ERROR_GENERAL, NIL, "the system would give no random bytes");
}

LIGHT_PRIMITIVE(generator_save, "(%generator-save generator)",
                "The generator's state, as a bytevector of little-endian words.") {
    EXPECT(is_generator, args[0], "a generator");
    const generator source = lock_generator(cx, args[0]);
    unlock_generator(&source);
    return bytes_of_state(cx, source.state);
}

LIGHT_PRIMITIVE(generator_restore, "(%generator-restore! generator saved)",
                "Puts the generator in a saved state, or returns #f if that is none.") {
    if (!is_generator(args[1])) {
        return FALSE_VALUE;
    }
    const random_state state = state_in(as_bytevector(args[1])->bytes);
    uint64_t any_bits = 0;
    for (size_t i = 0; i < STATE_WORDS; i++) {
        any_bits |= state.words[i];
    }
    return any_bits == 0 ? FALSE_VALUE : set_state(cx, args[0], state);
}

/* A number in [0, limit]. Drawing again, where a remainder would do, keeps it uniform. */
static uint64_t draw_word(context *cx, value v, uint64_t limit) {
    const uint64_t mask = UINT64_MAX >> __builtin_clzll(limit | 1);
    generator source = lock_generator(cx, v);
    uint64_t word;
    do {
        word = next_word(&source.state) & mask;
    } while (word > limit);
    unlock_generator(&source);
    return word;
}

static value draw_bits(context *cx, value v, intptr_t bits) {
    const intptr_t words = (bits + 63) / 64;
    bignum *result = allocate_bignum(cx, (mp_size_t)words * LIMBS_IN_64_BITS);
    if (result == NULL) {
        return FAILED;
    }
    generator source = lock_generator(cx, v);
    for (intptr_t i = 0; i < words; i++) {
        const intptr_t spare = i == words - 1 ? 64 * words - bits : 0;
        store_64_bits(result->limbs + i * LIMBS_IN_64_BITS, next_word(&source.state) >> spare);
    }
    unlock_generator(&source);
    return finish_bignum(cx, result, false);
}

static bool is_positive_integer(value v) {
    return is_natural(v) && v != EXACT_ZERO;
}

LIGHT_PRIMITIVE(generator_integer, "(%generator-integer generator n)",
                "A random integer from 0 up to, but not including, n.") {
    EXPECT(is_generator, args[0], "a generator");
    EXPECT(is_positive_integer, args[1], "a positive exact integer");
    const value limit = integer_subtract(cx, args[1], EXACT_ONE);
    uint64_t word;
    if (integer_to_uint64(limit, &word)) {
        return integer_from_uint64(cx, draw_word(cx, args[0], word));
    }
    while (limit != FAILED && safepoint(cx)) {
        const value drawn = draw_bits(cx, args[0], magnitude_bits(limit));
        if (drawn == FAILED || integer_compare(drawn, limit) <= 0) {
            return drawn;
        }
    }
    return FAILED;
}

LIGHT_PRIMITIVE(generator_real, "(%generator-real generator)",
                "A random flonum strictly between 0 and 1.") {
    EXPECT(is_generator, args[0], "a generator");
    const uint64_t steps = UINT64_C(1) << DBL_MANT_DIG;
    return make_flonum(cx, (double)(draw_word(cx, args[0], steps - 2) + 1) / (double)steps);
}
