/* Memory goes back to the system after a spike, though the program has gone quiet. Only the
 * harness's time limit bounds the waits.
 *
 * Nothing is returned if bdwgc is shared, as it is with another module that links it. So the
 * library is linked statically. */
/* link: libfoster-threads.o */
#include "tests/threads/light.h"

#define SPIKE (256 * MIB)

enum { PIECES = 1024 };

static char **pieces(void) {
    return (char **)(void *)global_root;
}

static void make_spike(foster_thread *thread) {
    global_root = (char *)make_vector(thread, PIECES);
    for (size_t i = 0; i < PIECES; i++) {
        pieces()[i] = foster_allocate_pointer_free(thread, SPIKE / PIECES);
        REQUIRE(pieces()[i] != NULL);
    }
}

static void drop_spike(foster_thread *thread) {
    (void)thread;
    memset((void *)pieces(), 0, PIECES * sizeof(char *));
}

static void have_spike(void) {
    call_on_new_thread(make_spike);
    REQUIRE(statistics().heap_size >= SPIKE);
    call(drop_spike);
}

static void await_small_heap(void) {
    while (statistics().heap_size > SPIKE / 4) {
        nap(10);
    }
}

static void trim_after_spike(void) {
    call(work);
    have_spike();
    foster_threads_trim();
    await_small_heap();
    call(work_and_collect);
}

static void when_asked(void) {
    start_light(0);
    trim_after_spike();
}

static void without_barrier(void) {
    start_tiny(0);
    trim_after_spike();
    trim_after_spike();
}

static void unasked(void) {
    start_light(0);
    have_spike();
    await_small_heap();
}

static void before_init(void) {
    foster_threads_trim();
    start_light(0);
    call(work_and_collect);
}

int main(void) {
    claim("a trim returns the memory of a spike", when_asked);
    claim("it does, spike after spike, for a runtime with no barrier", without_barrier);
    claim("the memory also goes back unasked", unasked);
    claim("a trim before init is harmless", before_init);
    return tap_done();
}
