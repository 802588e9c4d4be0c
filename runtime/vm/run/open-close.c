/* The slow paths of the lives of entries and activations. */
#include "runtime/vm/run/open-close.h"

#include "runtime/value/condition.h"
#include "runtime/vm/deadline/cleanup-allowance.h"
#include "runtime/vm/state/fiber-table.h"

#include <stdlib.h>

enum { DEEPEST_NESTING = 10000 };

static inline void reset_fields(activation *self) {
    self->fp = NULL;
    self->window = NULL;
    self->below.segment = NULL;
    self->handlers = NIL;
    self->winds = NIL;
    self->parameters = NIL;
    self->note.caller = NULL;
    self->note.callee_return = NULL;
    self->note.pc = NULL;
    self->host_frames = FALSE_VALUE;
    self->span_copy = NULL;
    self->copied_from = NULL;
    self->depth = 0;
    self->serial = 0;
    self->deadline = FOSTER_NEVER;
    self->cleanup = NO_ALLOWANCE;
    self->delimited = false;
    self->confirmed = false;
    self->captured = false;
    self->overflowing = false;
    self->interrupted = false;
    self->aborting = false;
}

static bool prepare_activation(activation *self) {
    reset_fields(self);
    return stack_create(self);
}

vm_entry *create_entry(vm_thread *thread) {
    vm_entry *vm = calloc(1, sizeof *vm);
    if (vm == NULL || !prepare_activation(&vm->base)) {
        free(vm);
        return NULL;
    }
    vm->cx = (context){.thread = thread->record, .condition = FALSE_VALUE, .parameters = NIL};
    vm->thread = thread;
    vm->current = &vm->base;
    vm->base.vm = vm;
    return vm;
}

static void destroy_activation(activation *self) {
    stack_destroy(self);
    free(self);
}

void destroy_activations(activation *list) {
    for (activation *next; list != NULL; list = next) {
        next = list->next;
        destroy_activation(list);
    }
}

void destroy_entries(vm_entry *list) {
    for (vm_entry *next; list != NULL; list = next) {
        next = list->next;
        for (activation *each = list->current, *parent; each != &list->base; each = parent) {
            parent = each->parent;
            destroy_activation(each);
        }
        stack_destroy(&list->base);
        free(list);
    }
}

static void clean_activation(activation *self) {
    vm_entry *vm = self->vm;
    if (self->children != 0) {
        orphan_children(self);
    }
    if (self->floating) {
        floating_leave(&self->host_floating);
    }
    self->floating = false;
    self->dirty = false;
    if (self->parent != NULL) {
        if (charge_cleanups(self, self->parent)) {
            foster_thread_request(vm->cx.thread, REQUEST_ALARM);
        }
        self->parent->children--;
        self->parent = NULL;
    }
    reset_fields(self);
    if (UNLIKELY(self->ending.kind != TRANSFER_NONE)) {
        self->ending = (transfer){0};
    }
    if (UNLIKELY(self->charged != 0)) {
        stack_shrink(self);
    }
}

/* The last unbinding may run a collection, so the entry must be whole. */
static void drop_inhibitions(vm_entry *vm, uint32_t count) {
    for (; UNLIKELY(count > 0); count--) {
        vm->inhibitions--;
        foster_thread_uninhibit(vm->cx.thread);
    }
}

void clean_entry(vm_entry *vm) {
    clean_activation(&vm->base);
    vm->cx.parameters = NIL;
    vm->dormant = false;
    if (UNLIKELY(vm->cx.condition != FALSE_VALUE)) {
        vm->cx.condition = FALSE_VALUE;
        vm->transfer = (transfer){0};
    }
    drop_inhibitions(vm, vm->base.inhibitions);
    vm->base.inhibitions = 0;
}

void put_on_fiber(vm_entry *vm, const char *first_base) {
    vm->on_fiber = true;
    vm->base.dirty = true;
    vm->fiber.thread_id = vm->thread->id;
    vm->fiber.first_base = first_base;
    vm->fiber.scope = 0;
    vm->fiber.mutexes = NIL;
    vm->fiber.moved = false;
    vm->fiber.raised = NULL;
}

void set_dormant(vm_entry *vm, bool dormant) {
    unlink_entry(vm);
    link_entry(vm, dormant ? &vm->thread->dormant : &vm->thread->open);
    vm->dormant = dormant;
}

