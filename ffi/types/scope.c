/* The world's C declarations: a table for each space of names, in a table under one root. */
#include "ffi/types/scope.h"

#include "ffi/types/scalar.h"
#include "runtime/number/number.h"
#include "runtime/value/c-text.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/value/table.h"
#include "runtime/value/vector.h"

typedef enum {
    SPACE_NAMES = 1,
    SPACE_TAGS,
    SPACE_DECLARED_TAGS,
    SPACE_UNKNOWN,
    SPACE_LITERALS,
    SPACE_TEXTS,
    SPACE_NOTED,
    SPACE_HISTORY
} name_space;

value root_weak_table(context *cx, world_root root, key_strength strength) {
    if (root_get(cx, root) == FALSE_VALUE) {
        const value table = make_weak_table(cx, strength);
        if (table == FAILED) {
            return FAILED;
        }
        slot_replace(&cx->world->roots[root], FALSE_VALUE, table);
    }
    return root_get(cx, root);
}

value root_table(context *cx, world_root root) {
    return root_weak_table(cx, root, STRONG_KEYS);
}

static value look_up(const context *cx, name_space space, value key) {
    const value spaces = root_get(cx, ROOT_C_DECLARATIONS);
    const value table = spaces != FALSE_VALUE ? table_get(spaces, make_fixnum(space)) : ABSENT;
    return table != ABSENT ? table_get(table, key) : ABSENT;
}

/* Entries in these spaces declare nothing, so they are weak: each lasts only while its key is in
 * use. */
static key_strength strength_of(name_space space) {
    return space == SPACE_TAGS || space == SPACE_UNKNOWN || space == SPACE_LITERALS ||
                   space == SPACE_TEXTS
               ? WEAK_NAMES
               : STRONG_KEYS;
}

static value table_for(context *cx, name_space space) {
    const value spaces = root_table(cx, ROOT_C_DECLARATIONS);
    if (spaces == FAILED) {
        return FAILED;
    }
    const value table = table_get(spaces, make_fixnum(space));
    return table != ABSENT
               ? table
               : table_add(cx, spaces, make_fixnum(space), make_weak_table(cx, strength_of(space)));
}

/* Returns the item that the key now has. */
static value add(context *cx, name_space space, value key, value item) {
    const value table = table_for(cx, space);
    return table != FAILED ? table_add(cx, table, key, item) : FAILED;
}

static const c_type *type_or_null(value v) {
    return is_c_type(v) ? object_of(v) : NULL;
}

static value pack(context *cx, const c_declaration *declaration) {
    const value fields[] = {make_fixnum(declaration->kind), declaration->name,
                            object_value(declaration->type), make_boolean(declaration->is_const),
                            declaration->number};
    return declaration->type != NULL ? vector_from_array(cx, fields, COUNT_OF(fields)) : FAILED;
}

static c_declaration unpack(value packed) {
    const value *fields = as_vector(packed)->items;
    return (c_declaration){(c_declaration_kind)fixnum_of(fields[0]), fields[1],
                           object_of(fields[2]), is_true(fields[3]), fields[4]};
}

bool scope_find(context *cx, value name, c_declaration *out) {
    value packed = look_up(cx, SPACE_NAMES, name);
    const scalar_description *scalar = packed == ABSENT ? find_scalar(name) : NULL;
    if (scalar != NULL) {
        const c_declaration built_in = {.kind = DECLARED_TYPE,
                                        .name = name,
                                        .type = make_scalar_type(cx, scalar, "", scalar->name)};
        packed = add(cx, SPACE_NAMES, name, pack(cx, &built_in));
    }
    *out = is_vector(packed) ? unpack(packed) : (c_declaration){.name = name};
    return packed != FAILED;
}

const c_type *c_scalar(context *cx, const char *name) {
    const value key = kept_symbol(cx, name);
    c_declaration found;
    return key != FAILED && scope_find(cx, key, &found) ? found.type : NULL;
}

const c_type *c_void_pointer(context *cx) {
    const c_type *nothing = c_scalar(cx, "void");
    return nothing != NULL ? c_pointer_to(cx, nothing, false) : NULL;
}

static bool repeats(const c_declaration *earlier, const c_declaration *later) {
    if (earlier->kind != later->kind) {
        return false;
    }
    return earlier->kind == DECLARED_CONSTANT ? numbers_eqv(earlier->number, later->number)
                                              : c_types_alike(earlier->type, later->type);
}

static bool conflict(context *cx, const c_declaration *earlier) {
    static const char *const meanings[] = {[DECLARED_TYPE] = "the type ",
                                           [DECLARED_CONSTANT] = "the constant ",
                                           [DECLARED_FUNCTION] = "a function of type ",
                                           [DECLARED_VARIABLE] = "a variable of type ",
                                           [DECLARED_BLANK] = "an empty macro"};
    const value detail = earlier->kind == DECLARED_CONSTANT
                             ? number_to_string(cx, earlier->number, 10)
                             : earlier->type->text;
    const char *name = string_to_c(cx, symbol_name(earlier->name));
    const char *text = detail != FAILED ? string_to_c(cx, detail) : NULL;
    if (name != NULL && text != NULL) {
        fail(cx, ERROR_FOREIGN, NIL, "%s is already declared as %s%s", name,
             meanings[earlier->kind], earlier->kind == DECLARED_BLANK ? "" : text);
    }
    return false;
}

