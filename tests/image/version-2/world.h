/* The header that world.scm reads. */
#define WORLD_ANSWER (6 * 7)
#define WORLD_NOWHERE ((struct world_flags *)-1)
#define WORLD_TWICE(x) (2 * (x))
#define world_twice host_twice

struct world_flags {
    void *first;
    unsigned low : 3, high : 5;
};

long host_twice(long number);
