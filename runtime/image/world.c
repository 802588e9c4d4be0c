/* The root of a user's image. */
#include "runtime/image/world.h"

#include "runtime/compile/environment.h"
#include "runtime/compile/host-library.h"
#include "runtime/compile/library.h"
#include "runtime/compile/state.h"
#include "runtime/image/hooks.h"
#include "runtime/image/kinds.h"
#include "runtime/image/merge.h"
#include "runtime/image/names.h"
#include "runtime/image/writer.h"
#include "runtime/value/vector.h"
#include "runtime/vm/boundary/runtime-to-scheme.h"

enum {
    WORLD_C_HISTORY,
    WORLD_HOME,
    WORLD_MAIN,
    WORLD_SAVE_HOOKS,
    WORLD_LOAD_HOOKS,
    WORLD_LIBRARIES
};

static const image_kind *_Atomic outer_kinds, *_Atomic outer_type_kinds;

void set_foreign_kinds(const image_kind *kinds, const image_kind *type_kinds) {
    outer_kinds = kinds;
    outer_type_kinds = type_kinds;
}

/* The host's libraries are left out, since the host that loads the image provides them. */
static void put_libraries(image_writer *out, state_slot slot) {
    for (entry_walk each = walk_entries(state_get(out->cx, slot)); next_to_save(out, &each);) {
        if (loaded_user_library(out->cx, each.key) == each.item &&
            !is_true(host_library_of(out->cx, as_library(each.item)->environment))) {
            put(out, each.item);
        }
    }
}

/* The object is a new pair of the main procedure. */
static void save_world(image_writer *out, value object) {
    put_as(out, cons(out->cx, NIL, NIL), CODE_C_HISTORY);
    put(out, out->home);
    put(out, car(object));
    put(out, hooks_in(out->cx, ROOT_SAVE_HOOKS));
    put(out, hooks_in(out->cx, ROOT_LOAD_HOOKS));
    put_libraries(out, STATE_FOUND_LIBRARIES);
    put_libraries(out, STATE_DEFINED_LIBRARIES);
}

/* It is made first and its parts in order, so C's names are declared before any type needs them. */
static value make_world(image_reader *in, stored_object stored) {
    return vector_from_array(in->cx, stored.parts, stored.count);
}

static bool is_hook_list(context *cx, value list, bool may_be_early) {
    bool proper = list_length(cx, list) >= 0;
    for (; proper && is_pair(list); list = cdr(list)) {
        proper = is_procedure(may_be_early && is_pair(car(list)) ? car(car(list)) : car(list));
    }
    return proper;
}

static bool fit_world(image_reader *in, value object __attribute__((unused)),
                      stored_object stored) {
    bool proper = is_hook_list(in->cx, stored.parts[WORLD_SAVE_HOOKS], false) &&
                  is_hook_list(in->cx, stored.parts[WORLD_LOAD_HOOKS], true);
    for (size_t i = WORLD_LIBRARIES; proper && i < stored.count; i++) {
        proper = !is_builtin_library(stored.parts[i]);
    }
    return proper ? match_running_cells(in, stored.parts + WORLD_LIBRARIES,
                                        stored.count - WORLD_LIBRARIES)
                  : damaged(in, "its hooks or its libraries are not what they should be") != FAILED;
}

static const image_kind world_kinds[] = {
    {CODE_WORLD, .holds = HOLDS_NOTHING, .save = save_world, .shape = ".wP..(l)",
     .makers = ALL_PARTS, .make = make_world, .fill = fit_world, .stage = STAGE_KEYS},
    {0},
};

#define WORLD_SCHEMA \
    ((const image_kind *const[]){world_kinds, RUNTIME_KINDS, outer_kinds, outer_type_kinds, NULL})

uint8_t *snapshot_world(context *cx, value program, value starter, size_t *size) {
    image_writer out = {.cx = cx,
                        .schema = WORLD_SCHEMA,
                        .home = root_get(cx, ROOT_INTERACTION_ENVIRONMENT),
                        .program = program};
    const value prepared = prepare_names(cx);
    if (prepared == FAILED) {
        return NULL;
    }
    uint32_t count = 0;
    foster_thread_hold_others(cx->thread);
    const bool written = find_lasting_names(cx, prepared, &out.names) &&
                         write_objects(&out, cons(cx, starter, NIL), CODE_WORLD, &count);
    foster_thread_release_others(cx->thread);
    /* The timer was stopped too, and might not run again before the file has been written. */
    if (cx->world->deadline(cx) <= foster_clock()) {
        foster_thread_request(cx->thread, REQUEST_ALARM);
    }
    return written ? finish_image(&out, count, size) : NULL;
}

image_reader *decode_world(context *cx, image_bytes image) {
    uint64_t checksum;
    if (!sum_image(cx, image, &checksum)) {
        return NULL;
    }
    envelope_fault fault;
    if (!check_envelope(image, checksum, &fault)) {
        fail(cx, fault.kind, NIL, "%s", fault.message);
        return NULL;
    }
    const value stored_home = make_environment(cx, ENVIRONMENT_INTERACTION, FALSE_VALUE);
    image_reader *in = stored_home != FAILED ? allocate(cx, sizeof(image_reader)) : NULL;
    if (in == NULL) {
        return NULL;
    }
    *in = (image_reader){.cx = cx,
                         .schema = WORLD_SCHEMA,
                         .home = root_get(cx, ROOT_INTERACTION_ENVIRONMENT),
                         .stored_home = stored_home};
    return read_objects(in, image, CODE_WORLD) ? in : NULL;
}

/* Returns a list of the other hooks. */
static value run_early_hooks(context *cx, value hooks) {
    list_builder later = EMPTY_LIST_BUILDER;
    for (; is_pair(hooks); hooks = cdr(hooks)) {
        const value hook = car(hooks);
        if (is_pair(hook) ? call_procedure(cx, car(hook), NULL, 0) == FAILED
                          : !list_add(cx, &later, hook)) {
            return FAILED;
        }
    }
    return list_finish(&later, NIL);
}

value install_world(image_reader *in) {
    context *cx = in->cx;
    if (!start_objects(in, STAGE_SERVICES) ||
        !commit_to_running_world(in, as_vector(in->root)->items + WORLD_LIBRARIES,
                                 vector_length(in->root) - WORLD_LIBRARIES)) {
        return FAILED;
    }
    const value load_hooks = run_early_hooks(cx, vector_ref(in->root, WORLD_LOAD_HOOKS));
    if (load_hooks == FAILED || !start_objects(in, STAGE_RUN) ||
        !add_hooks(cx, ROOT_SAVE_HOOKS, vector_ref(in->root, WORLD_SAVE_HOOKS)) ||
        !add_hooks(cx, ROOT_LOAD_HOOKS, load_hooks)) {
        return FAILED;
    }
    if (is_true(vector_ref(in->root, WORLD_MAIN))) {
        root_set(cx, ROOT_IMAGE_MAIN, vector_ref(in->root, WORLD_MAIN));
    }
    return load_hooks;
}