/* Pointers that were declared while the name was unknown now point to this struct. Only a named
 * struct will do, since any other type could contain such a pointer and so have no end. */
static void resolve_unknown(const context *cx, const c_declaration *declaration) {
    const value unknown = look_up(cx, SPACE_UNKNOWN, declaration->name);
    if (unknown != ABSENT && c_has_members(declaration->type) && !declaration->type->anonymous) {
        c_type *placeholder = object_of(unknown);
        __atomic_store_n(&placeholder->target, declaration->type, __ATOMIC_RELEASE);
    }
}

bool scope_declare(context *cx, const c_declaration *declaration) {
    c_declaration earlier;
    if (!scope_find(cx, declaration->name, &earlier)) {
        return false;
    }
    const value packed = pack(cx, declaration);
    const value standing = add(cx, SPACE_NAMES, declaration->name, packed);
    if (standing == FAILED) {
        return false;
    }
    if (standing == packed) {
        if (declaration->kind == DECLARED_TYPE) {
            resolve_unknown(cx, declaration);
        }
        return true;
    }
    earlier = unpack(standing);
    if (!repeats(&earlier, declaration)) {
        return conflict(cx, &earlier);
    }
    /* A repeat may differ in const, which decides whether a char * is read as a string. */
    return declaration->kind == DECLARED_TYPE ||
           table_set(cx, table_for(cx, SPACE_NAMES), declaration->name, packed);
}

const c_type *scope_find_tag(const context *cx, value tag) {
    return type_or_null(look_up(cx, SPACE_TAGS, tag));
}

static const c_type *add_named(context *cx, name_space space, value name, c_type *type) {
    if (type != NULL) {
        type->name = name;
    }
    return type_or_null(add(cx, space, name, object_value(type)));
}

const c_type *scope_add_tag(context *cx, value tag, c_type *type) {
    return add_named(cx, SPACE_TAGS, tag, type);
}

const c_type *scope_keep_tag(context *cx, const c_type *type) {
    return type != NULL ? type_or_null(add(cx, SPACE_DECLARED_TAGS, type->name, object_value(type)))
                        : NULL;
}

const c_type *scope_unknown(context *cx, value name) {
    const value known = look_up(cx, SPACE_UNKNOWN, name);
    if (known != ABSENT) {
        return object_of(known);
    }
    const char *spelling = string_to_c(cx, symbol_name(name));
    return spelling != NULL
               ? add_named(cx, SPACE_UNKNOWN, name, make_named_c_type(cx, C_UNKNOWN, "", spelling))
               : NULL;
}

static value intern_text(context *cx, value text) {
    return intern(cx, as_string(text)->characters, as_string(text)->length);
}

/* A memo is a pair of the text, as a symbol, and what the text declares. Each literal that has been
 * read keeps its memo alive, and other literals with the same text find it by the symbol. */
value scope_recall(context *cx, value literal, c_declaration *out) {
    value memo = look_up(cx, SPACE_LITERALS, literal);
    if (memo == ABSENT) {
        const value text = intern_text(cx, literal);
        memo = text != FAILED ? look_up(cx, SPACE_TEXTS, text) : FAILED;
        memo = is_pair(memo) ? add(cx, SPACE_LITERALS, literal, memo) : memo;
    }
    if (is_pair(memo)) {
        *out = unpack(cdr(memo));
    }
    return memo != FAILED ? make_boolean(is_pair(memo)) : FAILED;
}

bool scope_remember(context *cx, value literal, const c_declaration *declaration) {
    const value memo = cons(cx, intern_text(cx, literal), pack(cx, declaration));
    return memo != FAILED &&
           add(cx, SPACE_LITERALS, literal, add(cx, SPACE_TEXTS, car(memo), memo)) != FAILED;
}

value scope_history(const context *cx) {
    const value history = look_up(cx, SPACE_HISTORY, NIL);
    return history != ABSENT ? car(history) : NIL;
}

/* A text that was read without error can add nothing when it is read again, so it is noted once.
 * One that had an error may get further the next time. */
bool scope_note_text(context *cx, value text, bool is_type, bool whole) {
    const value key = intern_text(cx, text);
    if (key == FAILED || look_up(cx, SPACE_NOTED, key) == TRUE_VALUE ||
        look_up(cx, SPACE_NOTED, key) == make_boolean(whole)) {
        return key != FAILED;
    }
    const value history = add(cx, SPACE_HISTORY, NIL, cons(cx, NIL, NIL));
    const value link =
        cons(cx, cons(cx, key, cons(cx, make_boolean(is_type), make_boolean(whole))), NIL);
    const value noted = table_for(cx, SPACE_NOTED);
    if (history == FAILED || link == FAILED || noted == FAILED) {
        return false;
    }
    do {
        set_cdr(link, car(history));
    } while (!slot_replace(&as_pair(history)->car, cdr(link), link));
    return table_set(cx, noted, key, make_boolean(whole));
}
