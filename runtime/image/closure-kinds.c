/* Saves and loads closures. One is stored as its lambda and what each free variable is bound to: a
 * value, or a location that other closures may share. What a closure holds in memory, and how, is
 * lowering's choice, and is made again at each load. */
#include "runtime/bytecode/captured-variables.h"
#include "runtime/bytecode/lower.h"
#include "runtime/image/free-variables.h"
#include "runtime/image/kinds.h"
#include "runtime/image/reader.h"
#include "runtime/image/writer.h"
#include "runtime/value/pair.h"
#include "runtime/value/vector.h"

/* After its lambda, a closure has these parts for each variable. */
enum { VARIABLE, IS_LOCATED, BINDING, PARTS_PER_VARIABLE };

/* The code's free variables, as closure_slots_of lists them; or FAILED. */
static value find_places(image_writer *out, const code *body) {
    value places = map_get(&out->places, object_value(body));
    if (places != ABSENT) {
        return places;
    }
    places = free_variables_of(out->cx, body->source, SIZE_MAX);
    if (!is_true(places)) {
        return fail(out->cx, ERROR_IMAGE, LIST(out->cx, body->name),
                    "cannot save the ill-formed code of");
    }
    places = closure_slots_of(out->cx, body, places);
    return map_set(out->cx, &out->places, object_value(body), places) ? places : FAILED;
}

/* A sandbox's procedure must not come back without its limits, and so comes back dead. */
static bool is_in_no_sandbox(const image_writer *out __attribute__((unused)),
                             const image_kind *kind __attribute__((unused)), value object) {
    return as_closure(object)->code->sandbox == NULL;
}

static void save_closure(image_writer *out, value object) {
    value places = find_places(out, as_closure(object)->code);
    put(out, places != FAILED ? as_closure(object)->code->source : FAILED);
    for (; is_pair(places); places = cdr(places)) {
        const captured_variable found = read_captured(object, car(places));
        put(out, found.variable);
        put(out, make_boolean(found.is_boxed));
        if (found.is_boxed) {
            put_as(out, found.contents, CODE_LOCATION);
        } else {
            put(out, found.contents);
        }
    }
}

/* It has room for every variable, and lowering never captures more. */
static value make_empty_closure(image_reader *in, stored_object stored) {
    if (in->stand_in == NULL) {
        code *blank = allocate_object(in->cx, KIND_CODE, sizeof(code));
        if (blank == NULL) {
            return FAILED;
        }
        blank->name = FALSE_VALUE;
        in->stand_in = object_value(blank);
    }
    return make_closure(in->cx, as_code(in->stand_in), stored.count / PARTS_PER_VARIABLE);
}

/* Code, for the closures of one lambda that list the same variables in the same way. */
typedef struct lowering {
    const struct lowering *next;
    stored_object model;
    const code *body;
    size_t sources[]; /* for each slot of a closure, the part that fills it */
} lowering;

static bool lists_alike(stored_object a, stored_object b) {
    bool alike = a.count == b.count;
    for (size_t i = 1; alike && i < a.count; i += PARTS_PER_VARIABLE) {
        alike = a.parts[i + VARIABLE] == b.parts[i + VARIABLE] &&
                a.parts[i + IS_LOCATED] == b.parts[i + IS_LOCATED];
    }
    return alike;
}

/* `listed` gets the first part of each variable. */
static value lower_stored(image_reader *in, stored_object stored, map *listed) {
    context *cx = in->cx;
    for (size_t i = 1; i < stored.count; i += PARTS_PER_VARIABLE) {
        if (!map_set(cx, listed, stored.parts[i + VARIABLE], make_fixnum((intptr_t)i))) {
            return FAILED;
        }
    }
    value wanted = free_variables_of(cx, stored.parts[0], in->count);
    value outer = NIL;
    for (; is_pair(wanted) && map_get(listed, car(wanted)) != ABSENT; wanted = cdr(wanted)) {
        const value located = stored.parts[fixnum_of(map_get(listed, car(wanted))) + IS_LOCATED];
        outer = cons(cx, cons(cx, car(wanted), located), outer);
    }
    if (wanted == FAILED || outer == FAILED) {
        return FAILED;
    }
    const value body = wanted == NIL ? lower_inner(cx, stored.parts[0], outer) : FALSE_VALUE;
    return is_true(body) ? body : damaged(in, "a procedure's code and its variables do not agree");
}

static const lowering *lowering_for(image_reader *in, stored_object stored) {
    const value known = map_get(&in->lowerings, stored.parts[0]);
    const lowering *const first = known != ABSENT ? (const lowering *)known : NULL;
    for (const lowering *each = first; each != NULL; each = each->next) {
        if (lists_alike(each->model, stored)) {
            return each;
        }
    }
    map listed = {0};
    const value body = lower_stored(in, stored, &listed);
    const size_t slots = body != FAILED ? vector_length(as_code(body)->captured) : 0;
    lowering *made = body != FAILED
                         ? allocate(in->cx, array_size(sizeof(lowering), slots, sizeof(size_t)))
                         : NULL;
    if (made == NULL) {
        return NULL;
    }
    *made = (lowering){first, stored, as_code(body)};
    for (size_t i = 0; i < slots; i++) {
        made->sources[i] = (size_t)fixnum_of(map_get(&listed, vector_ref(made->body->captured, i)));
    }
    return map_set(in->cx, &in->lowerings, stored.parts[0], (value)made) ? made : NULL;
}

static bool fill_closure(image_reader *in, value object, stored_object stored) {
    const lowering *found = lowering_for(in, stored);
    if (found == NULL) {
        return false;
    }
    for (size_t i = 0; i < vector_length(found->body->captured); i++) {
        const value *parts = &stored.parts[found->sources[i]];
        if (is_true(parts[IS_LOCATED]) && !is_box(parts[BINDING])) {
            return damaged(in, "a variable lacks its location") != FAILED;
        }
        as_closure(object)->free[i] = parts[BINDING];
    }
    as_closure(object)->code = found->body;
    return true;
}

static void save_location(image_writer *out, value object) {
    put(out, *contents_of_box(object));
}

static value make_location(image_reader *in, stored_object stored __attribute__((unused))) {
    return make_box(in->cx, ABSENT);
}

const image_kind closure_kinds[] = {
    {CODE_CLOSURE, .holds = HOLDS_CLOSURE, .accepts = is_in_no_sandbox, .save = save_closure,
     .shape = "f(vb?)", .make = make_empty_closure, .fill = fill_closure, .stage = STAGE_CODE},
    {CODE_LOCATION, .holds = HOLDS_NOTHING, .save = save_location, .shape = "?",
     .make = make_location, .slots = contents_of_box},
    {0},
};
