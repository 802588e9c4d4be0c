/* libfoster: Scheme for C programs, callable from any thread. C99 and C++11; pkg-config foster.
 * <foster/foster.hpp> adds a layer for C++17.
 *
 * These rules apply to every call, unless its comment says otherwise.
 *
 * Threads   Any thread may make any call at any time, with no preparation, from inside a callback
 *           or a host procedure too. No call is async-signal-safe.
 * Failure   A call returns a status, and foster_last_message says why it failed. A failed call sets
 *           its outputs to zero, NULL or FOSTER_NONE, and Foster stays usable. Without a running
 *           Foster the status is FOSTER_NOT_RUNNING. No call unwinds the host's frames.
 * Input     Text is UTF-8, and ends with a NUL. Foster copies what it keeps, so text, arrays and
 *           structs need only last for the call. Passing a reference does not release it.
 * Output    The caller owns each reference that it gets, until foster_release or the end of its
 *           scope. It owns text and arrays too, until foster_free; those outlive a shutdown.
 * Options   A struct of options begins with its own size, and zero is each field's default. */
#ifndef FOSTER_FOSTER_H
#define FOSTER_FOSTER_H

#include <foster/threads.h>

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A handle on a Scheme value, valid on every thread until it is released. After that, or after the
 * last foster_shutdown and a new foster_init, using it is FOSTER_STALE. */
typedef uint64_t foster_ref;

/* Refers to no value. Passing it where a value is needed is FOSTER_INVALID_ARGUMENT. */
#define FOSTER_NONE ((foster_ref)0)

/* The environment of foster_eval, foster_function and the REPL. It starts with all of R7RS-small,
 * and accepts `import`. This reference is never stale, and releasing it does nothing. */
#define FOSTER_GLOBAL ((foster_ref)1)

/* A pointer to a C function of any type. Cast it to its real type to call it. */
typedef void (*foster_fn)(void);

/* ---- Starting and stopping ---- */

typedef struct {
    size_t size;              /* sizeof(foster_options) */
    size_t max_heap_size;     /* in bytes; by default, half of what the process may use */
    size_t max_stack_size;    /* in bytes, for the Scheme stack of one call or callback */
    const char *library_path; /* folders where (a b) is sought as a/b.sld, separated as in PATH */
    char *const *argv;        /* what (command-line) gives: argc strings */
    int argc;
    unsigned marker_threads; /* threads that mark in a collection, the collecting one included */
    int share_collector;     /* nonzero if the host will use bdwgc too */
    const char *image_path;  /* an image to load, as by foster_load_image */
    const void *image;       /* or one in memory, as by foster_load_image_bytes */
    size_t image_size;
} foster_options;

/* Starts Foster, or counts one more user if it is running already. Each call that succeeds needs
 * its own foster_shutdown, which any thread may make: the calling thread is free to exit.
 *
 * `options` may be NULL. The environment variable FOSTER_OPTIONS, such as
 * "max-heap-size=64m,marker-threads=2", overrides them, and FOSTER_PATH adds to the library path.
 *
 * A later call adds its folders to the library path, may begin to share the collector, and sets the
 * command line if there is none. Any other option that it sets must agree with the running Foster,
 * or the call is FOSTER_CONFLICT. */
FOSTER_API foster_status foster_init(const foster_options *options);

/* Undoes one successful foster_init, and flushes output.
 *
 * The last shutdown stops Foster. It refuses new calls, waits for the running ones, terminates the
 * threads that Scheme started, and finalizes host pointers. References and callbacks are then
 * stale, and foster_init starts afresh. If calls are still running after `timeout_ms`, it
 * interrupts them, stops Foster all the same, and returns FOSTER_TIMED_OUT. A negative timeout
 * means no limit.
 *
 * From inside a callback or a host procedure, the last shutdown is FOSTER_CONFLICT, and undoes
 * nothing. On Windows, call neither this nor foster_init under the loader's lock, as from
 * DllMain. */
FOSTER_API foster_status foster_shutdown(long timeout_ms);

/* Writes out what stdout, stderr and Scheme's file ports have buffered, as a shutdown and the
 * process's exit do. It waits up to `timeout_ms` for slow readers; a negative timeout means no
 * limit. Output that a file does not accept stays buffered, and the port or the shutdown reports
 * that later. */
FOSTER_API foster_status foster_flush(long timeout_ms);

/* ---- Failures ---- */

/* The status of this thread's latest call or callback. No foster_last_ call changes it. */
FOSTER_API foster_status foster_last_status(void);

/* Why this thread's latest call or callback failed, as in "oops.scm:3:8: car: expected a pair, got
 * 5"; or "" if it succeeded. Never NULL, even before foster_init. Foster owns the text, which lasts
 * until this thread next fails or exits. */
FOSTER_API const char *foster_last_message(void);

/* After FOSTER_EXITED, the process status that the code asked for: 0 for (exit) and (exit #t), 1
 * for (exit #f), or the integer given. After any other status, 0 for FOSTER_OK and 1 for a
 * failure. */
