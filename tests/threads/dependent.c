/* Dependents: memory outside the heap that is charged for, and released after its owner. */
/* link: libfoster-threads.o */
#include "tests/threads/stages.h"

enum { OWNERS = 1000, MOST = OWNERS * 9 / 10, SMALL = 100 };

static atomic_int released;

static void count_release(foster_dependent *self) {
    free(self);
    released++;
}

static bool add_dependent(foster_thread *thread, const void *owner, size_t size) {
    foster_dependent *made = malloc(sizeof *made);
    REQUIRE(made != NULL);
    *made = (foster_dependent){.size = size, .release = count_release};
    const bool added = foster_dependent_add(thread, made, owner);
    if (!added) {
        free(made);
    }
    return added;
}

/* The collector thread releases what one collection has found before it begins the next. */
static void collect_and_release(void) {
    call_on_new_thread(collect);
    call_on_new_thread(collect);
}

static void add_to_garbage(foster_thread *thread) {
    for (size_t i = 0; i < OWNERS; i++) {
        REQUIRE(add_dependent(thread, make_list(thread, i, 1), SMALL));
    }
}

static void released_unasked(void) {
    start_light(0);
    call_on_new_thread(add_to_garbage);
    call_on_new_thread(collect);
    await_count(&released, MOST);
}

static void released_after_hosts_collection(void) {
    shares_bdwgc = true;
    start_light(0);
    call_on_new_thread(add_to_garbage);
    REQUIRE(foster_thread_attach() == FOSTER_OK);
    GC_gcollect();
    await_count(&released, MOST);
}

static void add_to_finalizable(foster_thread *thread) {
    for (size_t i = 0; i < OWNERS; i++) {
        char *owner = make_list(thread, i, 1);
        REQUIRE(add_dependent(thread, owner, SMALL) && foster_finalizer_add(thread, owner, NULL));
    }
}

static void take_finalizers(foster_thread *thread __attribute__((unused))) {
    for (void *object, *data; foster_finalizer_take(&object, &data);) {
    }
}

static void outlast_finalizers(void) {
    start_light(0);
    call_on_new_thread(add_to_finalizable);
    collect_and_release();
    REQUIRE(released == 0);
    for (int round = 0; round < 100 && released < MOST; round++) {
        call_on_new_thread(take_finalizers);
        collect_and_release();
    }
    REQUIRE(released >= MOST);
}

static void add_to_new_owner(foster_thread *thread) {
    *root_of(thread) = cons(thread, 0, *root_of(thread));
    REQUIRE(add_dependent(thread, *root_of(thread), SMALL));
}

static void added_during_collection(void) {
    start_staged(0);
    call(add_to_new_owner);
    for (stage where = BEFORE_SNAPSHOT; where <= WHILE_CLEARING; where++) {
        call_light_at(where, add_to_new_owner);
    }
    collect_and_release();
    REQUIRE(own_waits() == 0 && released == 0);
}

static void add_without_allocating(foster_thread *thread) {
    char *owner = make_list(thread, 0, 1);
    for (int i = 0; i < 64; i++) {
        REQUIRE(add_dependent(thread, owner, MIB));
    }
}

static void cause_collections(void) {
    start_light(0);
    const uint32_t before = foster_collections_ended(0, 0);
    call(add_without_allocating);
    while (foster_collections_ended(before, FOSTER_NEVER) == before) {
    }
}

static int granted;

static void fill_the_limit(foster_thread *thread) {
    for (granted = 0; granted < 100; granted++) {
        *root_of(thread) = cons(thread, 0, *root_of(thread));
        if (!add_dependent(thread, *root_of(thread), MIB)) {
            break;
        }
    }
    REQUIRE(foster_allocate_pointer_free(thread, 29 * MIB) == NULL);
    for (char *rest = NULL; *root_of(thread) != NULL; *root_of(thread) = rest) {
        rest = untag(*root_of(thread))->rest;
        untag(*root_of(thread))->rest = NULL; /* so that a stale pointer keeps only one owner */
    }
}

static void allocate_most(foster_thread *thread) {
    REQUIRE(foster_allocate_pointer_free(thread, 29 * MIB) != NULL);
}

static void count_toward_limit(void) {
    start_light(32 * MIB);
    call_on_new_thread(fill_the_limit);
    REQUIRE(granted == 32 / 8);
    call_on_new_thread(allocate_most);
}

int main(void) {
    claim("the dependents of dead owners are released", released_unasked);
    claim("also after a collection of the host's", released_after_hosts_collection);
    claim("but not while a finalizer can reach the owner", outlast_finalizers);
    claim_alone_and_shared("light code adds one at any stage of a collection, without waiting",
                           added_during_collection);
    claim("dependents alone make a collection due", cause_collections);
    claim("they get an eighth of the limit, and count toward it while their owners live",
          count_toward_limit);
    return tap_done();
}
