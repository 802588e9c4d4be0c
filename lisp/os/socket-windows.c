/* Sockets on Windows, where they are only at TCP ports. */
#include <winsock2.h> /* before windows.h, which would bring its forerunner */

#include "common/os/text-windows.h"
#include "lisp/os/socket.h"
#include "runtime/os/error-windows.h"
#include "runtime/os/replace.h"

#include <limits.h>

enum { PORT_DIGITS = 8 };

static int error_if(bool failed) {
    return failed ? errno_of((DWORD)WSAGetLastError()) : 0;
}

static SOCKET socket_of(const os_socket *self) {
    return (SOCKET)self->handle;
}

static struct sockaddr_in port_address(unsigned port) {
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static int turn_on(const os_socket *self, int level, int option) {
    const BOOL on = TRUE;
    return error_if(setsockopt(socket_of(self), level, option, (const char *)&on, sizeof on) != 0);
}

static int adopt(SOCKET fresh, os_socket *out) {
    const int error = error_if(fresh == INVALID_SOCKET);
    if (error == 0) {
        *out = (os_socket){.handle = (intptr_t)fresh};
        SetHandleInformation((HANDLE)fresh, HANDLE_FLAG_INHERIT, 0);
        (void)turn_on(out, IPPROTO_TCP, TCP_NODELAY);
    }
    return error;
}

/* Winsock counts its starts, so the host's own WSACleanup does not end this one. */
static int open_socket(os_socket *out) {
    static _Atomic bool started;
    const int error = started ? 0 : WSAStartup(MAKEWORD(2, 2), &(WSADATA){0});
    if (error != 0) {
        return errno_of((DWORD)error);
    }
    started = true;
    return adopt(WSASocketW(AF_INET, SOCK_STREAM, IPPROTO_TCP, NULL, 0,
                            WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT),
                 out);
}

static int never_wait(const os_socket *self) {
    return error_if(ioctlsocket(socket_of(self), (long)FIONBIO, &(u_long){1}) != 0);
}

static int close_on_error(os_socket *self, int error) {
    if (error != 0) {
        os_close_socket(self);
    }
    return error;
}

int os_listen_at_path(const char *path, os_socket *out) {
    (void)path, (void)out;
    return ENOSYS;
}

int os_connect_to_path(const char *path, os_socket *out) {
    (void)path, (void)out;
    return ENOSYS;
}

/* Unless its use is exclusive, another program may bind the same port and take its clients. */
static int start_listening(os_socket *self, unsigned port) {
    struct sockaddr_in where = port_address(port);
    int error = turn_on(self, SOL_SOCKET, SO_EXCLUSIVEADDRUSE);
    if (error == 0 && (error = never_wait(self)) == 0) {
        error = error_if(
            bind(socket_of(self), (const struct sockaddr *)&where, sizeof where) != 0 ||
            listen(socket_of(self), SOMAXCONN) != 0 ||
            getsockname(socket_of(self), (struct sockaddr *)&where, &(int){sizeof where}) != 0);
    }
    self->port = ntohs(where.sin_port);
    return error;
}

int os_listen_at_port(unsigned port, os_socket *out) {
    const int error = open_socket(out);
    return error != 0 ? error : close_on_error(out, start_listening(out, port));
}

/* Malloc'd, or NULL. The host may change its working directory later. */
static char *absolute(const char *path) {
    wchar_t *wide = widened(path);
    wchar_t *whole = wide != NULL ? _wfullpath(NULL, wide, 0) : NULL;
    char *narrow = whole != NULL ? narrowed(whole, -1) : NULL;
    free(whole);
    free(wide);
    return narrow;
}

/* It never writes through a link. */
int os_announce_port(os_socket *listener, const char *path) {
    char digits[PORT_DIGITS];
    os_request request = {.path = path, .from = digits};
    request.size = (size_t)snprintf(digits, sizeof digits, "%u", listener->port);
    (void)os_delete(&request);
    const int error = os_replace(&request);
    return error != 0 ? error : (listener->file = absolute(path)) != NULL ? 0 : ENOMEM;
}

int os_connect_to_port(unsigned port, os_socket *out) {
    const struct sockaddr_in where = port_address(port);
    int error = open_socket(out);
    if (error != 0) {
        return error;
    }
    error = error_if(connect(socket_of(out), (const struct sockaddr *)&where, sizeof where) != 0);
    return close_on_error(out, error != 0 ? error : never_wait(out));
}

int os_accept(const os_socket *listener, os_socket *out) {
    const int error = adopt(accept(socket_of(listener), NULL, NULL), out);
    return error != 0 ? error : close_on_error(out, never_wait(out));
}

static int at_most_an_int(size_t size) {
    return size < INT_MAX ? (int)size : INT_MAX;
}

static int note_moved(int moved, size_t *size) {
    *size = moved < 0 ? 0 : (size_t)moved;
    return error_if(moved < 0);
}

int os_receive(const os_socket *self, void *into, size_t *size) {
    return note_moved(recv(socket_of(self), into, at_most_an_int(*size), 0), size);
}

int os_send(const os_socket *self, const void *from, size_t *size) {
    return note_moved(send(socket_of(self), from, at_most_an_int(*size), 0), size);
}

void os_await_socket(intptr_t handle, bool sending, int timeout_ms) {
    WSAPOLLFD watch = {.fd = (SOCKET)handle, .events = sending ? POLLWRNORM : POLLRDNORM};
    (void)WSAPoll(&watch, 1, timeout_ms);
}

static bool names_port(const char *path, unsigned port) {
    char digits[PORT_DIGITS] = "";
    os_request request = {.path = path, .into = digits, .size = sizeof digits - 1};
    if (os_open_input(&request) != 0) {
        return false;
    }
    (void)os_read(&request);
    (void)os_close(&request);
    return request.done > 0 && strtoul(digits, NULL, 10) == port;
}

void os_close_socket(os_socket *self) {
    if (self->file != NULL && names_port(self->file, self->port)) {
        (void)os_delete(&(os_request){.path = self->file});
    }
    (void)shutdown(socket_of(self), SD_SEND);
    os_disown_socket(self);
}

void os_disown_socket(os_socket *self) {
    closesocket(socket_of(self));
    free(self->file);
}

static SRWLOCK lock = SRWLOCK_INIT;

void os_lock_sockets(void (*in_child)(void)) {
    (void)in_child;
    AcquireSRWLockExclusive(&lock);
}

void os_unlock_sockets(void) {
    ReleaseSRWLockExclusive(&lock);
}
