/* The hooks through which libfoster-threads calls the VM, its embedder. */
#ifndef RUNTIME_VM_WORLD_EMBEDDER_H
#define RUNTIME_VM_WORLD_EMBEDDER_H

#include <foster/threads-inline.h>

extern const foster_embedder vm_embedder;

#endif
