/* Bounded channels. Each wait here sleeps once, and (foster threads) loops. */
#include "runtime/primitives/channel.h"

#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/vm/threads/waiting.h"

static bool is_channel(value v) {
    return is_kind(v, KIND_CHANNEL);
}

static channel *lock_channel(context *cx, value which) {
    channel *self = object_of(which);
    foster_lock_acquire(cx->thread, &self->lock);
    return self;
}

static bool is_capacity(value v) {
    return is_fixnum(v) && fixnum_of(v) > 0;
}

LIGHT_PRIMITIVE(make_channel, "(make-channel capacity [name])",
                "A new channel, which buffers that many items before a sender has to wait.") {
    EXPECT(is_capacity, args[0], "a capacity of at least 1");
    channel *made = make_named_object(cx, KIND_CHANNEL, sizeof(channel), OPTIONAL(1, FALSE_VALUE));
    if (made != NULL) {
        made->capacity = (size_t)fixnum_of(args[0]);
        made->first = made->last = NIL;
    }
    return object_value(made);
}

LIGHT_PRIMITIVE(channel_p, "(channel? obj)", "Whether obj is a channel.") {
    return make_boolean(is_channel(args[0]));
}

LIGHT_PRIMITIVE(channel_length, "(channel-length channel)",
                "The number of items that it contains now.") {
    EXPECT(is_channel, args[0], "a channel");
    channel *self = lock_channel(cx, args[0]);
    const size_t length = self->length;
    foster_lock_release(&self->lock);
    return make_fixnum((intptr_t)length);
}

LIGHT_PRIMITIVE(channel_closed_p, "(channel-closed? channel)", "Whether it has been closed.") {
    EXPECT(is_channel, args[0], "a channel");
    channel *self = lock_channel(cx, args[0]);
    const bool closed = self->closed;
    foster_lock_release(&self->lock);
    return make_boolean(closed);
}

LIGHT_PRIMITIVE(
    channel_close, "(channel-close! channel)",
    "Refuses further items. Receivers get those that it contains, and then the eof object.") {
    EXPECT(is_channel, args[0], "a channel");
    channel *self = lock_channel(cx, args[0]);
    self->closed = true;
    foster_lock_release(&self->lock);
    notify_all(&self->filled);
    notify_all(&self->emptied);
    return UNSPECIFIED;
}

/* An attempt for attempt_or_wait. The arguments are the channel and a new list of the item. */
static value try_to_send(context *cx, const value *args) {
    channel *self = lock_channel(cx, args[0]);
    const bool closed = self->closed;
    const bool fits = !closed && self->length < self->capacity;
    if (fits) {
        slot_set(self->length++ == 0 ? &self->first : &as_pair(self->last)->cdr, args[1]);
        slot_set(&self->last, args[1]);
    }
    foster_lock_release(&self->lock);
    if (fits) {
        notify_one(&self->filled);
    }
    return closed ? fail(cx, ERROR_CLOSED_CHANNEL, LIST(cx, args[0]), "the channel is closed:")
                  : make_boolean(fits);
}

LIGHT_PRIMITIVE(channel_send, "(%channel-send! channel list deadline)",
                "Whether the new list's one item has been sent.") {
    EXPECT(is_channel, args[0], "a channel");
    channel *self = object_of(args[0]);
    const wait_plan plan = {WAIT_SEND, args[0], &self->emptied, args[2]};
    return attempt_or_wait(cx, plan, try_to_send, args);
}

static value try_to_receive(context *cx, const value *args) {
    channel *self = lock_channel(cx, args[0]);
    value taken = self->closed ? EOF_VALUE : FALSE_VALUE;
    if (self->length > 0) {
        taken = self->first;
        slot_set(&self->first, cdr(taken));
        if (--self->length == 0) {
            slot_set(&self->last, NIL);
        }
        set_cdr(taken, NIL); /* or a stale pointer to it would keep every later item alive */
    }
    foster_lock_release(&self->lock);
    if (is_pair(taken)) {
        notify_one(&self->emptied);
    }
    return taken;
}

LIGHT_PRIMITIVE(channel_receive, "(%channel-receive! channel deadline)",
                "A list of the next item, the eof object if there will be none, or else #f.") {
    EXPECT(is_channel, args[0], "a channel");
    channel *self = object_of(args[0]);
    const wait_plan plan = {WAIT_RECEIVE, args[0], &self->filled, args[1]};
    return attempt_or_wait(cx, plan, try_to_receive, args);
}
