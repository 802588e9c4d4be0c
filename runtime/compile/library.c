/* Libraries: their names, the world's registry of them, and loading each just once. */
#include "runtime/compile/library.h"

#include "runtime/compile/identifier.h"
#include "runtime/compile/search.h"
#include "runtime/compile/standard-libraries.h"
#include "runtime/compile/state.h"
#include "runtime/text/print.h"
#include "runtime/value/c-text.h"
#include "runtime/value/parameter.h"
#include "runtime/value/recursion.h"
#include "runtime/value/string.h"
#include "runtime/value/table.h"
#include "runtime/value/work.h"
#include "runtime/vm/deadline/interrupt.h"
#include "runtime/vm/sandbox/enter.h"

#include <string.h>

enum { MAX_NAME_TEXT = 200 };

/* How often a thread that waits for a load checks that the loading thread is alive, in ns. */
#define LOADER_CHECK_INTERVAL INT64_C(100000000)

static library_loader *_Atomic the_loader;

void set_library_loader(library_loader *loader) {
    the_loader = loader;
}

/* Whether `part` may be part of a library's name: #t, #f or FAILED. It becomes a component of a
 * path, and so must not be able to lead out of its folder. */
static value is_name_part(context *cx, value part) {
    if (!is_symbol(part)) {
        return make_boolean(is_fixnum(part) && fixnum_of(part) >= 0);
    }
    const string *text = as_string(symbol_name(part));
    for (size_t i = 0; i < text->length; i++) {
        const uint32_t character = text->characters[i];
        if (character == '/' || character == '\\' || character == '\0') {
            return FALSE_VALUE;
        }
        if (!count_step(cx, i)) {
            return FAILED;
        }
    }
    return make_boolean(text->length > 0 && !is_symbol_named(part, ".") &&
                        !is_symbol_named(part, ".."));
}

static value bad_name(context *cx, value name, position where) {
    return fail_at(cx, where, ERROR_SYNTAX, LIST(cx, name),
                   "expected a library name, such as (scheme base) or (srfi 1), got");
}

value library_key(context *cx, value name, position where) {
    if (name == FAILED) {
        return FAILED;
    }
    const intptr_t length = measure_list(cx, name);
    if (length <= 0) {
        return length == LIST_INTERRUPTED ? FAILED : bad_name(cx, name, where);
    }
    byte_buffer text = {0};
    value rest = name;
    for (intptr_t i = 1; i <= length; i++, rest = tail(rest)) {
        const value part = head(rest);
        const value fits = safepoint(cx) ? is_name_part(cx, part) : FAILED;
        if (fits != TRUE_VALUE) {
            return fits == FAILED ? FAILED : bad_name(cx, name, where);
        }
        if (!print_value(cx, &text, part, PRINT_DISPLAY, SIZE_MAX) ||
            !buffer_append(cx, &text, i < length ? "/" : "", 1)) {
            return FAILED;
        }
    }
    return intern_c(cx, (const char *)text.bytes);
}

value make_library(context *cx, value name, value file) {
    if (name == FAILED || file == FAILED) {
        return FAILED;
    }
    library *made = allocate_object(cx, KIND_LIBRARY, sizeof(library));
    if (made != NULL) {
        made->name = name;
        made->file = file;
        made->exports = made->environment = made->definition = FALSE_VALUE;
        made->loader = made->awaited = FALSE_VALUE;
    }
    return object_value(made);
}

value builtin_library(context *cx, const char *path) {
    const value file = string_from_c(cx, path);
    const value key = file == FAILED
                          ? FAILED
                          : intern(cx, as_string(file)->characters, strlen(path) - strlen(".sld"));
    if (key == FAILED) {
        return FAILED;
    }
    const value known = table_get(state_get(cx, STATE_FOUND_LIBRARIES), key);
    const builtin_source *source = known == ABSENT ? find_builtin_source(path) : NULL;
    if (source == NULL) {
        return known != ABSENT && is_builtin_library(known) ? known : FALSE_VALUE;
    }
    const value forms = read_builtin_source(cx, source, false);
    const value made = forms == FAILED ? FAILED : make_library(cx, head(tail(head(forms))), file);
    if (made == FAILED) {
        return FAILED;
    }
    as_library(made)->definition = head(forms);
    return table_add(cx, state_get(cx, STATE_FOUND_LIBRARIES), key, made);
}

