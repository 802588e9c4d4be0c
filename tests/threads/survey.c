/* Surveys, which add up what some roots lead to; and the hook that admits each allocation. */
/* link: libfoster-threads.o */
#include "tests/threads/tiny.h"

#include <gc/gc.h>

enum { LENGTH = 50000, LARGE = 100000 };

/* Leaves out the object that `data` points to, if any. */
static size_t all_but(foster_survey *survey __attribute__((unused)),
                      const void *pointer __attribute__((unused)), const void *object, size_t size,
                      void *data) {
    return object != data ? size : 0;
}

static size_t run_survey(foster_thread *thread, foster_survey *survey, const void *root,
                         void *boundary) {
    size_t bytes = 0;
    foster_survey_result result;
    foster_survey_add(survey, root);
    while ((result = foster_survey_step(thread, survey, all_but, boundary, &bytes)) ==
           FOSTER_SURVEY_MORE) {
    }
    REQUIRE(result == FOSTER_SURVEY_DONE);
    return bytes;
}

static size_t weigh(foster_thread *thread, const void *root, void *boundary) {
    foster_survey *survey = foster_survey_begin();
    REQUIRE(survey != NULL);
    const size_t bytes = run_survey(thread, survey, root, boundary);
    foster_survey_end(survey);
    return bytes;
}

/* bdwgc now and then gives a pair more room than it needs. */
static size_t size_of_list(char *list) {
    size_t bytes = 0;
    for (; list != NULL; list = untag(list)->rest) {
        bytes += GC_size(untag(list));
    }
    return bytes;
}

static void weigh_lists(foster_thread *thread) {
    char *list = *root_of(thread) = make_list(thread, 0, LENGTH);
    const size_t whole = size_of_list(list), first = GC_size(untag(list));
    REQUIRE(weigh(thread, list, NULL) == whole);
    REQUIRE(weigh(thread, list, untag(untag(list)->rest)) == first);
    REQUIRE(weigh(thread, &list, NULL) == 0);

    foster_survey *survey = foster_survey_begin();
    REQUIRE(run_survey(thread, survey, untag(list)->rest, NULL) == whole - first);
    REQUIRE(run_survey(thread, survey, list, NULL) == first);
    foster_survey_end(survey);
}

static void counts_each_once(void) {
    start_tiny(0);
    call(weigh_lists);
}

static void weigh_large_objects(foster_thread *thread) {
    char **slots = (char **)foster_allocate(thread, LARGE * sizeof *slots);
    char **bytes = (char **)foster_allocate_pointer_free(thread, LARGE * sizeof *bytes);
    REQUIRE(slots != NULL && bytes != NULL);
    const size_t empty = weigh(thread, (const void *)slots, NULL);
    const size_t unscanned = weigh(thread, (const void *)bytes, NULL);
    slots[LARGE - 1] = bytes[0] = make_list(thread, 0, 3);
    REQUIRE(weigh(thread, (const void *)slots, NULL) == empty + size_of_list(bytes[0]));
    REQUIRE(weigh(thread, (const void *)bytes, NULL) == unscanned);
    REQUIRE(empty >= LARGE * sizeof *slots && unscanned >= LARGE * sizeof *bytes);
}

static void scans_large_objects(void) {
    start_tiny(0);
    call(weigh_large_objects);
}

static void weigh_often(void) {
    for (int i = 0; i < 5; i++) {
        call(weigh_lists);
    }
}

static void beside_collections(void) {
    under_collection(2, weigh_often);
}

static size_t allowance;

static bool admit(foster_thread *thread __attribute__((unused)), size_t bytes) {
    const bool fits = bytes <= allowance;
    allowance -= fits ? bytes : 0;
    return fits;
}

static void use_up_allowance(foster_thread *thread) {
    allowance = LARGE;
    REQUIRE(foster_allocate(thread, LARGE + 1) == NULL && !foster_thread_charge(thread, LARGE + 1));
    size_t count = 0;
    while (cons(thread, 0, NULL) != NULL) {
        count++;
    }
    REQUIRE(count > 0 && count * sizeof(pair) <= LARGE);
}

static void admits_allocations(void) {
    static foster_embedder metered;
    metered = tiny;
    metered.admit = admit;
    REQUIRE(foster_threads_init(NULL) == FOSTER_OK && foster_threads_embed(&metered) == FOSTER_OK);
    call(use_up_allowance);
}

int main(void) {
    claim("a survey counts each object once, and stops where its filter says", counts_each_once);
    claim("it scans all of a large object, and none of a pointer-free one", scans_large_objects);
    claim("it is right while collections run", beside_collections);
    claim("the embedder can refuse batches, large objects and charges", admits_allocations);
    return tap_done();
}
