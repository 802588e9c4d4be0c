/* Hash tables: adding, removing and growth, and the tables whose keys are compared by identity. */
#include "runtime/value/table.h"

#include "runtime/value/work.h"

enum { FEWEST_SLOTS = 8 };

#define CLOCK_MASK ((uint32_t)FIXNUM_MAX)

/* An array that `count` entries fill by half at most. */
static slot_array *allocate_slots(context *cx, size_t count) {
    size_t size = FEWEST_SLOTS;
    while (size / 2 < count) {
        size *= 2;
    }
    slot_array *slots = allocate(cx, array_size(sizeof(slot_array), size, sizeof(table_slot)));
    if (slots != NULL) {
        slots->mask = size - 1;
    }
    return slots;
}

value make_table_for(context *cx, key_comparison comparison, value procedures) {
    slot_array *slots = procedures != FAILED ? allocate_slots(cx, 0) : NULL;
    hash_table *self = slots != NULL ? allocate_object(cx, KIND_TABLE, sizeof(hash_table)) : NULL;
    if (self != NULL) {
        self->comparison = comparison;
        self->procedures = procedures;
        self->slots = slots;
    }
    return object_value(self);
}

value make_weak_table(context *cx, key_strength strength) {
    const value made = make_table_for(cx, KEYS_EQ, FALSE_VALUE);
    if (made != FAILED) {
        as_table(made)->strength = strength;
    }
    return made;
}

value make_table(context *cx) {
    return make_weak_table(cx, STRONG_KEYS);
}

value make_table_like(context *cx, value table) {
    const hash_table *self = as_table(table);
    const value made = make_table_for(cx, self->comparison, self->procedures);
    if (made != FAILED) {
        as_table(made)->strength = self->strength;
    }
    return made;
}

/* ---- These need the table's lock, or to be the only one who knows the table ---- */

/* Takes the first slot without an entry on a hash's path. */
static table_slot *take_slot(slot_array *slots, uint32_t hash) {
    table_search search = {.slots = slots, .index = hash};
    table_slot *slot = table_probe(&search);
    while (is_entry(slot->entry)) {
        slot = table_probe(&search);
    }
    slots->used += slot->entry == SLOT_UNUSED;
    return slot;
}

/* NULL if the array lacks the entry. */
static table_slot *slot_holding(slot_array *slots, uint32_t hash, value entry) {
    table_search search = {.slots = slots, .index = hash, .hash = hash};
    value found = table_next(&search);
    while (found != entry && found != ABSENT) {
        found = table_next(&search);
    }
    return found == entry ? &slots->at[search.index] : NULL;
}

/* Returns the entry's last item, which another thread may be replacing without the lock. */
static value vacate(hash_table *self, table_slot *slot) {
    table_slot *moved =
        self->successor != NULL ? slot_holding(self->successor, slot->hash, slot->entry) : NULL;
    if (moved != NULL) {
        slot_set(&moved->entry, SLOT_VACATED);
    }
    value item = entry_item(slot->entry);
    while (item != ABSENT && !entry_replace(slot->entry, item, ABSENT)) {
        item = entry_item(slot->entry);
    }
    slot_set(&slot->entry, SLOT_VACATED);
    __atomic_store_n(&self->count, self->count - 1, __ATOMIC_RELAXED);
    return item;
}

/* A large new array would have to wait for a collection to end, so during one the old array is
 * filled further. */
static bool is_full(const hash_table *self) {
    const size_t size = self->slots->mask + 1;
    return self->slots->used >= (barrier_is_on() ? size / 8 * 7 : size / 4 * 3);
}

/* Begins a move to a new array, unless another thread changes the table too much meanwhile: the
 * lock is released for the allocation, which may wait for a collection. False if that fails.
 *
 * No key is added until the move has ended, so the new array cannot fill up. */
static bool begin_move(context *cx, hash_table *self) {
    const slot_array *current = self->slots;
    const size_t count = self->count;
    foster_lock_release(&self->lock);
    /* The table of symbols is everyone's, so no sandbox is charged for its array. */
    const bool was_unmetered = cx->is_unmetered;
    cx->is_unmetered = was_unmetered || object_value(self) == root_get(cx, ROOT_SYMBOLS);
    slot_array *fresh = allocate_slots(cx, count);
    cx->is_unmetered = was_unmetered;
    foster_lock_acquire(cx->thread, &self->lock);
    if (fresh != NULL && self->slots == current && self->successor == NULL &&
        self->count <= (fresh->mask + 1) / 2) {
        self->successor = fresh;
        self->unmoved = current->mask + 1;
    }
    return fresh != NULL;
}

/* A table that was once large must not stay slow to walk. On a full heap it keeps its array. */
static void shrink_if_sparse(context *cx, hash_table *self) {
    if (self->successor == NULL && self->count < self->slots->mask / 16) {
        const value condition = cx->condition;
        begin_move(cx, self);
        cx->condition = condition;
    }
}

static size_t slice_below(size_t end) {
    return end > SLICE_LENGTH ? end - SLICE_LENGTH : 0;
}

