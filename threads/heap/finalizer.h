/* What a collection does for finalizers. */
#ifndef THREADS_HEAP_FINALIZER_H
#define THREADS_HEAP_FINALIZER_H

/* Pushes, as a root, the queue of objects that await finalization. */
void finalizers_push_roots(void);

#endif
