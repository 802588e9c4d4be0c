/* What a REPL asks of environments and libraries, and of the things that they bind. */
#include "runtime/compile/catalogue.h"
#include "runtime/compile/compile.h"
#include "runtime/compile/environment.h"
#include "runtime/compile/identifier.h"
#include "runtime/compile/library-forms.h"
#include "runtime/compile/library.h"
#include "runtime/compile/macro.h"
#include "runtime/value/record.h"
#include "runtime/value/string.h"
#include "runtime/value/table.h"

static const top_level *latest(value environment) {
    return as_environment(latest_environment(environment));
}

static value symbols_among_keys(context *cx, value entries) {
    list_builder names = EMPTY_LIST_BUILDER;
    for (; is_pair(entries); entries = cdr(entries)) {
        if (!safepoint(cx)) {
            return FAILED;
        }
        if (is_symbol(car(car(entries)))) {
            list_add(cx, &names, car(car(entries)));
        }
    }
    return entries != FAILED ? names.head : FAILED;
}

PRIMITIVE(environment_names, "(%environment-names environment)", "A list of what it binds.") {
    EXPECT(is_environment, args[0], "an environment");
    return symbols_among_keys(cx, environment_bindings(cx, latest_environment(args[0])));
}

PRIMITIVE(environment_library, "(%environment-library environment)", "Its library's name, or #f.") {
    return as_environment(args[0])->head.name;
}

PRIMITIVE(environment_define, "(%environment-define! environment name obj)", "As define does.") {
    return environment_define(cx, latest_environment(args[0]), args[1], args[2]) ? UNSPECIFIED
                                                                                 : FAILED;
}

PRIMITIVE(scratch_environment, "(%scratch-environment environment)",
          "A new environment with the same bindings, whose definitions are its own.") {
    const value made = make_environment(cx, ENVIRONMENT_INTERACTION, FALSE_VALUE);
    const value bindings = made != FAILED ? table_copy(cx, latest(args[0])->bindings) : FAILED;
    if (bindings == FAILED) {
        return FAILED;
    }
    ((top_level *)object_of(made))->bindings = bindings;
    ((top_level *)object_of(made))->imports = latest(args[0])->imports;
    return made;
}

static value library_of(value home) {
    return is_environment(home) ? as_environment(home)->head.name : TRUE_VALUE;
}

PRIMITIVE(binding, "(%binding environment name)",
          "The list of variable or syntax, the value or the macro, and the name of the library "
          "that defines it: #t for C, or #f. It is #f if the name means nothing.") {
    EXPECT(is_environment, args[0], "an environment");
    EXPECT(is_symbol, args[1], "a symbol");
    const value found = environment_lookup(cx, latest_environment(args[0]), args[1]);
    if (is_macro(found)) {
        return LIST(cx, intern_c(cx, "syntax"), found, library_of(as_macro(found)->scope));
    }
    const value contents = is_cell(found) ? cell_value(found) : found;
    if (contents == ABSENT || contents == FAILED) {
        return contents == ABSENT ? FALSE_VALUE : FAILED;
    }
    return LIST(cx, intern_c(cx, "variable"), contents,
                library_of(slot_get(&resolve_cell(found)->home)));
}

PRIMITIVE(exporter, "(%exporter name)", "The name of a built-in library that exports it, or #f.") {
    return library_that_exports(cx, args[0]);
}

PRIMITIVE(built_in_libraries, "(built-in-libraries)",
          "A list of the names of the libraries that are built into Foster.") {
    return public_library_names(cx);
}

PRIMITIVE(library_reach, "(library-reach name)",
          "What a built-in library gives access to outside a sandbox: one of the symbols nothing, "
          "files, process, threads, collector and everything. For any other library, #f.") {
    const value which = find_library(cx, args[0], FROM_USER_CODE, NOWHERE);
    return which != FAILED ? reach_of(cx, which) : FAILED;
}

static value loaded_library(context *cx, value name) {
    const value which = find_library(cx, name, FROM_USER_CODE, NOWHERE);
    return which != FAILED && load_library(cx, which, NOWHERE) ? which : FAILED;
}

PRIMITIVE(library_exports, "(%library-exports name)", "A list of the names that it exports.") {
    const value which = loaded_library(cx, args[0]);
    return which != FAILED ? symbols_among_keys(cx, table_entries(cx, library_exports(which)))
                           : FAILED;
}

PRIMITIVE(library_environment, "(%library-environment name)",
          "The environment of a library's body; #f if it is built in.") {
    const value which = loaded_library(cx, args[0]);
    if (which == FAILED) {
        return FAILED;
    }
    return is_builtin_library(which) ? FALSE_VALUE : slot_get(&as_library(which)->environment);
}

PRIMITIVE(reload_library, "(reload-library name)",
          "Reads a library's file again. Its importers and callbacks get all the new definitions "
          "at once, or none if it fails.") {
    const value which = find_library(cx, args[0], FROM_USER_CODE, NOWHERE);
    return which != FAILED && reload_library(cx, which) ? UNSPECIFIED : FAILED;
}

static value describe_macro(context *cx, const macro *self) {
    if (self->core != NULL) {
        return LIST(cx, intern_c(cx, "core"), string_from_c(cx, self->core->operands),
                    string_from_c(cx, self->core->documentation));
    }
    const position where = self->position;
    return LIST(cx, intern_c(cx, "macro"), strip_aliases(cx, slot_get(&self->rules)),
                slot_get(&self->documentation), where.file, make_fixnum((intptr_t)where.line),
                make_fixnum((intptr_t)where.column));
}

static value describe_record_procedure(context *cx, const record_procedure *self) {
    static const char *const roles[] = {[RECORD_CONSTRUCTOR] = "constructor",
                                        [RECORD_PREDICATE] = "predicate",
                                        [RECORD_ACCESSOR] = "accessor",
                                        [RECORD_MODIFIER] = "modifier"};
    const record_type *type = as_record_type(self->type);
    const size_t named =
        self->role == RECORD_CONSTRUCTOR ? self->arity : self->role != RECORD_PREDICATE;
    list_builder fields = EMPTY_LIST_BUILDER;
    for (size_t i = 0; i < named; i++) {
        list_add(cx, &fields, vector_ref(type->fields, self->indexes[i]));
    }
    return LIST(cx, intern_c(cx, roles[self->role]), type->name, fields.head);
}

PRIMITIVE(is_light_primitive, "(%light-primitive? obj)",
          "Whether obj is a primitive that runs on during a collection.") {
    return make_boolean(is_kind(args[0], KIND_PRIMITIVE) &&
                        as_primitive(args[0])->definition->is_light);
}

PRIMITIVE(built_description, "(%description obj)",
          "What a macro, a primitive or a record's procedure knows of itself, as a list that "
          "begins with its kind; #f for anything else.") {
    if (is_macro(args[0])) {
        return describe_macro(cx, as_macro(args[0]));
    }
    if (is_kind(args[0], KIND_PRIMITIVE)) {
        const primitive_definition *definition = as_primitive(args[0])->definition;
        return LIST(cx, intern_c(cx, "primitive"), string_from_c(cx, definition->signature),
                    string_from_c(cx, definition->documentation));
    }
    return is_kind(args[0], KIND_RECORD_PROCEDURE)
               ? describe_record_procedure(cx, object_of(args[0]))
               : FALSE_VALUE;
}
