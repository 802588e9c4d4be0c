/* A bounded ring with many writers and one reader, in which a writer never waits for another.
 *
 * Calls are numbered in order. Each place in the ring has a sequence number, called its *turn*.
 * While the place is free, its turn equals the lap (see lap_of) of the call that may fill it next.
 * Once that call has filled the place, the turn is that lap plus one. */
#include "ffi/callback/queue.h"

#include "ffi/os/abi.h"
#include "runtime/os/file.h"
#include "runtime/value/condition.h"

#include <stdlib.h>

#define MILLISECOND INT64_C(1000000)

typedef enum { QUEUE_OPEN, QUEUE_DRAINING, QUEUE_CLOSED } queue_stage;

struct call_queue {
    ffi_cif *cif;
    void *target;  /* the trampoline's code, which the reader calls */
    void *code;    /* what C calls */
    size_t mask;   /* the number of places, a power of two, less one */
    size_t stride; /* the bytes of one call's arguments */
    atomic_size_t *turns;
    char *places;
    atomic_size_t written, read, dropped;
    atomic_size_t writers; /* threads that may be writing; the ring is freed only at zero */
    unsigned forks;        /* how often a fork has emptied it */
    _Atomic queue_stage stage;
    _Atomic uint32_t asleep; /* 1 while the reader may wait; whoever clears it wakes the reader */
    atomic_bool has_reader;
    struct call_queue *older;
};

static call_queue *_Atomic newest;

static _Thread_local call_queue *own_queue; /* the one that this thread reads */

/* A call's *lap* is the number of the first call in the same trip round the ring. Every turn thus
 * starts at zero, so a new ring takes no time to set up, and no memory until it is used. */
static size_t lap_of(const call_queue *self, size_t number) {
    return number & ~self->mask;
}

static size_t room_for(const ffi_type *type) {
    return align_up(type->size, _Alignof(max_align_t));
}

static void wake_reader(call_queue *self) {
    if (atomic_exchange(&self->asleep, 0) != 0) {
        foster_wake_one(&self->asleep);
    }
}

/* ---- Writing: async-signal-safe ---- */

static bool claim_place(call_queue *self, size_t *number) {
    *number = atomic_load(&self->written);
    while (self->stage == QUEUE_OPEN) {
        const ptrdiff_t lead =
            (ptrdiff_t)(atomic_load(&self->turns[*number & self->mask]) - lap_of(self, *number));
        if (lead < 0) {
            return false;
        }
        if (lead > 0) {
            *number = atomic_load(&self->written);
        } else if (atomic_compare_exchange_weak(&self->written, number, *number + 1)) {
            return true;
        }
    }
    return false;
}

static bool write_call(call_queue *self, void *const *arguments) {
    size_t number = 0;
    if (!claim_place(self, &number)) {
        return false;
    }
    const ffi_cif *cif = self->cif;
    char *place = self->places + (number & self->mask) * self->stride;
    for (unsigned i = 0; i < cif->nargs; place += room_for(cif->arg_types[i++])) {
        memcpy(place, arguments[i], cif->arg_types[i]->size);
    }
    atomic_store(&self->turns[number & self->mask], lap_of(self, number) + 1);
    wake_reader(self);
    return true;
}

/* The handler behind the queue's function pointer. A writer is counted before claim_place reads the
 * stage, and the stage changes before the ring is freed, so no writer uses a freed ring. This
 * function also checks the stage before it counts itself as a writer, so that a stream of calls to
 * a closed queue cannot delay the freeing. */
static void enqueue(ffi_cif *cif, void *result, void **arguments, void *data) {
    (void)cif;
    (void)result;
    call_queue *self = data;
    bool written = false;
    if (self->stage == QUEUE_OPEN) {
        self->writers++;
        written = write_call(self, arguments);
        self->writers--;
    }
    if (!written) {
        self->dropped++;
    }
}

/* ---- Reading ---- */

static bool has_call(const call_queue *self) {
    return self->turns[self->read & self->mask] == lap_of(self, self->read) + 1;
}

static void run_next_call(call_queue *self) {
    const size_t number = self->read;
    const unsigned forks = self->forks;
    void *arguments[C_MAX_PARAMETERS];
    char *place = self->places + (number & self->mask) * self->stride;
    for (unsigned i = 0; i < self->cif->nargs; place += room_for(self->cif->arg_types[i++])) {
        arguments[i] = place;
    }
    void (*const target)(void) = (void (*)(void))(uintptr_t)self->target;
    const int mishandled = abi_mishandled_argument(self->cif);
    ffi_arg nothing = 0;
    if (self->stage == QUEUE_CLOSED) {
        self->dropped++;
    } else if (mishandled == ABI_NO_ARGUMENT) {
        ffi_call(self->cif, target, &nothing, arguments);
    } else {
        abi_call_around(self->cif, mishandled, target, &nothing, arguments);
    }
    if (self->forks == forks) { /* false in the child, if the call forked */
        self->turns[number & self->mask] = lap_of(self, number) + self->mask + 1;
        self->read = number + 1;
    }
}

static void await_call(call_queue *self, foster_thread *thread) {
    self->asleep = 1;
    if (!has_call(self) && self->stage == QUEUE_OPEN) {
        foster_thread_enter(thread, __builtin_frame_address(0));
        foster_thread_wait(thread, &self->asleep, 1, FOSTER_NEVER);
        foster_thread_safepoint(thread);
        foster_thread_leave(thread);
    }
}

