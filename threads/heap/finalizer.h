/* Weak links and finalizers. */
#ifndef THREADS_HEAP_FINALIZER_H
#define THREADS_HEAP_FINALIZER_H

/* Pushes the queue of objects that await their finalizers. */
void finalizers_push_roots(void);

#endif