value loaded_user_library(const context *cx, value key) {
    const value defined = table_get(state_get(cx, STATE_DEFINED_LIBRARIES), key);
    const value found =
        defined != ABSENT ? defined : table_get(state_get(cx, STATE_FOUND_LIBRARIES), key);
    return found != ABSENT && !is_builtin_library(found) && is_true(library_exports(found))
               ? found
               : FALSE_VALUE;
}

static value file_name_for(context *cx, value key) {
    return key == FAILED ? FAILED : with_suffix(cx, symbol_name(key), ".sld");
}

/* The library of that name, which need not be loaded; #f if there is none; or FAILED. */
static value seek_library(context *cx, value name, value key, requester from) {
    const value file_name = file_name_for(cx, key);
    const char *path = file_name == FAILED ? NULL : string_to_c(cx, file_name);
    if (path == NULL) {
        return FAILED;
    }
    if (from == FROM_BUILTIN_CODE) {
        return builtin_library(cx, path);
    }
    if (has_prefix(path, "foster/private/")) {
        return FALSE_VALUE;
    }
    value found = table_get(state_get(cx, STATE_DEFINED_LIBRARIES), key);
    if (found == ABSENT) {
        found = builtin_library(cx, resolve_large_name(path));
    }
    if (is_true(found)) {
        return found;
    }
    if (from == FROM_CONFINED_CODE) {
        return loaded_user_library(cx, key);
    }
    found = table_get(state_get(cx, STATE_FOUND_LIBRARIES), key);
    if (found != ABSENT) {
        return found;
    }
    const value file = first_existing(cx, paths_on_library_path(cx, file_name));
    if (!is_true(file)) {
        return file;
    }
    return table_add(cx, state_get(cx, STATE_FOUND_LIBRARIES), key, make_library(cx, name, file));
}

static value not_found(context *cx, value name, value key, position where) {
    byte_buffer text = {0};
    const value file_name = file_name_for(cx, key);
    const value paths = paths_on_library_path(cx, file_name);
    if (paths == FAILED || !print_value(cx, &text, name, PRINT_WRITE, MAX_NAME_TEXT) ||
        !buffer_append(cx, &text, "", 1)) {
        return FAILED;
    }
    const char *written = (const char *)text.bytes;
    if (has_prefix(written, "(foster private ")) {
        return fail_at(cx, where, ERROR_SYNTAX, NIL, "library %s is private to Foster", written);
    }
    if (paths == NIL) {
        return fail_at(cx, where, ERROR_SYNTAX, LIST(cx, file_name),
                       "library %s not found: it is not built in, and the library path has no "
                       "folder in which to seek",
                       written);
    }
    return fail_at(cx, where, ERROR_SYNTAX, paths,
                   "library %s not found: it is not built in, and was sought as", written);
}

value find_library(context *cx, value name, requester from, position where) {
    const value key = library_key(cx, name, where);
    const value found = seek_library(cx, name, key, from);
    if (!is_true(found) && from == FROM_CONFINED_CODE) {
        return fail_at(cx, where, ERROR_SYNTAX, LIST(cx, name),
                       "this environment may not read files, and no library is built in or "
                       "loaded as");
    }
    return is_true(found) ? found : not_found(cx, name, key, where);
}

value library_exists(context *cx, value name, requester from, position where) {
    const value found = seek_library(cx, name, library_key(cx, name, where), from);
    return found == FAILED ? FAILED : make_boolean(is_true(found));
}

static value this_thread(const context *cx) {
    return make_fixnum((intptr_t)(thread_of(cx)->id & FIXNUM_MAX));
}

static bool has_member(value list, value item) {
    while (is_pair(list) && car(list) != item) {
        list = cdr(list);
    }
    return is_pair(list);
}

/* Fails if waiting for `which` would deadlock: that is, if the chain of loads that it awaits, on
 * any number of threads, includes one that this thread is running. */
