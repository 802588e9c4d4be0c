/* What guile-adapter.c and ecl-adapter.c each give a host: a way into that Lisp from any thread.
 * Link one of them, with its Lisp and libfoster-threads. */
#ifndef ADAPTER_H
#define ADAPTER_H

#include <foster/threads.h>

/* ECL's header includes gc.h, which would have pthread_create register every thread for good. So
 * include this header first. */
#define GC_NO_THREAD_REDIRECTS

/* Starts the Lisp and the thread library, either of which may be running already. Call it once, on
 * the thread that started the Lisp if one has. That thread must last as long as the process. */
foster_status lisp_start(void);

/* Runs `body`, which may use the Lisp's C interface. Any thread may call this, and calls nest. If
 * an error ends `body`, it is printed and the result is FOSTER_RAISED. Between calls bdwgc does not
 * scan the thread's stack, so a Lisp object that the host keeps needs a root. A thread that has
 * called this must not enter the Lisp in any other way, unless it is the Lisp's own. */
foster_status lisp_call(void (*body)(void *), void *data);

#endif
