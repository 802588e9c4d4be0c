/* Walks a thread's roots as roots.c does, but validates each pointer before following it. */
#include "runtime/vm/stack/verify-roots.h"

#include "runtime/vm/stack/frame.h"
#include "runtime/vm/stack/verify-value.h"
#include "runtime/vm/state/fiber-table.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    LONGEST_LINE = 300,
    LONGEST_DESCRIPTION = 120,
    DUMPED_NEIGHBOURS = 16, /* on each side of a bad slot */
    MOST_REPORTS = 8        /* for each thread, in each collection */
};

typedef struct {
    size_t frames; /* how many frames have been checked, over all the thread's activations */
    size_t bad;
} inspection;

/* Slots that are checked together: a frame's registers, or the callee and arguments of its call. */
typedef struct {
    const char *name;
    const value *slots;
    size_t count;
    const frame_liveness *liveness; /* NULL if every slot is a root */
} slot_row;

__attribute__((format(printf, 1, 2))) static void log_line(const char *format, ...) {
    char line[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    foster_verify_log(line);
}

/* Counts an invalid root. True if it should also be logged. */
static bool count_bad(inspection *self) {
    return self->bad++ < MOST_REPORTS;
}

/* The frame's code object, or NULL if the frame's first slot is invalid, or its pc lies outside
 * that code. */
static const code *valid_code_of(const frame *at) {
    const value first = at->fp[SLOT_PROCEDURE];
    if (defect_of(first) != NULL || !(is_closure(first) || is_kind(first, KIND_CODE))) {
        return NULL;
    }
    const code *body = code_of_frame(at->fp);
    const size_t offset = (uintptr_t)at->pc - (uintptr_t)body;
    return at->pc > body->units && offset <= foster_verify_object(body) ? body : NULL;
}

static void describe_frame(const frame *at, char *text, size_t size) {
    const code *body = at != NULL ? valid_code_of(at) : NULL;
    if (body == NULL) {
        (void)snprintf(text, size, "of no procedure");
        return;
    }
    const position where = site_at(body, instruction_of(at))->source->position;
    char name[LONGEST_DESCRIPTION / 2] = "a procedure with no name";
    if (is_true(body->name)) {
        copy_text_of(body->name, name, sizeof name);
    }
    if (!is_true(where.file)) {
        (void)snprintf(text, size, "%s, built in", name);
        return;
    }
    char file[LONGEST_DESCRIPTION];
    copy_text_of(where.file, file, sizeof file);
    (void)snprintf(text, size, "%s at %s:%" PRIu32 ":%" PRIu32, name, file, where.line,
                   where.column);
}

static bool is_root(const slot_row *row, size_t index) {
    return row->liveness == NULL || index == SLOT_PROCEDURE ||
           is_live_register(row->liveness, (uint32_t)index);
}

static void dump_row(const slot_row *row, size_t bad) {
    const size_t first = bad > DUMPED_NEIGHBOURS ? bad - DUMPED_NEIGHBOURS : 0;
    for (size_t i = first; i < row->count && i <= bad + DUMPED_NEIGHBOURS; i++) {
        char description[LONGEST_DESCRIPTION] = "dead";
        if (is_root(row, i)) {
            describe_word(row->slots[i], description, sizeof description);
        }
        log_line("%c %3zu  0x%0*" PRIxPTR "  %s", i == bad ? '>' : ' ', i, (int)sizeof(value) * 2,
                 bits_of(row->slots[i]), description);
    }
}

static void check_row(inspection *self, const frame *at, slot_row row) {
    for (size_t i = 0; i < row.count; i++) {
        const char *defect = is_root(&row, i) ? defect_of(row.slots[i]) : NULL;
        if (defect != NULL && count_bad(self)) {
            char place[LONGEST_LINE];
            describe_frame(at, place, sizeof place);
            log_line("frame %zu, %s: %s %zu %s", self->frames, place, row.name, i, defect);
            dump_row(&row, i);
        }
    }
}

/* Checks a frame's live registers. False if the frame is too damaged for its caller to be found. */
static bool check_frame(inspection *self, const frame *at) {
    if (at->fp[SLOT_PROCEDURE] != FALSE_VALUE && valid_code_of(at) == NULL) {
        if (count_bad(self)) {
            log_line("frame %zu: slot 0 is not the procedure that the frame runs", self->frames);
            dump_row(&(slot_row){"slot", at->fp, 1, NULL}, 0);
        }
        return false;
    }
    const frame_liveness liveness = liveness_of(at);
    check_row(self, at, (slot_row){"slot", at->fp, at->size, &liveness});
    return true;
}

static void check_field(inspection *self, const char *name, value v) {
    if (defect_of(v) != NULL && count_bad(self)) {
        log_line("%s, 0x%" PRIxPTR ", %s", name, bits_of(v), defect_of(v));
    }
}

static void check_frames(inspection *self, const activation *owner) {
    const saved_registers *saved = &owner->run.saved;
    frame at = {saved->fp, saved->pc, 1, false};
    if (valid_code_of(&at) != NULL) {
        at = top_frame(owner);
    }
    if (saved->window != NULL) {
        check_row(self, &at,
                  (slot_row){"its call's slot", saved->window, window_size(saved->count), NULL});
    }
    for (bool more = true; more; self->frames++) {
        more = check_frame(self, &at) && find_caller(at.fp, &at);
    }
}

static void check_entry(inspection *self, const vm_entry *entry) {
    check_field(self, "an entry's parameters", entry->cx.parameters);
    for (const activation *each = entry->current; each != NULL; each = outer_in_entry(each)) {
        check_field(self, "an activation's list of handlers", each->state.dynamic.handlers);
        check_field(self, "an activation's list of winds", each->state.dynamic.winds);
        check_field(self, "an activation's parameters", each->state.foreign.parameters);
        check_field(self, "an activation's host frames", each->state.trace.host_frames);
        if (each->run.saved.fp != NULL) {
            check_frames(self, each);
        }
    }
}

size_t verify_thread_roots(const vm_thread *thread) {
    inspection self = {0};
    check_field(&self, "the thread's list of interrupts", thread->thunks);
    check_field(&self, "what the thread last raised", thread->values.last_raised);
    check_field(&self, "the trace of that", thread->values.last_trace);
    for (const vm_entry *each = NULL; (each = next_entry_of(thread, each)) != NULL;) {
        check_entry(&self, each);
    }
    for (const vm_entry *each = thread->dormant; each != NULL; each = each->next) {
        check_entry(&self, each);
    }
    return self.bad;
}
