/* Finds the macros in a preprocessor's output, writes their probes, and reads what those became. */
#include "ffi/header/macros.h"

#include "ffi/os/target.h"
#include "ffi/parse/directive.h"
#include "ffi/parse/source.h"
#include "ffi/types/lookup.h"
#include "runtime/value/buffer.h"
#include "runtime/value/map.h"
#include "runtime/value/pair.h"
#include "runtime/value/symbol.h"

#include <string.h>

/* A line of #define or #undef. */
typedef struct {
    object_header header;
    value name;
    c_excerpt line;
    size_t body; /* the offset that follows the name */
    bool defines;
    bool is_predefined; /* by the compiler, or by its options */
} macro_line;

typedef struct {
    value_buffer lines;
    map latest; /* by name */
} macro_table;

static const char *text_at(const macro_line *macro, size_t offset) {
    return cursor_in(macro->line.text, 0).text + offset;
}

static bool has_parameters(const macro_line *macro) {
    return *text_at(macro, macro->body) == '(';
}

/* Whether the header ends with this definition of its own in force. */
static bool is_final(const macro_table *table, const macro_line *macro) {
    return macro->defines && !macro->is_predefined &&
           map_get(&table->latest, macro->name) == object_value(macro);
}

/* ---- Finding them ---- */

static bool note_macro(context *cx, macro_table *table, value text, c_cursor at,
                       bool is_predefined) {
    const size_t start = at.offset;
    const bool defines = skip_text(&at, "#define ");
    if (!defines && !skip_text(&at, "#undef ")) {
        return true;
    }
    const size_t name = at.offset;
    if (scan_lexeme(&at) != TOKEN_NAME) {
        return true;
    }
    const size_t body = at.offset;
    skip_line(&at);
    macro_line *macro = allocate(cx, sizeof(macro_line));
    if (macro == NULL) {
        return false;
    }
    *macro = (macro_line){header_for(KIND_INTERNAL),
                          intern_lossy(cx, at.text + name, body - name),
                          {text, start, name, at.offset},
                          body,
                          defines,
                          is_predefined};
    return map_set(cx, &table->latest, macro->name, object_value(macro)) &&
           buffer_push(cx, &table->lines, object_value(macro));
}

static bool find_macros(context *cx, value text, macro_table *out) {
    *out = (macro_table){0};
    bool is_predefined = false;
    for (c_cursor at = cursor_in(text, 0); at.offset < at.length; skip_line(&at), at.offset++) {
        line_marker marker;
        if (!safepoint(cx)) {
            return false;
        }
        if (read_line_marker(at, &marker) && marker.file_end != 0) {
            c_cursor file = cursor_in(text, marker.file_start);
            is_predefined = skip_text(&file, "<built-in>") || skip_text(&file, "<command");
        } else if (!note_macro(cx, out, text, at, is_predefined)) {
            return false;
        }
    }
    return true;
}

/* ---- The target ---- */

static bool has_body(const macro_line *macro, const char *body) {
    const char *own = text_at(macro, macro->body) + 1;
    return macro->body < macro->line.end && strcspn(own, "\r\n") == strlen(body) &&
           strncmp(own, body, strlen(body)) == 0;
}

bool check_target(context *cx, value text) {
    macro_table table;
    if (!find_macros(cx, text, &table)) {
        return false;
    }
    map predefined = {0};
    for (size_t i = 0; i < table.lines.count; i++) {
        const macro_line *macro = object_of(table.lines.items[i]);
        if (!safepoint(cx) || (macro->is_predefined &&
                               !map_set(cx, &predefined, macro->name, table.lines.items[i]))) {
            return false;
        }
    }
    for (const target_macro *own = target_macros; predefined.count != 0 && own->name != NULL;
         own++) {
        const value name = intern_c(cx, own->name);
        if (name == FAILED) {
            return false;
        }
        const value theirs = map_get(&predefined, name);
        const bool is_defined = strcmp(own->name, own->text) != 0;
        if (is_defined != (theirs != ABSENT) ||
            (is_defined && own->text_matters && !has_body(object_of(theirs), own->text))) {
            fail(cx, ERROR_FOREIGN, NIL,
                 "the header was preprocessed for another machine or system than this one: they "
                 "differ in %s",
                 own->name);
            return false;
        }
    }
    return true;
}

/* ---- Probing them ---- */

/* One that opens a bracket and leaves it open could swallow the probes that follow. */
static bool is_balanced(const macro_line *macro) {
    c_cursor at = cursor_in(macro->line.text, macro->body);
    long depth = 0;
    while (at.offset < macro->line.end && depth >= 0) {
        const int kind = scan_lexeme(&at);
        depth += (kind == '(') - (kind == ')');
    }
    return depth == 0;
}

