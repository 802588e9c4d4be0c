/* Finds a sandbox's roots, and says where its part of the heap ends.
 *
 * The survey stops at each object that is plainly another's: an environment, a variable, code or a
 * thread. So it takes time in proportion to the sandbox, and not to the heap. But plain data shows
 * no owner. So a sandbox that seems to be past its limit is measured again, without what the
 * libraries and the host's top level lead to. */
#include "runtime/vm/sandbox/measure.h"

#include "runtime/value/cell.h"
#include "runtime/value/symbol.h"
#include "runtime/value/table.h"
#include "runtime/vm/stack/stack.h"
#include "runtime/vm/state/fiber-table.h"
#include "runtime/vm/threads/thread.h"

typedef struct {
    context *cx;
    foster_survey *survey;
    const sandbox *box; /* whose objects to follow; NULL for those that are in no sandbox */
    bool follows_weak, has_followed_weak;
    size_t bytes;
} tally;

/* ---- Where to stop ----
 *
 * These functions run in the survey's filter, which may be shown garbage, or a struct that only
 * looks like an object. So they check the size of all that they read. Other threads may be writing
 * there, as they may when bdwgc marks. */

#define IN_FILTER __attribute__((no_sanitize("thread")))

/* Stands for the owner of what is neither plain data nor any sandbox's. */
static const sandbox the_host;

IN_FILTER static bool looks_like(const void *object, size_t size, object_kind kind, size_t least) {
    return size >= least && *(const object_header *)object == header_for(kind);
}

static const sandbox *or_host(const sandbox *owner) {
    return owner != NULL ? owner : &the_host;
}

IN_FILTER static const sandbox *owner_of_variable(const cell *variable) {
    const environment_head *home = object_of(variable->home);
    return looks_like(home, foster_survey_size(home), KIND_ENVIRONMENT, sizeof *home)
               ? or_host(home->sandbox)
               : &the_host;
}

/* A closure of the host's code may have been made by a sandbox, and have its data. */
IN_FILTER static const sandbox *owner_of_closure(const closure *procedure) {
    const code *body = procedure->code;
    return looks_like(body, foster_survey_size(body), KIND_CODE, sizeof *body) ? body->sandbox
                                                                               : NULL;
}

/* A sandbox, the host, or NULL for plain data. */
IN_FILTER static const sandbox *owner_of(const void *pointer, const void *object, size_t size) {
    if ((const char *)pointer == (const char *)object + TAG_CLOSURE) {
        return owner_of_closure(object);
    }
    if (looks_like(object, size, KIND_CELL, sizeof(cell))) {
        return owner_of_variable(object);
    }
    if (looks_like(object, size, KIND_CODE, sizeof(code))) {
        return or_host(((const code *)object)->sandbox);
    }
    if (looks_like(object, size, KIND_ENVIRONMENT, sizeof(environment_head))) {
        return or_host(((const environment_head *)object)->sandbox);
    }
    if (looks_like(object, size, KIND_THREAD, sizeof(scheme_thread))) {
        return or_host(((const scheme_thread *)object)->sandbox);
    }
    if (looks_like(object, size, KIND_SANDBOX, sizeof(sandbox))) {
        return object;
    }
    const size_t more_than_a_pair = sizeof(pair) + 1;
    return looks_like(object, size, KIND_LIBRARY, more_than_a_pair) ||
                   looks_like(object, size, KIND_C_SCOPE, more_than_a_pair)
               ? &the_host
               : NULL;
}

/* An entry whose key is a symbol keeps nothing alive; see WEAK_NAMES. */
IN_FILTER static void follow_weak_entry(tally *self, const foster_ephemeron *entry) {
    const void *key = object_of(foster_ephemeron_read(&entry->key));
    if (self->follows_weak && !looks_like(key, foster_survey_size(key), KIND_SYMBOL, 1)) {
        self->has_followed_weak = true;
        foster_survey_add(self->survey, foster_ephemeron_read(&entry->value));
    }
}

/* What lives as long as the object does, though no pointer leads from it: a procedure's machine
 * code, or a symbol's entry in the table of symbols. */
IN_FILTER static size_t hidden_size(const void *object, size_t size) {
    if (looks_like(object, size, KIND_CODE, sizeof(code))) {
        return ((const code *)object)->native.size;
    }
    return looks_like(object, size, KIND_SYMBOL, sizeof(symbol)) ? sizeof(foster_ephemeron) : 0;
}