FOSTER_API int foster_last_exit_code(void);

/* Gives a new reference to what this thread's latest call or callback raised: a condition, or any
 * object given to `raise`. FOSTER_NOT_FOUND if it succeeded, or failed with nothing raised. */
FOSTER_API foster_status foster_last_condition(foster_ref *out);

/* The parts of a condition. Foster allocates it, and later versions may add fields at its end. */
typedef struct {
    const char *kind;      /* "error", "type", "range", "arity", "unbound", "read", "file"... */
    const char *message;   /* without the irritants */
    const char *who;       /* the procedure that complained, or "" */
    const char *file;      /* the source's name, or "" */
    unsigned line, column; /* from 1; both 0 if the place is not known */
    foster_ref irritants;  /* a new reference, to a list */
} foster_condition;

/* Gives the parts of a condition. One foster_free frees the struct and its strings, but `irritants`
 * must be released like any other reference. */
FOSTER_API foster_status foster_to_condition(foster_ref object, foster_condition **out);

/* ---- Running Scheme ----
 *
 * `result` may be NULL. It gets the last form's value, or the first of several values. */

/* Evaluates any number of forms in FOSTER_GLOBAL. If the text cannot be parsed, none of it runs. If
 * a form fails, the forms before a failing one have had their effect. */
FOSTER_API foster_status foster_eval(const char *source, foster_ref *result);

/* Like foster_eval, in any environment. `name` is the file name that errors and traces show for the
 * source, and may be NULL. */
FOSTER_API foster_status foster_eval_in(foster_ref environment, const char *name,
                                        const char *source, foster_ref *result);

/* Like foster_eval_in, for the forms in a file. */
FOSTER_API foster_status foster_load(foster_ref environment, const char *path, foster_ref *result);

/* Runs a program as `foster FILE` does, and adds its folder to the library path. */
FOSTER_API foster_status foster_run(const char *path);

/* Makes an environment from import sets, as in "(scheme base) (only (scheme write) display)". Code
 * in it can define names, but cannot import: it sees only those imports, and what the host defines
 * there. */
FOSTER_API foster_status foster_environment(const char *imports, foster_ref *out);

/* Gives a variable's value, or FOSTER_NOT_FOUND. */
FOSTER_API foster_status foster_lookup(foster_ref environment, const char *name, foster_ref *out);

/* Defines or redefines a variable, as `define` would. */
FOSTER_API foster_status foster_define(foster_ref environment, const char *name, foster_ref object);

/* Adds a name to a library that the host provides, such as "(host api)". The first export makes the
 * library, which libraries, programs and environments can then import. It hides a file of the same
 * name on the library path, and Scheme code cannot replace it.
 *
 * Exporting a name again changes the variable's value, for those that have imported it too. A name
 * that is new is seen only by later imports. The library keeps `object` until the name is exported
 * again, or until the last shutdown.
 *
 * FOSTER_INVALID_ARGUMENT if `library` is not a library's name. FOSTER_CONFLICT if that library is
 * built in, or if Scheme code has defined or loaded it. */
FOSTER_API foster_status foster_export(const char *library, const char *name, foster_ref object);

/* Calls a procedure. `args` may be NULL if `count` is zero. */
FOSTER_API foster_status foster_call(foster_ref procedure, const foster_ref *args, size_t count,
                                     foster_ref *result);

/* Like foster_call and foster_eval_in, but each gives all the values, of which there may be none.
 * `results` gets an array as from foster_to_list. `result_count` may be NULL. */
FOSTER_API foster_status foster_call_values(foster_ref procedure, const foster_ref *args,
                                            size_t count, foster_ref **results,
                                            size_t *result_count);
FOSTER_API foster_status foster_eval_values(foster_ref environment, const char *name,
                                            const char *source, foster_ref **results,
                                            size_t *result_count);

/* Gives the calling thread's number, for foster_interrupt. The number is never zero and never
 * reused, and is valid until the last foster_shutdown. */
FOSTER_API foster_status foster_current_thread(uint64_t *out);

/* Asks another thread to end the call or callback that it is running, with FOSTER_INTERRUPTED, and
 * returns without waiting. No handler can catch the interrupt, but dynamic-wind's thunks run. If
 * the thread is in a C function, the interrupt takes effect after that function returns.
 * FOSTER_NOT_FOUND if the thread is running no call: the interrupt is not kept for a later one. */
FOSTER_API foster_status foster_interrupt(uint64_t thread);

