/* Lists that light code moves to where bdwgc will not find them, so that only the barrier keeps
 * them. Include it after light.h. */
#ifndef TESTS_THREADS_MOVED_LISTS_H
#define TESTS_THREADS_MOVED_LISTS_H

#include "tests/threads/light.h"

enum { LISTS = 100 };

static size_t list_length = 3;

/* A phantom link to each list, which is cleared if a collection frees that list. */
static void *list_links[LISTS];

static inline char **lists(void) {
    return (char **)(void *)global_root;
}

static inline void make_lists(foster_thread *thread) {
    global_root = (char *)make_vector(thread, LISTS);
    for (size_t i = 0; i < LISTS; i++) {
        lists()[i] = make_list(thread, i, list_length);
        list_links[i] = (void *)list_links;
        REQUIRE(foster_phantom_link(thread, &list_links[i], lists()[i]));
    }
}

/* Moves the lists to a new vector. One that is made during marking is never scanned. */
static inline void move_lists(foster_thread *thread) {
    char **fresh = make_vector(thread, LISTS);
    for (size_t i = 0; i < LISTS; i++) {
        fresh[i] = lists()[i];
        store(&lists()[i], NULL);
    }
    global_root = (char *)fresh;
}

static inline size_t count_freed_lists(void) {
    size_t count = 0;
    for (size_t i = 0; i < LISTS; i++) {
        count += list_links[i] == NULL;
    }
    return count;
}

static inline void check_lists(foster_thread *thread) {
    REQUIRE(count_freed_lists() == 0);
    overwrite_freed_pairs(thread);
    for (size_t i = 0; i < LISTS; i++) {
        REQUIRE(is_list(lists()[i], i, list_length));
    }
}

#endif
