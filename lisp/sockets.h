/* The sockets that Scheme has open. */
#ifndef LISP_SOCKETS_H
#define LISP_SOCKETS_H

#include "runtime/value/context.h"

/* Opens a listening socket, and returns its number. `address` is a path, or a port, where 0 means
 * any free one. `port` gets the port, if there is one. A refusal by the system is a file error.
 * Other users' clients are refused, except at a port with `any_user`. */
value socket_listen(context *cx, value address, bool any_user, unsigned *port);

/* Closes every socket. Code that then uses one gets the eof object. */
void close_all_sockets(context *cx);

#endif
