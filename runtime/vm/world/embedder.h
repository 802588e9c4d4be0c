/* What the VM gives libfoster-threads: its thread objects, and its roots. */
#ifndef RUNTIME_VM_WORLD_EMBEDDER_H
#define RUNTIME_VM_WORLD_EMBEDDER_H

#include "runtime/vm/state/state.h"

extern const foster_embedder vm_embedder;

/* The world that new entries get, or NULL. */
extern world *_Atomic running_world;

/* The calling thread's, or NULL; in any state. */
vm_thread *this_vm_thread(void);

/* The same, or NULL: some systems wipe thread-locals before a host's key destructors run. */
extern _Thread_local vm_thread *cached_vm_thread;

#endif
