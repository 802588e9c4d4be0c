/* Opens shared libraries, and finds symbols in them and in the host's registry. */
#include "ffi/call/library.h"

#include "ffi/data/pointer.h"
#include "ffi/os/loader.h"
#include "ffi/types/declaration.h"
#include "ffi/types/scalar.h"
#include "runtime/value/c-text.h"
#include "runtime/value/pair.h"
#include "runtime/value/root-table.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/value/table.h"
#include "runtime/vm/boundary/runtime-to-scheme.h"
#include "runtime/vm/boundary/scheme-to-host.h"

bool c_symbol_register(context *cx, const char *name, void *address) {
    const value registry = root_table(cx, ROOT_C_SYMBOLS);
    return registry != FAILED &&
           table_set(cx, registry, intern_c(cx, name),
                     make_c_pointer(cx, c_void_pointer(cx), address, UNKNOWN_EXTENT));
}

typedef struct {
    void *library;
    const char *name;
    void *address;
} symbol_query;

static void ask_loader(void *data) {
    symbol_query *query = data;
    query->address = loader_find(query->library, query->name);
}

value make_c_library(context *cx, value name) {
    c_library *library =
        name != FAILED ? allocate_object(cx, KIND_C_LIBRARY, sizeof(c_library)) : NULL;
    if (library != NULL) {
        library->name = name;
    }
    return object_value(library);
}

static void *handle_of(const c_library *library) {
    return __atomic_load_n(&library->handle, __ATOMIC_ACQUIRE);
}

static value open_library(context *cx, value object) {
    c_library *library = object_of(object);
    const char *name = string_to_c(cx, library->name);
    const value kept = name != NULL ? cons(cx, object, (value)name) : FAILED;
    if (kept == FAILED) {
        return FAILED;
    }
    char problem[512];
    /* Opening is a foreign call because the library's constructors run, and they may call back. */
    foreign_call call;
    foreign_call_begin(cx, &call, kept, false);
    void *handle = loader_open(name, problem, sizeof problem);
    if (!foreign_call_end(cx, &call)) {
        return FAILED;
    }
    if (handle == NULL) {
        return fail(cx, ERROR_FOREIGN, NIL, "cannot open the library \"%s\": %s", name, problem);
    }
    __atomic_store_n(&library->handle, handle, __ATOMIC_RELEASE);
    return object;
}

PRIMITIVE(c_library, "(c-library name)",
          "Opens a shared library, by a short name such as \"sqlite3\", a file name or a path. It "
          "stays open.") {
    if (is_c_library(args[0])) {
        return handle_of(object_of(args[0])) != NULL ? args[0] : open_library(cx, args[0]);
    }
    EXPECT(is_string, args[0], "a library's name, as a string");
    const value made = make_c_library(
        cx, make_string(cx, as_string(args[0])->characters, as_string(args[0])->length));
    return made != FAILED ? open_library(cx, made) : FAILED;
}

/* Opens the library in an activation of its own. Opening makes a foreign call, and if the current
 * activation made that call, the collector would stop scanning the caller's C frames. */
static bool open_for_caller(context *cx, value library) {
    const value opener = make_primitive(cx, &primitive_c_library);
    return opener != FAILED && call_procedure(cx, opener, &library, 1) != FAILED;
}

static void *find_in(context *cx, value library, value name) {
    const c_library *opened = library != FALSE_VALUE ? object_of(library) : NULL;
    if (opened != NULL && handle_of(opened) == NULL && !open_for_caller(cx, library)) {
        return NULL;
    }
    const value registered = opened == NULL ? root_table_get(cx, ROOT_C_SYMBOLS, name) : ABSENT;
    if (is_c_pointer(registered)) {
        return as_c_pointer(registered)->address;
    }
    symbol_query query = {opened != NULL ? handle_of(opened) : NULL,
                          string_to_c(cx, symbol_name(name)), NULL};
    if (query.name == NULL) {
        return NULL;
    }
    foster_thread_outside(cx->thread, ask_loader, &query);
    if (query.address == NULL && opened != NULL) {
        fail(cx, ERROR_FOREIGN, LIST(cx, opened->name), "there is no symbol %s in the library",
             query.name);
    } else if (query.address == NULL) {
        fail(cx, ERROR_FOREIGN, NIL,
             "the process neither exports nor has registered a symbol %s; is it in a library?",
             query.name);
    }
    return query.address;
}

/* If none has it, the error is the first library's. */
value c_library_with(context *cx, value where, value name) {
    if (!is_pair(where)) {
        return where != NIL ? where : FALSE_VALUE;
    }
    for (value rest = where; is_pair(rest); rest = cdr(rest)) {
        EXPECT(is_c_library, car(rest), "a library");
        if (find_in(cx, car(rest), name) != NULL) {
            return car(rest);
        }
        if (!has_foreign_error(cx) || !safepoint(cx)) {
            return FAILED;
        }
    }
    return car(where);
}

void *c_symbol_find(context *cx, value where, value name) {
    const value library = c_library_with(cx, where, name);
    return library != FAILED ? find_in(cx, library, name) : NULL;
}

LIGHT_PRIMITIVE(is_c_library, "(c-library? object)", "Whether the object is a shared library.") {
    return make_boolean(is_c_library(args[0]));
}
