/* For real headers, Foster reads every declaration, and the C compiler agrees with it on each
 * type's size, alignment and offsets, and on each constant. The test writes a C program that checks
 * those.
 */
/* internal */
/* posix: C compiler that a program under Wine can run */
#include "tests/support/tap.h"

#include "ffi/data/bit-field.h"
#include "ffi/types/scope.h"
#include "runtime/number/number.h"
#include "runtime/value/c-text.h"
#include "runtime/value/pair.h"
#include "runtime/value/table.h"
#include "runtime/value/vector.h"
#include "runtime/vm/boundary/host-to-scheme.h"

#include <foster/foster.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *header, *package;
    int fewest_checks;
} subject;

/* Some of musl's headers declare less. */
#ifdef __GLIBC__
#define BY_LIBC(glibc, other) (glibc)
#else
#define BY_LIBC(glibc, other) (other)
#endif

static const subject subjects[] = {
    {"sys/epoll.h", NULL, 200},
    {"sys/stat.h", NULL, BY_LIBC(200, 70)},
    {"signal.h", NULL, BY_LIBC(400, 250)},
    {"netinet/ip.h", NULL, 500},
    {"math.h", NULL, BY_LIBC(50, 40)},
    {"pthread.h", NULL, BY_LIBC(200, 150)},
    {"zlib.h", "zlib", 500},
    {"sqlite3.h", "sqlite3", 600},
    {"uv.h", "libuv", 2000},
    {"curl/curl.h", "libcurl", 2000},
    {"microhttpd.h", "libmicrohttpd", 1000},
    {"libxml/parser.h", "libxml-2.0", 2000},
    {"SDL.h", "sdl2", 3000},
};

typedef struct {
    context *cx;
    FILE *out;
    int checks;
    const char *unread; /* a declaration that the parser refused */
} writer;

#define CHECK(self, format, ...) \
    ((self)->checks++, fprintf((self)->out, "CHECK(" format ");\n", __VA_ARGS__))

static void check_text(writer *self, const char *name, value text) {
    const value bytes = is_string(text) ? utf8_bytevector(self->cx, as_string(text)->characters,
                                                          as_string(text)->length)
                                        : text;
    fprintf(self->out, "{ static const unsigned char wanted[] = {");
    for (size_t i = 0; i < as_bytevector(bytes)->length; i++) {
        fprintf(self->out, "%d, ", as_bytevector(bytes)->bytes[i]);
    }
    fprintf(self->out, "0};\n");
    CHECK(self, "__builtin_memcmp(%s, wanted, sizeof wanted) == 0", name);
    fprintf(self->out, "}\n");
}

static void check_constant(writer *self, const char *name, value v) {
    int64_t negative;
    uint64_t natural;
    if (is_string(v) || is_bytevector(v)) {
        check_text(self, name, v);
    } else if (is_flonum(v) && !isfinite(flonum_of(v))) {
        CHECK(self, "__builtin_%s(%s)", isnan(flonum_of(v)) ? "isnan" : "isinf", name);
    } else if (is_flonum(v)) {
        CHECK(self, "({ volatile double real = %s; real == (double)%a; })", name, flonum_of(v));
    } else if (!is_number(v)) {
        CHECK(self, "(void *)(%s) == (void *)%" PRIuPTR "ul", name,
              is_true(v) ? (uintptr_t)as_c_pointer(v)->address : 0);
    } else if (integer_to_uint64(v, &natural)) {
        CHECK(self, "(%s) >= 0 && (%s) == %" PRIu64 "ull", name, name, natural);
    } else if (integer_to_int64(v, &negative)) {
        CHECK(self, "(%s) < 0 && (%s) + 1 == %" PRId64 "ll", name, name, negative + 1);
    }
}

/* Only the field's own bits may be set by storing all ones in it. */
static void check_bit_field(writer *self, const char *type, const char *path,
                            const c_member *member, size_t offset) {
    uint8_t bytes[sizeof(uint64_t) + 1] = {0};
    c_store_bit_field(member->type, bytes, UINT64_MAX);
    fprintf(self->out,
            "{ static union { %s whole; unsigned char bytes[sizeof(%s)]; } u; u.whole.%s = -1;\n",
            type, type, path);
    for (size_t i = 0; i < member->type->size; i++) {
        CHECK(self, "u.bytes[%zu] == %d", offset + i, bytes[i]);
    }
    fprintf(self->out, "}\n");
}