/* Safe to call twice. The child of a fork calls it again if the fork came while it was running. */
static void free_ring(call_queue *self) {
    const size_t count = self->mask + 1;
    free_charged(__atomic_exchange_n(&self->turns, NULL, __ATOMIC_RELAXED),
                 count * sizeof(atomic_size_t));
    free_charged(__atomic_exchange_n(&self->places, NULL, __ATOMIC_RELAXED), count * self->stride);
    self->has_reader = false;
}

static void read_queue(void *data) {
    call_queue *self = data;
    own_queue = self;
    foster_thread *thread = NULL;
    if (foster_thread_adopt(&thread) != FOSTER_OK) {
        self->stage = QUEUE_CLOSED;
    }
    while (self->stage == QUEUE_OPEN || self->writers != 0 || has_call(self)) {
        if (has_call(self)) {
            run_next_call(self);
        } else if (self->stage == QUEUE_OPEN) {
            await_call(self, thread);
        } else {
            os_pause(&(os_request){.timeout_ms = 1});
        }
    }
    free_ring(self);
}

/* ---- Starting and ending ---- */

static bool start_reader(call_queue *self) {
    self->has_reader = true;
    const bool started = foster_thread_spawn("foster-queue", 0, read_queue, self) == FOSTER_OK;
    if (!started) {
        self->stage = QUEUE_CLOSED;
        while (self->writers != 0) {
            os_pause(&(os_request){.timeout_ms = 1});
        }
        free_ring(self);
    }
    return started;
}

static void empty_after_fork(call_queue *self) {
    for (size_t i = 0; i <= self->mask && (i < self->written || self->turns[i] != 0); i++) {
        atomic_store_explicit(&self->turns[i], 0, memory_order_relaxed);
    }
    self->written = 0;
    self->read = 0;
    self->forks++;
}

/* The calls that were waiting at the fork are dropped, since the parent runs them. */
void queues_after_fork(void) {
    for (call_queue *each = newest; each != NULL; each = each->older) {
        each->writers = 0;
        if (each == own_queue) {
            empty_after_fork(each);
        } else if (each->stage == QUEUE_OPEN) {
            empty_after_fork(each);
            start_reader(each);
        } else {
            free_ring(each);
        }
    }
}

/* Returns a closed queue with no ring, or NULL. It reuses the trampoline's last queue if that
 * queue's reader thread has finished. */
static call_queue *take_queue(context *cx, trampoline *target) {
    if (target->queue != NULL && !target->queue->has_reader) {
        return target->queue;
    }
    call_queue *self = malloc(sizeof(call_queue));
    if (self == NULL) {
        return NULL;
    }
    *self =
        (call_queue){.cif = &target->signature->cif, .target = target->code, .stage = QUEUE_CLOSED};
    if ((self->code = make_permanent_closure(cx, self->cif, enqueue, self)) == NULL) {
        free(self);
        return NULL;
    }
    self->older = newest;
    while (!atomic_compare_exchange_weak(&newest, &self->older, self)) {
    }
    target->queue = self;
    return self;
}

static bool open_ring(context *cx, call_queue *self, size_t length) {
    size_t count = 2;
    while (count < length) {
        count *= 2;
    }
    self->mask = count - 1;
    self->stride = _Alignof(max_align_t); /* abi_call_around reads a little past an argument */
    for (unsigned i = 0; i < self->cif->nargs; i++) {
        self->stride += room_for(self->cif->arg_types[i]);
    }
    self->turns = allocate_charged(cx, count * sizeof(atomic_size_t));
    self->places =
        self->turns != NULL ? allocate_charged(cx, array_size(0, count, self->stride)) : NULL;
    if (self->places == NULL) {
        free_ring(self);
        return false;
    }
    self->written = self->read = self->dropped = 0;
    self->stage = QUEUE_OPEN;
    return true;
}

call_queue *make_queue(context *cx, trampoline *target, size_t length) {
    call_queue *self = take_queue(cx, target);
    if (self != NULL && !open_ring(cx, self, length)) {
        return NULL;
    }
    if (self == NULL || !start_reader(self)) {
        fail(cx, ERROR_FOREIGN, NIL, "the system gave no code or no thread for a queued callback");
        return NULL;
    }
    return self;
}

void *queue_code(const call_queue *self) {
    return self->code;
}

uint64_t queue_dropped(const call_queue *self) {
    return self->dropped;
}

void queue_close(call_queue *self) {
    self->stage = QUEUE_CLOSED;
    wake_reader(self);
}

bool queues_drain(context *cx, int64_t deadline) {
    static const _Atomic uint32_t never_changes;
    bool drained = true;
    for (call_queue *each = newest; each != NULL; each = each->older) {
        queue_stage open = QUEUE_OPEN;
        atomic_compare_exchange_strong(&each->stage, &open, QUEUE_DRAINING);
        wake_reader(each);
    }
    for (call_queue *each = newest; each != NULL; each = each->older) {
        while (each->stage == QUEUE_DRAINING && each->has_reader && foster_clock() < deadline) {
            foster_thread_wait(cx->thread, &never_changes, 0, foster_clock() + MILLISECOND);
            foster_thread_safepoint(cx->thread);
        }
        drained = drained && !(each->stage == QUEUE_DRAINING && each->read != each->written);
        queue_close(each);
    }
    return drained;
}
