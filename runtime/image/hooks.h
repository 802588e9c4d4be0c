/* The procedures that run before a save and after a load. Any thread may change them.
 *
 * An *early* load hook stands in its list as a list of one procedure. It runs before the image's
 * tables are hashed, and is not added to the running world's hooks. */
#ifndef RUNTIME_IMAGE_HOOKS_H
#define RUNTIME_IMAGE_HOOKS_H

#include "runtime/value/context.h"

/* The list in ROOT_SAVE_HOOKS or ROOT_LOAD_HOOKS, which never changes. */
static inline value hooks_in(const context *cx, world_root root) {
    const value list = root_get(cx, root);
    return is_true(list) ? list : NIL;
}

/* Puts a list of procedures last, taking them from wherever they stood. */
bool add_hooks(context *cx, world_root root, value hooks);

bool remove_hook(context *cx, world_root root, value hook);

#endif
