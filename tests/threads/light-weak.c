/* Weak links, ephemerons and finalizers, as light code uses them during a collection. */
/* link: libfoster-threads.o */
#include "tests/threads/stages.h"

enum { OBJECTS = 100, MOST = OBJECTS / 2, LENGTH = 3 };

/* The global root is a pair of vectors: the weak references, and the objects that a test keeps. */
static void **references(void) {
    return (void **)untag(global_root)->number;
}

static char **kept(void) {
    return (char **)(void *)untag(global_root)->rest;
}

static void make_root(foster_thread *thread, void *vector) {
    REQUIRE(vector != NULL);
    global_root = cons(thread, (uintptr_t)vector, NULL);
}

/* If it is made during marking, bdwgc never scans the vector. */
static void make_kept_vector(foster_thread *thread) {
    char *vector = (char *)make_vector(thread, OBJECTS);
    store(&untag(global_root)->rest, vector);
}

/* ---- The kinds of weak reference. Each one's target is a list that nothing else keeps. ---- */

typedef struct {
    tiny_code *make_all;
    char *(*read)(size_t i);
} reference_kind;

static void make_links(foster_thread *thread) {
    make_root(thread, foster_allocate_pointer_free(thread, OBJECTS * sizeof(void *)));
    for (size_t i = 0; i < OBJECTS; i++) {
        char *target = make_list(thread, i, LENGTH);
        references()[i] = target;
        REQUIRE(foster_weak_link(thread, &references()[i], target));
    }
}

static char *read_link(size_t i) {
    return foster_barrier_read_link(&barrier, &references()[i]);
}

static bool makes_phantoms;

/* Each value is a pair whose rest is the key. */
static void make_ephemerons(foster_thread *thread) {
    make_root(thread, (void *)make_vector(thread, OBJECTS));
    for (size_t i = 0; i < OBJECTS; i++) {
        char *key = make_list(thread, i, LENGTH);
        references()[i] =
            foster_allocate_ephemeron(thread, key, cons(thread, i, key), makes_phantoms);
        REQUIRE(references()[i] != NULL);
    }
}

static void make_phantoms(foster_thread *thread) {
    makes_phantoms = true;
    make_ephemerons(thread);
}

static char *read_key(size_t i) {
    const foster_ephemeron *ephemeron = references()[i];
    return foster_barrier_read_ephemeron(&barrier, &ephemeron->key);
}

static char *read_value(size_t i) {
    const foster_ephemeron *ephemeron = references()[i];
    return foster_barrier_read_ephemeron(&barrier, &ephemeron->value);
}

static char *read_key_from_value(size_t i) {
    char *item = read_value(i);
    return item != NULL ? untag(item)->rest : NULL;
}

static const reference_kind weak_links = {make_links, read_link};
static const reference_kind ephemeron_keys = {make_ephemerons, read_key};
static const reference_kind ephemeron_values = {make_ephemerons, read_key_from_value};
static const reference_kind phantom_values = {make_phantoms, read_key_from_value};

static const reference_kind *kind;

/* ---- Reading ---- */

static void fill_kept_vector(void) {
    for (size_t i = 0; i < OBJECTS; i++) {
        kept()[i] = kind->read(i);
    }
}

static void keep_targets(foster_thread *thread) {
    make_kept_vector(thread);
    fill_kept_vector();
}

static void check_targets(foster_thread *thread) {
    overwrite_freed_pairs(thread);
    for (size_t i = 0; i < OBJECTS; i++) {
        REQUIRE(kind->read(i) == kept()[i] && is_list(kept()[i], i, LENGTH));
    }
}

static void read_keeps_target(void) {
    start_staged(0);
    for (stage where = BEFORE_TRACING; where <= AFTER_TRACING; where++) {
        call_on_new_thread(kind->make_all);
        call_light_at(where, keep_targets);
        call(check_targets);
    }
    REQUIRE(own_waits() == 0);
}

/* By the time that the collector asks for the second pause, it has found the logs empty. */
static void keep_targets_at_last_moment(foster_thread *thread) {
    make_kept_vector(thread);
    resume_collection();
    while (foster_barrier_is_on(&barrier) && !foster_thread_requested(thread)) {
        nap(1);
    }
    fill_kept_vector();
}

static void last_read_keeps_target(void) {
    kind = &weak_links;
    start_staged(0);
    call_on_new_thread(make_links);
    call_light_at(AFTER_TRACING, keep_targets_at_last_moment);
    call(check_targets);
}

static void read_dead_targets(foster_thread *thread) {
    (void)thread;
    size_t cleared = 0;
    resume_soon();
    for (size_t i = 0; i < OBJECTS; i++) {
        cleared += kind->read(i) == NULL;
        REQUIRE(!is_suspended());
    }
    REQUIRE(cleared > MOST);
}

static void read_while_clearing(void) {
    call_light_at(WHILE_CLEARING, read_dead_targets);
}

static void read_waits_for_clearing(void) {
    start_staged(0);
    call_on_new_thread(kind->make_all);
    require_one_wait(FOSTER_WAITED_FOR_WEAK_READ, read_while_clearing);
}

