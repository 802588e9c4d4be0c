/* Creates, opens, closes and frees entries and activations. */
#include "runtime/vm/run/activation-lifetime.h"

#include "runtime/value/condition.h"
#include "runtime/vm/deadline/cleanup-allowance.h"
#include "runtime/vm/deadline/sandbox-call.h"
#include "runtime/vm/deadline/timer.h"
#include "runtime/vm/stack/stack.h"
#include "runtime/vm/state/fiber-table.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_NESTING = 10000, MOST_SPARES = 4 };

/* ---- Creating and freeing ---- */

static void reset_state(activation *self) {
    static const activation_state unused = {
        .dynamic = {.handlers = NIL, .winds = NIL},
        .deadline = NO_DEADLINE,
        .trace = {.host_frames = FALSE_VALUE},
    };
    /* Copies in pieces, which GCC turns into plain stores. GCC would copy the whole struct with the
     * slower `rep movs`. */
    enum { PIECE = 64 };
    char *state = (char *)modify(self);
#pragma GCC unroll 16
    for (size_t at = 0; at < sizeof unused; at += PIECE) {
        memcpy(state + at, (const char *)&unused + at,
               sizeof unused - at < PIECE ? sizeof unused - at : PIECE);
    }
    self->is_modified = false;
}

/* Initialises an activation in zeroed memory. False if malloc fails. */
static bool prepare_activation(activation *self) {
    reset_state(self);
    return stack_create(self);
}

/* NULL if malloc fails. */
static vm_entry *create_entry(vm_thread *thread) {
    vm_entry *entry = calloc(1, sizeof *entry);
    if (entry == NULL || !prepare_activation(&entry->base)) {
        free(entry);
        return NULL;
    }
    entry->cx = (context){.thread = thread->record, .condition = FALSE_VALUE, .parameters = NIL};
    entry->thread = thread;
    entry->current = &entry->base;
    entry->base.entry = entry;
    return entry;
}

static void destroy_activation(activation *self) {
    end_sandbox_call(self);
    stack_destroy(self);
    free(self);
}

void destroy_activations(activation *list) {
    for (activation *next; list != NULL; list = next) {
        next = list->next_spare;
        destroy_activation(list);
    }
}

void destroy_entries(vm_entry *list) {
    for (vm_entry *next; list != NULL; list = next) {
        next = list->next;
        for (activation *each = list->current, *parent; each != &list->base; each = parent) {
            parent = parent_of(each);
            destroy_activation(each);
        }
        end_sandbox_call(&list->base);
        stack_destroy(&list->base);
        free(list);
    }
}

/* ---- Parents and children ---- */

/* Makes `self` a child of `parent`, under the same deadline. It is in the same sandbox too, unless
 * it is a call of the embedding API, which is the host's own. */
static void attach_to_parent(activation *self, activation *parent) {
    settle_if_needed(parent);
    self->sandbox = self->run.origin.kind == ENTRY_CALLBACK ? parent->sandbox : NULL;
    link_to_parent(self, parent);
    if (!has_deadline(parent)) {
        return;
    }
    if (is_in_foreign_call(parent)) {
        charge_foreign_call(parent);
    }
    modify(self)->deadline = parent->state.deadline;
    const bool follows_abort = parent->state.failure.pending.kind == TRANSFER_ABORT;
    set_alarm(self->entry->thread, follows_abort ? ALARM_NOW : self->state.deadline.time);
}

void orphan_children(activation *self) {
    if (self->entry->on_fiber) {
        orphan_on_fiber(self);
        return;
    }
    vm_entry *const lists[] = {self->entry->thread->open, self->entry->thread->dormant};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (vm_entry *each = lists[i]; each != NULL && self->state.nesting.children > 0;
             each = each->next) {
            if (parent_of(&each->base) == self) {
                detach_from_parent(&each->base);
            }
        }
    }
}

/* Detaches a closing activation from its parent and children, and refunds its stack's charge
 * against the heap limit. */
static void end_activation(activation *self) {
    if (self->state.nesting.children != 0) {
        orphan_children(self);
    }
    if (parent_of(self) != NULL) {
        if (charge_cleanups(self, parent_of(self))) {
            foster_thread_request(self->entry->cx.thread, REQUEST_ALARM);
        }
        detach_from_parent(self);
    }
    self->run.saved = (saved_registers){0};
    self->sandbox = NULL; /* or the timer might settle it while its entry closes */
    end_sandbox_call(self);
    if (UNLIKELY(self->state.stack.charged != 0)) {
        stack_release(self);
    }
}

/* Undoes `count` bindings of GC-inhibit. Undoing the last may run a collection, so the entry must
 * be fit to be scanned. */
static void drop_inhibitions(vm_entry *entry, uint32_t count) {
    for (; UNLIKELY(count > 0); count--) {
        entry->inhibitions--;
        foster_thread_uninhibit(entry->cx.thread);
    }
}

