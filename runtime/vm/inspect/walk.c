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
    self->callee_inlining = 0;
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
        self->replaced_given || has_source_file(as_node(self->body->source)) ||
        (is_lowest_frame(self->at.fp) && replaced->below != resume_identity(self->below))) {
        return false;
    }
    self->kind = WALK_TAIL;
    self->body = replaced->body;
    self->pc = replaced->instruction;
    self->callee_inlining = 0;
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

/* Advances to the next step that the stack itself has. */
static inline bool step_on_stack(walker *self) {
    if (LIKELY(self->kind == WALK_SCHEME || self->kind == WALK_TAIL)) {
        return give_replaced_frame(self) || (step_to_caller(self) && give_frame(self)) ||
               end_activation(self);
    }
    if (self->kind == WALK_FOREIGN) {
        return give_top_frame(self) || end_activation(self);
    }
    return begin_activation(self, self->kind == WALK_ENTRY ? self->outer : self->owner);
}

/* ---- Inlined calls ---- */

/* Whether a tail call would have left no sign of the frame that made it. A user's frame is still
 * shown while the built-in procedure that replaced it runs: see replaced_frame. */
static bool vanishes(const walker *self, inlining_number caller) {
    return !self->after_built_in || is_built_in_lambda(lambda_of(self->body, caller));
}

/* Gives the nearest caller of the step, within the same frame, that would still have a frame. */
static bool give_inlined_caller(walker *self) {
    for (inlining_number callee = shown_frame_of(self).inlining; callee != 0;) {
        const inlining *call = inlining_of(self->body, callee);
        if (!call->is_tail || !vanishes(self, call->caller)) {
            self->callee_inlining = callee;
            return true;
        }
        callee = call->caller;
    }
    return false;
}

/* Whether the frame waits for a call that would have replaced the inlined procedure that made it.
 */
static bool is_replaced_at_site(const walker *self) {
    const site *here = site_at(self->body, self->pc);
    return self->kind == WALK_SCHEME && self->at.waiting && here->inlining != 0 && here->is_tail &&
           vanishes(self, here->inlining);
}

static inline bool has_inlinings(const walker *self) {
    return (self->kind == WALK_SCHEME || self->kind == WALK_TAIL) &&
           UNLIKELY(self->body->inlinings != NULL);
}

bool walk_next(walker *self) {
    self->after_built_in = self->kind == WALK_SCHEME && is_built_in_lambda(lambda_of_step(self));
    if (has_inlinings(self) && give_inlined_caller(self)) {
        return true;
    }
    while (step_on_stack(self)) {
        if (!has_inlinings(self) || !is_replaced_at_site(self) || give_inlined_caller(self)) {
            return true;
        }
    }
    return false;
}

value calling_environment(const context *cx) {
    for (walker step = walk_own(cx); walk_next(&step);) {
        if ((step.kind == WALK_SCHEME || step.kind == WALK_TAIL) &&
            !is_built_in_lambda(lambda_of_step(&step))) {
            return lambda_of_step(&step)->parts[LAMBDA_HOME];
        }
    }
    return FALSE_VALUE;
}
