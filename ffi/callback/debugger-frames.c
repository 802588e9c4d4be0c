/* Takes a snapshot of the calling thread's frames for a debugger, with each callback's arguments.
 */
#include "ffi/callback/callback.h"
#include "ffi/callback/incoming-call.h"
#include "ffi/data/pointer.h"
#include "runtime/value/label.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/symbol.h"
#include "runtime/vm/boundary/top-level.h"
#include "runtime/vm/inspect/locals.h"
#include "runtime/vm/inspect/walk.h"

static value home_of(value lambda) {
    return is_true(lambda) ? as_node(lambda)->parts[LAMBDA_HOME] : FALSE_VALUE;
}

static value scheme_frame(context *cx, const walker *step) {
    const shown_frame shown = shown_frame_of(step);
    const value *parts = shown.lambda->parts;
    return LIST(cx, intern_c(cx, "scheme"), parts[LAMBDA_NAME], object_value(shown.source),
                parts[LAMBDA_HOME], object_value(shown.lambda),
                step->kind == WALK_SCHEME ? frame_variables(cx, &step->at, shown.inlining) : NIL);
}

static value callback_frame(context *cx, const activation *base) {
    const value object = callback_of(base);
    const value procedure = callback_procedure(object);
    const value source = is_closure(procedure) ? as_closure(procedure)->code->source : FALSE_VALUE;
    return LIST(cx, intern_c(cx, "callback"), ((const callback_head *)object_of(object))->name,
                home_of(source), source, callback_arguments(cx, base));
}

/* One element of the list that %frames returns; ABSENT for a step that would tell a user
 * nothing. */
static value describe_step(context *cx, const walker *step) {
    if (step->kind == WALK_ENTRY) {
        return callback_of(step->owner) != ABSENT ? callback_frame(cx, step->owner) : ABSENT;
    }
    if (step->kind == WALK_FOREIGN) {
        return LIST(cx, intern_c(cx, "c"),
                    is_true(step->callee) ? label_of(step->callee) : FALSE_VALUE);
    }
    const node *lambda = lambda_of_step(step);
    return !is_built_in_lambda(lambda) || is_true(lambda->parts[LAMBDA_NAME])
               ? scheme_frame(cx, step)
               : ABSENT;
}

/* The activation at which the walk stops: the parent of the innermost top level of a REPL. The
 * frames from that parent outward belong to the REPL itself. NULL if there is none. */
static const activation *outside_repl(const activation *self) {
    while (self != NULL && !is_inner_top_level(self)) {
        self = parent_of(self);
    }
    return self != NULL ? parent_of(self) : NULL;
}

static void add_omission(context *cx, list_builder *frames, size_t *omitted) {
    if (*omitted > 0) {
        list_add(cx, frames, LIST(cx, intern_c(cx, "omitted"), make_fixnum((intptr_t)*omitted)));
    }
    *omitted = 0;
}

static value list_frames(context *cx, intptr_t room) {
    list_builder frames = EMPTY_LIST_BUILDER;
    size_t omitted = 0;
    const activation *end = outside_repl(current_activation(cx));
    for (walker step = walk_own(cx); walk_next(&step) && step.owner != end;) {
        const value found = room > 0 || step.kind == WALK_ENTRY ? describe_step(cx, &step) : ABSENT;
        if (found != ABSENT) {
            add_omission(cx, &frames, &omitted);
            list_add(cx, &frames, found);
            room--;
        } else if (room <= 0) {
            omitted++;
        }
        if (frames.head == FAILED || !safepoint(cx)) {
            return FAILED;
        }
    }
    add_omission(cx, &frames, &omitted);
    return frames.head;
}

PRIMITIVE(frames, "(%frames limit)",
          "A list of this thread's frames, innermost first: (scheme name site environment source "
          "variables), (c name), (callback type environment source arguments) or (omitted count). "
          "Past the limit, only callbacks' are kept.") {
    thread_of(cx)->pins++;
    const value frames = list_frames(cx, fixnum_of(args[0]));
    thread_of(cx)->pins--;
    return frames;
}