IN_FILTER static size_t filter(foster_survey *survey __attribute__((unused)), const void *pointer,
                               const void *object, size_t size, void *data) {
    tally *self = data;
    const sandbox *owner = owner_of(pointer, object, size);
    if (object == self->cx->world || (owner != NULL && owner != or_host(self->box))) {
        return 0;
    }
    if (looks_like(object, size, KIND_WEAK_ENTRY, sizeof(foster_ephemeron))) {
        follow_weak_entry(self, object);
    }
    return size + hidden_size(object, size);
}

/* ---- Roots ---- */

static void add_values(foster_survey *survey, const value *slots, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (is_heap_value(slots[i])) {
            foster_survey_add(survey, slots[i]);
        }
    }
}

static bool add_frame(const frame *pruned, void *survey) {
    add_values(survey, pruned->fp, pruned->size);
    return true;
}

static void add_activation(tally *self, const activation *each) {
    const vm_entry *entry = each->entry;
    const activation_state *state = &each->state;
    const saved_registers *saved = &each->run.saved;
    const value roots[] = {each->run.origin.kept,
                           state->dynamic.handlers,
                           state->dynamic.winds,
                           state->foreign.kept,
                           state->failure.ending.raised,
                           state->failure.ending.continuation,
                           state->failure.ending.result,
                           each == entry->current ? entry->cx.parameters
                                                  : state->foreign.parameters};
    add_values(self->survey, roots, COUNT_OF(roots));
    foster_survey_add(self->survey, state->continuation.below.segment);
    if (saved->fp != NULL) {
        prune_frames(top_frame(each), add_frame, self->survey);
    }
    if (saved->window != NULL) {
        add_values(self->survey, saved->window, window_size(saved->count));
    }
    const bool is_whole_thread =
        parent_of(each) == NULL && !entry->on_fiber && is_native(entry->thread);
    self->bytes += state->stack.charged + (is_whole_thread ? THREAD_COST : 0);
}

/* Returns whether any of the entry's activations is in the sandbox. */
static bool add_entry(tally *self, const vm_entry *entry) {
    bool found = false;
    for (const activation *each = entry->current; each != NULL; each = outer_in_entry(each)) {
        if (each->sandbox == self->box) {
            add_activation(self, each);
            found = true;
        }
    }
    return found;
}

/* Each other thread that is in the sandbox is made to poll, and waits there for the measurement. It
 * could otherwise hide its data, by moving that about. */
static void add_all_calls(tally *self) {
    foster_thread *const own = self->cx->thread;
    foster_thread_hold_others(own);
    for (foster_thread *each = foster_thread_next(NULL); each != NULL;
         each = foster_thread_next(each)) {
        const vm_thread *other = each->object;
        for (const vm_entry *entry = other->open; entry != NULL; entry = entry->next) {
            if (add_entry(self, entry) && each != own) {
                foster_thread_request(each, REQUEST_ALARM);
            }
        }
    }
    for (const vm_entry *entry = NULL; (entry = next_fiber_entry(entry)) != NULL;) {
        add_entry(self, entry);
    }
    foster_thread_release_others(own);
}

/* No other thread is disturbed unless it has a settled call in the sandbox. */
static void add_calls(tally *self) {
    const activation *const innermost = current_activation(self->cx);
    size_t own_calls = 0;
    for (const activation *each = innermost; each != NULL; each = parent_of(each)) {
        own_calls += each->state.sandboxed.settled == self->box;
    }
    if (self->box->calls > own_calls) {
        add_all_calls(self);
        return;
    }
    for (const activation *each = innermost; each != NULL; each = parent_of(each)) {
        if (each->sandbox == self->box) {
            add_activation(self, each);
        }
    }
}

static void add_c_frames(const tally *self) {
    foster_survey_add_span(self->cx->thread, self->survey);
    for (const activation *each = current_activation(self->cx);
         each != NULL && !crosses_boundary(each); each = outer_in_entry(each)) {
        foster_survey_add(self->survey, each->state.c_frames.copy);
    }
}

/* ---- Surveys ---- */

static bool is_out_of_time(const context *cx) {
    return is_requested(thread_of(cx), REQUEST_ALARM) &&
           current_activation(cx)->state.deadline.time <= foster_clock();
}