static void check_members(writer *self, const char *type, const char *path, const c_layout *layout,
                          size_t base) {
    for (const c_member *member = layout->members; member < layout->members + layout->count;
         member++) {
        const size_t offset = base + member->offset;
        if (!is_true(member->name)) {
            check_members(self, type, path, c_layout_of(member->type), offset);
            continue;
        }
        const char *name = c_name_text(self->cx, member->name);
        const char *longer = c_phrase(self->cx, "%s%s", path, name);
        fprintf(self->out, "#undef %s\n", name);
        if (member->type->form == C_BIT_FIELD) {
            check_bit_field(self, type, longer, member, offset);
        } else {
            CHECK(self, "__builtin_offsetof(%s, %s) == %zu", type, longer, offset);
        }
        if (member->type->anonymous) {
            check_members(self, type, c_phrase(self->cx, "%s.", longer), c_layout_of(member->type),
                          offset);
        }
    }
}

/* An untagged struct is checked under the name of its typedef. */
static void check_type(writer *self, const char *name, const c_type *type) {
    if (c_size(type) == 0 || strchr("+|", name[0]) != NULL) {
        return;
    }
    CHECK(self, "sizeof(%s) == %zu", name, c_size(type));
    CHECK(self, "__builtin_offsetof(struct { char c; %s x; }, x) == %zu", name, c_alignment(type));
    if (c_layout_of(type) != NULL) {
        check_members(self, name, "", c_layout_of(type), 0);
    }
}

static void check_kind(writer *self, const c_scope *header, c_declaration_kind kind) {
    for (entry_walk each = walk_entries(header->tables.names); next_entry(self->cx, &each);) {
        const c_declaration *declared = object_of(each.item);
        const char *name = c_name_text(self->cx, declared->name);
        if (declared->problem != NULL && strncmp(declared->problem, "is ", 3) != 0) {
            self->unread = c_phrase(self->cx, "%s %s", name, declared->problem);
        } else if (declared->kind == kind && kind == DECLARED_TYPE) {
            check_type(self, name, declared->type);
        } else if (declared->kind == kind && declared->problem == NULL) {
            check_constant(self, name, declared->meaning);
        }
    }
}

/* Constants come first, since the checks of members undefine macros. */
__attribute__((noinline)) static void write_program(context *cx, const subject *about,
                                                    const char *path) {
    const c_scope *header = object_of(car(car(global_c_scope(cx)->includes)));
    writer self = {cx, fopen(path, "w"), 0, ""};
    fprintf(self.out,
            "#include <%s>\nint puts(const char *);\n"
            "#define CHECK(...) ((__VA_ARGS__) || (wrong = puts(#__VA_ARGS__) | 1))\n"
            "int main(void) { int wrong = 0;\n",
            about->header);
    check_kind(&self, header, DECLARED_CONSTANT);
    check_kind(&self, header, DECLARED_TYPE);
    fprintf(self.out, "return wrong != 0; }\n");
    fclose(self.out);
    tap_string(self.unread, "", "%s: every declaration is read", about->header);
    tap_ok(self.checks >= about->fewest_checks, "%s: there are %d things to check", about->header,
           self.checks);
}

static bool shell_succeeds(const char *command) {
    fflush(stdout);
    return system(command) == 0; /* NOLINT(cert-env33-c): CC is a command with its arguments. */
}

static void check_subject(const subject *about) {
    setenv("PACKAGE", about->package != NULL ? about->package : "", 1);
    if (about->package != NULL && !shell_succeeds("$PKG_CONFIG --exists $PACKAGE")) {
        tap_skip(about->header, "its package is missing");
        return;
    }
    char text[4096];
    snprintf(text, sizeof text, "(import (foster ffi)) (define-c (only) (header \"%s\") %s%s%s)",
             about->header, about->package != NULL ? "(pkg-config \"" : "",
             about->package != NULL ? about->package : "", about->package != NULL ? "\")" : "");
    context *cx = NULL;
    if (foster_eval(text, NULL) != FOSTER_OK ||
        host_enter(&cx, __builtin_frame_address(0), ENTRY_CALL) != FOSTER_OK) {
        tap_string(foster_last_message(), "", "%s can be bound", about->header);
        return;
    }
    snprintf(text, sizeof text, "%s/checks.c", getenv("TEST_TMPDIR"));
    write_program(cx, about, text);
    host_leave(cx);
    tap_ok(shell_succeeds("cd \"$TEST_TMPDIR\" && $CC -w ${PACKAGE:+$($PKG_CONFIG --cflags "
                          "$PACKAGE)} checks.c -o checks"
                          " && $TEST_WRAPPER ./checks >&2"),
           "%s: the compiler agrees on each", about->header);
}

int main(void) {
    tap_int(foster_init(NULL), FOSTER_OK, "Foster starts");
    for (size_t i = 0; i < sizeof subjects / sizeof *subjects; i++) {
        check_subject(&subjects[i]);
    }
    return tap_done();
}
