/* Lets any thread call an unmodified Guile 3: see adapter.h. A thread is put in Guile mode once,
 * and is known to bdwgc only during its calls. */
/* pkg-config: guile-3.0 */
#include "adapter.h"

#define GC_THREADS
#include <gc/gc.h>
#include <libguile.h>
#include <libguile/frames.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Guile frees a thread's object in the destructor of this key, and in no other way. That races with
 * the collector unless it runs registered, so the key is taken from the thread. Once the thread has
 * gone, a registered *heir* exits with the key set in its place. */
static pthread_key_t thread_key;

typedef struct {
    scm_thread *thread;
    pthread_mutex_t life; /* robust, and owned by the thread until it has gone */
} adopted;

/* Guile 3.0.8 can crash if a collection comes while it grows a thread's Scheme stack, which begins
 * as one page. This replaces the empty stack with one that most calls will not outgrow. */
static void enlarge_stack(struct scm_vm *vm) {
    enum { SLOTS = 128 * 1024 };
    union scm_vm_stack_element *bottom = mmap(NULL, SLOTS * sizeof *bottom, PROT_READ | PROT_WRITE,
                                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bottom != MAP_FAILED) {
        munmap(vm->stack_bottom, vm->stack_size * sizeof *bottom);
        vm->stack_size = SLOTS;
        vm->stack_bottom = vm->stack_limit = bottom;
        vm->stack_top = vm->sp = vm->fp = bottom + SLOTS;
    }
}

static foster_status create_thread(const foster_stack *stack, void **object) {
    (void)stack;
    adopted *self = malloc(sizeof *self);
    if (self == NULL) {
        return FOSTER_OUT_OF_MEMORY;
    }
    const bool is_guiles_own = pthread_getspecific(thread_key) != NULL;
    scm_init_guile();
    self->thread = pthread_getspecific(thread_key);
    if (is_guiles_own || self->thread == NULL) { /* NULL: a late key destructor is calling again */
        free(self);
        return FOSTER_OK;
    }
    pthread_setspecific(thread_key, NULL);
    enlarge_stack(&self->thread->vm);
    memset(self->thread->freelists, 0, sizeof self->thread->freelists); /* less to mark, if idle */
    pthread_mutexattr_t robust;
    pthread_mutexattr_init(&robust);
    pthread_mutexattr_setrobust(&robust, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&self->life, &robust);
    pthread_mutexattr_destroy(&robust);
    pthread_mutex_lock(&self->life);
    *object = self;
    return FOSTER_OK;
}

static void inherit(void *object) {
    adopted *departed = object;
    pthread_mutex_lock(&departed->life);
    pthread_mutex_unlock(&departed->life);
    pthread_mutex_destroy(&departed->life);
    struct GC_stack_base base; /* the whole stack, since the destructor runs above this frame */
    if (GC_get_stack_base(&base) == GC_SUCCESS) {
        departed->thread->needs_unregister = GC_register_my_thread(&base) == GC_SUCCESS;
        pthread_setspecific(thread_key, departed->thread);
    }
    free(departed);
}

/* If no thread can be started, the object and its pipe are lost. */
static void destroy_thread(void *object) {
    foster_thread_spawn("guile-heir", 0, inherit, object);
}

typedef struct {
    void (*body)(void *);
    void *data;
    foster_status status;
} call;

static _Thread_local call *current;
static SCM call_with_prompt, handler_fluid, unwinding_handler, body_thunk, print_exception;

/* Guile reports a full stack or heap only to a prompt that is marked as one for escapes. */
static SCM run_body(void) {
    scm_t_bits *prompt = SCM_DYNSTACK_PREV(SCM_I_THREAD_DATA(scm_current_thread())->dynstack.top);
    SCM_DYNSTACK_SET_TAG(prompt, SCM_DYNSTACK_TAG(prompt) | SCM_F_DYNSTACK_PROMPT_ESCAPE_ONLY);
    call *c = current;
    c->body(c->data);
    c->status = FOSTER_OK;
    return SCM_UNSPECIFIED;
}

/* Stops exceptions and continuations, as scm_with_guile does. But it hardly allocates, and so
 * takes half the time. A continuation may be called only under the root that it was made
 * under. */
static void *run_guarded(void *c) {
    static atomic_long roots;
    scm_thread *thread = SCM_I_THREAD_DATA(scm_current_thread());
    call *const outer = current;
    const SCM outer_handler = scm_fluid_ref(handler_fluid);
    const SCM outer_root = thread->continuation_root;
    SCM_STACKITEM *const outer_base = thread->continuation_base;
    current = c;
    scm_fluid_set_x(handler_fluid, unwinding_handler);
    thread->continuation_root = SCM_I_MAKINUM(roots++);
    thread->continuation_base = __builtin_frame_address(0);
    scm_call_3(call_with_prompt, SCM_CAR(unwinding_handler), body_thunk, print_exception);
    thread->continuation_base = outer_base;
    thread->continuation_root = outer_root;
    scm_fluid_set_x(handler_fluid, outer_handler);
    current = outer;
    return NULL;
}

static void run_registered(void *c) {
    const adopted *self = foster_adapter_object();
    if (self != NULL && self->thread->guile_mode) {
        run_guarded(c);
    } else {
        scm_with_guile(run_guarded, c);
    }
}

foster_status lisp_call(void (*body)(void *), void *data) {
    call c = {body, data, FOSTER_RAISED};
    const foster_status status = foster_thread_call(run_registered, &c);
    return status != FOSTER_OK ? status : c.status;
}

static SCM evaluate(const char *text) {
    return scm_c_eval_string_in_module(text, scm_c_resolve_module("guile"));
}

static void *prepare(void *prepared) {
    /* Guile does not export its key, but the value gives it away. */
    while (pthread_getspecific(thread_key) != SCM_I_THREAD_DATA(scm_current_thread())) {
        thread_key++;
    }
    /* Nor does it export the fluid that with-exception-handler binds. */
    handler_fluid = scm_program_free_variable_ref(evaluate("with-exception-handler"), SCM_INUM0);
    unwinding_handler = evaluate("(cons (make-prompt-tag) #t)");
    call_with_prompt = evaluate("call-with-prompt");
    body_thunk = scm_c_make_gsubr("lisp_call", 0, 0, 0, (scm_t_subr)run_body);
    print_exception =
        evaluate("(lambda (k e) (false-if-exception (print-exception (current-error-port) #f "
                 "(exception-kind e) (exception-args e))))");
    return scm_is_fluid(handler_fluid) ? prepared : NULL;
}

/* Guile's own exit handler runs Scheme on whichever thread calls exit. This one comes first. */
static void at_exit(void) {
    foster_thread_attach();
}

foster_status lisp_start(void) {
    static const foster_adapter adapter = {sizeof adapter, create_thread, destroy_thread};
    if (scm_with_guile(prepare, &thread_key) == NULL) {
        return FOSTER_CONFLICT; /* this Guile keeps its handlers in some other way than 3.0.8 */
    }
    /* bdwgc counts each registration as allocation, and so would collect a tight heap for ever
     * rather than grow it. */
    GC_expand_hp(GC_get_heap_size());
    if (atexit(at_exit) != 0) {
        return FOSTER_SYSTEM_ERROR;
    }
    const foster_status status = foster_threads_set_adapter(&adapter);
    return status != FOSTER_OK ? status : foster_threads_init(NULL);
}