/* Goes on until the survey is done, or has counted more than `enough`. */
static bool run_survey(tally *self, size_t enough) {
    foster_survey_result result;
    do {
        result = foster_survey_step(self->cx->thread, self->survey, filter, self, &self->bytes);
    } while (result == FOSTER_SURVEY_MORE && self->bytes <= enough && !is_out_of_time(self->cx));
    return result == FOSTER_SURVEY_DONE || (result == FOSTER_SURVEY_MORE && self->bytes > enough);
}

/* Has the survey visit what the host keeps anyway, so that it will not count that again. */
static bool pass_over_shared(context *cx, foster_survey *survey) {
    foster_survey_add(survey, root_get(cx, ROOT_EXPANDER));
    foster_survey_add(survey, root_get(cx, ROOT_INTERACTION_ENVIRONMENT));
    cx->world->add_host_data(cx, survey);
    return run_survey(&(tally){cx, survey, .follows_weak = true}, SIZE_MAX);
}

/* Counts each of the host's gifts only for what it has grown by. */
static bool add_gifts(tally *self) {
    const value gifts = slot_get(&self->box->gifts);
    if (!is_true(gifts)) {
        return true;
    }
    for (entry_walk each = walk_entries(gifts); next_entry_unpolled(&each);) {
        const size_t as_given = (size_t)fixnum_of(car(each.item)) * sizeof(value);
        const size_t before = self->bytes;
        foster_survey_add(self->survey, cdr(each.item));
        if (!run_survey(self, SIZE_MAX)) {
            return false;
        }
        self->bytes = self->bytes - before > as_given ? self->bytes - as_given : before;
    }
    return true;
}

/* How one survey goes about it, and what it learns beside the figures. */
typedef struct {
    bool skips_shared, skips_weak;
    bool has_followed_weak;
} method;

static bool survey_sandbox(tally *self, method *how, measurement *out) {
    if ((how->skips_shared && !pass_over_shared(self->cx, self->survey)) || !add_gifts(self)) {
        return false;
    }
    foster_survey_add(self->survey, self->box);
    add_calls(self);
    if (!run_survey(self, SIZE_MAX)) {
        return false;
    }
    how->has_followed_weak = self->has_followed_weak;
    out->kept = self->bytes;
    out->temporaries = 0;
    if (!out->wants_temporaries || out->kept > out->limit) {
        return true;
    }
    self->bytes = 0;
    add_c_frames(self);
    const bool finished = run_survey(self, self->box->max_memory - out->kept);
    out->temporaries = self->bytes;
    return finished;
}

static bool measure_by(context *cx, const sandbox *box, method *how, measurement *out) {
    tally self = {cx, foster_survey_begin(), box, .follows_weak = !how->skips_weak};
    const bool measured = self.survey != NULL && survey_sandbox(&self, how, out);
    foster_survey_end(self.survey);
    return measured;
}

static bool measure_without_shared(context *cx, const sandbox *box, method *how, measurement *out) {
    how->skips_shared = false;
    if (!measure_by(cx, box, how, out)) {
        return false;
    }
    how->skips_shared = true;
    return out->kept <= out->limit || measure_by(cx, box, how, out);
}

/* A weak table's entry is counted until a collection breaks it. That is worth a collection only if
 * the rest of the sandbox is within its limit. */
bool measure_sandbox(context *cx, sandbox *box, measurement *out) {
    method whole = {0};
    if (!measure_without_shared(cx, box, &whole, out)) {
        return false;
    }
    if (out->kept <= out->limit || !whole.has_followed_weak || !out->may_collect) {
        return true;
    }
    measurement strong = {.limit = out->limit};
    if (!measure_without_shared(cx, box, &(method){.skips_weak = true}, &strong)) {
        return false;
    }
    return strong.kept > out->limit || !foster_thread_collect(cx->thread) ||
           measure_without_shared(cx, box, &whole, out);
}

/* No object belongs to `nobody`, so the survey counts only plain data. */
bool weigh_gift(context *cx, value gift, size_t *bytes) {
    static const sandbox nobody;
    tally self = {cx, foster_survey_begin(), &nobody, .follows_weak = true};
    if (self.survey == NULL) {
        return false;
    }
    foster_survey_add(self.survey, gift);
    const bool weighed = run_survey(&self, SIZE_MAX);
    foster_survey_end(self.survey);
    *bytes = self.bytes;
    return weighed;
}
