/* Keeps the reserve's batches, marks them, and hands them out by share. */
#include "threads/heap/reserve.h"

#include "threads/heap/shares.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/lock.h"

/* One part of the reserve, for one size class. */
typedef struct {
    void *batches; /* linked through the second word of each one's first object */
    size_t count;
    size_t promised; /* the sum of the shares that threads have yet to take */
} stock;

typedef enum {
    SUPPLYING, /* between collections: any thread may take any batch */
    STOCKING,  /* just before one: no thread may */
    RATIONING  /* during one: light code takes its share */
} reserve_state;

/* How many batches of a class the collector thread keeps ready between collections. The target
 * rises with each refill, so a class that is little used costs nothing. */
enum { LEAST_TARGET = 32, MOST_TARGET = 128 };

typedef struct {
    size_t target;
    bool is_low; /* the stock has fallen to half the target, and has not reached it again */
} class_demand;

/* The lock guards the variables below, and the threads' claims. Its owner never waits for anything,
 * so managed code may take it without stepping outside. */
static foster_lock lock;

/* Unless the state is RATIONING, all the batches are in the marked part. */
static stock stocks[2][SIZE_CLASSES][RESERVE_PARTS];
static size_t total_count;
static share_plan plan;
static reserve_state state;
static class_demand demands[2][SIZE_CLASSES];
static reserve_part current_part;

static stock *stock_of(size_class which, reserve_part part) {
    return &stocks[which.scanned][which.index][part];
}

static void push(stock *to, void **batch) {
    batch[1] = to->batches;
    to->batches = batch;
    to->count++;
    total_count++;
}

static void **pop(stock *from) {
    void **batch = from->batches;
    from->batches = batch[1];
    batch[1] = NULL;
    from->count--;
    total_count--;
    return batch;
}

static void for_each_class(void (*use)(size_class which)) {
    for (size_t index = 1; index < SIZE_CLASSES; index++) {
        use((size_class){false, index});
        use((size_class){true, index});
    }
}

static void for_each_class_locked(void (*use)(size_class which)) {
    lock_acquire_outside(&lock);
    for_each_class(use);
    foster_lock_release(&lock);
}

/* ---- Between collections ---- */

static class_demand *demand_of(size_class which) {
    return &demands[which.scanned][which.index];
}

void **reserve_take_ready(size_class which, bool *has_run_low) {
    lock_acquire_outside(&lock);
    stock *from = stock_of(which, MARKED_PART);
    class_demand *demand = demand_of(which);
    void **batch = NULL;
    if (state == SUPPLYING) {
        batch = from->count > 0 ? pop(from) : NULL;
        demand->target += demand->target < MOST_TARGET;
        *has_run_low =
            !demand->is_low && demand->target >= LEAST_TARGET && from->count < demand->target / 2;
        demand->is_low |= *has_run_low;
    }
    foster_lock_release(&lock);
    return batch;
}

size_t reserve_ready_shortfall(size_class which) {
    lock_acquire_outside(&lock);
    const size_t count = stock_of(which, MARKED_PART)->count;
    class_demand *demand = demand_of(which);
    demand->is_low = demand->is_low && count < demand->target;
    const size_t shortfall = demand->is_low ? demand->target - count : 0;
    foster_lock_release(&lock);
    return shortfall;
}

static void lower_demand(size_class which) {
    *demand_of(which) = (class_demand){.target = demand_of(which)->target / 2};
}

/* ---- Taking by share ---- */

/* Beyond its share, a thread that is not heavy may take three quarters of the common batches that
 * it finds. So one that suddenly allocates much still leaves some for other newcomers. */
static bool grant(class_claim *claim, stock *from, bool is_heavy) {
    if (claim->share[current_part] > 0 && from->count > 0) {
        claim->share[current_part]--;
        from->promised--;
        return true;
    }
    if (!is_heavy && from->count > from->promised &&
        claim->beyond_share < 3 * (from->count - from->promised)) {
        claim->beyond_share++;
        return true;
    }
    return false;
}

void **reserve_take_share(thread_record *r, size_class which) {
    lock_acquire_outside(&lock);
    stock *from = stock_of(which, current_part);
    const bool granted = state == RATIONING && grant(&r->claim.classes[which.scanned][which.index],
                                                     from, r->claim.is_heavy);
    void **batch = granted ? pop(from) : NULL;
    foster_lock_release(&lock);
    return batch;
}