/* ---- Entries ---- */

void put_on_fiber(vm_entry *entry, const char *first_base) {
    modify(&entry->base); /* rules out close_simple_entry */
    entry->on_fiber = true;
    entry->fiber =
        (fiber_state){.thread_id = entry->thread->id, .first_base = first_base, .mutexes = NIL};
}

vm_entry *open_entry(vm_thread *thread, activation *parent, entry_kind kind,
                     const char *span_base) {
    vm_entry *entry =
        thread->spare_entries != NULL ? take_spare_entry(thread) : create_entry(thread);
    if (entry == NULL) {
        return NULL;
    }
    start_entry(thread, entry, kind, span_base);
    if (on_own_stack(thread, span_base)) {
        link_entry(entry, &thread->open);
    } else {
        put_on_fiber(entry, parent != NULL ? parent->entry->fiber.first_base : span_base);
        add_fiber_entry(entry);
    }
    if (parent != NULL) {
        attach_to_parent(&entry->base, parent);
        start_dynamic_state(&entry->base);
    }
    return entry;
}

/* Frees the entries that a deep nest of calls has left in the pool. */
static void trim_pool(vm_thread *thread) {
    vm_entry **excess = &thread->spare_entries;
    for (size_t kept = 0; *excess != NULL && kept < MOST_SPARES; kept++) {
        excess = &(*excess)->next;
    }
    if (UNLIKELY(*excess != NULL)) {
        destroy_entries(*excess);
        *excess = NULL;
    }
}

void close_entry(vm_entry *entry) {
    vm_entry *outer = outer_entry(entry);
    end_activation(&entry->base);
    /* The collector does not scan spare entries, so a pointer that was left here would dangle. */
    entry->cx.condition = FALSE_VALUE;
    entry->transfer = (transfer){0};
    entry->dormant = false;
    drop_inhibitions(entry, entry->base.state.inhibitions);
    if (entry->on_fiber) {
        remove_fiber_entry(entry);
        entry->on_fiber = false;
        entry->fiber = (fiber_state){0};
        entry->thread->current = outer;
    } else {
        unlink_entry(entry);
    }
    /* The reset comes last, because another thread could interrupt the entry at the safepoints
     * above. */
    if (entry->base.is_modified) {
        reset_state(&entry->base);
    }
    recycle_entry(entry);
    trim_pool(entry->thread);
}

/* ---- Nested activations ---- */

/* Takes an activation from the pool, or makes a new one. NULL if malloc fails. */
static activation *take_activation(vm_thread *thread) {
    activation *self = thread->spare_activations;
    if (self != NULL) {
        thread->spare_activations = self->next_spare;
        thread->spare_activation_count--;
    } else if ((self = calloc(1, sizeof *self)) != NULL && !prepare_activation(self)) {
        free(self);
        return NULL;
    }
    return self;
}

static void recycle_activation(vm_thread *thread, activation *self) {
    reset_run(self);
    reset_state(self);
    if (thread->spare_activation_count == MOST_SPARES) {
        destroy_activation(self);
        return;
    }
    self->next_spare = thread->spare_activations;
    thread->spare_activations = self;
    thread->spare_activation_count++;
}

activation *open_nested(vm_entry *entry) {
    activation *parent = entry->current;
    if (parent->state.nesting.depth >= DEEPEST_NESTING) {
        fail(&entry->cx, ERROR_STACK_OVERFLOW, NIL,
             "stack overflow: resets are nested more than %d deep", DEEPEST_NESTING);
        return NULL;
    }
    activation *self = take_activation(entry->thread);
    if (self == NULL) {
        out_of_memory(&entry->cx);
        return NULL;
    }
    modify(parent)->foreign.parameters = entry->cx.parameters;
    entry->current = self;
    self->entry = entry;
    self->run.origin.kind = ENTRY_CALLBACK;
    modify(self)->c_frames.bound = parent->state.c_frames.bound;
    attach_to_parent(self, parent);
    if (!stack_charge(&entry->cx, self, stack_capacity(self))) {
        close_nested(entry);
        out_of_memory(&entry->cx);
        return NULL;
    }
    return self;
}

void close_nested(vm_entry *entry) {
    activation *self = entry->current;
    activation *parent = parent_of(self);
    const uint32_t inhibitions = self->state.inhibitions;
    end_activation(self);
    recycle_activation(entry->thread, self);
    entry->current = parent;
    entry->cx.parameters = parent->state.foreign.parameters;
    set_alarm(entry->thread, parent->state.deadline.time);
    drop_inhibitions(entry, inhibitions);
}

uint64_t activation_serial(activation *self) {
    static _Atomic uint64_t latest;
    if (self->state.continuation.serial == 0) {
        modify(self)->continuation.serial =
            atomic_fetch_add_explicit(&latest, 1, memory_order_relaxed) + 1;
    }
    return self->state.continuation.serial;
}