/* ---- Callbacks: Scheme procedures as C function pointers ----
 *
 * `c_type` is written as C: "long(long)", "int compare(const void *, const void *)". Any thread may
 * call the pointer, and the call always returns. If the procedure fails, the call returns the
 * callback's fallback, the failure hook is told, and foster_last_status says so on that thread.
 *
 * A `const char *` argument arrives as a new string, or as a bytevector if it is not UTF-8, or as
 * #f if it is NULL. Any other pointer, `char *` included, arrives as a pointer of (foster ffi). A
 * string or bytevector returned as `const char *` is a copy that Foster owns. The copy lasts while
 * the original is reachable and unchanged. In any case it lasts until the same thread has had 256
 * more such results, or exits. A string or bytevector returned as `char *` is a malloc'd copy that
 * the caller frees, even when it is the fallback. */

/* Evaluates an expression in FOSTER_GLOBAL, and makes a callback of its value, which must be a
 * procedure. The callback lasts until foster_callback_release or the last shutdown. */
FOSTER_API foster_status foster_function(const char *expression, const char *c_type,
                                         foster_fn *out);

typedef struct {
    size_t size; /* sizeof(foster_callback_options) */

    /* What a failed call returns, in place of zero. It is also returned after a release or a
     * shutdown, and whenever Scheme cannot run. It must fit the result type. */
    foster_ref fallback;

    /* A procedure that makes the result of a failed call. It is given the condition and then the
     * arguments. If it fails too, the call returns `fallback`. */
    foster_ref fallback_procedure;

    long timeout_ms; /* each call's deadline: one that runs longer fails with FOSTER_TIMED_OUT */

    /* If not zero, the callback is queued, which suits a caller that must never wait. A call is
     * then async-signal-safe and takes no lock: it copies its arguments into a queue and returns,
     * without setting a status. The queue has room for at least `queue_length` calls;
     * `queue_length` is at most 2^24. The queue has its own thread, which runs the calls in order.
     * A call is dropped if the queue is full, the callback has been released, or Foster has shut
     * down. The type must return void, and take no `const char *`: a pointer is copied, but not
     * what it points to. A release or the shutdown frees the queue. */
    size_t queue_length;
} foster_callback_options;

/* Makes a callback of a procedure. `options` may be NULL. The callback keeps what it needs, so the
 * references may be released at once. It belongs to no scope, and lasts until
 * foster_callback_release or the last shutdown. */
FOSTER_API foster_status foster_callback(foster_ref procedure, const char *c_type,
                                         const foster_callback_options *options, foster_fn *out);

/* Like foster_callback, for a variable that is defined as a procedure. Each call uses the value
 * that the variable has at that time. An imported name means the library's variable: if the
 * environment later defines the same name, that is a new variable, which the callback does not
 * follow. */
FOSTER_API foster_status foster_callback_named(foster_ref environment, const char *name,
                                               const char *c_type,
                                               const foster_callback_options *options,
                                               foster_fn *out);

/* Releases a callback that one of the three functions above made. Running calls finish. A later
 * call returns the fallback, and sets the status to FOSTER_STALE. After 65,536 more releases, the
 * address may be reused for a new callback. After the last shutdown, every callback returns its
 * fallback for good. */
FOSTER_API foster_status foster_callback_release(foster_fn callback);

/* Gives the status and the message of the callback's latest failure on any thread; FOSTER_OK and ""
 * if there is none. `message` may be NULL, and otherwise gets a copy for foster_free. */
FOSTER_API foster_status foster_callback_failure(foster_fn callback, foster_status *status,
                                                 char **message);

/* Forgets the callback's latest failure, which is otherwise kept until the next one. */
FOSTER_API foster_status foster_callback_clear(foster_fn callback);

/* Gives the number of calls that a queued callback has dropped; zero for any other. */
FOSTER_API foster_status foster_callback_dropped(foster_fn callback, uint64_t *count);

/* ---- References and scopes ---- */

/* Releases a reference, whichever thread or scope made it. FOSTER_NONE is ignored. */
FOSTER_API foster_status foster_release(foster_ref object);

/* Makes another reference to the same value. The new one belongs to no scope, so it lasts until
 * foster_release or the last shutdown. */
FOSTER_API foster_status foster_retain(foster_ref object, foster_ref *out);

/* A scope releases references in bulk. While it is a thread's innermost scope, it owns each
 * reference that the thread makes. */
typedef uint64_t foster_scope;

/* Opens a scope, which becomes the calling thread's innermost. */
FOSTER_API foster_status foster_scope_open(foster_scope *out);

/* Closes a scope and those opened inside it, and releases the references that they still own. Only
 * the thread that opened a scope may close it. */
FOSTER_API foster_status foster_scope_close(foster_scope scope);

/* Frees text or an array that Foster gave. It accepts NULL, and changes no status. */
FOSTER_API void foster_free(void *memory);

/* ---- Values ----
 *
 * foster_from_X makes a Scheme value from C, and foster_to_X reads one. Both copy. A value of
 * another type, or one that does not fit, is FOSTER_WRONG_TYPE. A pointer to a size or a count
 * may be NULL. */