/* What is made of these is no constant. */
static const char undefine_varying[] =
    "#undef __FILE__\n#undef __BASE_FILE__\n#undef __FILE_NAME__\n#undef __LINE__\n"
    "#undef __COUNTER__\n#undef __DATE__\n#undef __TIME__\n#undef __TIMESTAMP__\n";

value macro_probes(context *cx, value text) {
    macro_table table;
    byte_buffer out = {0};
    bool going = find_macros(cx, text, &table) &&
                 buffer_append(cx, &out, undefine_varying, strlen(undefine_varying));
    for (size_t i = 0; going && i < table.lines.count; i++) {
        const macro_line *macro = object_of(table.lines.items[i]);
        const c_excerpt line = macro->line;
        going = safepoint(cx) &&
                (macro->is_predefined || !is_balanced(macro) ||
                 (buffer_append(cx, &out, text_at(macro, line.start), line.end - line.start) &&
                  buffer_append(cx, &out, "\n", 1)));
    }
    for (size_t i = 0; going && i < table.lines.count; i++) {
        const macro_line *macro = object_of(table.lines.items[i]);
        const int length = (int)(macro->body - macro->line.name);
        const char *name = text_at(macro, macro->line.name);
        going = safepoint(cx) &&
                (!is_final(&table, macro) || has_parameters(macro) || !is_balanced(macro) ||
                 buffer_format(cx, &out, "@\"%.*s\" %.*s\n", length, name, length, name));
    }
    return going ? make_bytevector(cx, out.bytes, out.size) : FAILED;
}

/* Maps each name to the offset of its expansion. */
static bool find_expansions(context *cx, value expansions, map *out) {
    for (c_cursor at = cursor_in(expansions, 0); at.offset < at.length;
         skip_line(&at), at.offset++) {
        if (!safepoint(cx)) {
            return false;
        }
        const bool is_probe = skip_text(&at, "@");
        const size_t quote = at.offset;
        if (is_probe && at.text[quote] == '"' && scan_lexeme(&at) == TOKEN_STRING &&
            !map_set(cx, out, intern_lossy(cx, at.text + quote + 1, at.offset - quote - 2),
                     make_fixnum((intptr_t)at.offset))) {
            return false;
        }
    }
    return true;
}

/* ---- Declaring them ---- */

/* `offset` is a fixnum, or ABSENT. Returns false if the heap is full, or after an interrupt. */
static bool evaluate(const c_reader *header, value expansions, value offset, c_declaration *macro) {
    const c_declaration named = *macro;
    c_reader in = *header;
    in.text = expansions;
    in.token = (c_token){0};
    in.pending = (c_attributes){0};
    if (offset == ABSENT) {
        refuse_at(&in, 0, "the preprocessor cannot expand it by itself");
    } else {
        in.at = cursor_in(expansions, (size_t)fixnum_of(offset));
        advance_token(&in);
        read_expansion(&in, macro);
    }
    if (in.problem != NULL) {
        *macro = named;
        macro->kind = DECLARED_CONSTANT;
        macro->problem = c_phrase(in.cx, "is a macro that is not a constant: %s", in.problem);
    }
    return !in.failed || (in.problem != NULL && macro->problem != NULL);
}

/* As in C, a macro hides a declaration of its name. But one with parameters does not, since a
 * library that has both lets a program call the function. */
static void declare_macro(c_reader *in, const macro_line *line, value expansions,
                          const map *offsets) {
    c_declaration macro = {.name = line->name, .source = line->line};
    const c_declaration *hidden = scope_find_own(in->scope, line->name);
    if (!has_parameters(line)) {
        check_at(in, line->line.name,
                 evaluate(in, expansions, map_get(offsets, line->name), &macro));
    } else if (hidden == NULL) {
        describe_function_macro(&macro);
    } else {
        macro = *hidden;
    }
    declare_noted(in, &macro);
}

void declare_macros(c_reader *in, value expansions) {
    macro_table table;
    map offsets = {0};
    if (!check_at(in, 0,
                  find_macros(in->cx, in->text, &table) &&
                      find_expansions(in->cx, expansions, &offsets))) {
        return;
    }
    for (size_t i = 0; i < table.lines.count && check_at(in, 0, safepoint(in->cx)); i++) {
        const macro_line *line = object_of(table.lines.items[i]);
        if (is_final(&table, line)) {
            declare_macro(in, line, expansions, &offsets);
        }
    }
}
