/* Makes ports, writes to them, and routes the standard ones. */
#include "runtime/text/port.h"

#include "runtime/os/forks.h"
#include "runtime/text/file-name.h"
#include "runtime/text/open-files.h"
#include "runtime/text/standard.h"
#include "runtime/value/c-text.h"
#include "runtime/value/pair.h"
#include "runtime/value/parameter.h"
#include "runtime/value/string.h"
#include "runtime/value/vector.h"

#include <errno.h>
#include <stdlib.h>

/* In nanoseconds: how long a shutdown waits for a reader, however short its timeout. */
#define LEAST_FLUSH_TIME INT64_C(200000000)

/* What ROOT_PORTS holds. Scheme never sees it. */
typedef struct {
    object_header header;
    port_sink *_Atomic sink;
    _Atomic bool sink_takes_all;
    value input, output, error; /* the process's standard ports */
    value string, bytevector;   /* the names of ports in memory */
} port_state;

static port_state *state_of(const context *cx) {
    return object_of(root_get(cx, ROOT_PORTS));
}

static value make_port(context *cx, value name, unsigned traits, stream_device device) {
    stream *bytes = name != FAILED ? allocate(cx, sizeof *bytes) : NULL;
    port *self = bytes != NULL ? allocate_object(cx, KIND_PORT, sizeof *self) : NULL;
    if (self == NULL) {
        return FAILED;
    }
    bytes->position = (position){name, 1, 1};
    bytes->device = device;
    bytes->procedure = FALSE_VALUE;
    bytes->output = (traits & PORT_OUTPUT) != 0;
    bytes->skips_mark = device != DEVICE_MEMORY;
    self->name = name;
    self->traits = traits;
    self->stream = bytes;
    return object_value(self);
}

value make_memory_port(context *cx, unsigned traits, void *bytes, size_t size) {
    const port_state *ports = state_of(cx);
    const value name = (traits & PORT_TEXTUAL) != 0 ? ports->string : ports->bytevector;
    const value made = make_port(cx, name, traits, DEVICE_MEMORY);
    if (made != FAILED) {
        as_port(made)->stream->buffer = (byte_buffer){bytes, size, size};
    }
    return made;
}

value make_procedure_port(context *cx, value name, port_trait direction, stream_relay *relay,
                          value procedure) {
    const value made = make_port(cx, name, direction | PORT_TEXTUAL, DEVICE_PROCEDURE);
    if (made != FAILED) {
        as_port(made)->stream->relay = relay;
        as_port(made)->stream->procedure = procedure;
    }
    return made;
}

static value start_standard_port(context *cx, world_root root, const char *name,
                                 stream_device device) {
    const unsigned direction = device == DEVICE_STANDARD_INPUT ? PORT_INPUT : PORT_OUTPUT;
    const value made =
        make_port(cx, string_from_c(cx, name), direction | PORT_TEXTUAL | PORT_BINARY, device);
    const value current = made != FAILED ? make_parameter(cx, made, FALSE_VALUE) : FAILED;
    if (current == FAILED) {
        return FAILED;
    }
    root_set(cx, root, current);
    return made;
}

/* The parent may end by _exit, as a daemon's does, so it cannot be left to write these later. */
static void before_fork(void) {
    const int host_errno = errno;
    open_files_before_fork();
    standard_before_fork();
    errno = host_errno;
}

static void in_child(void) {
    stream_locks_after_fork();
    standard_after_fork_in_child();
    open_files_after_fork();
}

static void at_exit(void) {
    open_files_at_exit();
    standard_at_exit();
}

/* One world starts at a time. */
static bool watch_process(void) {
    static bool watches_forks, watches_exit;
    watches_forks =
        watches_forks || os_watch_forks(before_fork, standard_after_fork_in_parent, in_child);
    watches_exit = watches_exit || atexit(at_exit) == 0;
    return watches_forks && watches_exit;
}

bool ports_start(context *cx) {
    if (!watch_process()) {
        out_of_memory(cx);
        return false;
    }
    port_state *ports = allocate_object(cx, KIND_INTERNAL, sizeof *ports);
    const value input =
        start_standard_port(cx, ROOT_CURRENT_INPUT, "<stdin>", DEVICE_STANDARD_INPUT);
    if (ports == NULL || input == FAILED) {
        return false;
    }
    ports->input = input;
    ports->output =
        start_standard_port(cx, ROOT_CURRENT_OUTPUT, "<stdout>", DEVICE_STANDARD_OUTPUT);
    ports->error = start_standard_port(cx, ROOT_CURRENT_ERROR, "<stderr>", DEVICE_STANDARD_ERROR);
    ports->string = string_from_c(cx, "<string>");
    ports->bytevector = string_from_c(cx, "<bytevector>");
    if (ports->output == FAILED || ports->error == FAILED || ports->string == FAILED ||
        ports->bytevector == FAILED) {
        return false;
    }
    root_set(cx, ROOT_PORTS, object_value(ports));
    return true;
}

