/* Makes pairs for the host, and reads and changes their parts. */
#include "ffi/embed/request.h"
#include "runtime/value/pair.h"

static value given_pair(context *cx, request *self, foster_ref ref) {
    return given_value_that(cx, self, ref, "object", is_pair, "a pair");
}

static value make(context *cx, request *self, void *data) {
    const foster_ref *parts = data;
    const value first = given_value(cx, self, parts[0], "first");
    return first != FAILED ? cons(cx, first, given_value(cx, self, parts[1], "rest")) : FAILED;
}

foster_status foster_cons(foster_ref first, foster_ref rest, foster_ref *out) {
    foster_ref parts[] = {first, rest};
    return request_make(REQUEST(make, parts), out);
}

typedef struct {
    foster_ref object;
    value (*read)(value whole);
} reading;

static value read_part(context *cx, request *self, void *data) {
    const reading *order = data;
    const value found = given_pair(cx, self, order->object);
    return found != FAILED ? order->read(found) : FAILED;
}

foster_status foster_car(foster_ref object, foster_ref *out) {
    reading order = {object, car};
    return request_make(REQUEST(read_part, &order), out);
}

foster_status foster_cdr(foster_ref object, foster_ref *out) {
    reading order = {object, cdr};
    return request_make(REQUEST(read_part, &order), out);
}

typedef struct {
    foster_ref object, item;
    void (*write)(value whole, value item);
} writing;

static value write_part(context *cx, request *self, void *data) {
    const writing *order = data;
    const value found = given_pair(cx, self, order->object);
    const value item = found != FAILED ? given_value(cx, self, order->item, "item") : FAILED;
    if (item != FAILED) {
        order->write(found, item);
    }
    return item;
}

foster_status foster_set_car(foster_ref object, foster_ref item) {
    writing order = {object, item, set_car};
    return request_run(REQUEST(write_part, &order), NULL);
}

foster_status foster_set_cdr(foster_ref object, foster_ref item) {
    writing order = {object, item, set_cdr};
    return request_run(REQUEST(write_part, &order), NULL);
}
