/* The hooks by which the VM is libfoster-threads' embedder. */
#ifndef RUNTIME_VM_WORLD_EMBEDDER_H
#define RUNTIME_VM_WORLD_EMBEDDER_H

#include <foster/threads-inline.h>

extern const foster_embedder vm_embedder;

#endif
