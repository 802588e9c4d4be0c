/* Saves and loads what has ties to a process: ports, and what threads wait on. Whatever cannot be
 * parted from its process comes back dead. */
#include "runtime/image/kinds.h"
#include "runtime/image/reader.h"
#include "runtime/image/writer.h"
#include "runtime/number/number.h"
#include "runtime/primitives/atomic-box.h"
#include "runtime/primitives/channel.h"
#include "runtime/text/port.h"
#include "runtime/value/c-text.h"
#include "runtime/value/label.h"
#include "runtime/value/pair.h"
#include "runtime/value/parameter.h"
#include "runtime/value/record.h"
#include "runtime/value/symbol.h"
#include "runtime/value/vector.h"
#include "runtime/vm/threads/mutex.h"

typedef struct {
    object_header header;
    value label; /* a string that says what it was */
} dead_object;

static void save_dead(image_writer *out, value object) {
    if (is_closure(object)) {
        put(out, string_from_c(out->cx, "procedure"));
        return;
    }
    put(out, is_kind(object, KIND_DEAD) ? label_of(object)
             : is_record(object)        ? symbol_name(as_record_type(as_record(object)->type)->name)
                                 : string_from_c(out->cx, kind_descriptors[kind_of(object)].name));
}

static value make_dead(image_reader *in, stored_object stored) {
    dead_object *made = allocate_object(in->cx, KIND_DEAD, sizeof(dead_object));
    if (made != NULL) {
        made->label = stored.parts[0];
    }
    return object_value(made);
}

static size_t number_of_port(const context *cx, value object) {
    size_t number = 0;
    while (number < STANDARD_PORTS && standard_port(cx, number) != object) {
        number++;
    }
    return number;
}

static bool is_standard_port(const image_writer *out,
                             const image_kind *kind __attribute__((unused)), value object) {
    return number_of_port(out->cx, object) < STANDARD_PORTS;
}

static void save_standard_port(image_writer *out, value object) {
    put_integer(out, (int64_t)number_of_port(out->cx, object));
}

static value find_standard_port(image_reader *in, stored_object stored) {
    const size_t number = (size_t)fixnum_of(stored.parts[0]);
    return number < STANDARD_PORTS ? standard_port(in->cx, number)
                                   : damaged(in, "a standard port has an unknown number");
}

static bool is_memory_port(const image_writer *out __attribute__((unused)),
                           const image_kind *kind __attribute__((unused)), value object) {
    return as_port(object)->stream->device == DEVICE_MEMORY;
}

static void save_memory_port(image_writer *out, value object) {
    const stream *self = as_port(object)->stream;
    const size_t size = stream_unread(self);
    put(out, make_boolean(is_port_with(object, PORT_OUTPUT)));
    put(out, make_boolean(is_port_with(object, PORT_TEXTUAL)));
    put(out, make_boolean(self->closed));
    put(out, make_boolean(self->fold_case));
    put(out, make_bytevector(out->cx, size > 0 ? self->buffer.bytes + self->cursor : NULL, size));
}

static value make_stored_port(image_reader *in, stored_object stored) {
    const unsigned traits = (is_true(stored.parts[0]) ? PORT_OUTPUT : PORT_INPUT) |
                            (is_true(stored.parts[1]) ? PORT_TEXTUAL : PORT_BINARY);
    const bytevector *contents = as_bytevector(stored.parts[4]);
    byte_buffer copy = {0};
    const value made = buffer_append(in->cx, &copy, contents->bytes, contents->length)
                           ? make_memory_port(in->cx, traits, copy.bytes, copy.size)
                           : FAILED;
    if (made != FAILED) {
        as_port(made)->stream->closed = is_true(stored.parts[2]);
        as_port(made)->stream->fold_case = is_true(stored.parts[3]);
    }
    return made;
}

static void save_named(image_writer *out, value object) {
    const named_object *self = object_of(object);
    put(out, self->name);
    put(out, self->specific);
}

