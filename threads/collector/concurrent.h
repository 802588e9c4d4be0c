/* The steps of a *concurrent* collection, during which light code runs. phases.c calls them, in
 * this order, under bdwgc's lock. tests/threads/marking.pml is a model of them. */
#ifndef THREADS_COLLECTOR_CONCURRENT_H
#define THREADS_COLLECTOR_CONCURRENT_H

/* Once bdwgc has cleared its marks, and before it stops the registered threads. */
void concurrent_prepare(void);

/* The first pause: stops the threads, pushes their roots, turns the barrier on, and lets light code
 * go on. Later calls in the same collection do nothing. */
void concurrent_take_snapshot(void);

/* Once bdwgc has marked, and before it restarts the registered threads. */
void concurrent_trace_before_restart(void);

/* The second pause: marks what the barrier has logged. Call it after bdwgc has marked, and has
 * restarted the registered threads, since one of those may have been suspended inside malloc. */
void concurrent_finish_marking(void);

/* Turns the barrier off: once weak links are cleared, or at any point if marking is abandoned. The
 * caller then clears the threads' request bits. */
void concurrent_end(void);

#endif