static void claim_for_kind(const char *name, const reference_kind *chosen) {
    char text[100];
    kind = chosen;
    snprintf(text, sizeof text, "reading %s during marking keeps the target", name);
    claim_alone_and_shared(text, read_keeps_target);
    snprintf(text, sizeof text, "reading %s while dead ones are cleared waits for that", name);
    claim_alone_and_shared(text, read_waits_for_clearing);
}

/* ---- Making and changing ephemerons ---- */

static void make_and_keep_ephemerons(foster_thread *thread) {
    make_ephemerons(thread);
    keep_targets(thread);
}

static void drop_targets(foster_thread *thread) {
    make_kept_vector(thread);
}

static void check_values(foster_thread *thread) {
    collect(thread);
    overwrite_freed_pairs(thread);
    for (size_t i = 0; i < OBJECTS; i++) {
        REQUIRE(untag(read_value(i))->number == i && read_key_from_value(i) == kept()[i]);
    }
    check_targets(thread);
}

static void made_during_marking(void) {
    kind = &ephemeron_keys;
    start_staged(0);
    call_light_at(BEFORE_TRACING, make_and_keep_ephemerons);
    REQUIRE(own_waits() == 0);
    call(check_values);
    call(drop_targets);
    call_on_new_thread(collect);
    REQUIRE(foster_ephemeron_breakages() > MOST);
}

static void make_ephemerons_soon(foster_thread *thread) {
    resume_soon();
    make_and_keep_ephemerons(thread);
    REQUIRE(!is_suspended());
}

static void make_while_clearing(void) {
    call_light_at(WHILE_CLEARING, make_ephemerons_soon);
}

static void made_while_clearing(void) {
    kind = &ephemeron_keys;
    start_staged(0);
    require_one_wait(FOSTER_WAITED_FOR_WEAK_READ, make_while_clearing);
    call(check_values);
}

static void replace_values(foster_thread *thread) {
    for (size_t i = 0; i < OBJECTS; i++) {
        char *fresh = cons(thread, i, kept()[i]);
        REQUIRE(foster_ephemeron_replace(references()[i], read_value(i), fresh));
    }
}

static void replaced_during_marking(void) {
    kind = &ephemeron_keys;
    start_staged(0);
    call_on_new_thread(make_and_keep_ephemerons);
    call_light_at(AFTER_TRACING, replace_values);
    call(check_values);
}

/* ---- Finalizers ---- */

static void *phantom_links[OBJECTS];

static void make_finalizable_targets(foster_thread *thread) {
    make_links(thread);
    for (size_t i = 0; i < OBJECTS; i++) {
        phantom_links[i] = (void *)phantom_links;
        REQUIRE(foster_phantom_link(thread, &phantom_links[i], references()[i]));
        REQUIRE(foster_finalizer_add(thread, references()[i], NULL));
    }
}

static void require_no_finalizer(foster_thread *thread) {
    void *object = NULL;
    void *data = NULL;
    check_targets(thread);
    REQUIRE(!foster_finalizer_take(&object, &data));
}

static void read_prevents_finalization(void) {
    kind = &weak_links;
    start_staged(0);
    call_on_new_thread(make_finalizable_targets);
    call_light_at(AFTER_TRACING, keep_targets);
    call(require_no_finalizer);
}

static void take_finalizers(foster_thread *thread) {
    size_t taken = 0;
    make_kept_vector(thread);
    for (void *object, *data; foster_finalizer_take(&object, &data); taken++) {
        kept()[untag(object)->number] = object;
    }
    REQUIRE(taken > MOST);
}

static void check_finalized(foster_thread *thread) {
    overwrite_freed_pairs(thread);
    for (size_t i = 0; i < OBJECTS; i++) {
        REQUIRE(kept()[i] == NULL || (phantom_links[i] != NULL && is_list(kept()[i], i, LENGTH)));
    }
}

static void taken_during_marking(void) {
    start_staged(0);
    call_on_new_thread(make_finalizable_targets);
    call_on_new_thread(collect);
    call_light_at(BEFORE_TRACING, take_finalizers);
    call(check_finalized);
}

int main(void) {
    claim_for_kind("a weak link", &weak_links);
    claim_for_kind("an ephemeron's key", &ephemeron_keys);
    claim_for_kind("an ephemeron's value", &ephemeron_values);
    claim_for_kind("a phantom ephemeron", &phantom_values);
    claim_alone_and_shared("a read just before marking ends keeps the target too",
                           last_read_keeps_target);
    claim("an ephemeron that is made during marking lives as long as its key", made_during_marking);
    claim("making one while dead ones are cleared waits for that", made_while_clearing);
    claim("a value that is stored during marking is kept", replaced_during_marking);
    claim_alone_and_shared("an object that is read weakly during marking is not finalized",
                           read_prevents_finalization);
    claim_alone_and_shared("one that is taken from the queue during marking stays whole",
                           taken_during_marking);
    return tap_done();
}