/* ---- Stocking ---- */

static size_t wanted_in(size_class which, reserve_part part, bool includes_common) {
    const class_plan *wanted = &plan.classes[which.scanned][which.index];
    return wanted->shares[part] + (includes_common ? wanted->common[part] : 0);
}

static size_t wanted_in_all(size_class which, bool includes_common) {
    return wanted_in(which, EARLY_PART, includes_common) +
           wanted_in(which, MARKED_PART, includes_common);
}

static void apply_plan(size_class which) {
    stock *kept = stock_of(which, MARKED_PART);
    while (kept->count > wanted_in_all(which, true)) {
        pop(kept);
    }
    stock_of(which, EARLY_PART)->promised = wanted_in(which, EARLY_PART, false);
    kept->promised = wanted_in(which, MARKED_PART, false);
}

void reserve_plan(void) {
    lock_acquire_outside(&lock);
    state = STOCKING;
    shares_set(&plan);
    for_each_class(lower_demand);
    for_each_class(apply_plan);
    foster_lock_release(&lock);
}

size_t reserve_shortfall(size_class which, bool includes_common) {
    lock_acquire_outside(&lock);
    const size_t count = stock_of(which, MARKED_PART)->count;
    const size_t wanted = wanted_in_all(which, includes_common);
    foster_lock_release(&lock);
    return count < wanted ? wanted - count : 0;
}

size_t reserve_size(void) {
    lock_acquire_outside(&lock);
    const size_t count = total_count;
    foster_lock_release(&lock);
    return count;
}

void reserve_add(size_class which, void **batch) {
    lock_acquire_outside(&lock);
    push(stock_of(which, MARKED_PART), batch);
    foster_lock_release(&lock);
}

/* ---- During a collection ---- */

/* If the class is short, the marked part has what it needs first: an empty early part makes a
 * thread wait only until the snapshot. */
static void set_early_part_aside(size_class which) {
    stock *marked = stock_of(which, MARKED_PART);
    while (marked->count > wanted_in(which, MARKED_PART, true)) {
        push(stock_of(which, EARLY_PART), pop(marked));
    }
}

static void return_early_part(size_class which) {
    stock *early = stock_of(which, EARLY_PART);
    while (early->count > 0) {
        push(stock_of(which, MARKED_PART), pop(early));
    }
}

static void set_state(reserve_state next, reserve_part part) {
    lock_acquire_outside(&lock);
    state = next;
    current_part = part;
    foster_lock_release(&lock);
}

/* It needs no lock, since threads are taking only from the other part. */
static void mark_stock(const stock *idle) {
    for (void *const *batch = idle->batches; batch != NULL; batch = batch[1]) {
        for (void *const *object = batch; object != NULL; object = *object) {
            GC_set_mark_bit(object);
        }
    }
}

static void mark_marked_part(size_class which) {
    mark_stock(stock_of(which, MARKED_PART));
}

static void mark_early_part(size_class which) {
    mark_stock(stock_of(which, EARLY_PART));
}

void reserve_open(void) {
    for_each_class_locked(set_early_part_aside);
    set_state(RATIONING, EARLY_PART);
}

void reserve_mark(void) {
    for_each_class(mark_marked_part);
}

void reserve_switch_to_marked(void) {
    set_state(RATIONING, MARKED_PART);
}

void reserve_mark_leftovers(void) {
    for_each_class(mark_early_part);
    for_each_class_locked(return_early_part);
}

void reserve_close(void) {
    set_state(SUPPLYING, MARKED_PART);
    for_each_class_locked(return_early_part);
}

/* ---- With all threads stopped ---- */

static void drop_class(size_class which) {
    for (reserve_part part = EARLY_PART; part < RESERVE_PARTS; part++) {
        stock *dropped = stock_of(which, part);
        total_count -= dropped->count;
        *dropped = (stock){.promised = dropped->promised};
    }
}

void reserve_drop(void) {
    for_each_class_locked(drop_class);
    for_each_class_locked(lower_demand);
}

void reserve_for_each(void (*use)(void *const *batch)) {
    lock_acquire_outside(&lock);
    const stock *const first = &stocks[0][0][0];
    for (size_t i = 0; i < sizeof stocks / sizeof *first; i++) {
        for (void *const *batch = first[i].batches; batch != NULL; batch = batch[1]) {
            use(batch);
        }
    }
    foster_lock_release(&lock);
}