static void move_slice(hash_table *self) {
    const size_t start = slice_below(self->unmoved);
    for (size_t i = start; i < self->unmoved; i++) {
        const table_slot *slot = &self->slots->at[i];
        if (is_entry(slot->entry)) {
            *take_slot(self->successor, slot->hash) = *slot;
        }
    }
    self->unmoved = start;
    if (start == 0) {
        log_pointer(self->slots);
        log_pointer(self->successor);
        __atomic_store_n(&self->slots, self->successor, __ATOMIC_RELEASE);
        self->successor = NULL;
        self->unswept = self->unswept != 0 ? self->slots->mask + 1 : 0;
    }
}

static void sweep_slice(context *cx, hash_table *self) {
    const size_t start = slice_below(self->unswept);
    for (size_t i = start; i < self->unswept; i++) {
        table_slot *slot = &self->slots->at[i];
        if (is_broken(slot->entry)) {
            vacate(self, slot);
        }
    }
    self->unswept = start;
    if (start == 0) {
        shrink_if_sparse(cx, self);
    }
}

/* Does one slice of a move or a sweep, and says whether none is left to do. */
static bool advance(context *cx, hash_table *self) {
    if (self->successor == NULL && self->unswept != 0) {
        sweep_slice(cx, self);
    }
    if (self->successor != NULL) {
        move_slice(self);
    }
    return self->successor == NULL && self->unswept == 0;
}

/* Ends any move or sweep. It lets go of the lock between slices, so that nobody waits long. False,
 * with the lock held all the same, after an interrupt. */
static bool settle(context *cx, hash_table *self) {
    bool going = true;
    while (going && !advance(cx, self)) {
        foster_lock_release(&self->lock);
        going = safepoint(cx);
        foster_lock_acquire(cx->thread, &self->lock);
    }
    return going;
}

/* Whether more than so many of its entries may be broken. It alone needs no lock. */
static bool is_stale(const hash_table *self, size_t tolerated) {
    return self->strength != STRONG_KEYS &&
           foster_ephemeron_breakages() - __atomic_load_n(&self->breakages, __ATOMIC_RELAXED) >
               tolerated;
}

static bool sweep_if_stale(context *cx, hash_table *self, size_t tolerated) {
    if (is_stale(self, tolerated)) {
        __atomic_store_n(&self->breakages, foster_ephemeron_breakages(), __ATOMIC_RELAXED);
        self->unswept = self->slots->mask + 1;
    }
    return settle(cx, self);
}

/* A sweep for each so many breakages takes constant time for each. */
static size_t few_entries(const hash_table *self) {
    return __atomic_load_n(&self->count, __ATOMIC_RELAXED) / 8;
}

static bool make_room(context *cx, hash_table *self) {
    bool going = sweep_if_stale(cx, self, few_entries(self));
    while (going && UNLIKELY(is_full(self))) {
        going = begin_move(cx, self) && settle(cx, self);
    }
    return going;
}

static bool added_since(const hash_table *self, uint32_t hash, uint32_t since) {
    const uint32_t additions = (self->clock - since) & CLOCK_MASK;
    if (additions == 0) {
        return false;
    }
    table_search search = {.slots = self->slots, .index = hash, .hash = hash};
    while (table_next(&search) != ABSENT) {
        if (((self->slots->at[search.index].stamp - since) & CLOCK_MASK) < additions) {
            return true;
        }
    }
    return false;
}

static void place(hash_table *self, uint32_t hash, value entry) {
    table_slot *slot = take_slot(self->slots, hash);
    slot->stamp = self->clock;
    __atomic_store_n(&slot->hash, hash, __ATOMIC_RELAXED);
    slot_set_unlogged(&slot->entry, entry);
    __atomic_store_n(&self->count, self->count + 1, __ATOMIC_RELAXED);
    __atomic_store_n(&self->clock, (self->clock + 1) & CLOCK_MASK, __ATOMIC_RELEASE);
}

/* ---- These take the lock ---- */

static bool tidy(context *cx, hash_table *self, size_t tolerated) {
    foster_lock_acquire(cx->thread, &self->lock);
    const bool swept = sweep_if_stale(cx, self, tolerated);
    foster_lock_release(&self->lock);
    return swept;
}

bool table_tidy(context *cx, value table) {
    hash_table *self = as_table(table);
    return LIKELY(!is_stale(self, few_entries(self))) || tidy(cx, self, few_entries(self));
}

value table_count(context *cx, value table) {
    hash_table *self = as_table(table);
    return self->strength == STRONG_KEYS || tidy(cx, self, 0)
               ? make_fixnum((intptr_t)__atomic_load_n(&self->count, __ATOMIC_RELAXED))
               : FAILED;
}

value table_insert(context *cx, value table, uint32_t hash, uint32_t since, value key, value item) {
    hash_table *self = as_table(table);
    const value entry = make_entry(cx, self->strength, key, item);
    if (entry == FAILED) {
        return FAILED;
    }
    foster_lock_acquire(cx->thread, &self->lock);
    const value result =
        make_room(cx, self) ? make_boolean(!added_since(self, hash, since)) : FAILED;
    if (result == TRUE_VALUE) {
        place(self, hash, entry);
    }
    foster_lock_release(&self->lock);
    return result;
}

