/* Scratch memory for one compilation, which is freed all at once. */
#ifndef RUNTIME_NATIVE_STATE_ARENA_H
#define RUNTIME_NATIVE_STATE_ARENA_H

#include <setjmp.h>
#include <stddef.h>

typedef struct arena_block arena_block;

/* To start one, set `give_up` and zero the rest. */
typedef struct {
    jmp_buf *give_up; /* where to jump if malloc fails, or if the arena has grown past its limit */
    arena_block *blocks;
    char *next;
    size_t left, total;
} arena;

/* Zeroed memory, aligned for a word. It never returns NULL. */
void *arena_take(arena *self, size_t size);

/* Abandons the compilation that the arena is for. The interpreter then runs the procedure. */
_Noreturn void give_up(const arena *self);

/* Frees all that was taken. The arena may then be used again. */
void arena_clear(arena *self);

#endif
