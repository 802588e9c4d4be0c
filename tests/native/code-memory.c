/* Installed machine code runs, lasts as long as its owner, and counts toward the heap limit. */
/* internal */
#include "tests/native/installing.h"

#include "runtime/native/machine/machine.h"
#include "runtime/native/memory/pages.h"
#include "runtime/os/errors.h"
#include "runtime/value/light.h"
#include "runtime/value/pair.h"
#include "runtime/value/weak.h"

static uintptr_t page_of(const uint8_t *start) {
    return (uintptr_t)start / os_page_size();
}

static void runs(context *cx) {
    const code *owner = make_owner(cx);
    errno = EDOM;
    const sys_errors before = sys_errors_read();
    const uint8_t *first = install(cx, owner, 1, FALSE_VALUE);
    const sys_errors after = sys_errors_read();
    REQUIRE(memcmp(&before, &after, sizeof after) == 0);
    const uint8_t *second = install(cx, owner, 2, FALSE_VALUE);
    REQUIRE(is_function(first, FUNCTION_SIZE, 1) && is_function(second, FUNCTION_SIZE, 2));
    REQUIRE(page_of(first) != page_of(second) && !is_executable_memory_refused());
}

static void is_staggered(context *cx) {
    uint64_t lines = 0;
    for (unsigned i = 0; i < 32; i++) {
        const uintptr_t start = (uintptr_t)install_survivor(cx, i).start;
        REQUIRE(start != 0 && start % MACHINE_ALIGNMENT == 0);
        lines |= UINT64_C(1) << (start / MACHINE_ALIGNMENT % 64);
    }
    REQUIRE(__builtin_popcountll(lines) >= 16);
}

static void takes_any_size(context *cx) {
    const size_t page = os_page_size();
    const size_t sizes[] = {page - 1,  page,          page + 1,  3 * page,   31 * page,
                            63 * page, 63 * page + 1, 64 * page, 100 * page, 16};
    uint8_t *bytes = malloc(100 * page);
    REQUIRE(bytes != NULL);
    const code *volatile owner = make_owner(cx);
    for (int round = 0; round < 3; round++, owner = make_owner(cx)) {
        const uint8_t *starts[COUNT(sizes)];
        for (size_t i = 0; i < COUNT(sizes); i++) {
            write_function(bytes, sizes[i], (unsigned)i + 1);
            starts[i] = install_machine_code(cx, owner, bytes, sizes[i], FALSE_VALUE);
        }
        collect_and_free(cx);
        for (size_t i = 0; i < COUNT(sizes); i++) {
            REQUIRE(is_function(starts[i], sizes[i], (unsigned)i + 1));
        }
    }
    REQUIRE(install_machine_code(cx, owner, bytes, (size_t)MOST_CODE_BYTES + 1, NIL) == NULL);
    free(bytes);
}

static void keeps_values(context *cx) {
    enum { VERSIONS = 10 };
    const code *volatile owner = make_owner(cx);
    value references[VERSIONS];
    for (unsigned i = 0; i < VERSIONS; i++) {
        const value kept = cons(cx, NIL, NIL);
        references[i] = make_weak(cx, kept);
        REQUIRE(references[i] != FAILED && install(cx, owner, i, kept) != NULL);
    }
    collect_and_free(cx);
    for (size_t i = 0; i < VERSIONS; i++) {
        REQUIRE(weak_target(references[i]) != ABSENT);
    }
    REQUIRE(owner != NULL);
}

/* The heap's limit is a quarter of all that is installed. */
static void frees_dead_code(context *cx) {
    enum { SURVIVORS = 64 };
    const size_t between = 64 * MIB / os_page_size() / SURVIVORS;
    survivor survivors[SURVIVORS];
    for (unsigned i = 0; i < SURVIVORS; i++) {
        survivors[i] = install_survivor(cx, i);
        for (size_t j = 0; j < between; j++) {
            code *owner = make_owner(cx);
            const value cycle = cons(cx, object_value(owner), NIL);
            if (install(cx, owner, 999, cycle) == NULL) { /* it has outrun the collector */
                collect_and_free(cx);
                REQUIRE(install(cx, owner, 999, cycle) != NULL);
            }
        }
    }
    for (unsigned i = 0; i < SURVIVORS; i++) {
        REQUIRE(has_survived(&survivors[i], i));
    }
}

static size_t install_until_refused(context *cx, const code *owner) {
    size_t bytes = 0;
    while (bytes < 32 * MIB && install(cx, owner, 1, FALSE_VALUE) != NULL) {
        bytes += os_page_size();
    }
    return bytes;
}

static void meets_the_limit(context *cx) {
    const code *volatile owner = make_owner(cx);
    begin_light(cx);
    cx->condition = NIL;
    const size_t bytes = install_until_refused(cx, owner);
    REQUIRE(bytes > MIB && bytes <= 2 * MIB);
    REQUIRE(cx->condition == NIL && !is_executable_memory_refused());
    REQUIRE(foster_thread_waits(FOSTER_WAITED_FOR_OTHER_CODE) == 0);
    end_light(cx);
    REQUIRE(owner != NULL);
}

static void fill_a_root(context *cx) {
    code *owner = make_owner(cx);
    root_set(cx, ROOT_IMAGE_MAIN, object_value(owner));
    REQUIRE(install_until_refused(cx, owner) > 3 * MIB);
}

static void fill_a_world(void) {
    start_foster("max-heap-size=32m");
    run_managed(collect_and_free);
    run_managed(fill_a_root);
    REQUIRE(foster_shutdown(-1) == FOSTER_OK);
}

/* Each world has a thread of its own, so that no stale pointer to it outlasts the shutdown. */
static void goes_with_its_world(void) {
    on_threads(1, fill_a_world);
    on_threads(1, fill_a_world);
}

static void install_and_run(context *cx) {
    static atomic_uint next;
    begin_light(cx);
    for (int i = 0; i < 500; i++) {
        const unsigned number = atomic_fetch_add(&next, 1);
        const survivor made = install_survivor(cx, number);
        if (i % 100 == 0) {
            REQUIRE(foster_thread_collect(cx->thread));
        }
        REQUIRE(has_survived(&made, number));
    }
    end_light(cx);
}

static void call_install_and_run(void) {
    run_managed(install_and_run);
}

static void threads_install_at_once(void) {
    start_foster("gc-verify=trap");
    on_threads(4, call_install_and_run);
}

int main(void) {
    claim_with("", "each installation runs, in pages of its own, and errno is kept", runs);
    claim_with("", "small ones are aligned, and spread over the cache's sets", is_staggered);
    claim_with("", "code may fill a page, a chunk, or more", takes_any_size);
    claim_with("", "an owner keeps the value of each of its installations", keeps_values);
    claim_with("max-heap-size=16m", "dead owners' code is freed, even if its value leads to them",
               frees_dead_code);
    claim_with("max-heap-size=16m",
               "code gets an eighth of the limit, and is refused quietly there", meets_the_limit);
    claim("a world's code is freed after its shutdown", goes_with_its_world);
    claim("threads install at once, while others' code is freed", threads_install_at_once);
    return tap_done();
}
