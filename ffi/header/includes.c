/* A library's own files are the headers that the program named, and those that such a file
 * includes, unless they belong to the system or to another package. */
#include "ffi/header/includes.h"

#include "ffi/header/system-headers.h"
#include "ffi/parse/source.h"
#include "runtime/value/map.h"
#include "runtime/value/pair.h"
#include "runtime/value/symbol.h"

#include <string.h>

typedef struct include_line include_line;

typedef struct {
    object_header header;
    const char *path;
    const include_line *includes;
    bool is_own;
    const char *package; /* of an own file: see package_of */
} source_file;

struct include_line {
    const include_line *next;
    value name; /* as it is written, but for its quotes */
    bool is_quoted;
    source_file *file; /* NULL if the preprocessor skipped it, as one that it had read */
};

typedef struct {
    context *cx;
    value_buffer *stretches; /* of (offset . file) */
    map by_path, by_name;
    source_file *root, *current;
    include_line *pending; /* the latest, until its file is entered */
} tracer;

/* ---- Reading the lines ---- */

static source_file *file_at(tracer *self, value path) {
    const value known = path != FAILED ? map_get(&self->by_path, path) : FAILED;
    if (known != ABSENT) {
        return known != FAILED ? object_of(known) : NULL;
    }
    source_file *file = allocate_object(self->cx, KIND_INTERNAL, sizeof(source_file));
    if (file != NULL) {
        file->path = c_name_text(self->cx, path);
    }
    return map_set(self->cx, &self->by_path, path, object_value(file)) ? file : NULL;
}

static bool follow_marker(tracer *self, const c_cursor *at, const line_marker *marker) {
    source_file *file = file_at(self, file_of_marker(self->cx, at->text, marker));
    if (file == NULL) {
        return false;
    }
    if (marker->enters && self->pending != NULL) {
        self->pending->file = file;
        if (!map_set(self->cx, &self->by_name, self->pending->name, object_value(file))) {
            return false;
        }
    }
    self->pending = file == self->current && !marker->enters ? self->pending : NULL;
    self->root = self->root != NULL ? self->root : file;
    self->current = file;
    return buffer_push(self->cx, self->stretches,
                       cons(self->cx, make_fixnum((intptr_t)at->offset), object_value(file)));
}

static bool note_include(tracer *self, c_cursor at) {
    const bool is_quoted = at.text[at.offset] == '"';
    const char *start = at.text + at.offset + (at.offset < at.length);
    const value name = intern_lossy(self->cx, start, strcspn(start, "\">\n"));
    include_line *line = name != FAILED ? allocate(self->cx, sizeof(include_line)) : NULL;
    if (line == NULL) {
        return false;
    }
    *line = (include_line){self->current->includes, name, is_quoted, NULL};
    self->current->includes = self->pending = line;
    return true;
}

static bool read_line(tracer *self, c_cursor at) {
    line_marker marker;
    if (read_line_marker(at, &marker)) {
        return marker.file_end == 0 || follow_marker(self, &at, &marker);
    }
    const bool includes = skip_text(&at, "#include ") || skip_text(&at, "#include_next ") ||
                          skip_text(&at, "#import ");
    return !includes || self->current == NULL || note_include(self, at);
}

/* ---- Choosing the library's files ---- */

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

static bool share_folder(const char *a, const char *b) {
    const size_t length = (size_t)(base_name(a) - a);
    return (size_t)(base_name(b) - b) == length && strncmp(a, b, length) == 0;
}

/* A package's headers often have a folder to themselves, in one named include. This gives that
 * folder's name between slashes, such as "/libxml2/"; or "" if there is none. */
static const char *package_of(context *cx, const char *path) {
    const char *folder = NULL;
    for (const char *at = path; (at = strstr(at, "/include/")) != NULL; at++) {
        folder = at + strlen("/include/");
    }
    const size_t length = folder != NULL ? strcspn(folder, "/") : 0;
    return length != 0 && folder[length] == '/' && !is_system_folder(folder, length)
               ? c_phrase(cx, "/%.*s/", (int)length, folder)
               : "";
}

/* A system header may hand over to its namesake, as poll.h does to sys/poll.h. */
static bool is_sub_header(context *cx, const source_file *parent, const include_line *line,
                          const source_file *child) {
    if (strcmp(base_name(parent->path), base_name(child->path)) == 0) {
        return true;
    }
    if (is_system_header(c_name_text(cx, line->name))) {
        return line->is_quoted && share_folder(parent->path, child->path);
    }
    return line->is_quoted || strstr(child->path, parent->package) != NULL;
}

static bool claim_includes(tracer *self, const source_file *parent, value_buffer *unvisited) {
    for (const include_line *line = parent->includes; line != NULL; line = line->next) {
        const value named = map_get(&self->by_name, line->name);
        source_file *child = line->file != NULL || named == ABSENT ? line->file : object_of(named);
        if (child != NULL && !child->is_own &&
            (parent == self->root || is_sub_header(self->cx, parent, line, child))) {
            child->is_own = true;
            child->package =
                parent == self->root ? package_of(self->cx, child->path) : parent->package;
            if (child->package == NULL || !buffer_push(self->cx, unvisited, object_value(child))) {
                return false;
            }
        }
        if (!safepoint(self->cx)) {
            return false;
        }
    }
    return true;
}

bool trace_includes(context *cx, value text, value_buffer *stretches) {
    tracer self = {.cx = cx, .stretches = stretches};
    for (c_cursor at = cursor_in(text, 0); at.offset < at.length; skip_line(&at), at.offset++) {
        if (!safepoint(cx) || (at.text[at.offset] == '#' && !read_line(&self, at))) {
            return false;
        }
    }
    value_buffer unvisited = {0};
    bool going = self.root == NULL || claim_includes(&self, self.root, &unvisited);
    while (going && unvisited.count > 0) {
        going = claim_includes(&self, object_of(buffer_pop(&unvisited)), &unvisited);
    }
    return going;
}

bool is_own_text(const value_buffer *stretches, size_t offset) {
    size_t low = 0;
    for (size_t high = stretches->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if ((size_t)fixnum_of(car(stretches->items[middle])) <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low != 0 && ((const source_file *)object_of(cdr(stretches->items[low - 1])))->is_own;
}