typedef enum {
    FOSTER_TYPE_OTHER,
    FOSTER_TYPE_UNSPECIFIED, /* what a definition or `set!` gives */
    FOSTER_TYPE_BOOLEAN,
    FOSTER_TYPE_INTEGER, /* exact, of any size */
    FOSTER_TYPE_REAL,    /* any other real number */
    FOSTER_TYPE_STRING,
    FOSTER_TYPE_SYMBOL,
    FOSTER_TYPE_BYTEVECTOR,
    FOSTER_TYPE_LIST, /* a proper one, which may be empty */
    FOSTER_TYPE_VECTOR,
    FOSTER_TYPE_PROCEDURE,
    FOSTER_TYPE_CONDITION,
    FOSTER_TYPE_POINTER, /* made by foster_from_pointer */
    FOSTER_TYPE_PAIR,    /* one that does not begin a proper list */
    FOSTER_TYPE_CHARACTER,
    FOSTER_TYPE_HASH_TABLE,
    FOSTER_TYPE_RECORD,
    FOSTER_TYPE_HOST_OBJECT, /* made by foster_from_host_object */
    FOSTER_TYPE_MAX = 0x7fff /* later versions may name types that are FOSTER_TYPE_OTHER now */
} foster_type;

/* Gives the type of any value. */
FOSTER_API foster_status foster_type_of(foster_ref object, foster_type *out);

/* Gives the text of any value, as `write` prints it. */
FOSTER_API foster_status foster_to_text(foster_ref object, char **out);

/* Any value reads as a boolean: 0 for #f, and 1 for all others. */
FOSTER_API foster_status foster_from_boolean(int truth, foster_ref *out);
FOSTER_API foster_status foster_to_boolean(foster_ref object, int *out);

FOSTER_API foster_status foster_from_integer(int64_t number, foster_ref *out);
FOSTER_API foster_status foster_to_integer(foster_ref object, int64_t *out);

/* Any real number reads as the nearest double. */
FOSTER_API foster_status foster_from_double(double number, foster_ref *out);
FOSTER_API foster_status foster_to_double(foster_ref object, double *out);

/* Characters, as Unicode scalar values. Any other number is FOSTER_INVALID_ARGUMENT. */
FOSTER_API foster_status foster_from_character(uint32_t scalar, foster_ref *out);
FOSTER_API foster_status foster_to_character(foster_ref object, uint32_t *out);

/* Text that is not UTF-8 is FOSTER_INVALID_ARGUMENT. Reading a string that contains a NUL is
 * FOSTER_WRONG_TYPE. */
FOSTER_API foster_status foster_from_string(const char *text, foster_ref *out);
FOSTER_API foster_status foster_to_string(foster_ref object, char **out);

/* Strings with a size in bytes, so that they may contain NULs. The copy has one more NUL after
 * `size` bytes. */
FOSTER_API foster_status foster_from_utf8(const char *text, size_t size, foster_ref *out);
FOSTER_API foster_status foster_to_utf8(foster_ref object, char **out, size_t *size);

/* Symbols, by their names. */
FOSTER_API foster_status foster_from_symbol(const char *name, foster_ref *out);
FOSTER_API foster_status foster_to_symbol(foster_ref object, char **out);

FOSTER_API foster_status foster_from_bytevector(const void *bytes, size_t size, foster_ref *out);
FOSTER_API foster_status foster_to_bytevector(foster_ref object, unsigned char **out, size_t *size);

/* Each gives a bytevector's own bytes, with no copy; do not free them. The pointer is valid on any
 * thread while the host has a live reference to the bytevector, since objects never move. It is
 * never NULL, even for no bytes. Each side sees what the other writes, and nothing locks the bytes.
 *
 * A literal, such as #u8(1 2), must not change. So the second function refuses one, with
 * FOSTER_WRONG_TYPE. */
FOSTER_API foster_status foster_borrow_bytes(foster_ref object, const unsigned char **out,
                                             size_t *size);
FOSTER_API foster_status foster_borrow_mutable_bytes(foster_ref object, unsigned char **out,
                                                     size_t *size);

/* Reading gives an array of new references, followed by FOSTER_NONE. Release each reference, and
 * give the array to foster_free. */
FOSTER_API foster_status foster_from_list(const foster_ref *items, size_t count, foster_ref *out);
FOSTER_API foster_status foster_to_list(foster_ref object, foster_ref **out, size_t *count);
FOSTER_API foster_status foster_from_vector(const foster_ref *items, size_t count, foster_ref *out);
FOSTER_API foster_status foster_to_vector(foster_ref object, foster_ref **out, size_t *count);

/* Wraps a host's pointer in an object that Scheme can pass around but not look into.
 *
 * `finalize` may be NULL. Otherwise it is called once with the pointer: on Foster's finalizer
 * thread after the object has become garbage, or else by the last foster_shutdown once Foster has
 * stopped. It is not called if that shutdown times out, or if wrapping fails. */
FOSTER_API foster_status foster_from_pointer(void *pointer, const char *tag,
                                             void (*finalize)(void *pointer), foster_ref *out);

