/* How a Scheme value fits a machine word, the immediate values, and the accessors of slots. */
#ifndef RUNTIME_VALUE_VALUE_H
#define RUNTIME_VALUE_VALUE_H

#include "common/os/sanitizers.h"
#include "runtime/value/barrier.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Never dereferenced. It is a pointer type so that C integers do not pass for values. */
typedef struct tagged_word *value;

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Numbers have two tag bits, and all else three. Zeroed memory reads as the fixnum 0. */
enum {
    TAG_FIXNUM = 0,
    TAG_FLONUM = 2,
    NUMBER_TAG_MASK = 3,
    TAG_OBJECT = 1, /* begins with a header; see object.h */
    TAG_PAIR = 3,
    TAG_CLOSURE = 5,
    TAG_IMMEDIATE = 7,
    TAG_MASK = 7,
    TAG_CHARACTER = 15 /* the whole low byte */
};

/* How far to the left a fixnum's number and a character's code are in their word. */
enum { FIXNUM_SHIFT = 2, CHARACTER_SHIFT = 8 };

#define CONSTANT(number) ((value)(((uintptr_t)(number) << 8) | TAG_IMMEDIATE))
#define FALSE_VALUE CONSTANT(0)
#define TRUE_VALUE CONSTANT(1)
#define NIL CONSTANT(2)
#define UNSPECIFIED CONSTANT(3)
#define EOF_VALUE CONSTANT(4)

/* Scheme code never sees these two. ABSENT is the value of an unbound variable, a missing key or
 * an omitted argument. FAILED is returned once a condition is stored; see condition.h. */
#define ABSENT CONSTANT(5)
#define FAILED CONSTANT(6)

static inline uintptr_t bits_of(value v) {
    return (uintptr_t)v;
}

static inline bool has_tag(value v, uintptr_t tag) {
    return ((bits_of(v) - tag) & TAG_MASK) == 0;
}

static inline value tag_pointer(const void *pointer, uintptr_t tag) {
    return (value)((uintptr_t)pointer + tag);
}

static inline void *untag_pointer(value v, uintptr_t tag) {
    return (void *)(bits_of(v) - tag);
}

static inline value make_boolean(bool truth) {
    return truth ? TRUE_VALUE : FALSE_VALUE;
}

static inline bool is_boolean(value v) {
    return v == TRUE_VALUE || v == FALSE_VALUE;
}

static inline bool is_true(value v) {
    return v != FALSE_VALUE;
}

#define FIXNUM_MAX (INTPTR_MAX >> 2)
#define FIXNUM_MIN (-FIXNUM_MAX - 1)

/* Whether it points to the heap: a pair, a closure or an object. */
static inline bool is_heap_value(value v) {
    return (bits_of(v) & 1) != 0 && !has_tag(v, TAG_IMMEDIATE);
}

static inline bool is_fixnum(value v) {
    return (bits_of(v) & NUMBER_TAG_MASK) == TAG_FIXNUM;
}

static inline bool fits_fixnum(int64_t number) {
    return number >= FIXNUM_MIN && number <= FIXNUM_MAX;
}

static inline value make_fixnum(intptr_t number) {
    return (value)((uintptr_t)number << FIXNUM_SHIFT);
}

static inline intptr_t fixnum_of(value v) {
    return (intptr_t)v >> FIXNUM_SHIFT;
}

static inline bool is_scalar_value(intptr_t code) {
    return code >= 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
}

static inline bool is_character(value v) {
    return (bits_of(v) & 0xff) == TAG_CHARACTER;
}

static inline value make_character(uint32_t code) {
    return (value)(((uintptr_t)code << CHARACTER_SHIFT) | TAG_CHARACTER);
}

static inline uint32_t character_of(value v) {
    return (uint32_t)(bits_of(v) >> CHARACTER_SHIFT);
}

/* A slot that another thread can reach is written with release order, so that a racing reader
 * sees a whole object. The reader's address dependency is its other half, which ThreadSanitizer
 * does not model. */
#if UNDER_TSAN
#define SLOT_READ_ORDER __ATOMIC_ACQUIRE
#else
#define SLOT_READ_ORDER __ATOMIC_RELAXED
#endif

static inline value slot_get(const value *slot) {
    return __atomic_load_n(slot, SLOT_READ_ORDER);
}

void log_slots_slowly(const value *slots, size_t count) __attribute__((cold));

/* Logs the values in slots that are about to be overwritten; see barrier.h. It skips fixnums, so a
 * C pointer that passes for one needs log_pointer. */
static inline void log_slots(const value *slots, size_t count) {
    if (barrier_is_on()) {
        log_slots_slowly(slots, count);
    }
}

/* For a slot that has no pointer in it, or that has been logged since the latest safepoint. */
static inline void slot_set_unlogged(value *slot, value v) {
    __atomic_store_n(slot, v, __ATOMIC_RELEASE);
}

static inline void slot_set(value *slot, value v) {
    log_slots(slot, 1);
    slot_set_unlogged(slot, v);
}

/* Stores `v` with sequential consistency, and returns what the slot held. */
static inline value slot_swap(value *slot, value v) {
    log_slots(slot, 1);
    return __atomic_exchange_n(slot, v, __ATOMIC_SEQ_CST);
}

/* Stores `v` if the slot still holds `expected`, and says whether it did. */
static inline bool slot_replace(value *slot, value expected, value v) {
    log_slots(slot, 1);
    return __atomic_compare_exchange_n(slot, &expected, v, false, __ATOMIC_SEQ_CST,
                                       __ATOMIC_SEQ_CST);
}

#endif