static void inherit(activation *self, activation *parent) {
    self->dirty = true;
    self->parent = parent;
    parent->children++;
    self->depth = parent->depth + 1;
    self->deadline = parent->deadline;
    self->deadline_depth = parent->deadline_depth;
    self->interrupted = parent->interrupted;
    if (parent->call != NULL) {
        charge_foreign_call(parent);
    }
    self->cleanup = parent->cleanup;
    set_alarm(self->vm->thread, parent->pending.kind != TRANSFER_ABORT ? self->deadline : 0);
}

vm_entry *open_entry(vm_thread *thread, activation *parent, entry_kind kind,
                     const char *span_base) {
    vm_entry *vm = thread->spare != NULL ? take_spare_entry(thread) : create_entry(thread);
    if (vm == NULL) {
        return NULL;
    }
    start_entry(thread, vm, kind, span_base);
    if (on_own_stack(thread, span_base)) {
        link_entry(vm, &thread->open);
    } else {
        put_on_fiber(vm, parent != NULL ? parent->vm->fiber.first_base : span_base);
        add_fiber_entry(vm);
    }
    if (parent != NULL) {
        inherit(&vm->base, parent);
        start_dynamic_state(&vm->base);
    }
    return vm;
}

void orphan_children(activation *self) {
    if (self->vm->on_fiber) {
        orphan_on_fiber(self);
        return;
    }
    vm_entry *const lists[] = {self->vm->thread->open, self->vm->thread->dormant};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (vm_entry *each = lists[i]; each != NULL && self->children > 0; each = each->next) {
            if (each->base.parent == self) {
                each->base.parent = NULL;
                self->children--;
            }
        }
    }
}

/* NULL if malloc fails. */
static activation *take_activation(vm_thread *thread) {
    activation *self = thread->spare_activations;
    if (self != NULL) {
        thread->spare_activations = self->next;
        thread->spare_activation_count--;
    } else if ((self = calloc(1, sizeof *self)) != NULL && !prepare_activation(self)) {
        free(self);
        return NULL;
    }
    return self;
}

static void recycle_activation(vm_thread *thread, activation *self) {
    if (thread->spare_activation_count == MOST_SPARES) {
        destroy_activation(self);
        return;
    }
    self->kept = FALSE_VALUE;
    self->inhibitions = 0;
    self->next = thread->spare_activations;
    thread->spare_activations = self;
    thread->spare_activation_count++;
}

activation *open_nested(vm_entry *vm) {
    activation *parent = vm->current;
    if (parent->depth >= DEEPEST_NESTING) {
        fail(&vm->cx, ERROR_STACK_OVERFLOW, NIL,
             "stack overflow: resets are nested more than %d deep", DEEPEST_NESTING);
        return NULL;
    }
    activation *self = take_activation(vm->thread);
    if (self == NULL) {
        out_of_memory(&vm->cx);
        return NULL;
    }
    parent->parameters = vm->cx.parameters;
    vm->current = self;
    self->vm = vm;
    self->kind = ENTRY_CALLBACK;
    self->copied_from = parent->copied_from;
    inherit(self, parent);
    if (!stack_charge(&vm->cx, self, (size_t)(self->limit - self->stack))) {
        close_nested(vm);
        out_of_memory(&vm->cx);
        return NULL;
    }
    return self;
}

void close_nested(vm_entry *vm) {
    activation *self = vm->current;
    activation *parent = self->parent;
    const uint32_t inhibitions = self->inhibitions;
    clean_activation(self);
    recycle_activation(vm->thread, self);
    vm->current = parent;
    vm->cx.parameters = parent->parameters;
    set_alarm(vm->thread, parent->deadline);
    drop_inhibitions(vm, inhibitions);
}

bool set_deadline(activation *self, int64_t deadline) {
    if (deadline < self->deadline) {
        self->dirty = true;
        self->deadline = deadline;
        self->deadline_depth = self->depth;
    }
    if (!set_alarm(self->vm->thread, self->deadline)) {
        fail(&self->vm->cx, ERROR_LIMIT, NIL,
             "cannot keep a deadline: the timer's thread did not start");
        return false;
    }
    return true;
}

void interrupt_activation(activation *self) {
    self->dirty = true;
    self->interrupted = true;
    self->deadline = 0;
    self->deadline_depth = 0;
}

uint64_t activation_serial(activation *self) {
    static _Atomic uint64_t latest;
    if (self->serial == 0) {
        self->serial = atomic_fetch_add_explicit(&latest, 1, memory_order_relaxed) + 1;
    }
    return self->serial;
}
