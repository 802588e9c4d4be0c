/* The system's half of SRFI 170. That library checks the numbers that it passes. */
#include "runtime/os/filesystem.h"
#include "runtime/number/number.h"
#include "runtime/os/errnames.h"
#include "runtime/os/folder.h"
#include "runtime/text/file-name.h"
#include "runtime/text/open-files.h"
#include "runtime/text/port.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/symbol.h"

#include <errno.h>
#include <stdlib.h>

/* Linux has one number for ENOTSUP and EOPNOTSUPP. The first is the name for files everywhere. */
static const char *posix_error_name(int error) {
    const char *name = error == ENOTSUP ? "ENOTSUP" : errno_name(error);
    return name != NULL ? name : "EUNKNOWN";
}

/* Fails in the name of `who`, a procedure of the library's. After SYSTEM_FAILED, the condition that
 * is stored gets that name if it is about an argument or a file.
 *
 * A posix error is a file error whose irritants are the paths, and then errno's name as a symbol.
 * So it prints as `rename-file: File exists: "old" "new" EEXIST`, and an image keeps all of it. */
static value fail_as(context *cx, value who, int error, const value *paths, size_t count) {
    if (error != SYSTEM_FAILED) {
        value irritants = LIST(cx, intern_c(cx, posix_error_name(error)));
        while (count > 0) {
            irritants = cons(cx, paths[--count], irritants);
        }
        char space[128];
        fail(cx, ERROR_FILE, irritants, "%s:", os_error_text(error, space, sizeof space));
    }
    const value raised = cx->condition;
    if (is_error_of_kind(raised, ERROR_FILE) || is_error_of_kind(raised, ERROR_RANGE) ||
        is_error_of_kind(raised, ERROR_TYPE)) {
        return fail_in_name_of(cx, who);
    }
    return FAILED;
}

PRIMITIVE(open_file, "(%open-file who path traits flags permissions buffering)",
          "A port, by the numbers of port_trait, os_open_flag and stream_buffering.") {
    EXPECT(is_string, args[1], "a file name, as a string");
    for (size_t i = 2; i < count; i++) {
        EXPECT(is_fixnum, args[i], "a small integer");
    }
    open_files_start_closer();
    value made;
    const int error =
        open_file_port_as(cx, args[1], (unsigned)fixnum_of(args[2]), (unsigned)fixnum_of(args[3]),
                          (unsigned)fixnum_of(args[4]), &made);
    if (error != 0) {
        return fail_as(cx, args[0], error, args + 1, 1);
    }
    as_port(made)->stream->buffering = (stream_buffering)fixnum_of(args[5]);
    return made;
}

static bool is_file_port(value v) {
    return is_port_with(v, 0) && as_port(v)->stream->device == DEVICE_FILE;
}

static bool is_folder_port(value v) {
    return is_file_port(v) && as_port(v)->traits == 0;
}

PRIMITIVE(read_folder, "(%read-folder who port)",
          "The next name from a port that was opened with OS_LIST; #f at the end, or if closed.") {
    EXPECT(is_folder_port, args[1], "a port on a folder");
    stream *self = as_port(args[1])->stream;
    if (!stream_lock_acquire(cx, &self->lock)) {
        return FAILED;
    }
    char name[OS_NAME_SIZE];
    os_request request = {.into = name};
    const int error = self->closed ? 0 : stream_call(cx, self, os_read_folder, &request);
    stream_lock_release(&self->lock);
    if (error != 0) {
        return fail_as(cx, args[0], error, &as_port(args[1])->name, 1);
    }
    return request.done != 0 ? file_name_from_c(cx, name) : FALSE_VALUE;
}

/* ---- The other calls share one primitive, since each primitive costs time at start-up ---- */

typedef value result_maker(context *cx, const os_results *results);

static value give_nothing(context *cx __attribute__((unused)),
                          const os_results *results __attribute__((unused))) {
    return UNSPECIFIED;
}

static value give_path(context *cx, const os_results *results) {
    return file_name_from_c(cx, results->path);
}

static value give_number(context *cx, const os_results *results) {
    return integer_from_uint64(cx, results->numbers[0]);
}

/* A list of the numbers, and then of each time as (second . nanosecond). */
static value list_results(context *cx, const os_results *results, size_t numbers, size_t times) {
    value list = NIL;
    while (times > 0) {
        const os_instant time = results->times[--times];
        const value second = integer_from_int64(cx, time.second);
        list = cons(cx, cons(cx, second, integer_from_int64(cx, time.nanosecond)), list);
    }
    while (numbers > 0) {
        list = cons(cx, integer_from_uint64(cx, results->numbers[--numbers]), list);
    }
    return list;
}

