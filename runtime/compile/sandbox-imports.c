/* Works out a sandbox's imports, checks what they reach, and remembers the latest few. */
#include "runtime/compile/sandbox-imports.h"

#include "runtime/compile/import.h"
#include "runtime/compile/standard-libraries.h"
#include "runtime/text/source.h"
#include "runtime/value/table.h"
#include "runtime/value/vector.h"

#include <string.h>

enum { MOST_REMEMBERED = 16 };

/* The items of the list in ROOT_SANDBOX_IMPORTS, which has the latest first. */
typedef struct {
    object_header header;
    value text;        /* a bytevector, or #f for the default */
    value environment; /* which no code runs in */
    value versions;    /* (library . version) for each user's library that it imports */
} shared_imports;

/* (scheme r5rs) reaches files, but these are the only names that no other library has. */
static const char older_names[] = "(only (scheme r5rs) exact->inexact inexact->exact "
                                  "null-environment scheme-report-environment)";

static value read_sets(context *cx, const char *text) {
    return read_named_text(cx, "<imports>", text, FALSE_VALUE);
}

static value default_sets(context *cx) {
    value sets = read_sets(cx, older_names);
    for (const char *const *path = r7rs_small_paths; sets != FAILED && *path != NULL; path++) {
        const value which = builtin_library(cx, *path);
        const value reach = which != FAILED ? reach_of(cx, which) : FAILED;
        if (reach == FAILED) {
            return FAILED;
        }
        sets = is_symbol_named(reach, "nothing") ? cons(cx, as_library(which)->name, sets) : sets;
    }
    return sets;
}

/* It changes when a loaded library is reloaded, or gets another export. */
static value version_of(context *cx, value which) {
    const value exports = library_exports(which);
    return cons(cx, exports, table_count(cx, exports));
}

static value is_current(context *cx, const shared_imports *self) {
    for (value rest = self->versions; is_pair(rest); rest = cdr(rest)) {
        const value then = cdr(car(rest));
        const value now = version_of(cx, car(car(rest)));
        if (now == FAILED || car(now) != car(then) || cdr(now) != cdr(then)) {
            return now != FAILED ? FALSE_VALUE : FAILED;
        }
    }
    return TRUE_VALUE;
}

/* The `versions` for a list of libraries, unless one of them would undo the sandbox. */
static value check_libraries(context *cx, value libraries) {
    value versions = NIL;
    for (; is_pair(libraries); libraries = cdr(libraries)) {
        const value which = car(libraries);
        const value reach = reach_of(cx, which);
        if (reach == FAILED) {
            return FAILED;
        }
        if (is_symbol_named(reach, "everything")) {
            return fail(cx, ERROR_SYNTAX, LIST(cx, as_library(which)->name),
                        "a sandbox cannot import a library that reaches everything outside it:");
        }
        if (!is_builtin_library(which)) {
            versions = cons(cx, cons(cx, which, version_of(cx, which)), versions);
        }
    }
    return versions;
}

static const shared_imports *import_afresh(context *cx, const char *imports) {
    expander x = start_expander(cx, FALSE_VALUE);
    const value environment =
        import_into_new(&x, imports != NULL ? read_sets(cx, imports) : default_sets(cx));
    const value versions = environment != FAILED ? check_libraries(cx, x.imported) : FAILED;
    if (versions == FAILED) {
        return NULL;
    }
    const value text =
        imports != NULL ? make_bytevector(cx, imports, strlen(imports) + 1) : FALSE_VALUE;
    shared_imports *made = text != FAILED ? allocate(cx, sizeof *made) : NULL;
    if (made != NULL) {
        *made = (shared_imports){header_for(KIND_INTERNAL), text, environment, versions};
    }
    return made;
}

static bool has_text(const shared_imports *self, const char *imports) {
    if (imports == NULL || !is_true(self->text)) {
        return imports == NULL && !is_true(self->text);
    }
    return strcmp((const char *)as_bytevector(self->text)->bytes, imports) == 0;
}

/* If two threads do this at once, one's imports are forgotten, and no harm is done. */
static bool remember(context *cx, const shared_imports *latest) {
    list_builder kept = EMPTY_LIST_BUILDER;
    list_add(cx, &kept, object_value(latest));
    value rest = root_get(cx, ROOT_SANDBOX_IMPORTS);
    for (size_t count = 1; is_pair(rest) && count < MOST_REMEMBERED; count++, rest = cdr(rest)) {
        list_add(cx, &kept, car(rest));
    }
    if (kept.head != FAILED) {
        root_set(cx, ROOT_SANDBOX_IMPORTS, kept.head);
    }
    return kept.head != FAILED;
}

static value find_imports(context *cx, const char *imports) {
    for (value rest = root_get(cx, ROOT_SANDBOX_IMPORTS); is_pair(rest); rest = cdr(rest)) {
        const shared_imports *each = object_of(car(rest));
        const value suits = has_text(each, imports) ? is_current(cx, each) : FALSE_VALUE;
        if (is_true(suits)) {
            return suits != FAILED ? each->environment : FAILED;
        }
    }
    const shared_imports *made = import_afresh(cx, imports);
    return made != NULL && remember(cx, made) ? made->environment : FAILED;
}

value make_sandbox_environment(context *cx, sandbox *box, const char *imports) {
    const value shared = find_imports(cx, imports);
    const value made =
        shared != FAILED ? make_environment(cx, ENVIRONMENT_CONFINED, FALSE_VALUE) : FAILED;
    if (made != FAILED) {
        top_level *self = object_of(made);
        self->head.sandbox = box;
        self->imports = shared;
        box->environment = made;
        box->cells = self->cells;
    }
    return made;
}
