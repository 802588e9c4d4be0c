/* Sockets, for (foster private nrepl connection). Scheme knows a socket by a number, so any thread
 * may close it while others use it. No call waits for long: the Scheme caller loops, and so can be
 * interrupted between calls. */
#include "lisp/sockets.h"

#include "lisp/os/peer.h"
#include "lisp/os/socket.h"
#include "runtime/os/file.h"
#include "runtime/value/c-text.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/vector.h"

#include <errno.h>
#include <stdlib.h>

enum { LONGEST_WAIT_MS = 50, HIGHEST_PORT = 65535 };

/* Where editors look for a server's port. */
#define PORT_FILE ".nrepl-port"

typedef struct open_socket {
    struct open_socket *next;
    intptr_t number;
    os_socket socket;
    bool any_user; /* for a listener: it does not check who a client is */
} open_socket;

/* The list changes only under the sockets' lock, which also covers making, using and closing a
 * socket. So a fork never sees a socket that is not listed, and no thread uses a handle that the
 * system has reused. */
static open_socket *_Atomic all_open;

/* One operation on sockets, which runs outside and under the sockets' lock. The fields from
 * `socket` on are filled in as it runs. */
typedef struct socket_operation socket_operation;
struct socket_operation {
    int (*task)(socket_operation *self);
    intptr_t number;   /* of the socket that it needs, or 0 */
    bool makes_socket; /* it makes a new socket, in `made` */
    bool sends;
    const char *path; /* or NULL, for `port` */
    unsigned port;
    bool any_user; /* of the listener that it makes or needs */
    uint8_t *bytes;
    size_t size;

    const os_socket *socket;
    os_socket made;
    const char *step;  /* the step that failed, if not the operation as a whole */
    const char *cause; /* why, if `error` does not say */
    int error;         /* EBADF if the socket has been closed */
};

static open_socket *take_first(void) {
    open_socket *first = all_open;
    all_open = first->next;
    return first;
}

static void disown_all(void) {
    while (all_open != NULL) {
        open_socket *each = take_first();
        os_disown_socket(&each->socket);
        free(each);
    }
}

static const open_socket *find(intptr_t number) {
    const open_socket *each = all_open;
    while (each != NULL && each->number != number) {
        each = each->next;
    }
    return each;
}

static int add_to_list(socket_operation *self) {
    static intptr_t latest;
    open_socket *added = malloc(sizeof *added);
    if (added == NULL) {
        os_close_socket(&self->made);
        return ENOMEM;
    }
    do {
        latest = latest % FIXNUM_MAX + 1;
    } while (find(latest) != NULL);
    *added = (open_socket){all_open, latest, self->made, self->any_user};
    all_open = added;
    self->number = latest;
    return 0;
}

/* Runs the operation once, without waiting. If its error is EAGAIN, the result is the handle to
 * wait on. */
static intptr_t try_once(socket_operation *self) {
    os_lock_sockets(disown_all);
    const open_socket *listed = find(self->number);
    self->socket = listed != NULL ? &listed->socket : NULL;
    self->any_user = listed != NULL ? listed->any_user : self->any_user;
    const intptr_t handle = self->socket != NULL ? self->socket->handle : -1;
    self->error = self->number != 0 && self->socket == NULL ? EBADF : self->task(self);
    if (self->error == 0 && self->makes_socket) {
        self->error = add_to_list(self);
    }
    os_unlock_sockets();
    return handle;
}

static void run_outside(void *data) {
    socket_operation *self = data;
    const size_t size = self->size;
    const intptr_t handle = try_once(self);
    if (self->error == EAGAIN && self->number != 0) {
        os_await_socket(handle, self->sends, LONGEST_WAIT_MS);
        self->size = size;
        try_once(self);
    }
}

static int run(context *cx, socket_operation *self) {
    foster_thread_outside(cx->thread, run_outside, self);
    return self->error;
}

/* ---- Opening ---- */

static bool is_address(value v) {
    return is_string(v) || (is_fixnum(v) && fixnum_of(v) >= 0 && fixnum_of(v) <= HIGHEST_PORT);
}

static const char *explain(const socket_operation *self, char *space, size_t size) {
    if (self->cause != NULL) {
        return self->cause;
    }
    if (self->step == NULL && self->error == EADDRINUSE) {
        return "a program is listening there";
    }
    if (self->step == NULL && self->error == EEXIST) {
        return "that is a file, and no socket";
    }
    return self->error == ENOSYS ? "this system has no such sockets"
                                 : os_error_text(self->error, space, size);
}

static value open_at(context *cx, value address, const char *action, socket_operation *self) {
    EXPECT(is_address, address, "a socket's path, or a port from 0 to 65535");
    if (is_fixnum(address)) {
        self->port = (unsigned)fixnum_of(address);
    } else if ((self->path = string_to_c(cx, address)) == NULL) {
        return FAILED;
    }
    char space[128];
    return run(cx, self) == 0
               ? make_fixnum(self->number)
               : fail(cx, ERROR_FILE, LIST(cx, address),
                      "cannot %s the %s (%s):", self->step != NULL ? self->step : action,
                      self->path != NULL ? "socket" : "port", explain(self, space, sizeof space));
}

/* Accepts one client, and closes it again. Returns EACCES if that client is not trusted. */
static int check_next_client(const os_socket *listener) {
    enum { ACCEPT_TIMEOUT_MS = 5000 };
    os_await_socket(listener->handle, false, ACCEPT_TIMEOUT_MS);
    os_socket accepted;
    int error = os_accept(listener, &accepted);
    if (error == 0) {
        error = os_peer_is_trusted(listener, &accepted) ? 0 : EACCES;
        os_close_socket(&accepted);
    }
    return error;
}

