/* Saves and loads the portable form of code, and the cells that it names. */
#include "runtime/code/node.h"
#include "runtime/image/bindings.h"
#include "runtime/image/kinds.h"
#include "runtime/image/names.h"
#include "runtime/image/reader.h"
#include "runtime/value/cell.h"

enum { POSITION_PARTS = 3 };

static bool has_type(const image_writer *out __attribute__((unused)), const image_kind *kind,
                     value object) {
    return (int)as_node(object)->type == kind->variant;
}

static void save_node(image_writer *out, value object) {
    put_position(out, as_node(object)->position);
    put_all(out, as_node(object)->parts, as_node(object)->count);
}

static value make_stored_node(image_reader *in, stored_object stored) {
    return make_node(in->cx, (node_type)stored.kind->variant, position_from(stored.parts),
                     stored.parts + POSITION_PARTS, stored.count - POSITION_PARTS);
}

/* In the format's order. The parameters follow. */
static const lambda_part lambda_parts[] = {LAMBDA_NAME, LAMBDA_DOCUMENTATION, LAMBDA_HOME,
                                           LAMBDA_NEXT, LAMBDA_BODY,          LAMBDA_REST};
_Static_assert(COUNT_OF(lambda_parts) == LAMBDA_PARAMETERS,
               "a lambda's new part needs a default here");

static void save_lambda(image_writer *out, value object) {
    const node *form = as_node(object);
    put_position(out, form->position);
    for (size_t i = 0; i < COUNT_OF(lambda_parts); i++) {
        put_scope(out, form->parts[lambda_parts[i]]);
    }
    put_all(out, form->parts + LAMBDA_PARAMETERS, form->count - LAMBDA_PARAMETERS);
}

static value make_lambda(image_reader *in, stored_object stored) {
    const value made = make_stored_node(in, stored);
    for (size_t i = 0; made != FAILED && i < COUNT_OF(lambda_parts); i++) {
        set_unlowered_part(made, lambda_parts[i], stored.parts[POSITION_PARTS + i]);
    }
    return made;
}

static void save_cell(image_writer *out, value object) {
    const cell *self = as_cell(object);
    /* A built-in variable that no name leads to. A copy would part from the one that Foster uses.
     */
    if (self->home != out->home &&
        (self->sealed || builtin_name_of(&out->names, self->home) != NULL)) {
        refuse_private(out, self->name);
    }
    put(out, self->name);
    put_scope(out, self->home);
    put(out, out->is_boot ? ABSENT : self->contents);
}

static value make_empty_cell(image_reader *in, stored_object stored) {
    return make_cell(in->cx, stored.parts[0], FALSE_VALUE);
}

static bool fill_cell(image_reader *in __attribute__((unused)), value object,
                      stored_object stored) {
    as_cell(object)->home = stored.parts[1];
    as_cell(object)->contents = stored.parts[2];
    as_cell(object)->is_default = stored.kind->code == CODE_DEFAULT_CELL;
    return true;
}

static bool is_default_cell(const image_writer *out __attribute__((unused)),
                            const image_kind *kind __attribute__((unused)), value object) {
    return as_cell(object)->is_default;
}

#define NODE_KIND(name, parts)                                                  \
    {                                                                           \
        CODE_##name, NODE_##name, KIND_NODE, has_type, save_node,               \
            .shape = "Tnn" parts, .makers = ALL_PARTS, .make = make_stored_node \
    }

const image_kind code_kinds[] = {
    NODE_KIND(VARIABLE, "sb"),
    NODE_KIND(CONSTANT, "."),
    NODE_KIND(LOCAL, "v"),
    NODE_KIND(SET_LOCAL, "ve"),
    NODE_KIND(GLOBAL, "c"),
    NODE_KIND(SET_GLOBAL, "ce"),
    NODE_KIND(DEFINE, "ce"),
    NODE_KIND(IF, "eee"),
    NODE_KIND(SEQUENCE, "e(e)"),
    NODE_KIND(CALL, "e(e)"),
    NODE_KIND(LET, "(ve)e"),
    NODE_KIND(LETREC, "(Ve)e"),
    NODE_KIND(COND, "(eE)e"),
    NODE_KIND(AND, "e(e)"),
    {CODE_LAMBDA, NODE_LAMBDA, KIND_NODE, has_type, save_lambda, .shape = "TnnSTWFeV(v)",
     .makers = ALL_PARTS, .make = make_lambda},
    {CODE_DEFAULT_CELL, .holds = KIND_CELL, .accepts = is_default_cell, .save = save_cell,
     .shape = "sW?", .makers = 1, .make = make_empty_cell, .fill = fill_cell},
    {CODE_CELL, .holds = KIND_CELL, .save = save_cell, .shape = "sW?", .makers = 1,
     .make = make_empty_cell, .fill = fill_cell},
    {0},
};
