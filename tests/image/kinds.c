/* Every kind of object comes back: from an image that is saved now, and from the one of each
 * version that was saved on x86-64, whichever machine and release this is. */
#include "tests/image/support.h"

#include "runtime/image/format.h"

typedef struct {
    int number;
    const char *world, *claims, *image;
    bool has_main;
    const char *probe, *lack; /* what must work to save its world; what it means if that fails */
    int codes[7][2];          /* the ranges that it added */
} version;

#define FILES_IN(folder) folder "/world.scm", folder "/claims.scm", folder "/world.image"

static const version versions[] = {
    {1,
     FILES_IN("tests/image/version-1"),
     true,
     "(c-library \"m\")",
     "no shared library can be opened",
     {{1, 21}, {24, 30}, {32, 49}, {56, 62}, {64, 67}, {72, 77}}},
    {2,
     FILES_IN("tests/image/version-2"),
     false,
     "(define-c (header \"stddef.h\"))",
     "no C compiler can be run",
     {{31, 31}, {63, 63}, {78, 83}, {88, 94}}},
};

static char subject[64];

static foster_status report(const foster_ref *args, size_t count, foster_ref *result, void *data) {
    (void)count, (void)result, (void)data;
    char *texts[3];
    for (int i = 0; i < 3; i++) {
        must(foster_to_string(args[i], &texts[i]));
    }
    tap_string(texts[1], texts[2], "%s: %s", subject, texts[0]);
    for (int i = 0; i < 3; i++) {
        foster_free(texts[i]);
    }
    return FOSTER_OK;
}

static long twice(long number) {
    return 2 * number;
}

static long apply(long (*function)(long), long number) {
    return function(number);
}

static void offer_host(void) {
    must(foster_define_procedure(FOSTER_GLOBAL, "host-add", 2, 2, add_integers, NULL));
    must(foster_register_function("host_twice", (foster_fn)twice));
    must(foster_register_function("host_apply", (foster_fn)apply));
}

static void start_from(const char *path) {
    must(foster_init(&(foster_options){.size = sizeof(foster_options), .image_path = path}));
}

static void check_main(void) {
    foster_ref starter, result;
    char *text;
    must(foster_image_main(&starter));
    must(foster_call(starter, NULL, 0, &result));
    must(foster_to_text(result, &text));
    tap_string(text, "(main 3)", "%s: its main procedure", subject);
    foster_free(text);
    foster_eval("(misplaced)", NULL);
    tap_contains(foster_last_message(), "version-1/world.scm:", "%s: an error has its place",
                 subject);
}

static void check_claims(const version *about, const char *how, const char *path) {
    snprintf(subject, sizeof subject, "version %d, %s", about->number, how);
    start_from(path);
    offer_host();
    must(foster_define_procedure(FOSTER_GLOBAL, "report", 3, 3, report, NULL));
    must(foster_load(FOSTER_GLOBAL, "tests/image/programs/claim.scm", NULL));
    must(foster_load(FOSTER_GLOBAL, about->claims, NULL));
    if (about->has_main) {
        check_main();
    }
    must(foster_shutdown(-1));
}

static void save_with_main(const version *about, const char *path) {
    foster_ref starter = FOSTER_NONE;
    if (about->has_main) {
        must(foster_lookup(FOSTER_GLOBAL, "main", &starter));
    }
    must(foster_save_image(path, starter));
}

static void save_again(const version *about, const char *path) {
    start_from(about->image);
    must(foster_eval("(define events '())", NULL));
    save_with_main(about, path);
    must(foster_shutdown(-1));
}

static bool save_world(const version *about, const char *path) {
    must(foster_init(NULL));
    offer_host();
    must(foster_eval("(import (foster ffi))", NULL));
    const bool can = foster_eval(about->probe, NULL) == FOSTER_OK;
    if (can) {
        must(foster_load(FOSTER_GLOBAL, about->world, NULL));
        save_with_main(about, path);
    }
    must(foster_shutdown(-1));
    return can;
}

static uint64_t take_number(const uint8_t **at) {
    uint64_t number = 0;
    for (int shift = 0; shift == 0 || (*at)[-1] >= 0x80; shift += 7) {
        number |= (uint64_t)(*(*at)++ & 0x7f) << shift;
    }
    return number;
}

/* It reads the objects as doc/image-format.md says, with nothing of the loader's. */
static void check_codes(const version *about) {
    /* Only code at top level has a definition, and only the boot image has that. */
    bool used[CODE_LITERAL] = {[CODE_DEFINE] = true};
    const contents image = read_whole(about->image);
    const uint8_t *at = image.bytes + 32;
    for (uint64_t left = load_little_endian(image.bytes + 12, 4); left > 0; left--) {
        const int code = *at++ % CODE_LITERAL;
        const uint64_t count = code == CODE_PAIR ? 2 : take_number(&at);
        const bool is_bytes =
            (code >= CODE_STRING && code <= CODE_INTEGER) || code == CODE_BUILTIN_LIBRARY;
        used[code] = true;
        for (uint64_t i = 0; i < count; i++) {
            at += is_bytes ? 1 : 0;
            if (!is_bytes && take_number(&at) == 4 * OTHER_FLONUM + PART_OTHER) {
                at += 8;
            }
        }
    }
    tap_ok(at == image.bytes + image.size, "%s is laid out as the manual says", about->image);
    int unused = 0;
    for (size_t i = 0; about->codes[i][0] != 0; i++) {
        for (int code = about->codes[i][0]; code <= about->codes[i][1]; code++) {
            unused = used[code] ? unused : code;
        }
    }
    tap_int(unused, 0, "%s has every code that its version added", about->image);
    free(image.bytes);
}

static void check_version(const version *about) {
    if (save_world(about, temporary("fresh.image"))) {
        check_claims(about, "saved now", temporary("fresh.image"));
    } else {
        tap_skip("saved now", about->lack);
    }
    check_claims(about, "as it was kept", about->image);
    save_again(about, temporary("again.image"));
    check_claims(about, "saved again", temporary("again.image"));
    check_codes(about);
}

/* The sizes are of a short, of three, of a long long, and of six shorts. */
static void check_refusals(const char *how, const char *path) {
    start_from(path);
    tap_ok(integer_of("(if (equal? (cons (c-sizeof flags-type) (sizes)) '(6 2 6 8 12)) 1 0)"),
           "what version 1 refused to declare does not replace what it did declare, %s", how);
    must(foster_save_image(temporary("again.image"), FOSTER_NONE));
    must(foster_shutdown(-1));
}

int main(void) {
    for (size_t i = 0; i < sizeof versions / sizeof *versions; i++) {
        check_version(&versions[i]);
    }
    check_refusals("as it was kept", "tests/image/version-1/refusals.image");
    check_refusals("saved again", temporary("again.image"));
    return tap_done();
}