/* Checks that the system will say who a client is, by asking about a connection that is known to be
 * this user's. That depends on the process too, which may be in a chroot or a sandbox. */
static int try_own_connection(socket_operation *self) {
    os_socket listener;
    os_socket client;
    int error = os_listen_at_port(0, &listener);
    if (error != 0) {
        return error;
    }
    if ((error = os_connect_to_port(listener.port, &client)) == 0) {
        error = check_next_client(&listener);
        os_close_socket(&client);
    }
    os_close_socket(&listener);
    if (error == EACCES) {
        self->cause = "the system will not say who a client is; to let in every local user, put "
                      "nrepl-any-user in FOSTER_OPTIONS";
    }
    return error;
}

/* Failing to write PORT_FILE is an error only if the system chose the port, since otherwise the
 * user knows the number. */
static int listen_at(socket_operation *self) {
    if (self->path != NULL) {
        return os_listen_at_path(self->path, &self->made);
    }
    int error = self->any_user ? 0 : try_own_connection(self);
    if (error == 0 && (error = os_listen_at_port(self->port, &self->made)) == 0) {
        const int unannounced = os_announce_port(&self->made, PORT_FILE);
        error = self->port == 0 ? unannounced : 0;
        if (error != 0) {
            self->step = "write " PORT_FILE " for";
            os_close_socket(&self->made);
        }
    }
    return error;
}

value socket_listen(context *cx, value address, bool any_user, unsigned *port) {
    socket_operation operation = {
        .task = listen_at, .makes_socket = true, .any_user = any_user && is_fixnum(address)};
    const value opened = open_at(cx, address, "listen at", &operation);
    *port = operation.made.port;
    return opened;
}

static int connect_to(socket_operation *self) {
    return self->path != NULL ? os_connect_to_path(self->path, &self->made)
                              : os_connect_to_port(self->port, &self->made);
}

PRIMITIVE(socket_connect, "(%socket-connect address)", "A socket to a path or a port.") {
    return open_at(cx, args[0], "connect to",
                   &(socket_operation){.task = connect_to, .makes_socket = true});
}

/* ---- Using. Each returns #f for "not yet", and eof once the socket is unusable. ---- */

static int accept_next(socket_operation *self) {
    const int error = os_accept(self->socket, &self->made);
    if (error != 0 || self->any_user || os_peer_is_trusted(self->socket, &self->made)) {
        return error;
    }
    (void)os_send(&self->made, self->bytes, &self->size);
    os_close_socket(&self->made);
    return ECONNREFUSED;
}

PRIMITIVE(socket_accept, "(%socket-accept listener refusal)",
          "The next client's socket; or #t if the system refuses one for now. Another user's "
          "client is only sent the bytevector.") {
    socket_operation operation = {.task = accept_next,
                                  .number = fixnum_of(args[0]),
                                  .makes_socket = true,
                                  .bytes = as_bytevector(args[1])->bytes,
                                  .size = as_bytevector(args[1])->length};
    switch (run(cx, &operation)) {
    case 0:
        return make_fixnum(operation.number);
    case EBADF:
        return EOF_VALUE;
    default:
        return make_boolean(operation.error != EAGAIN && operation.error != ECONNREFUSED);
    }
}

static int move_bytes(socket_operation *self) {
    return self->sends ? os_send(self->socket, self->bytes, &self->size)
                       : os_receive(self->socket, self->bytes, &self->size);
}

static value move(context *cx, const value *args, size_t start, bool sends) {
    socket_operation operation = {.task = move_bytes,
                                  .number = fixnum_of(args[0]),
                                  .sends = sends,
                                  .bytes = as_bytevector(args[1])->bytes + start,
                                  .size = as_bytevector(args[1])->length - start};
    if (run(cx, &operation) == EAGAIN) {
        return FALSE_VALUE;
    }
    return operation.error == 0 && operation.size > 0 ? make_fixnum((intptr_t)operation.size)
                                                      : EOF_VALUE;
}

PRIMITIVE(socket_receive, "(%socket-receive! socket bytevector)",
          "How many bytes it has put in the bytevector.") {
    return move(cx, args, 0, false);
}

PRIMITIVE(socket_send, "(%socket-send socket bytevector start)",
          "How many of the bytes from start on it has sent.") {
    size_t start;
    return index_argument(cx, args[2], as_bytevector(args[1])->length, &start)
               ? move(cx, args, start, true)
               : FAILED;
}

/* ---- Closing ---- */

/* Closes the operation's socket, or every socket if it names none. */
static int close_listed(socket_operation *self) {
    open_socket *kept = NULL;
    while (all_open != NULL) {
        open_socket *each = take_first();
        if (self->number == 0 || each->number == self->number) {
            os_close_socket(&each->socket);
            free(each);
        } else {
            each->next = kept;
            kept = each;
        }
    }
    all_open = kept;
    return 0;
}

PRIMITIVE(socket_close, "(%socket-close socket)", "Closes it, unless it is closed.") {
    run(cx, &(socket_operation){.task = close_listed, .number = fixnum_of(args[0])});
    return UNSPECIFIED;
}

void close_all_sockets(context *cx) {
    if (all_open != NULL) {
        run(cx, &(socket_operation){.task = close_listed});
    }
}
