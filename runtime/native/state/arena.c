/* A bump allocator over malloc'd blocks. */
#include "runtime/native/state/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 32 * 1024, MOST_BYTES = 32 * 1024 * 1024 };

struct arena_block {
    arena_block *next;
    uint64_t words[];
};

_Noreturn void give_up(const arena *self) {
    longjmp(*self->give_up, 1);
}

static void add_block(arena *self, size_t size) {
    self->total += size;
    arena_block *block = self->total <= MOST_BYTES ? malloc(sizeof(arena_block) + size) : NULL;
    if (block == NULL) {
        give_up(self);
    }
    block->next = self->blocks;
    self->blocks = block;
    self->next = (char *)block->words;
    self->left = size;
}

void *arena_take(arena *self, size_t size) {
    size = (size + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
    if (size > self->left || self->next == NULL) {
        add_block(self, size > BLOCK_SIZE ? size : BLOCK_SIZE);
    }
    void *taken = self->next;
    self->next += size;
    self->left -= size;
    return memset(taken, 0, size);
}

void arena_clear(arena *self) {
    while (self->blocks != NULL) {
        arena_block *next = self->blocks->next;
        free(self->blocks);
        self->blocks = next;
    }
    *self = (arena){.give_up = self->give_up};
}
