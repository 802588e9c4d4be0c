/* Ports as Scheme sees them, and the standard ones. Any number of threads may share a port. */
#ifndef RUNTIME_TEXT_PORT_H
#define RUNTIME_TEXT_PORT_H

#include "runtime/text/stream.h"
#include "runtime/value/sandbox.h"

typedef enum { PORT_INPUT = 1, PORT_OUTPUT = 2, PORT_TEXTUAL = 4, PORT_BINARY = 8 } port_trait;

typedef struct {
    object_header header;
    value name;
    unsigned traits;
    stream *stream;
} port;

static inline const port *as_port(value v) {
    return object_of(v);
}

/* Whether `v` is a port with all of those traits. */
static inline bool is_port_with(value v, unsigned traits) {
    return is_kind(v, KIND_PORT) && (as_port(v)->traits & traits) == traits;
}

/* Makes the standard ports, and fills ROOT_PORTS and the three ROOT_CURRENT_ parameters. */
bool ports_start(context *cx);

enum { STANDARD_PORTS = 3 };

/* The process's standard input, output or error port, by the number of its descriptor. */
value standard_port(const context *cx, size_t number);

/* Flushes the standard ports and every open file, and waits for their readers until the deadline.
 * False means that a standard port failed. A file's failure is left for its next flush. */
bool ports_flush(context *cx, int64_t deadline);

/* Flushes the standard ports, and flushes and closes every file that is still open. It tries them
 * all; false means that one failed, and its condition is stored. */
bool ports_stop(context *cx, int64_t deadline);

typedef enum { STANDARD_OUTPUT, STANDARD_ERROR } standard_channel;

/* Takes what one call wrote to a standard port, as a new bytevector that is never empty. It runs
 * managed with no lock held, as the last act of port_write, so it may make a foreign call that
 * keeps only `bytes`. `route` is what route_output gave the port, or #f. False means that a
 * condition is stored. */
typedef bool port_sink(context *cx, value route, standard_channel channel, value bytes);

/* Sets the sink, which gets the output of each port that has a route. With `takes_all`, it also
 * gets what would go to C's stdout and stderr. */
void ports_set_sink(context *cx, port_sink *sink, bool takes_all);

/* Gives a new sandbox its three standard ports, and the `parameters` that make them current. Its
 * input is empty, and its output goes where the process's does. */
bool make_standard_ports(context *cx, sandbox *box);

/* Sets the route of a sandbox's standard output or error port: any value, or #f for none.
 * This and the next function also open the port again, if it has been closed. */
void route_output(value output, value route);

/* Replaces what is unread in a sandbox's standard input port with a copy of those bytes. */
bool replace_input(context *cx, value input, const void *bytes, size_t size);

/* Whether the port is open for the code that is running. */
bool port_is_open(const context *cx, value any);

/* If the port is one of the process's standard ports, closes it for the code of that environment
 * alone, and gives #t. Otherwise #f, or FAILED. */
value close_standard_port_in(context *cx, value any, value environment);

/* Locks a port's stream for the caller to release. NULL, with nothing locked, if it is closed or
 * the thread was interrupted. */
stream *port_acquire(context *cx, value any);

/* Writes to an output port, in one piece. If that reaches a sink, the caller's C frames were no
 * roots meanwhile: afterwards it may use only what its activation keeps alive. */
bool port_write(context *cx, value output, const void *bytes, size_t size);

bool port_flush(context *cx, value output);

/* Closing a closed port does nothing. A standard port's descriptor stays open, for the host. */
bool port_close(context *cx, value any);

/* An input port reads `bytes`, which must lie in the collected heap and never change. An output
 * port starts empty. */
value make_memory_port(context *cx, unsigned traits, void *bytes, size_t size);

/* A textual port whose device is a procedure. It is called with no lock held for output. */
value make_procedure_port(context *cx, value name, port_trait direction, stream_relay *relay,
                          value procedure);

/* `path` is a string. Opening for output replaces the file. */
value open_file_port(context *cx, value path, unsigned traits);

/* The same, with os_open's flags and permissions; the direction comes from `traits`. It returns
 * zero, an errno value or SYSTEM_FAILED. */
int open_file_port_as(context *cx, value path, unsigned traits, unsigned flags,
                      unsigned permissions, value *made);

/* The C stream that a standard port leads to; NULL for any other port, and for one with a sink. */
FILE *port_standard_file(const context *cx, value any);

#endif
