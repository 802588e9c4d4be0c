/* A map by identity, with linear probing. It is never more than half full. */
#include "runtime/value/map.h"

#include "runtime/value/keyed-hash.h"
#include "runtime/value/work.h"

enum { FIRST_CAPACITY = 8 };

#define FREE_KEY make_fixnum(0)

static map_entry *probe(const map *self, value key) {
    const size_t mask = self->capacity - 1;
    size_t at = hash_eq(key) & mask;
    while (self->entries[at].key != key && self->entries[at].key != FREE_KEY) {
        at = (at + 1) & mask;
    }
    return &self->entries[at];
}

value map_get(const map *self, value key) {
    if (self->count == 0) {
        return ABSENT;
    }
    const map_entry *entry = probe(self, key);
    return entry->key == FREE_KEY ? ABSENT : entry->item;
}

static bool grow(context *cx, map *self) {
    const size_t capacity = self->capacity == 0 ? FIRST_CAPACITY : self->capacity * 2;
    const map grown = {allocate(cx, array_size(0, capacity, sizeof(map_entry))), capacity,
                       self->count};
    if (grown.entries == NULL) {
        return false;
    }
    slices each = slices_of(self->capacity);
    while (next_slice(cx, &each)) {
        for (size_t i = each.start; i < each.end; i++) {
            if (self->entries[i].key != FREE_KEY) {
                *probe(&grown, self->entries[i].key) = self->entries[i];
            }
        }
    }
    if (!each.interrupted) {
        *self = grown;
    }
    return !each.interrupted;
}

bool map_set(context *cx, map *self, value key, value item) {
    if (key == FAILED || item == FAILED || (self->count * 2 >= self->capacity && !grow(cx, self))) {
        return false;
    }
    map_entry *entry = probe(self, key);
    self->count += entry->key == FREE_KEY ? 1 : 0;
    log_slots(&entry->item, 1);
    *entry = (map_entry){key, item};
    return true;
}
