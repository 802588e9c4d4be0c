/* A very small runtime that is not Foster's Scheme, on libfoster-threads alone. Any C thread can
 * call its one function, f(x), whose code and numbers live in the collected heap. */
#include <foster/threads-inline.h>

#include <ctype.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In prefix form: "if x < 2 then x else f(x - 1) + f(x - 2)". */
static const char source[] = "?<x2x+f-x1f-x2";

typedef struct term {
    char symbol;
    const struct term *operands[3];
} term;

static const term *program; /* the one global root */

/* Each thread remembers its latest result, which is its one root. */
typedef struct {
    const long *latest;
} thread_state;

static foster_status create_thread(foster_thread *thread) {
    thread->object = calloc(1, sizeof(thread_state));
    return thread->object != NULL ? FOSTER_OK : FOSTER_OUT_OF_MEMORY;
}

static void destroy_thread(foster_thread *thread) {
    free(thread->object);
}

static void push_thread_roots(foster_thread *thread) {
    const thread_state *state = thread->object;
    foster_push_roots(state, state + 1);
}

static void push_global_roots(void) {
    foster_push_roots(&program, &program + 1);
}

/* With a barrier, light code runs on while the collector marks. This runtime never overwrites a
 * pointer in the heap, so its code is light without logging any. */
static foster_barrier barrier;

static const foster_embedder embedder = {
    .size = sizeof embedder,
    .create_thread = create_thread,
    .destroy_thread = destroy_thread,
    .push_thread_roots = push_thread_roots,
    .push_global_roots = push_global_roots,
    .barrier = &barrier,
};

static int operand_count(char symbol) {
    return symbol == '?' ? 3 : strchr("+-<", symbol) != NULL ? 2 : symbol == 'f';
}

/* From here on, NULL is a failure: the heap or the stack is full. */
__attribute__((noinline)) static const term *parse(foster_thread *thread, const char **text) {
    term *made = foster_allocate(thread, sizeof(term));
    if (made == NULL) {
        return NULL;
    }
    made->symbol = *(*text)++;
    for (int i = 0; i < operand_count(made->symbol); i++) {
        made->operands[i] = parse(thread, text);
        if (made->operands[i] == NULL) {
            return NULL;
        }
    }
    return made;
}

static const long *box(foster_thread *thread, long number) {
    long *made = foster_allocate_pointer_free(thread, sizeof(long));
    if (made != NULL) {
        *made = number;
    }
    return made;
}

__attribute__((noinline)) static const long *evaluate(foster_thread *thread, const term *code,
                                                      const long *x) {
    if (foster_thread_requested(thread)) {
        foster_thread_safepoint(thread);
    }
    if (x == NULL || foster_thread_room(thread) < FOSTER_STACK_RESERVE) {
        return NULL;
    }
    if (operand_count(code->symbol) == 0) {
        return isdigit(code->symbol) ? box(thread, code->symbol - '0') : x;
    }
    const long *a = evaluate(thread, code->operands[0], x);
    if (a == NULL || code->symbol == 'f') {
        return evaluate(thread, program, a);
    }
    if (code->symbol == '?') {
        return evaluate(thread, code->operands[*a ? 1 : 2], x);
    }
    const long *b = evaluate(thread, code->operands[1], x);
    if (b == NULL) {
        return NULL;
    }
    return box(thread, code->symbol == '+' ? *a + *b : code->symbol == '-' ? *a - *b : *a < *b);
}

/* It is not inlined, so its heap pointers lie below the frame address that its caller enters with.
 */
__attribute__((noinline)) static long run(foster_thread *thread, long x) {
    thread_state *state = thread->object;
    state->latest = evaluate(thread, program, box(thread, x));
    return state->latest != NULL ? *state->latest : -1;
}

static long f(long x) {
    foster_thread *thread = NULL;
    if (foster_thread_adopt(&thread) != FOSTER_OK) {
        return -1;
    }
    foster_thread_enter_as(thread, __builtin_frame_address(0), true); /* as light code */
    const long result = run(thread, x);
    foster_thread_leave(thread);
    return result;
}

static bool start(void) {
    foster_thread *thread = NULL;
    if (foster_threads_init(NULL) || foster_threads_embed(&embedder) ||
        foster_thread_adopt(&thread)) {
        return false;
    }
    const char *text = source;
    foster_thread_enter(thread, __builtin_frame_address(0));
    program = parse(thread, &text);
    foster_thread_leave(thread);
    return program != NULL;
}

/* The host's side. Its threads know nothing of the runtime. */
static void *worker(void *number) {
    *(long *)number = f(*(long *)number);
    return NULL;
}

int main(void) {
    enum { THREADS = 4, FIRST = 24 };
    pthread_t threads[THREADS];
    long numbers[THREADS];
    if (!start()) {
        fprintf(stderr, "%s\n", foster_threads_last_error());
        return 1;
    }
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = FIRST + i;
        if (pthread_create(&threads[i], NULL, worker, &numbers[i]) != 0) {
            return 1;
        }
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        printf("f(%d) = %ld\n", FIRST + i, numbers[i]);
    }
    foster_threads_statistics heap = {.size = sizeof heap};
    foster_threads_get_statistics(&heap);
    printf("%u collections\n", (unsigned)heap.collections);
    return 0;
}