/* Gives the pointer back, if `tag` is the same text that it was wrapped with. The pointer is not
 * finalized while the reference lives. But a finalizer in Scheme can bring back an object that was
 * garbage, and once that has been finalized this call is FOSTER_STALE. */
FOSTER_API foster_status foster_to_pointer(foster_ref object, const char *tag, void **out);

/* ---- Pairs, records and hash tables ----
 *
 * These calls work on the object itself, so Scheme sees each change. An object of another type is
 * FOSTER_WRONG_TYPE. */

/* The last four take any pair, whether or not it begins a proper list. */
FOSTER_API foster_status foster_cons(foster_ref first, foster_ref rest, foster_ref *out);
FOSTER_API foster_status foster_car(foster_ref object, foster_ref *out);
FOSTER_API foster_status foster_cdr(foster_ref object, foster_ref *out);
FOSTER_API foster_status foster_set_car(foster_ref object, foster_ref item);
FOSTER_API foster_status foster_set_cdr(foster_ref object, foster_ref item);

/* `field` is the field's name in define-record-type, and not its accessor's. FOSTER_NOT_FOUND if
 * the record has no such field. A field can be set even if its type declares no modifier, so set
 * only the fields of types that you know. To make a record, call its constructor. */
FOSTER_API foster_status foster_record_get(foster_ref object, const char *field, foster_ref *out);
FOSTER_API foster_status foster_record_set(foster_ref object, const char *field, foster_ref item);

/* Makes an empty table of (srfi 69), as make-hash-table does. `equivalence` is a procedure, or
 * FOSTER_NONE for equal?. `hash` is a procedure that agrees with it, or FOSTER_NONE for the
 * default; it can be given only with an `equivalence`.
 *
 * The calls below take any table of (srfi 69), and any number of threads may share one. Finding a
 * key may call the table's own procedures, and then can fail as foster_call can. */
FOSTER_API foster_status foster_make_table(foster_ref equivalence, foster_ref hash,
                                           foster_ref *out);

/* Gives the key's value, or FOSTER_NOT_FOUND. */
FOSTER_API foster_status foster_table_get(foster_ref table, foster_ref key, foster_ref *out);

/* Adds the key, or replaces its value. */
FOSTER_API foster_status foster_table_set(foster_ref table, foster_ref key, foster_ref item);

/* Removes the key. It is not a failure if the table lacks it. */
FOSTER_API foster_status foster_table_delete(foster_ref table, foster_ref key);

/* Gives the number of keys. */
FOSTER_API foster_status foster_table_count(foster_ref table, size_t *out);

/* Gives the table's `count` entries, in no particular order, as an array like foster_to_list's. It
 * has two references for each entry: the key at index 2 * i, and its value next. Later changes to
 * the table do not affect the array. `count` may be NULL. */
FOSTER_API foster_status foster_table_entries(foster_ref table, foster_ref **out, size_t *count);

/* ---- The host's types ----
 *
 * A type is told from others by the address of its struct. So Foster does not copy the struct, and
 * it must last until the last shutdown, as a static one does.
 *
 * Its functions run as a host procedure does: on whichever thread prints, compares or hashes, in a
 * scope of their own. They may block, and may call Foster, but cannot raise. None is called for an
 * object that has been finalized. */

typedef struct {
    size_t size;      /* sizeof(foster_host_type) */
    const char *name; /* required; an object prints as #<NAME>, or as #<NAME TEXT> */

    /* Writes an object's TEXT as snprintf would, and returns what snprintf would. If the text did
     * not fit, it is called once more, with enough room. A result of zero or less means no text.
     * Error messages use it too. */
    int (*print)(void *pointer, char *buffer, size_t size);

    /* Two objects of the type are equal? if they wrap the same pointer, or else if `equal` returns
     * nonzero. `hash` must return the same number for such objects. Give both, or neither. */
    int (*equal)(void *a, void *b);
    uint64_t (*hash)(void *pointer);
} foster_host_type;

/* Like foster_from_pointer and foster_to_pointer, with a type in place of the tag. Each wrapping
 * makes a new object, with its own `finalize`: two objects of one pointer are equal?, but not eq?.
 * A type that lacks its name, or has only one of `equal` and `hash`, is FOSTER_INVALID_ARGUMENT. */
FOSTER_API foster_status foster_from_host_object(void *pointer, const foster_host_type *type,
                                                 void (*finalize)(void *pointer), foster_ref *out);
FOSTER_API foster_status foster_to_host_object(foster_ref object, const foster_host_type *type,
                                               void **out);

/* Gives 1 for an object of the type, and 0 for any other value. */
FOSTER_API foster_status foster_is_host_object(foster_ref object, const foster_host_type *type,
                                               int *out);

/* Makes the same test as a host procedure, whose name is the type's followed by `?`. Unless
 * `environment` is FOSTER_NONE, it also defines that name there. */
FOSTER_API foster_status foster_host_predicate(const foster_host_type *type, foster_ref environment,
                                               foster_ref *out);