value standard_port(const context *cx, size_t number) {
    const port_state *ports = state_of(cx);
    return (value[STANDARD_PORTS]){ports->input, ports->output, ports->error}[number];
}

void ports_set_sink(context *cx, port_sink *sink, bool takes_all) {
    state_of(cx)->sink = sink;
    state_of(cx)->sink_takes_all = takes_all;
}

static value make_own_port(context *cx, sandbox *box, world_root current, value standard) {
    const port *model = as_port(standard);
    const stream_device device =
        current == ROOT_CURRENT_INPUT ? DEVICE_MEMORY : model->stream->device;
    const value made =
        box->parameters != FAILED ? make_port(cx, model->name, model->traits, device) : FAILED;
    box->parameters = parameter_bind(cx, box->parameters, root_get(cx, current), made);
    return made;
}

bool make_standard_ports(context *cx, sandbox *box) {
    const port_state *standard = state_of(cx);
    box->parameters = sandbox_bindings(cx, box);
    box->input = make_own_port(cx, box, ROOT_CURRENT_INPUT, standard->input);
    box->output = make_own_port(cx, box, ROOT_CURRENT_OUTPUT, standard->output);
    box->error = make_own_port(cx, box, ROOT_CURRENT_ERROR, standard->error);
    return box->parameters != FAILED;
}

void route_output(value output, value route) {
    slot_set(&as_port(output)->stream->procedure, route);
    as_port(output)->stream->closed = false;
}

bool replace_input(context *cx, value input, const void *bytes, size_t size) {
    stream *self = as_port(input)->stream;
    byte_buffer copy = {0};
    if (!buffer_append(cx, &copy, bytes, size) || !stream_lock_acquire(cx, &self->lock)) {
        return false;
    }
    log_pointer(self->buffer.bytes);
    self->buffer = copy;
    self->cursor = 0;
    self->position = (position){self->position.file, 1, 1};
    self->closed = self->after_return = false;
    stream_lock_release(&self->lock);
    return true;
}

static bool is_closed_in(value environment, value any) {
    value rest =
        is_true(environment) ? slot_get(&head_of_environment(environment)->closed_ports) : NIL;
    while (is_pair(rest) && car(rest) != any) {
        rest = cdr(rest);
    }
    return is_pair(rest);
}

bool port_is_open(const context *cx, value any) {
    const stream *self = as_port(any)->stream;
    return !self->closed && (LIKELY(!self->closed_somewhere) ||
                             !is_closed_in(cx->world->calling_environment(cx), any));
}

value close_standard_port_in(context *cx, value any, value environment) {
    const port_state *ports = state_of(cx);
    if (any != ports->input && any != ports->output && any != ports->error) {
        return FALSE_VALUE;
    }
    value *closed = &head_of_environment(environment)->closed_ports;
    while (!is_closed_in(environment, any)) {
        const value rest = slot_get(closed);
        const value longer = cons(cx, any, rest);
        if (longer == FAILED) {
            return FAILED;
        }
        slot_replace(closed, rest, longer);
    }
    as_port(any)->stream->closed_somewhere = true;
    return TRUE_VALUE;
}

/* Such a port takes stdio's lock alone, since the host may hold that as it calls Scheme. */
static bool is_stdio(const stream *self) {
    return self->device == DEVICE_STANDARD_OUTPUT || self->device == DEVICE_STANDARD_ERROR;
}

static bool check_open(context *cx, value any) {
    if (!port_is_open(cx, any)) {
        wrong_type(cx, "an open port", any);
        return false;
    }
    return true;
}

stream *port_acquire(context *cx, value any) {
    stream *self = as_port(any)->stream;
    if (!stream_lock_acquire(cx, &self->lock)) {
        return NULL;
    }
    if (!check_open(cx, any)) {
        stream_lock_release(&self->lock);
        return NULL;
    }
    return self;
}

static bool has_sink(const context *cx, const stream *self) {
    return is_true(slot_get(&self->procedure)) || state_of(cx)->sink_takes_all;
}