static bool fill_named(image_reader *in __attribute__((unused)), value object,
                       stored_object stored) {
    named_object *self = object_of(object);
    self->name = stored.parts[0];
    self->specific = stored.parts[1];
    return true;
}

/* Its owner stays behind, so it comes back unlocked. */
static value make_empty_mutex(image_reader *in, stored_object stored __attribute__((unused))) {
    scheme_mutex *made = make_named_object(in->cx, KIND_MUTEX, sizeof(scheme_mutex), FALSE_VALUE);
    if (made != NULL) {
        made->owner = MUTEX_UNLOCKED;
    }
    return object_value(made);
}

static value make_empty_named(image_reader *in, stored_object stored) {
    return object_value(
        make_named_object(in->cx, stored.kind->holds, (size_t)stored.kind->variant, FALSE_VALUE));
}

static void save_channel(image_writer *out, value object) {
    const channel *self = object_of(object);
    save_named(out, object);
    put_integer(out, (int64_t)self->capacity);
    put(out, make_boolean(self->closed));
    value rest = self->first;
    for (size_t i = 0; i < self->length && !out->failed; i++, rest = cdr(rest)) {
        put(out, car(rest));
    }
}

static bool fill_channel(image_reader *in, value object, stored_object stored) {
    enum { FIRST_ITEM = 4 };
    channel *self = object_of(object);
    if (!is_exact_integer(stored.parts[2])) {
        return damaged(in, "a channel has no capacity") != FAILED;
    }
    list_builder items = EMPTY_LIST_BUILDER;
    for (size_t i = FIRST_ITEM; i < stored.count; i++) {
        if (!safepoint(in->cx) || !list_add(in->cx, &items, stored.parts[i])) {
            return false;
        }
    }
    self->capacity = (size_t)(is_fixnum(stored.parts[2]) ? fixnum_of(stored.parts[2]) : FIXNUM_MAX);
    self->closed = is_true(stored.parts[3]);
    self->first = items.head;
    self->last = items.last;
    self->length = stored.count - FIRST_ITEM;
    return fill_named(in, object, stored);
}

static void save_atomic_box(image_writer *out, value object) {
    put(out, ((const atomic_box *)object_of(object))->contents);
}

static value make_empty_atomic_box(image_reader *in, stored_object stored __attribute__((unused))) {
    return object_value(allocate_object(in->cx, KIND_ATOMIC_BOX, sizeof(atomic_box)));
}

static bool fill_atomic_box(image_reader *in __attribute__((unused)), value object,
                            stored_object stored) {
    ((atomic_box *)object_of(object))->contents = stored.parts[0];
    return true;
}

const image_kind process_kinds[] = {
    {CODE_DEAD, .holds = KIND_DEAD, .save = save_dead, .shape = "t", .makers = ALL_PARTS,
     .make = make_dead},
    {CODE_STANDARD_PORT, .holds = KIND_PORT, .accepts = is_standard_port,
     .save = save_standard_port, .shape = "n", .makers = ALL_PARTS, .make = find_standard_port},
    {CODE_MEMORY_PORT, .holds = KIND_PORT, .accepts = is_memory_port, .save = save_memory_port,
     .shape = "bbbbu", .makers = ALL_PARTS, .make = make_stored_port},
    {CODE_MUTEX, .holds = KIND_MUTEX, .save = save_named, .shape = "..", .make = make_empty_mutex,
     .fill = fill_named},
    {CODE_CONDITION_VARIABLE, sizeof(condition_variable), KIND_CONDITION_VARIABLE,
     .save = save_named, .shape = "..", .make = make_empty_named, .fill = fill_named},
    {CODE_CHANNEL, sizeof(channel), KIND_CHANNEL, .save = save_channel, .shape = "...b(.)",
     .make = make_empty_named, .fill = fill_channel},
    {CODE_ATOMIC_BOX, .holds = KIND_ATOMIC_BOX, .save = save_atomic_box, .shape = ".",
     .make = make_empty_atomic_box, .fill = fill_atomic_box},
    {0},
};
