/* Tells from the addresses of C frames which activations enclose an entry. */
#include "runtime/vm/run/enclosing-call.h"

#include "common/os/fiber-stack.h"
#include "runtime/os/unwind.h"
#include "runtime/vm/run/open-close.h"
#include "runtime/vm/state/fiber-table.h"

/* How far below `base` the address lies; huge if it is above. */
static uintptr_t distance_below(const char *base, const char *address) {
    return (uintptr_t)base - (uintptr_t)address;
}

/* It reads a C frame that may be dead, though still on this thread's stack. */
__attribute__((no_sanitize("address", "thread"))) static bool
is_overwritten(const activation *self) {
    return self->call->caller != self;
}

static bool is_abandoned(const activation *self, const char *here) {
    return (uintptr_t)self->call <= (uintptr_t)here || is_overwritten(self);
}

static const vm_entry *find_enclosing(const vm_entry *list, const char *here) {
    while (list != NULL && (list->current->call == NULL || is_abandoned(list->current, here))) {
        list = list->next;
    }
    return list;
}

activation *find_calling_activation(const vm_thread *thread, const char *here) {
    if (!on_own_stack(thread, here)) {
        return find_caller_on_fiber(thread, here);
    }
    const vm_entry *nearest = find_enclosing(thread->open, here);
    for (const vm_entry *each = thread->dormant; (each = find_enclosing(each, here)) != NULL;
         each = each->next) {
        if (nearest == NULL || (uintptr_t)each->current->call < (uintptr_t)nearest->current->call) {
            nearest = each;
        }
    }
    return nearest != NULL ? nearest->current : NULL;
}

/* The unwinder may take the loader's lock, so it runs outside. */
static void unwind_outside(vm_thread *thread, void (*body)(void *), void *data) {
    thread->pins++;
    foster_thread_outside(thread->record, body, data);
    thread->pins--;
}

typedef struct {
    const activation *caller;
    const char *here;
    bool answer;
} question;

static void ask_outside(void *data) {
    question *asked = data;
    const activation *caller = asked->caller;
    asked->answer =
        os_frame_is_live(caller->call, caller->call_site, asked->here, !caller->vm->dormant);
}

bool confirm_caller(vm_thread *thread, const activation *caller, const char *here) {
    question asked = {caller, here, true};
    unwind_outside(thread, ask_outside, &asked);
    return asked.answer;
}

/* The first from `self` outward that runs under a foreign call; NULL if none does, or if that one
 * is confirmed. */
static activation *first_unconfirmed(activation *self) {
    while (self->parent != NULL && self->parent->call == NULL) {
        self = self->parent;
    }
    return self->parent != NULL && !self->confirmed ? self : NULL;
}

typedef struct {
    activation *rest;
    size_t live;
} ancestry;

static bool next_call(void *data, const void **local, void **call_site) {
    ancestry *self = data;
    const activation *child = first_unconfirmed(self->rest);
    if (child != NULL) {
        self->rest = child->parent;
        *local = child->parent->call;
        *call_site = child->parent->call_site;
    }
    return child != NULL;
}

static void count_outside(void *data) {
    ((ancestry *)data)->live = os_count_live_frames(next_call, data);
}

/* Each walk begins at the top of the C stack, so one for each ancestor would take quadratic time.
 */
static void confirm_ancestors(vm_thread *thread, activation *self) {
    ancestry line = {.rest = self};
    unwind_outside(thread, count_outside, &line);
    for (; line.live > 0; line.live--, self = self->parent) {
        self = first_unconfirmed(self);
        self->confirmed = true;
    }
}

activation *confirm_parent(vm_thread *thread, activation *self) {
    if (self->parent != NULL && self->parent->call != NULL && !self->confirmed) {
        confirm_ancestors(thread, self);
        self->confirmed =
            self->confirmed || confirm_caller(thread, self->parent, self->vm->span_base);
        if (!self->confirmed) {
            self->parent->children--;
            self->parent = NULL;
        }
    }
    return self->parent;
}

static void reclaim(vm_thread *thread, vm_entry *vm) {
    context *cx = &thread->current->cx;
    activation *self = vm->current;
    const value kept = vm->cx.world == cx->world ? self->kept_for_call : FALSE_VALUE;
    self->call = NULL;
    self->kept_for_call = FALSE_VALUE;
    self->pending = (transfer){0};
    self->refusal = FOSTER_OK;
    for (activation *each = self; each != NULL; each = outer_in_entry(each)) {
        each->floating = false; /* the host has long had its state back, or gone on without */
    }
    while (vm->current != &vm->base) {
        close_nested(vm);
    }
    clean_entry(vm);
    unlink_entry(vm);
    recycle_entry(thread, vm);
    cx->world->release_kept(cx, kept);
}

void reclaim_abandoned(vm_thread *thread) {
    for (vm_entry *each = thread->dormant; each != NULL;) {
        if (each->current->call != NULL && is_overwritten(each->current)) {
            reclaim(thread, each);
            each = thread->dormant;
        } else {
            each = each->next;
        }
    }
}

void set_aside_abandoned(vm_thread *thread, const char *here) {
    vm_entry *next = NULL;
    for (vm_entry *each = thread->open; each != NULL && on_own_stack(thread, here); each = next) {
        next = each->next;
        if (each->current->call == NULL) {
            continue;
        }
        if (!is_abandoned(each->current, here)) {
            return;
        }
        set_dormant(each, true);
    }
}

bool exhausts_fiber(const activation *caller, const char *here) {
    return caller->vm->on_fiber && sys_fiber_room(here) == SYS_UNKNOWN_ROOM &&
           distance_below(caller->vm->fiber.first_base, here) >
               FOSTER_ASSUMED_ROOM - FOSTER_STACK_RESERVE;
}

void wake_entry(vm_entry *vm) {
    for (vm_entry *each = vm; each != NULL && each->dormant; each = outer_entry(each)) {
        set_dormant(each, false);
    }
}
