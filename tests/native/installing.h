/* Installs small functions, for the tests of runtime/native/memory/. Include it first. */
#ifndef TESTS_NATIVE_INSTALLING_H
#define TESTS_NATIVE_INSTALLING_H

#include "tests/threads/scenario.h"

#include "runtime/native/memory/code-memory.h"
#include "runtime/os/executable.h"
#include "runtime/vm/boundary/host-to-scheme.h"

#include <foster/foster.h>

enum { FUNCTION_SIZE = 100 };

/* A function that returns `number`, which has 16 bits and is also in its last bytes. */
static inline void write_function(uint8_t *bytes, size_t size, unsigned number) {
    memset(bytes, 0, size);
#if defined(__aarch64__)
    const uint32_t movz_and_ret[] = {0x52800000U | (uint32_t)number << 5, 0xd65f03c0U};
    memcpy(bytes, movz_and_ret, sizeof movz_and_ret);
#else
    const uint8_t endbr_mov_and_ret[] = {
        0xf3, 0x0f, 0x1e, 0xfa, 0xb8, (uint8_t)number, (uint8_t)(number >> 8), 0, 0, 0xc3};
    memcpy(bytes, endbr_mov_and_ret, sizeof endbr_mov_and_ret);
#endif
    memcpy(bytes + size - sizeof number, &number, sizeof number);
}

/* It runs the function too, if this processor can. The sanitizer would look for a signature in the
 * bytes before it. */
__attribute__((no_sanitize("undefined"))) static inline bool
is_function(const uint8_t *start, size_t size, unsigned number) {
    if (start == NULL || memcmp(start + size - sizeof number, &number, sizeof number) != 0) {
        return false;
    }
#if defined(__aarch64__) || defined(__x86_64__)
    return ((unsigned (*)(void))(uintptr_t)start)() == number;
#else
    return true;
#endif
}

static inline code *make_owner(context *cx) {
    code *owner = allocate_object(cx, KIND_CODE, sizeof *owner);
    node *source = allocate_object(cx, KIND_NODE, sizeof *source);
    REQUIRE(owner != NULL && source != NULL);
    source->position = NOWHERE;
    owner->name = FALSE_VALUE;
    owner->source = object_value(source);
    return owner;
}

static inline const uint8_t *install(context *cx, const code *owner, unsigned number, value kept) {
    uint8_t bytes[FUNCTION_SIZE];
    write_function(bytes, sizeof bytes, number);
    return install_machine_code(cx, owner, bytes, sizeof bytes, kept);
}

/* Installations whose owners stay alive for as long as this struct is in the span. */
typedef struct {
    const code *owner;
    const uint8_t *start;
} survivor;

static inline survivor install_survivor(context *cx, unsigned number) {
    const code *owner = make_owner(cx);
    return (survivor){owner, install(cx, owner, number, FALSE_VALUE)};
}

/* Reading the owner keeps the compiler from dropping the pointer to it. */
static inline bool has_survived(const survivor *self, unsigned number) {
    return self->owner->native.memory != NULL && is_function(self->start, FUNCTION_SIZE, number);
}

/* Foster compiles nothing itself, so that all machine code is the test's. */
static inline void start_foster(const char *more_options) {
    char options[200];
    snprintf(options, sizeof options, "native=no,%s", more_options);
    set_variable("FOSTER_OPTIONS", options);
    REQUIRE(foster_init(NULL) == FOSTER_OK);
}

__attribute__((noinline, unused)) static void run_managed(void (*volatile body)(context *)) {
    context *cx = NULL;
    REQUIRE(host_enter(&cx, __builtin_frame_address(0), ENTRY_CALL) == FOSTER_OK);
    body(cx);
    host_leave(cx);
}

static void (*scenario_body)(context *);
static const char *scenario_options;

static inline void run_scenario(void) {
    start_foster(scenario_options);
    run_managed(scenario_body);
}

static inline void claim_with(const char *options, const char *text, void (*body)(context *)) {
    scenario_options = options;
    scenario_body = body;
    claim(text, run_scenario);
}

/* The collector thread frees what one collection has found before it begins the next. */
static inline void collect_and_free(context *cx) {
    REQUIRE(collect_heap(cx) == TRUE_VALUE && collect_heap(cx) == TRUE_VALUE);
}

#endif