static value give_status(context *cx, const os_results *results) {
    return list_results(cx, results, OS_STATUS_NUMBERS, OS_STATUS_TIMES);
}

static value give_ids(context *cx, const os_results *results) {
    return list_results(cx, results, OS_IDS, 0);
}

typedef struct {
    const char *name;
    os_call *call;
    result_maker *give;
    bool takes_standard_port; /* only what changes nothing does: the files are the host's */
} operation;

static const operation operations[] = {
    {"file-info", os_status, give_status, true},
    {"create-directory", os_make_folder, give_nothing, false},
    {"create-fifo", os_make_fifo, give_nothing, false},
    {"create-hard-link", os_make_hard_link, give_nothing, false},
    {"create-symlink", os_make_symlink, give_nothing, false},
    {"current-directory", os_current_folder, give_path, false},
    {"delete-directory", os_delete_folder, give_nothing, false},
    {"file-space", os_free_space, give_number, true},
    {"pid", os_identify, give_ids, false},
    {"read-symlink", os_read_symlink, give_path, false},
    {"real-path", os_real_path, give_path, false},
    {"rename-file", os_rename, give_nothing, false},
    {"set-file-mode", os_set_mode, give_nothing, false},
    {"set-file-owner", os_set_owner, give_nothing, false},
    {"set-file-times", os_set_times, give_nothing, false},
    {"temp-file-prefix", os_temporary_folder, give_path, false},
    {"terminal?", os_is_terminal, give_number, true},
    {"truncate-file", os_truncate, give_nothing, false},
};

static const operation *operation_named(value name) {
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        if (is_symbol_named(name, operations[i].name)) {
            return &operations[i];
        }
    }
    return NULL;
}

/* The functions from here on that return an int give zero, an errno value or SYSTEM_FAILED. */

static int read_operands(context *cx, const value *given, size_t count, os_operands *operands) {
    if (count == 1 && is_string(given[0])) {
        operands->new_path = file_name_to_c(cx, given[0]);
        return operands->new_path != NULL ? 0 : SYSTEM_FAILED;
    }
    for (size_t i = 0; i < count; i++) {
        if (!integer_to_int64(given[i], &operands->numbers[i])) {
            return EOVERFLOW;
        }
    }
    return 0;
}

static int call_on_port(context *cx, const operation *chosen, value any, os_request *request) {
    if (is_file_port(any)) {
        stream *self = port_acquire(cx, any);
        if (self == NULL) {
            return SYSTEM_FAILED;
        }
        const int error = stream_call(cx, self, chosen->call, request);
        stream_lock_release(&self->lock);
        return error;
    }
    FILE *standard = port_is_open(cx, any) ? port_standard_file(cx, any) : NULL;
    if (standard != NULL && chosen->takes_standard_port) {
        request->file = os_file_of(standard);
        return call_system(cx, chosen->call, request);
    }
    if (chosen->call == os_is_terminal) {
        return 0;
    }
    wrong_type(cx, "a port on a file", any);
    return SYSTEM_FAILED;
}

static int call_on(context *cx, const operation *chosen, value target, os_request *request) {
    if (is_port_with(target, 0)) {
        return call_on_port(cx, chosen, target, request);
    }
    if (is_string(target) && (request->path = file_name_to_c(cx, target)) == NULL) {
        return SYSTEM_FAILED;
    }
    return call_system(cx, chosen->call, request);
}

PRIMITIVE(file_call, "(%file-call name [target a b c d])",
          "Does what SRFI 170's procedure of that name does, to a path or a port. The rest are "
          "its os_operands: a new path, or integers.") {
    const operation *chosen = operation_named(args[0]);
    if (chosen == NULL) {
        return wrong_type(cx, "the name of an operation", args[0]);
    }
    const value target = OPTIONAL(1, FALSE_VALUE);
    os_operands operands = {0};
    os_results results = {0};
    os_request request = {.from = &operands, .into = &results};
    int error = count > 2 ? read_operands(cx, args + 2, count - 2, &operands) : 0;
    if (error == 0) {
        do {
            error = safepoint(cx) ? call_on(cx, chosen, target, &request) : SYSTEM_FAILED;
        } while (error == EINTR);
    }
    if (error != 0) {
        const value paths[] = {is_port_with(target, 0) ? as_port(target)->name : target,
                               OPTIONAL(2, FALSE_VALUE)};
        return fail_as(cx, args[0], error, paths, operands.new_path != NULL ? 2 : count > 1);
    }
    const value result = chosen->give(cx, &results);
    free(results.path);
    return result;
}
