/* Lets any thread call an unmodified ECL: see adapter.h. A thread is known to bdwgc only during its
 * calls, and runs each as an ECL *process*.
 *
 * A process takes a megabyte of heap, and every collection scans a fifth of that. So only the first
 * threads keep one until they exit. The others borrow one for each call. */
/* library: ecl */
#include "adapter.h"

#include <ecl/ecl.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>

/* With more processes than the second figure, ECL could overflow bdwgc's mark stack. */
enum { MOST_KEPT = 64, MOST_PROCESSES = 900 };

typedef struct {
    foster_stack stack;
    cl_env_ptr kept;    /* the environment of its own process, if it has one */
    cl_env_ptr running; /* the one that it runs in, or NULL between calls */
} adopted;

/* Guards the next three, and imports and releases, in which a crowd would spin for minutes. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cl_env_ptr spare[MOST_PROCESSES];
static size_t spare_count, kept_count;

static pthread_key_t env_key;         /* where ECL keeps the calling thread's environment */
static struct cl_env_struct idle_env; /* its value between calls, for which ECL ignores signals */
static pthread_t first_thread;
static cl_object debugger_hook_name, debugger_hook, is_printing_name;

/* Lets the calling thread run in `env`. The stack limit is the one that ECL gives its own threads.
 * A fiber gets none, since its size is unknown. */
static void activate(cl_env_ptr env, foster_stack stack) {
    const uintptr_t room = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack.low;
    const cl_fixnum margin = 2 * ecl_get_option(ECL_OPT_C_STACK_SAFETY_AREA);
    env->cs_org = stack.high;
    env->cs_barrier = stack.low;
    env->cs_size = env->cs_max_size = (uintptr_t)stack.high - (uintptr_t)stack.low;
    env->cs_limit = room < env->cs_size ? env->cs_barrier + margin : NULL;
    pthread_setspecific(env_key, env);
    env->own_process->process.thread = pthread_self();
    env->own_process->process.phase = ECL_PROCESS_ACTIVE;
}

/* An inactive process cannot be interrupted, which would run Lisp on an unregistered thread. It
 * also gives up its pthread_t, since ECL will not import the same one twice. */
static void deactivate(cl_env_ptr env) {
    env->own_process->process.phase = ECL_PROCESS_INACTIVE;
    env->own_process->process.thread = first_thread;
    pthread_setspecific(env_key, &idle_env);
}

/* An inactive process's environment, or NULL if there are too many. The caller owns the lock. */
static cl_env_ptr take_env(void) {
    if (spare_count > 0) {
        return spare[--spare_count];
    }
    if (cl_core.processes->vector.fillp >= MOST_PROCESSES ||
        !ecl_import_current_thread(ECL_NIL, ECL_NIL)) {
        return NULL;
    }
    const cl_env_ptr env = ecl_process_env();
    env->default_sigmask = cl_core.default_sigmask; /* or it would crash as it starts a thread */
    deactivate(env);
    return env;
}

static foster_status create_thread(const foster_stack *stack, void **object) {
    if (ecl_process_env_unsafe() != NULL && ecl_process_env() != &idle_env) {
        return FOSTER_OK; /* the thread is one of ECL's own */
    }
    adopted *self = *object = calloc(1, sizeof *self);
    if (self == NULL) {
        return FOSTER_OUT_OF_MEMORY;
    }
    self->stack = *stack;
    pthread_mutex_lock(&lock);
    self->kept = kept_count < MOST_KEPT ? take_env() : NULL;
    kept_count += self->kept != NULL;
    pthread_mutex_unlock(&lock);
    return FOSTER_OK;
}

/* The thread may have exited in the middle of a call, and this may run on another. A thread that
 * only borrowed takes a spare process with it. */
static void destroy_thread(void *object) {
    adopted *self = object;
    pthread_mutex_lock(&lock);
    cl_env_ptr env = self->kept != NULL ? self->kept : self->running;
    if (env == NULL && spare_count > 0) {
        env = take_env();
    }
    if (env != NULL) {
        void *const own = pthread_getspecific(env_key);
        pthread_setspecific(env_key, env);
        ecl_release_current_thread();
        pthread_setspecific(env_key, own != env ? own : &idle_env);
    }
    kept_count -= self->kept != NULL;
    pthread_mutex_unlock(&lock);
    free(self);
}

/* Takes the debugger's place: prints the condition, and unwinds to the innermost lisp_call. If the
 * printing fails too, it only unwinds. */
static cl_object abandon_call(cl_object condition, cl_object hook) {
    const cl_env_ptr env = ecl_process_env();
    if (ecl_symbol_value(is_printing_name) == ECL_NIL) {
        ecl_bds_bind(env, is_printing_name, ECL_T);
        ecl_bds_bind(env, debugger_hook_name, hook);
        cl_format(3, ecl_symbol_value(ecl_make_symbol("*ERROR-OUTPUT*", "CL")),
                  ecl_make_constant_base_string("~&~a~%", -1), condition);
    }
    ecl_unwind(env, env->frs_org);
}

