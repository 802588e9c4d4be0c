/* Makes thread objects, binds them to the system's threads, lists them, and ends them. */
#include "runtime/vm/threads/thread.h"

#include "runtime/value/pair.h"
#include "runtime/value/string.h"
#include "runtime/vm/state/fiber-table.h"
#include "runtime/vm/threads/mutex.h"

enum { FEWEST_BETWEEN_SWEEPS = 16 };

/* The thread objects that are bound to system threads, newest first. The list has no lock, since an
 * exiting thread, which must not wait, walks it. Pairs are added only at the front. When a thread
 * ends, the car of its pair becomes #f, and a later sweep unlinks the pair. */
struct thread_list {
    value pairs;
    atomic_size_t until_sweep;
};

static thread_list *list_of(const context *cx) {
    return (thread_list *)root_get(cx, ROOT_THREADS);
}

bool threads_start(context *cx) {
    thread_list *list = allocate(cx, sizeof(thread_list));
    if (list != NULL) {
        list->pairs = NIL;
        list->until_sweep = FEWEST_BETWEEN_SWEEPS;
        /* An aligned pointer looks like a fixnum to Scheme, and the collector still follows it. */
        root_set(cx, ROOT_THREADS, (value)list);
    }
    return list != NULL;
}

void threads_stop(context *cx) {
    foster_thread_hold_others(cx->thread);
    for (const foster_thread *each = foster_thread_next(NULL); each != NULL;
         each = foster_thread_next(each)) {
        vm_thread *other = each->object;
        if (!is_native(other) && (next_entry_of(other, NULL) == NULL || each == cx->thread)) {
            other->identity = NULL;
            other->thunks = NIL;
            other->values.last_raised = ABSENT;
            other->values.last_trace = FALSE_VALUE;
            other->values.last_sandbox = NULL;
        }
    }
    foster_thread_release_others(cx->thread);
}

scheme_thread *make_thread(context *cx, value name) {
    scheme_thread *made = make_named_object(cx, KIND_THREAD, sizeof(scheme_thread), name);
    const value place = made != NULL ? cons(cx, object_value(made), NIL) : FAILED;
    if (place == FAILED) {
        return NULL;
    }
    made->thunk = made->failure = made->locals = made->awaited = FALSE_VALUE;
    made->parameters = made->interrupts = made->due = NIL;
    made->result = UNSPECIFIED;
    made->list = list_of(cx);
    made->place = place;
    return made;
}

/* Unlinks the pairs of ended threads. Two sweeps at once may put a dead pair back, but never drop a
 * live pair. */
static void sweep(thread_list *list, value first) {
    size_t kept = 0;
    for (value last = first, next = cdr(first); next != NIL; next = cdr(next)) {
        if (is_thread(car(next))) {
            last = next;
            kept++;
        } else {
            set_cdr(last, cdr(next));
        }
    }
    list->until_sweep = kept + FEWEST_BETWEEN_SWEEPS;
}

static void bind_to_thread(vm_thread *thread, scheme_thread *self) {
    thread_list *list = self->list;
    value rest;
    thread->identity = self;
    do {
        rest = slot_get(&list->pairs);
        set_cdr(self->place, rest);
    } while (!slot_replace(&list->pairs, rest, self->place));
    if (atomic_fetch_sub(&list->until_sweep, 1) == 1) {
        sweep(list, self->place);
    }
}

static void copy_thread_details(scheme_thread *self, const vm_thread *thread,
                                const foster_thread_info *info) {
    self->os_id = info->os_id;
    self->hidden_stack = flip_stack_bounds(info->stack);
    self->id = thread->id;
}

static foster_thread_info describe(const vm_thread *thread) {
    foster_thread_info info = {.size = sizeof info};
    foster_thread_describe(thread->record, &info);
    return info;
}

/* The object is bound before the first safepoint. Otherwise another thread could stop this thread
 * there with a hold, mistake it for an adopted thread, and give it a second object. */
void become_thread(context *cx, scheme_thread *self) {
    bind_to_thread(thread_of(cx), self);
    const foster_thread_info info = describe(thread_of(cx));
    copy_thread_details(self, thread_of(cx), &info);
}

static bool has_identity(const context *cx, const vm_thread *thread) {
    return thread->identity != NULL && thread->identity->list == list_of(cx);
}

scheme_thread *identity_of(context *cx, vm_thread *thread) {
    if (LIKELY(has_identity(cx, thread))) {
        return thread->identity;
    }
    const foster_thread_info info = describe(thread);
    scheme_thread *made = make_thread(cx, string_from_c(cx, info.name));
    if (made == NULL) {
        return NULL;
    }
    /* The calls above were safepoints, at which another thread may have held this thread and given
     * it an object. */
    if (!has_identity(cx, thread)) {
        made->adopted = true;
        made->stage = THREAD_STARTED;
        copy_thread_details(made, thread, &info);
        bind_to_thread(thread, made);
    }
    return thread->identity;
}

bool belongs_to_world(const context *cx, const vm_thread *thread) {
    const vm_entry *open = next_entry_of(thread, NULL);
    const bool has_entered = thread->entries_made != 0 || thread->spare_entries != NULL;
    return open != NULL ? open->cx.world == cx->world : has_entered && !is_native(thread);
}

static bool identify_adopted_threads(context *cx) {
    bool succeeded = true;
    foster_thread_hold_others(cx->thread);
    for (const foster_thread *each = foster_thread_next(NULL); succeeded && each != NULL;
         each = foster_thread_next(each)) {
        vm_thread *other = each->object;
        succeeded =
            !belongs_to_world(cx, other) || is_native(other) || identity_of(cx, other) != NULL;
    }
    foster_thread_release_others(cx->thread);
    return succeeded;
}

value live_threads(context *cx) {
    value found = identify_adopted_threads(cx) ? NIL : FAILED;
    for (value rest = slot_get(&list_of(cx)->pairs); rest != NIL; rest = cdr(rest)) {
        const value each = car(rest);
        if (is_thread(each) && !has_ended(as_thread(each))) {
            found = cons(cx, each, found);
        }
    }
    return found;
}

/* Wakes the waiters for the mutexes that an ended thread owns. A waiter stores `awaited` and then
 * reads the owner's stage; the ending thread has stored its stage, and now reads `awaited`. So at
 * least one of the two sees the other. */
static void wake_mutex_waiters(const scheme_thread *self) {
    for (value rest = __atomic_load_n(&self->list->pairs, __ATOMIC_SEQ_CST); rest != NIL;
         rest = cdr(rest)) {
        const value other = car(rest);
        const value awaited = is_thread(other) ? awaited_by(as_thread(other)) : FALSE_VALUE;
        if (is_mutex(awaited) && mutex_owner(as_mutex(awaited)) == object_value(self)) {
            notify_all(&as_mutex(awaited)->freed);
        }
    }
}

static void announce_end(scheme_thread *self) {
    set_car(self->place, FALSE_VALUE);
    notify_all(&self->ended);
    if (self->mutexes != 0) {
        wake_mutex_waiters(self);
    }
}

void end_thread(scheme_thread *self, thread_stage how) {
    if (!has_ended(self)) {
        self->locals = FALSE_VALUE;
        self->stage = how;
        announce_end(self);
    }
}

bool end_unstarted_thread(scheme_thread *self) {
    thread_stage fresh = THREAD_NEW;
    const bool ended = atomic_compare_exchange_strong(&self->stage, &fresh, THREAD_TERMINATED);
    if (ended) {
        announce_end(self);
    }
    return ended;
}