/* ---- C functions for Scheme to call ---- */

/* A host procedure: a C function that Scheme calls. It runs on the calling thread as ordinary host
 * code, so it may block, and may call Foster.
 *
 * It has a scope of its own, so `args` and the references that it makes are released when it
 * returns; foster_retain keeps one longer. `*result` starts as FOSTER_NONE, which returns an
 * unspecified value.
 *
 * Any status but FOSTER_OK raises in Scheme. To raise something in particular, return the status of
 * foster_error or foster_raise. To pass on the failure of another call, return that call's
 * status. */
typedef foster_status foster_procedure(const foster_ref *args, size_t count, foster_ref *result,
                                       void *data);

/* Defines a variable as a host procedure that takes from `minimum` to `maximum` arguments, where
 * SIZE_MAX is any number. `data` stays the host's, and must last until the last shutdown. */
FOSTER_API foster_status foster_define_procedure(foster_ref environment, const char *name,
                                                 size_t minimum, size_t maximum,
                                                 foster_procedure *function, void *data);

typedef struct {
    size_t size; /* sizeof(foster_procedure_options) */

    /* What errors and traces call the procedure. Without one, it takes the name of its first
     * export. */
    const char *name;

    /* Defines `name` here too, as foster_define_procedure does. */
    foster_ref environment;

    /* Called once with `data`, and never while a call of the procedure is running: on Foster's
     * finalizer thread after the procedure has become garbage, or else by the last foster_shutdown
     * once Foster has stopped. It is not called if that shutdown times out, or if making the
     * procedure fails. Without it, `data` must last until the last shutdown. */
    void (*destroy)(void *data);
} foster_procedure_options;

/* Makes a host procedure as a value: to export, to pass or to return. `options` may be NULL. An
 * image can find the procedure again only if it is exported, or has an `environment`. */
FOSTER_API foster_status foster_from_procedure(size_t minimum, size_t maximum,
                                               foster_procedure *function, void *data,
                                               const foster_procedure_options *options,
                                               foster_ref *out);

/* Makes a `*result` with which a host procedure returns `count` values, as Scheme's `values` does.
 * It is of no other use. `items` may be NULL if `count` is zero. */
FOSTER_API foster_status foster_from_values(const foster_ref *items, size_t count, foster_ref *out);

/* Each records a failure, the one that Scheme's `error` or `raise` would raise, and returns
 * FOSTER_RAISED. The failure is raised in Scheme when the host procedure returns that status.
 * `irritants` may be NULL if `count` is zero. */
FOSTER_API foster_status foster_error(const char *message, const foster_ref *irritants,
                                      size_t count);
FOSTER_API foster_status foster_raise(foster_ref object);

/* Each lets (foster ffi) find a C function or variable by name, until the last shutdown. A
 * registered name takes precedence over one that the process exports. Registering is needed for a
 * `static` function, and in a statically linked host. */
FOSTER_API foster_status foster_register_function(const char *name, foster_fn function);
FOSTER_API foster_status foster_register_variable(const char *name, void *address);

/* ---- Traces, dumps and profiles ----
 *
 * A trace is a list of frames, innermost first, and NULL if it has none. One foster_free of its
 * first frame frees it all. Later versions may add fields at the end of these structs. */

typedef enum {
    FOSTER_FRAME_SCHEME,
    FOSTER_FRAME_INLINED,  /* a local procedure that was inlined into the next frame */
    FOSTER_FRAME_BUILT_IN, /* such as `map`; it has no source position */
    FOSTER_FRAME_C,
    FOSTER_FRAME_REPEAT,  /* the `period` frames before it come `count` more times */
    FOSTER_FRAME_OMITTED, /* `count` frames are left out; 0 if they were not counted */
    FOSTER_FRAME_MAX = 0x7fff
} foster_frame_kind;

typedef struct foster_frame {
    const struct foster_frame *next; /* its caller, or NULL */
    foster_frame_kind kind;
    const char *text;      /* one line, as in "inner at oops.scm:3:8" or "qsort in libc.so.6" */
    const char *name;      /* the procedure's or the function's, or "" */
    const char *file;      /* the source's name, or the path of a C function's module; or "" */
    unsigned line, column; /* from 1; both 0 if the place is not known */
    uintptr_t offset;      /* for a C frame, the offset of its code in its module */
    size_t count, period;
} foster_frame;

/* Gives the trace of where this thread's latest call or callback raised, whatever it raised.
 * FOSTER_NOT_FOUND if it succeeded, or failed with nothing raised. */
FOSTER_API foster_status foster_last_trace(foster_frame **out);

/* Gives the trace of where a condition was first raised. */
FOSTER_API foster_status foster_condition_trace(foster_ref object, foster_frame **out);

/* Gives the calling thread's frames. In a host procedure, they say which Scheme code called it. */
FOSTER_API foster_status foster_current_trace(foster_frame **out);

