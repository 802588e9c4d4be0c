/* An image has the events of every scope that is still in use, in the order in which they happened.
 */
#include "ffi/embed/c-history.h"

#include "ffi/header/header.h"
#include "ffi/parse/parse.h"
#include "ffi/types/lookup.h"
#include "runtime/image/reader.h"
#include "runtime/image/writer.h"
#include "runtime/value/pair.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/value/vector.h"

#include <stdlib.h>

enum { PARTS_PER_EVENT = 4, PARTS_PER_TEXT = 3 };

/* ---- Scopes ---- */

/* The scope that joins the global one of the process that loads the image. */
static const c_scope *home_scope(const image_writer *out) {
    const c_scope *program = is_true(out->program) ? existing_c_scope(out->program) : NULL;
    return program != NULL ? program : existing_c_scope(out->home);
}

void save_c_scope(image_writer *out, value object) {
    const c_scope *scope = object_of(object);
    put(out, make_boolean(scope == home_scope(out)));
    put(out, scope->library);
}

value make_empty_c_scope(image_reader *in, stored_object stored) {
    return object_value(is_true(stored.parts[0]) ? c_scope_of(in->cx, in->home)
                                                 : make_c_scope(in->cx, stored.parts[1], false));
}

void save_c_header(image_writer *out, value object) {
    const c_scope *header = object_of(object);
    put(out, header->text);
    put(out, header->expansions);
}

value read_c_header_again(image_reader *in, stored_object stored) {
    return object_value(read_c_header(in->cx, stored.parts[0], stored.parts[1]));
}

/* ---- Saving the history ---- */

static void put_event(image_writer *out, const c_event *event) {
    const bool is_text = event->kind == EVENT_DECLARATIONS || event->kind == EVENT_TYPE;
    put(out, object_value(event->scope));
    put_integer(out, event->kind);
    put(out, is_text ? symbol_name(event->parts[0]) : event->parts[0]);
    put(out, event->parts[1]);
}

/* What a scope has borrowed is saved at once, since its texts need that first. */
static void gather_events(image_writer *out, c_scope *scope, value_buffer *events) {
    for (entry_walk each = walk_entries(scope->tables.lenders);
         scope->history != NIL && next_to_save(out, &each);) {
        put_event(out,
                  &(c_event){.scope = scope, .kind = EVENT_BORROW, .parts = {each.key, each.item}});
    }
    for (value rest = scope->history; rest != NIL && !out->failed; rest = cdr(rest)) {
        out->failed = !safepoint(out->cx) || !buffer_push(out->cx, events, car(rest));
    }
}

static int by_time(const void *a, const void *b) {
    const c_event *first = object_of(*(const value *)a);
    const c_event *second = object_of(*(const value *)b);
    return (first->time > second->time) - (first->time < second->time);
}

void save_c_history(image_writer *out, value object __attribute__((unused))) {
    const value scopes = root_get(out->cx, ROOT_C_SCOPES);
    if (!is_true(scopes)) {
        return;
    }
    value_buffer events = {0};
    for (entry_walk each = walk_entries(scopes); next_to_save(out, &each);) {
        gather_events(out, object_of(each.key), &events);
    }
    if (events.count != 0) {
        qsort((void *)events.items, events.count, sizeof(value), by_time);
    }
    for (size_t i = 0; i < events.count; i++) {
        put_event(out, object_of(events.items[i]));
    }
}

/* ---- Repeating it ---- */

/* A text that had an error is read too, for the declarations before the error. */
static bool read_again(context *cx, c_scope *scope, value text, bool is_type, bool is_whole) {
    const bool read = is_type ? c_type_argument(cx, scope, text) != NULL
                              : parse_c_declarations(cx, scope, text) != FAILED;
    return read || (!is_whole && has_foreign_error(cx));
}

static bool is_header(value v) {
    return is_c_scope(v) && ((const c_scope *)object_of(v))->is_header;
}

static bool repeat_event(image_reader *in, c_scope *scope, intptr_t kind, value first,
                         value second) {
    context *cx = in->cx;
    if ((kind == EVENT_DECLARATIONS || kind == EVENT_TYPE) && is_string(first)) {
        return read_again(cx, scope, first, kind == EVENT_TYPE, is_true(second));
    }
    if (kind == EVENT_INCLUDE && is_header(first) && is_symbol(second)) {
        return scope_include(cx, scope, object_of(first), second);
    }
    if (kind == EVENT_BORROW && is_symbol(first) && is_c_scope(second)) {
        return table_set(cx, scope->tables.lenders, first, second);
    }
    return damaged(in, "the history of its C names has an unknown event") != FAILED;
}

value repeat_c_history(image_reader *in, stored_object stored) {
    for (const value *parts = stored.parts; parts < stored.parts + stored.count;
         parts += PARTS_PER_EVENT) {
        c_scope *scope = object_of(parts[0]);
        if (scope->is_header) {
            return damaged(in, "a header has a history");
        }
        scope->is_replaying = true;
        const bool repeated =
            safepoint(in->cx) && repeat_event(in, scope, fixnum_of(parts[1]), parts[2], parts[3]);
        scope->is_replaying = false;
        if (!repeated) {
            return FAILED;
        }
    }
    return cons(in->cx, NIL, NIL);
}

/* A text that had an error then may now be read further, and then conflict with what was
 * declared in its place. So it gets a scope of its own, from which the others can borrow. */
value declare_texts_of_version_1(image_reader *in, stored_object stored) {
    for (size_t end = stored.count; end > 0; end -= PARTS_PER_TEXT) {
        const value *parts = stored.parts + end - PARTS_PER_TEXT;
        const bool is_whole = is_true(parts[2]);
        const value scope = object_value(is_whole ? c_scope_of(in->cx, in->home)
                                                  : make_c_scope(in->cx, FALSE_VALUE, false));
        const value event[] = {scope,
                               make_fixnum(is_true(parts[1]) ? EVENT_TYPE : EVENT_DECLARATIONS),
                               parts[0], parts[2]};
        if (scope == FAILED ||
            repeat_c_history(in, (stored_object){stored.kind, event, COUNT_OF(event)}) == FAILED) {
            return FAILED;
        }
    }
    return cons(in->cx, NIL, NIL);
}
