/* The library path is a list that is replaced whole, so that its readers need no lock. */
#include "ffi/embed/library-path.h"

#include "runtime/value/pair.h"
#include "runtime/value/string.h"

/* A copy of the path with the folder at its end, or the path itself if it has the folder. */
static value path_with(context *cx, value path, value folder) {
    list_builder longer = EMPTY_LIST_BUILDER;
    for (value rest = path; is_pair(rest); rest = cdr(rest)) {
        const value known = car(rest);
        if (is_string(known) && strings_equal(known, folder)) {
            return path;
        }
        list_add(cx, &longer, known);
    }
    list_add(cx, &longer, folder);
    return longer.head;
}

bool library_path_add(context *cx, value folder) {
    value path, longer;
    do {
        path = root_get(cx, ROOT_LIBRARY_PATH);
        longer = folder != FAILED ? path_with(cx, path, folder) : FAILED;
    } while (longer != FAILED && !slot_replace(&cx->world->roots[ROOT_LIBRARY_PATH], path, longer));
    return longer != FAILED;
}
