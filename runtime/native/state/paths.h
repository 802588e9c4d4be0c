/* Control flow. Every jump in bytecode but a loop's goes forward, so when the compiler comes to an
 * instruction it has all the paths that lead there. It joins them in a state that suits them all.
 */
#ifndef RUNTIME_NATIVE_STATE_PATHS_H
#define RUNTIME_NATIVE_STATE_PATHS_H

#include "runtime/native/state/compiler.h"

/* A new path in the present state, for branches to go to by its label. Nothing may move a value
 * between this call and the last of those branches. */
path *fork_path(compiler *c, bool is_cold);

/* Ends the current path for now, and adds it to a list, unless it has ended for good. */
void suspend_path(compiler *c, path **list);

/* Makes the path the current one. */
void resume_path(compiler *c, const path *which);

/* Ends the current path with a jump to a later site of the current frame. */
void go_to_site(compiler *c, const site *target);

static inline void go_to_next_site(compiler *c) {
    go_to_site(c, c->site + 1);
}

/* Joins the paths that lead to the current site, and makes the result the current path. */
void join_paths(compiler *c);

/* The site that a jump operand of the current instruction leads to. */
static inline const site *jump_target(const compiler *c, unit distance) {
    return site_at(c->frame->body, current_instruction(c) + (int32_t)distance);
}

#endif
