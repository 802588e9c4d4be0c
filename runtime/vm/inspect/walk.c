/* Steps through the frames of an activation, and then through those that enclose it. */
#include "runtime/vm/inspect/walk.h"

#include "runtime/vm/state/fiber-table.h"

/* The thread's `current` is trusted only if it is among the open entries: it may point to an entry
 * that has closed, or been freed. */
const vm_entry *innermost_entry(const vm_thread *thread) {
    const vm_entry *first = next_entry_of(thread, NULL);
    for (const vm_entry *each = first; each != NULL; each = next_entry_of(thread, each)) {
        if (each == thread->current) {
            return each;
        }
    }
    return first;
}

static const activation *event_loop_around(const vm_entry *entry) {
    for (const vm_entry *each = entry->on_fiber ? NULL : entry->next; each != NULL;
         each = each->next) {
        if (each->current->state.foreign.is_event_loop &&
            foreign_call_address(each->current) > (uintptr_t)entry->span_base) {
            return each->current;
        }
    }
    return NULL;
}

static inline bool step_to_caller(walker *self) {
    if (LIKELY(find_caller(self->at.fp, &self->at))) {
        return true;
    }
    const resume_point rest = self->below;
    if (rest.segment == NULL) {
        return false;
    }
    self->below = rest.segment->below;
    return find_caller(resume_callee(rest), &self->at);
}

/* Makes the frame in `at` the walk's step, skipping launch frames. Like the other give_ functions,
 * returns false if it has no step to give. */
static inline bool give_frame(walker *self) {
    while (UNLIKELY((self->body = code_of_frame(self->at.fp)) == NULL)) {
        if (!step_to_caller(self)) {
            return false;
        }
    }
    self->kind = WALK_SCHEME;
    self->pc = instruction_of(&self->at);
    return true;
}

static bool give_top_frame(walker *self) {
    if (self->owner->run.saved.fp == NULL) {
        return false;
    }
    self->at = top_frame(self->owner);
    self->below = self->owner->state.continuation.below;
    self->replaced_given = false;
    return give_frame(self);
}

static bool give_call(walker *self) {
    if (!is_in_foreign_call(self->owner)) {
        return false;
    }
    self->kind = WALK_FOREIGN;
    self->callee = saved_callee(self->owner);
    return true;
}

/* Gives a WALK_TAIL step for the user's frame that a tail call replaced (see replaced_frame), if
 * the frame in `at` is the built-in code that took its place. */
static bool give_replaced_frame(walker *self) {
    const replaced_frame *replaced = &self->owner->state.trace.replaced;
    if (LIKELY(return_address_of(self->at.fp) != replaced->return_address) ||
        self->replaced_given || has_source_file(self->body) ||
        (is_lowest_frame(self->at.fp) && replaced->below != segment_identity(self->below))) {
        return false;
    }
    self->kind = WALK_TAIL;
    self->body = replaced->body;
    self->pc = replaced->instruction;
    self->replaced_given = true;
    return true;
}

/* Gives the WALK_ENTRY step if the host called the activation, that is, if the activation has no
 * parent or its parent is in a foreign call. */
static bool give_entry(walker *self) {
    const activation *parent = parent_of(self->owner);
    if (parent != NULL && !is_in_foreign_call(parent)) {
        return false;
    }
    self->kind = WALK_ENTRY;
    self->outer = parent != NULL ? parent : event_loop_around(self->owner->entry);
    return true;
}

/* Gives the first step of `next`, or else of its nearest ancestor that has any step. */
static bool begin_activation(walker *self, const activation *next) {
    for (; next != NULL; next = parent_of(next)) {
        self->owner = next;
        if (give_call(self) || give_top_frame(self) || give_entry(self)) {
            return true;
        }
    }
    return false;
}

static bool end_activation(walker *self) {
    return give_entry(self) || begin_activation(self, parent_of(self->owner));
}

bool walk_next(walker *self) {
    if (LIKELY(self->kind == WALK_SCHEME || self->kind == WALK_TAIL)) {
        return give_replaced_frame(self) || (step_to_caller(self) && give_frame(self)) ||
               end_activation(self);
    }
    if (self->kind == WALK_FOREIGN) {
        return give_top_frame(self) || end_activation(self);
    }
    return begin_activation(self, self->kind == WALK_ENTRY ? self->outer : self->owner);
}