/* Turns the tracing of faults on or off. While it is on, a SIGSEGV, SIGBUS, SIGFPE or SIGILL on a
 * thread with a call or a callback under way prints that thread's trace on stderr. Traced or not,
 * the signal then goes to the handler that it had before this call. The setting lasts through a
 * shutdown. FOSTER_SYSTEM_ERROR on a system without POSIX signals.
 *
 * An overflow of the C stack is traced only on a thread that has a sigaltstack. The first thread
 * that calls this function is given one. */
FOSTER_API foster_status foster_trace_faults(int wanted);

typedef struct foster_thread_report {
    const struct foster_thread_report *next;
    uint64_t thread; /* as from foster_current_thread */
    uint64_t os_id;
    const char *name;    /* the system's, or "" */
    int adopted;         /* zero if Scheme code started it */
    const char *state;   /* "running", "waiting", "in-c" or "idle" */
    foster_stack stack;  /* both NULL if the system would not say */
    size_t c_stack_used; /* in bytes, down to its innermost entry or foreign call */
    size_t scheme_stack_used;
    const char *wait; /* as in "locking #<mutex a>", or "" */
    uint64_t holder;  /* the thread that owns that mutex or is being joined, or 0 */
    int deadlocked;   /* following `holder` leads back to this thread */
    const foster_frame *trace;
} foster_thread_report;

/* Gives a report on each thread that has entered Scheme, oldest first. One foster_free of the first
 * report frees them all. Threads that are running Scheme stop for a moment; those in C or in a wait
 * are not disturbed. */
FOSTER_API foster_status foster_thread_reports(foster_thread_report **out);

/* Gives the reports of foster_thread_reports as text. */
FOSTER_API foster_status foster_dump_threads(char **out);

/* Makes signal `number` print the text of foster_dump_threads on stderr, from a thread of Foster's.
 * A later call, with another signal or with zero for none, restores the first signal's old handler.
 * A shutdown does not restore it. The child of a fork must call this again. FOSTER_INVALID_ARGUMENT
 * for a signal that cannot be caught, that reports a fault, or that bdwgc uses. */
FOSTER_API foster_status foster_dump_on_signal(int number);

/* Starts the profiler, which samples all threads `rate` times a second. The rate is at most 10000,
 * and zero means 1000. The profiler uses no signal. FOSTER_CONFLICT if it is running already. The
 * last shutdown discards a profile. */
FOSTER_API foster_status foster_profile_start(unsigned rate);

/* Stops the profiler, and gives two texts: a table of procedures, and folded stacks for flame-graph
 * tools. Either pointer may be NULL. FOSTER_CONFLICT if the profiler is not running. */
FOSTER_API foster_status foster_profile_stop(char **table, char **folded);

/* ---- Counters ---- */

/* Counts for the whole process, since it first called foster_init. foster_threads_get_statistics
 * has others: adoptions, collections, pauses and times to safepoint. */
typedef struct {
    size_t size;         /* sizeof(foster_counters), set by the caller */
    uint64_t entries;    /* from C into Scheme: callbacks and calls of this API, this one too */
    uint64_t trace_time; /* nanoseconds spent on backtraces, thread dumps and the profiler */
} foster_counters;

/* Fills in the counters; set `out->size` first. Threads that are running Scheme stop for a
 * moment. */
FOSTER_API foster_status foster_get_counters(foster_counters *out);

/* ---- Images ----
 *
 * An image contains the libraries, FOSTER_GLOBAL and all that they reach. It loads on any machine
 * and in any later version. It is code: load only what you would run. */

/* Runs the save hooks, and saves an image, replacing the file in one step. Other threads' Scheme
 * code pauses while the snapshot is taken. `starter` is the image's main procedure, which takes no
 * arguments, or FOSTER_NONE. A file that cannot be written is FOSTER_SYSTEM_ERROR. */
FOSTER_API foster_status foster_save_image(const char *path, foster_ref starter);

/* Each adds an image's libraries and definitions to the running Foster, and runs its load hooks. An
 * image that is refused adds nothing, and is FOSTER_NOT_AN_IMAGE, FOSTER_TRUNCATED_IMAGE,
 * FOSTER_DAMAGED_IMAGE or FOSTER_NEWER_IMAGE. A file that cannot be read is FOSTER_SYSTEM_ERROR.
 *
 * Host procedures and the host's exports are bound by name, whether they are defined before the
 * load or after it. An image never stores an export's value. One that defines a library which this
 * host provides is refused, with FOSTER_RAISED. */
FOSTER_API foster_status foster_load_image(const char *path);
FOSTER_API foster_status foster_load_image_bytes(const void *bytes, size_t size);

/* Checks an image's header and checksum, with the statuses of foster_load_image_bytes. It needs no
 * running Foster. */
FOSTER_API foster_status foster_check_image(const void *bytes, size_t size);

/* Gives the main procedure of the latest image that named one, or FOSTER_NOT_FOUND. */
FOSTER_API foster_status foster_image_main(foster_ref *out);