static bool write_to_sink(context *cx, const stream *self, const void *bytes, size_t size) {
    const value copy = make_bytevector(cx, bytes, size);
    const standard_channel channel =
        self->device == DEVICE_STANDARD_ERROR ? STANDARD_ERROR : STANDARD_OUTPUT;
    return copy != FAILED && state_of(cx)->sink(cx, slot_get(&self->procedure), channel, copy);
}

static bool write_relayed(context *cx, const stream *self, const void *bytes, size_t size) {
    const value text = string_from_utf8(cx, bytes, size);
    return text != FAILED && self->relay(cx, self->procedure, text) != FAILED;
}

bool port_write(context *cx, value output, const void *bytes, size_t size) {
    stream *self = as_port(output)->stream;
    if (size == 0) {
        return check_open(cx, output);
    }
    atomic_store_explicit(&self->mid_line, ((const char *)bytes)[size - 1] != '\n',
                          memory_order_relaxed);
    if (self->device == DEVICE_PROCEDURE) {
        return check_open(cx, output) && write_relayed(cx, self, bytes, size);
    }
    if (is_stdio(self)) {
        return check_open(cx, output) && (has_sink(cx, self) ? write_to_sink(cx, self, bytes, size)
                                                             : stream_write(cx, self, bytes, size));
    }
    if (port_acquire(cx, output) == NULL) {
        return false;
    }
    const bool written = stream_write(cx, self, bytes, size);
    stream_lock_release(&self->lock);
    return written;
}

bool port_flush(context *cx, value output) {
    stream *self = as_port(output)->stream;
    if (is_stdio(self)) {
        return check_open(cx, output) && (has_sink(cx, self) || stream_flush(cx, self));
    }
    if (port_acquire(cx, output) == NULL) {
        return false;
    }
    const bool flushed = stream_flush(cx, self);
    stream_lock_release(&self->lock);
    return flushed;
}

bool port_close(context *cx, value any) {
    return stream_close(cx, as_port(any)->stream);
}

FILE *port_standard_file(const context *cx, value any) {
    const stream *self = as_port(any)->stream;
    if (!is_stdio(self) || has_sink(cx, self)) {
        return self->device == DEVICE_STANDARD_INPUT ? stdin : NULL;
    }
    return self->device == DEVICE_STANDARD_OUTPUT ? stdout : stderr;
}

int open_file_port_as(context *cx, value path, unsigned traits, unsigned flags,
                      unsigned permissions, value *made) {
    const os_request opening = {.path = file_name_to_c(cx, path),
                                .flags = flags | ((traits & PORT_INPUT) != 0 ? OS_READ : 0) |
                                         ((traits & PORT_OUTPUT) != 0 ? OS_WRITE : 0),
                                .permissions = permissions};
    const value name = opening.path != NULL ? file_name_from_c(cx, opening.path) : FAILED;
    *made = make_port(cx, name, traits, DEVICE_FILE);
    if (*made == FAILED) {
        return SYSTEM_FAILED;
    }
    freeze(name);
    return stream_open(cx, as_port(*made)->stream, opening);
}

value open_file_port(context *cx, value path, unsigned traits) {
    const unsigned flags = (traits & PORT_OUTPUT) != 0 ? OS_CREATE | OS_TRUNCATE : 0;
    value made;
    const int error = open_file_port_as(cx, path, traits, flags, 0666, &made);
    return system_succeeded(cx, "open file", made != FAILED ? as_port(made)->name : path, error)
               ? made
               : FAILED;
}

static bool flush_standard_port(context *cx, value output, FILE *standard, int64_t deadline) {
    return system_succeeded(cx, "write to file", as_port(output)->name,
                            standard_flush(cx, standard, deadline));
}

bool ports_flush(context *cx, int64_t deadline) {
    const int64_t soonest = foster_clock() + LEAST_FLUSH_TIME;
    deadline = deadline > soonest ? deadline : soonest;
    const port_state *ports = state_of(cx);
    const bool output_flushed = flush_standard_port(cx, ports->output, stdout, deadline);
    const bool error_flushed = flush_standard_port(cx, ports->error, stderr, deadline);
    open_files_flush(cx, deadline);
    return output_flushed && error_flushed;
}

bool ports_stop(context *cx, int64_t deadline) {
    if (!is_true(root_get(cx, ROOT_PORTS))) {
        return true;
    }
    const bool flushed = ports_flush(cx, deadline);
    return open_files_close(cx) && flushed;
}