typedef struct {
    void (*body)(void *);
    void *data;
    foster_status status;
} call;

static void run_guarded(call *c) {
    const cl_env_ptr env = ecl_process_env();
    c->status = FOSTER_RAISED;
    ECL_CATCH_ALL_BEGIN(env) {
        ecl_bds_bind(env, debugger_hook_name, debugger_hook);
        ecl_bds_bind(env, ECL_HANDLER_CLUSTERS, ECL_NIL); /* an outer call's cannot be reached */
        c->body(c->data);
        ecl_bds_unwind_n(env, 2);
        c->status = FOSTER_OK;
    }
    ECL_CATCH_ALL_END;
}

/* ECL wakes a thread that waits for a lock with one signal, and delays interrupts with another. */
static void run_in(adopted *self, cl_env_ptr env, call *c) {
    sigset_t needed;
    sigset_t mask;
    sigemptyset(&needed);
    sigaddset(&needed, (int)ecl_get_option(ECL_OPT_THREAD_INTERRUPT_SIGNAL));
    sigaddset(&needed, SIGSEGV);
    pthread_sigmask(SIG_UNBLOCK, &needed, &mask);
    self->running = env;
    activate(env, self->stack);
    run_guarded(c);
    deactivate(env);
    self->running = NULL;
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

static void run_borrowing(adopted *self, call *c) {
    pthread_mutex_lock(&lock);
    const cl_env_ptr env = take_env();
    pthread_mutex_unlock(&lock);
    if (env != NULL) {
        run_in(self, env, c);
        pthread_mutex_lock(&lock);
        spare[spare_count++] = env;
        pthread_mutex_unlock(&lock);
    }
}

static void run_registered(void *c) {
    adopted *self = foster_adapter_object();
    if (self == NULL || self->running != NULL) {
        run_guarded(c);
    } else if (self->kept != NULL) {
        run_in(self, self->kept, c);
    } else {
        run_borrowing(self, c);
    }
}

foster_status lisp_call(void (*body)(void *), void *data) {
    call c = {body, data, FOSTER_OUT_OF_MEMORY};
    const foster_status status = foster_thread_call(run_registered, &c);
    return status != FOSTER_OK ? status : c.status;
}

static void shut_down(void *unused) {
    (void)unused;
    cl_shutdown();
}

/* ECL's own exit handler would run Lisp on whichever thread calls exit. This one comes first. */
static void at_exit(void) {
    lisp_call(shut_down, NULL);
}

static void boot(void) {
    static char *arguments[] = {"ecl", NULL};
    ecl_set_option(ECL_OPT_TRAP_SIGFPE, 0); /* these three signals are the host's */
    ecl_set_option(ECL_OPT_TRAP_SIGINT, 0);
    ecl_set_option(ECL_OPT_TRAP_SIGPIPE, 0);
    cl_boot(1, arguments);
}

foster_status lisp_start(void) {
    static const foster_adapter adapter = {sizeof adapter, create_thread, destroy_thread};
    if (ecl_get_option(ECL_OPT_BOOTED) == 0) {
        boot();
    }
    first_thread = pthread_self();
    /* ECL does not export its key, but the value gives it away. */
    while (pthread_getspecific(env_key) != ecl_process_env()) {
        env_key++;
    }
    /* When ECL 21.2.1 finds its table of 256 processes full, it grows the table for ever. */
    const cl_index count = cl_core.processes->vector.fillp;
    const cl_object table = si_make_vector(ECL_T, ecl_make_fixnum(2 * MOST_PROCESSES), ECL_NIL,
                                           ecl_make_fixnum(count), ECL_NIL, ECL_NIL);
    ecl_copy_subarray(table, 0, cl_core.processes, 0, count);
    cl_core.processes = table;
    ecl_register_root(&idle_env.own_process);
    idle_env.own_process = mp_make_process(0);
    ecl_register_root(&debugger_hook);
    debugger_hook = ecl_make_cfun((cl_objectfn_fixed)abandon_call, ECL_NIL, ECL_NIL, 2);
    debugger_hook_name = ecl_make_symbol("*INVOKE-DEBUGGER-HOOK*", "EXT");
    is_printing_name = ecl_make_symbol("*PRINTING-UNHANDLED-ERROR*", "SI");
    ecl_defparameter(is_printing_name, ECL_NIL);
    if (atexit(at_exit) != 0) {
        return FOSTER_SYSTEM_ERROR;
    }
    const foster_status status = foster_threads_set_adapter(&adapter);
    return status != FOSTER_OK ? status : foster_threads_init(NULL);
}