/* ---- The live host ----
 *
 * An nREPL server lets an editor, or `foster --connect`, evaluate code in the running process. It
 * has threads of its own, and runs until the last shutdown, which removes its socket or port file.
 * The child of a fork has no server. If the system refuses an operation, the status is
 * FOSTER_SYSTEM_ERROR. */

/* Starts a server at a Unix socket that only this user may open. If the path is a socket on which
 * nothing listens, that socket is replaced. Any other file is left alone, and the call fails. */
FOSTER_API foster_status foster_serve_nrepl(const char *path);

/* Starts a server at a TCP port of 127.0.0.1, for this user alone. It fails where the system will
 * not say who a client is, unless FOSTER_OPTIONS has nrepl-any-user. Port zero means any free one.
 * The port's number is written to .nrepl-port in the working directory, and to `chosen` unless that
 * is NULL. */
FOSTER_API foster_status foster_serve_nrepl_tcp(unsigned port, unsigned *chosen);

/* Runs, on the calling thread, the clients' evaluations that are waiting for the host's own thread.
 * It never waits for more. Their errors go to their clients, and do not make this call fail. */
FOSTER_API foster_status foster_poll(void);

/* The wake hook is called on one of the server's threads when an evaluation has begun to wait for
 * foster_poll. The hook must make the host's loop call foster_poll soon, as uv_async_send would.
 * While the hook is set, clients' evaluations wait for foster_poll unless they ask not to. The
 * rules under "Hooks" below apply to it. */
typedef void foster_wake_hook(void *data);
FOSTER_API foster_status foster_set_wake_hook(foster_wake_hook *function, void *data);

/* ---- Hooks ----
 *
 * A hook is for the whole process. It may be set before foster_init, and outlasts a shutdown;
 * NULL restores the default. It may run on many threads at once, and a call that has begun may
 * still be running after it is replaced. <foster/threads.h> has the hooks for log lines, for
 * collections, and for threads that come and go. */

/* The failure hook is called for each failed callback, on the thread where it failed, before the
 * fallback is returned. It may call Foster, foster_last_condition included. `message` lasts until
 * the hook returns. The default prints the message and the trace on stderr. */
typedef void foster_failure_hook(foster_status status, const char *message, void *data);
FOSTER_API foster_status foster_set_failure_hook(foster_failure_hook *function, void *data);

typedef enum { FOSTER_STDOUT = 1, FOSTER_STDERR = 2 } foster_stream;

/* The output hook receives what Scheme writes to its standard output and error ports. `bytes` has
 * no final NUL, and lasts until the hook returns. The hook runs as a host procedure does, and any
 * status but FOSTER_OK raises in the code that wrote. */
typedef foster_status foster_output_hook(foster_stream stream, const char *bytes, size_t size,
                                         void *data);
FOSTER_API foster_status foster_set_output_hook(foster_output_hook *function, void *data);

/* ---- Sandboxes ----
 *
 * A sandbox is an environment for code that the host does not trust. It has limits on its memory
 * and its time, and standard ports of its own. sandboxes.md says exactly what it promises. */

typedef struct {
    size_t size; /* sizeof(foster_sandbox_options) */

    /* Import sets, as for foster_environment. NULL is all of R7RS-small that reaches nothing
     * outside the sandbox. A built-in library that reaches everything is refused. */
    const char *imports;

    size_t max_memory; /* the bytes that it may keep, stacks included; by default 64 MiB */
    long timeout_ms;   /* for each call into it; by default 5000, and negative for no limit */
} foster_sandbox_options;

/* Makes a sandbox. `options` may be NULL. A call that passes one of its limits fails with
 * FOSTER_OUT_OF_MEMORY, FOSTER_STACK_OVERFLOW or FOSTER_TIMED_OUT, and the sandbox stays usable.
 *
 * Releasing this reference, and any that foster_retain made from it, ends the sandbox's threads.
 * Running calls finish. Its memory is freed once its callbacks, and the references to its
 * procedures, have been released too. */
FOSTER_API foster_status foster_sandbox(const foster_sandbox_options *options,
                                        foster_ref *environment);

/* Measures the bytes that a sandbox keeps now, which takes time in proportion to them. */
FOSTER_API foster_status foster_sandbox_memory(foster_ref environment, size_t *out);

/* Gives what a sandbox writes to its standard output and error ports to a function, which runs as
 * the output hook does. NULL restores the default, which is to write where other code's output
 * goes. `data` must last as long as the sandbox can be called. This and the next call also open
 * a port again, if the sandbox has closed it. */
FOSTER_API foster_status foster_sandbox_set_output(foster_ref environment,
                                                   foster_output_hook *function, void *data);

/* Replaces what is left to read on a sandbox's standard input port, which is empty at first. */
FOSTER_API foster_status foster_sandbox_set_input(foster_ref environment, const void *bytes,
                                                  size_t size);

#ifdef __cplusplus
}
#endif

#endif
