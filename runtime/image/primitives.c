/* The procedures under (foster image). */
#include "runtime/image/file.h"
#include "runtime/image/hooks.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"

PRIMITIVE(save_image, "(%save-image path program main)", "Saves an image, and runs no hook.") {
    return save_image_file(cx, args[0], args[1], args[2]) ? UNSPECIFIED : FAILED;
}

PRIMITIVE(load_image, "(%load-image path)", "Loads an image, and returns the hooks to run.") {
    return load_image_file(cx, args[0]);
}

PRIMITIVE(save_hooks, "(%save-hooks)", "The hooks to run before a save.") {
    return hooks_in(cx, ROOT_SAVE_HOOKS);
}

static value add_hook(context *cx, world_root root, value hook) {
    EXPECT(is_procedure, hook, "a procedure of no arguments");
    return add_hooks(cx, root, LIST(cx, hook)) ? UNSPECIFIED : FAILED;
}

PRIMITIVE(add_save_hook, "(add-before-save-hook! thunk)",
          "Has the thunk called before each save, after those that were added earlier.") {
    return add_hook(cx, ROOT_SAVE_HOOKS, args[0]);
}

PRIMITIVE(add_load_hook, "(add-after-load-hook! thunk)",
          "Has the thunk called after each load of an image that is saved from now on, after those "
          "that were added earlier.") {
    return add_hook(cx, ROOT_LOAD_HOOKS, args[0]);
}

PRIMITIVE(add_early_load_hook, "(%add-early-load-hook! thunk)",
          "Has the thunk called in each load of an image that is saved from now on, before any "
          "hash procedure is.") {
    return add_hooks(cx, ROOT_LOAD_HOOKS, LIST(cx, LIST(cx, args[0]))) ? UNSPECIFIED : FAILED;
}

PRIMITIVE(remove_save_hook, "(remove-before-save-hook! thunk)", "Undoes add-before-save-hook!.") {
    return remove_hook(cx, ROOT_SAVE_HOOKS, args[0]) ? UNSPECIFIED : FAILED;
}

PRIMITIVE(remove_load_hook, "(remove-after-load-hook! thunk)", "Undoes add-after-load-hook!.") {
    return remove_hook(cx, ROOT_LOAD_HOOKS, args[0]) ? UNSPECIFIED : FAILED;
}

PRIMITIVE(is_dead_object, "(dead-object? object)",
          "Whether the object stands for one that an image left behind, such as an open file.") {
    return make_boolean(is_kind(args[0], KIND_DEAD));
}