static bool check_for_cycle(context *cx, value which, position where) {
    list_builder names = EMPTY_LIST_BUILDER;
    bool is_cycle = false;
    for (value next = which; is_true(next) && !has_member(names.head, as_library(next)->name);
         next = __atomic_load_n(&as_library(next)->awaited, __ATOMIC_SEQ_CST)) {
        if (!list_add(cx, &names, as_library(next)->name)) {
            return false;
        }
        is_cycle = is_cycle || slot_get(&as_library(next)->loader) == this_thread(cx);
    }
    if (is_cycle && list_add(cx, &names, as_library(which)->name)) {
        fail_at(cx, where, ERROR_SYNTAX, names.head,
                "import cycle, in which each imports the next:");
    }
    return !is_cycle;
}

/* Loads a library whose `loader` this thread has set, then clears that and wakes the waiters. A
 * library is everyone's, so its body runs in no sandbox. */
static bool attempt_load(context *cx, value which) {
    sandbox *const importer = step_out_of_sandbox(cx);
    const value outer = cx->parameters;
    const value bindings = parameter_bind(cx, outer, state_get(cx, STATE_LOADING), which);
    bool loaded = is_true(library_exports(which));
    if (!loaded && bindings != FAILED) {
        cx->parameters = bindings;
        loaded = room_to_recurse(cx) && the_loader(cx, which);
        cx->parameters = outer;
    }
    current_activation(cx)->sandbox = importer;
    slot_set(&as_library(which)->loader, FALSE_VALUE);
    as_library(which)->attempts++;
    foster_wake_all(&as_library(which)->attempts);
    return loaded;
}

/* A loading thread may exit in the library's body, or be missing from the child of a fork. This
 * clears its claim, so that another thread can retry the load. */
static void release_dead_loader(const context *cx, library *self) {
    foster_thread_hold_others(cx->thread);
    if (is_true(self->loader) && find_thread((uint64_t)fixnum_of(self->loader)) == NULL) {
        self->loader = self->awaited = FALSE_VALUE;
    }
    foster_thread_release_others(cx->thread);
}

static bool load_or_wait(context *cx, value which, position where) {
    library *self = as_library(which);
    while (!is_true(library_exports(which))) {
        const uint32_t attempts = self->attempts;
        if (slot_replace(&self->loader, FALSE_VALUE, this_thread(cx))) {
            return attempt_load(cx, which);
        }
        if (!check_for_cycle(cx, which, where)) {
            return false;
        }
        if (foster_thread_wait(cx->thread, &self->attempts, attempts,
                               foster_clock() + LOADER_CHECK_INTERVAL) == FOSTER_WAIT_TIMED_OUT) {
            release_dead_loader(cx, self);
        }
        if (!safepoint(cx)) {
            return false;
        }
    }
    return true;
}

bool load_library(context *cx, value which, position where) {
    if (is_true(library_exports(which))) {
        return true;
    }
    /* A thread that a library's body started inherits the parameter, but is no part of the load. */
    const value importer = parameter_value(cx, state_get(cx, STATE_LOADING));
    if (!is_true(importer) || slot_get(&as_library(importer)->loader) != this_thread(cx)) {
        return load_or_wait(cx, which, where);
    }
    /* Sequentially consistent, like the load in check_for_cycle, so that if two threads close a
     * cycle at once, at least one of them sees it. */
    __atomic_store_n(&as_library(importer)->awaited, which, __ATOMIC_SEQ_CST);
    const bool loaded = load_or_wait(cx, which, where);
    slot_set(&as_library(importer)->awaited, FALSE_VALUE);
    return loaded;
}

value declared_exports(context *cx, value which) {
    list_builder names = EMPTY_LIST_BUILDER;
    for (value rest = tail(tail(as_library(which)->definition)); is_pair(rest); rest = cdr(rest)) {
        const value word = head(car(rest));
        if (is_named(word, "cond-expand") || is_named(word, "include-library-declarations")) {
            return FALSE_VALUE;
        }
        value specs = is_named(word, "export") ? tail(car(rest)) : NIL;
        for (; is_pair(specs); specs = cdr(specs)) {
            const value spec = car(specs);
            list_add(cx, &names, is_pair(spec) ? head(tail(tail(spec))) : spec);
        }
    }
    return names.head;
}

value reach_of(context *cx, value which) {
    for (value rest = tail(tail(as_library(which)->definition)); is_pair(rest); rest = cdr(rest)) {
        if (is_named(head(car(rest)), "reaches")) {
            return head(tail(car(rest)));
        }
    }
    return is_builtin_library(which) ? intern_c(cx, "everything") : FALSE_VALUE;
}