/* It must not fail, so it does just one slice of a move: far more than one removal's share. */
value table_remove_entry(context *cx, value table, uint32_t hash, value entry) {
    hash_table *self = as_table(table);
    foster_lock_acquire(cx->thread, &self->lock);
    table_slot *slot = slot_holding(self->slots, hash, entry);
    const value item = slot != NULL ? vacate(self, slot) : ABSENT;
    if (slot != NULL) {
        shrink_if_sparse(cx, self);
        advance(cx, self);
    }
    foster_lock_release(&self->lock);
    return item;
}

/* In the order of their slots, keys would crowd one end of any smaller table that they were added
 * to. An odd stride visits each slot once, and spreads them evenly. */
bool next_entry(context *cx, entry_walk *walk) {
    while (walk->passed <= walk->slots->mask) {
        if (!count_step(cx, walk->passed)) {
            walk->interrupted = true;
            return false;
        }
        const size_t index = (walk->passed++ * (size_t)MIX_MULTIPLIER) & walk->slots->mask;
        const value entry = __atomic_load_n(&walk->slots->at[index].entry, __ATOMIC_ACQUIRE);
        walk->item = is_entry(entry) ? entry_item(entry) : ABSENT;
        if (walk->item != ABSENT) {
            walk->key = entry_key(entry);
            return true;
        }
    }
    return false;
}

value table_entries(context *cx, value table) {
    entry_walk each = walk_entries(table);
    value entries = NIL;
    while (entries != FAILED && next_entry(cx, &each)) {
        entries = cons(cx, cons(cx, each.key, each.item), entries);
    }
    return each.interrupted ? FAILED : entries;
}

/* Gives a new table the very entries of another. */
static bool share_entries(context *cx, hash_table *from, hash_table *to) {
    const slot_array *slots = __atomic_load_n(&from->slots, __ATOMIC_ACQUIRE);
    to->slots = allocate(cx, array_size(sizeof(slot_array), slots->mask + 1, sizeof(table_slot)));
    if (to->slots == NULL) {
        return false;
    }
    to->slots->mask = slots->mask;
    slices each = slices_of(slots->mask + 1);
    while (next_slice(cx, &each)) {
        foster_lock_acquire(cx->thread, &from->lock);
        for (size_t i = each.start; i < each.end; i++) {
            if (is_entry(slots->at[i].entry)) {
                place(to, slots->at[i].hash, slots->at[i].entry);
            }
        }
        foster_lock_release(&from->lock);
    }
    return !each.interrupted;
}

/* A key that was removed and added again meanwhile may have been met twice. By now its first entry
 * has no item. */
static bool own_entries(context *cx, hash_table *self) {
    for (size_t i = 0; i <= self->slots->mask; i++) {
        value *entry = &self->slots->at[i].entry;
        const value item = is_entry(*entry) ? entry_item(*entry) : ABSENT;
        if (item != ABSENT) {
            slot_set(entry, make_entry(cx, self->strength, entry_key(*entry), item));
        } else if (is_entry(*entry)) {
            slot_set(entry, SLOT_VACATED);
            self->count--;
        }
        if (*entry == FAILED || !count_step(cx, i)) {
            return false;
        }
    }
    return true;
}

value table_copy(context *cx, value table) {
    const value copy = make_table_like(cx, table);
    return copy != FAILED && share_entries(cx, as_table(table), as_table(copy)) &&
                   own_entries(cx, as_table(copy))
               ? copy
               : FAILED;
}

/* ---- Keys that are compared by identity ---- */

static value find_identical(table_search *search, value key) {
    value entry = table_next(search);
    while (entry != ABSENT && entry_key(entry) != key) {
        entry = table_next(search);
    }
    return entry;
}

value table_get(value table, value key) {
    table_search search = table_begin(table, hash_eq(key));
    const value entry = find_identical(&search, key);
    return entry != ABSENT ? entry_item(entry) : ABSENT;
}

/* The item that the key has afterwards, or FAILED. */
static value store(context *cx, value table, value key, value item, bool replace) {
    value added = key == FAILED || item == FAILED ? FAILED : FALSE_VALUE;
    while (added == FALSE_VALUE) {
        table_search search = table_begin(table, hash_eq(key));
        const value entry = find_identical(&search, key);
        if (entry == ABSENT) {
            added = table_insert(cx, table, search.hash, search.since, key, item);
            continue;
        }
        const value present = replace && entry_set(entry, item) ? item : entry_item(entry);
        if (present != ABSENT) {
            return present;
        }
    }
    return added == FAILED ? FAILED : item;
}

bool table_set(context *cx, value table, value key, value item) {
    return store(cx, table, key, item, true) != FAILED;
}

value table_add(context *cx, value table, value key, value item) {
    return store(cx, table, key, item, false);
}

bool table_remove(context *cx, value table, value key) {
    table_search search = table_begin(table, hash_eq(key));
    const value entry = find_identical(&search, key);
    return entry != ABSENT && table_remove_entry(cx, table, search.hash, entry) != ABSENT;
}
