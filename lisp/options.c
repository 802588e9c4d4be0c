/* Reads and checks the options of foster_init, and the variable FOSTER_OPTIONS. */
#include "lisp/options.h"

#include "ffi/embed/sized.h"
#include "ffi/os/host.h"
#include "ffi/status/status.h"

#include <limits.h>
#include <string.h>

/* Each parser stores the value that the text gives, or is false. Text is absent, with a NULL start,
 * when the option has no "=". */
typedef bool option_parser(excerpt text, void *field);
static option_parser parse_size, parse_count, parse_switch, parse_path, parse_port, parse_stress,
    parse_verify, parse_native, parse_flag, parse_negated_flag;

#define A_SIZE "=SIZE", "a size in bytes, such as 500000, 64k, 64m or 2g"

/* Each option, with its field, its parser, the form of its value and what that is in words. */
#define OPTIONS(X)                                                                    \
    X("max-heap-size", max_heap_size, parse_size, A_SIZE)                             \
    X("max-stack-size", world.max_stack_size, parse_size, A_SIZE)                     \
    X("marker-threads", marker_threads, parse_count, "=NUMBER", "a whole number")     \
    X("share-collector", share_collector, parse_switch, "", "yes, no or no value")    \
    X("gc-stress", stress_frames, parse_stress, "[=FRAMES]",                          \
      "a number of frames up to 16, or no value")                                     \
    X("gc-verify", verify_mode, parse_verify, "[=trap]", "trap, yes, no or no value") \
    X("native", world.native, parse_native, "=no|always", "yes, no or always")        \
    X("optimise", world.skips_optimiser, parse_negated_flag, "=no", "yes or no")      \
    X("perf-map", world.writes_perf_map, parse_flag, "", "yes, no or no value")       \
    X("nrepl", nrepl_path, parse_path, "=SOCKET", "a socket's path")                  \
    X("nrepl-port", nrepl_port, parse_port, "=PORT", "a port from 0 to 65535")        \
    X("nrepl-any-user", nrepl_any_user, parse_switch, "", "yes, no or no value")      \
    X("library-path", library_paths[PATH_OF_FOSTER_OPTIONS], parse_path, "=FOLDERS",  \
      "a list of folders")

typedef struct {
    const char *name;
    size_t offset;
    option_parser *parse;
    const char *form, *wanted;
} option;

#define OPTION_ROW(name, field, parser, ...) {name, offsetof(settings, field), parser, __VA_ARGS__},
static const option known_options[] = {OPTIONS(OPTION_ROW)};

#define FIRST_OF(form, ...) form
#define OPTION_USAGE(name, field, parser, ...) ", " name FIRST_OF(__VA_ARGS__)
static const char usage_after_comma[] = OPTIONS(OPTION_USAGE);
static const char *const usage = &usage_after_comma[2];

static excerpt excerpt_of(const char *text) {
    return (excerpt){text, text != NULL ? strlen(text) : 0};
}

excerpt excerpt_split(excerpt *rest, char separator) {
    const char *found = rest->length > 0 ? memchr(rest->start, separator, rest->length) : NULL;
    const excerpt first = {rest->start,
                           found != NULL ? (size_t)(found - rest->start) : rest->length};
    *rest =
        found != NULL ? (excerpt){found + 1, rest->length - first.length - 1} : (excerpt){NULL, 0};
    return first;
}

/* <ctype.h> would follow the host's locale. */
static bool is_blank(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

static int folded(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static excerpt after(excerpt text, size_t count) {
    return (excerpt){text.start + count, text.length - count};
}

static excerpt trimmed(excerpt text) {
    while (text.length > 0 && is_blank(text.start[0])) {
        text = after(text, 1);
    }
    while (text.length > 0 && is_blank(text.start[text.length - 1])) {
        text.length--;
    }
    return text;
}

static bool spells(excerpt text, const char *word) {
    size_t i = 0;
    while (i < text.length && folded(text.start[i]) == word[i]) {
        i++;
    }
    return i == text.length && word[i] == '\0';
}

/* Takes one or more digits from the front. */
static bool take_number(excerpt *text, size_t *out) {
    const size_t length = text->length;
    *out = 0;
    while (text->length > 0 && text->start[0] >= '0' && text->start[0] <= '9') {
        if (__builtin_mul_overflow(*out, 10, out) ||
            __builtin_add_overflow(*out, text->start[0] - '0', out)) {
            return false;
        }
        *text = after(*text, 1);
    }
    return text->length < length;
}

static bool parse_size(excerpt text, void *field) {
    static const char units[] = "kmg";
    size_t number;
    if (!take_number(&text, &number)) {
        return false;
    }
    text = trimmed(text);
    if (text.length == 0) {
        *(size_t *)field = number;
        return true;
    }
    const char *unit = strchr(units, folded(text.start[0]));
    const excerpt ending = after(text, 1);
    return unit != NULL && (spells(ending, "") || spells(ending, "b") || spells(ending, "ib")) &&
           !__builtin_mul_overflow(number, (size_t)1024 << (10 * (unit - units)), (size_t *)field);
}

static bool parse_count(excerpt text, void *field) {
    return take_number(&text, field) && text.length == 0 && *(size_t *)field <= INT_MAX;
}

static bool parse_switch(excerpt text, void *field) {
    static const char *const words[] = {"0", "1", "no", "yes", "off", "on", "false", "true"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (spells(text, words[i])) {
            *(size_t *)field = i % 2;
            return true;
        }
    }
    *(size_t *)field = 1;
    return text.start == NULL;
}

static bool parse_flag(excerpt text, void *field) {
    size_t on = 0;
    const bool understood = parse_switch(text, &on);
    *(bool *)field = on != 0;
    return understood;
}

static bool parse_negated_flag(excerpt text, void *field) {
    const bool understood = parse_flag(text, field);
    *(bool *)field = !*(bool *)field;
    return understood;
}

static bool parse_native(excerpt text, void *field) {
    bool on = false;
    const bool understood = parse_flag(text, &on);
    const bool always = spells(text, "always");
    *(native_mode *)field = always ? NATIVE_ALWAYS : on ? NATIVE_WHEN_HOT : NATIVE_NEVER;
    return understood || always;
}

static bool parse_stress(excerpt text, void *field) {
    enum { USUAL_FRAMES = 4 };
    if (parse_count(text, field)) {
        return *(size_t *)field <= FOSTER_STRESS_MOST_FRAMES;
    }
    const bool understood = parse_switch(text, field);
    *(size_t *)field *= USUAL_FRAMES;
    return understood;
}

static bool parse_verify(excerpt text, void *field) {
    size_t on = 0;
    const bool understood = parse_switch(text, &on);
    const bool trap = spells(text, "trap");
    const foster_verify_mode mode = trap ? FOSTER_VERIFY_TRAP : FOSTER_VERIFY_LOG;
    *(size_t *)field = on != 0 ? mode : FOSTER_VERIFY_OFF;
    return understood || trap;
}

static bool parse_path(excerpt text, void *field) {
    *(excerpt *)field = text;
    return text.start != NULL;
}

static bool parse_port(excerpt text, void *field) {
    size_t number;
    const bool valid = parse_count(text, &number) && number <= UINT16_MAX;
    *(port_setting *)field = (port_setting){valid, (unsigned)number};
    return valid;
}

/* As a precision for printf. */
static int shown(excerpt text) {
    enum { LONGEST = 200 };
    return text.length < LONGEST ? (int)text.length : LONGEST;
}

static foster_status read_item(excerpt item, settings *out) {
    const excerpt name = trimmed(excerpt_split(&item, '='));
    const excerpt text = trimmed(item);
    for (size_t i = 0; i < COUNT_OF(known_options); i++) {
        const option *known = &known_options[i];
        if (!spells(name, known->name)) {
            continue;
        }
        if (known->parse(text, (char *)out + known->offset)) {
            return FOSTER_OK;
        }
        return status_fail(FOSTER_INVALID_ARGUMENT,
                           "FOSTER_OPTIONS: %s: expected %s, got \"%.*s\"; the options are %s",
                           known->name, known->wanted, shown(text),
                           text.start != NULL ? text.start : "", usage);
    }
    return status_fail(FOSTER_INVALID_ARGUMENT,
                       "FOSTER_OPTIONS: no option is named \"%.*s\"; the options are %s",
                       shown(name), name.start, usage);
}

static foster_status check_command_line(const foster_options *options) {
    bool whole = options->argc == 0 || (options->argc > 0 && options->argv != NULL);
    for (int i = 0; whole && i < options->argc; i++) {
        whole = options->argv[i] != NULL;
    }
    return whole ? FOSTER_OK
                 : status_fail(FOSTER_INVALID_ARGUMENT,
                               "foster_init: expected `argv` to hold `argc` strings, which is %d",
                               options->argc);
}

foster_status settings_gather(const foster_options *options, settings *out) {
    foster_options host;
    foster_status status = read_sized_options("foster_init", &host, sizeof host, options);
    if (status == FOSTER_OK) {
        status = check_command_line(&host);
    }
    if (status == FOSTER_OK && host.image_path != NULL && host.image != NULL) {
        status = status_fail(FOSTER_INVALID_ARGUMENT,
                             "foster_init: expected `image_path` or `image`, got both");
    }
    *out = (settings){
        .max_heap_size = host.max_heap_size,
        .world = {.max_stack_size = host.max_stack_size},
        .marker_threads = host.marker_threads,
        .share_collector = host.share_collector != 0,
        .library_paths = {[PATH_OF_HOST] = excerpt_of(host.library_path),
                          [PATH_OF_FOSTER_PATH] = excerpt_of(os_trusted_variable("FOSTER_PATH"))},
        .argv = host.argv,
        .argc = host.argc,
        .image_path = host.image_path,
        .image = host.image,
        .image_size = host.image_size};

    excerpt items = excerpt_of(os_trusted_variable("FOSTER_OPTIONS"));
    while (status == FOSTER_OK && items.length > 0) {
        const excerpt item = trimmed(excerpt_split(&items, ','));
        if (item.length > 0) {
            status = read_item(item, out);
        }
    }
    return status;
}

static size_t number_in(const settings *all, const option *which) {
    size_t number;
    memcpy(&number, (const char *)all + which->offset, sizeof number);
    return number;
}

foster_status settings_compare(const settings *running, const settings *wanted) {
    for (size_t i = 0; i < COUNT_OF(known_options); i++) {
        const option *known = &known_options[i];
        if (known->parse != parse_size && known->parse != parse_count) {
            continue;
        }
        const size_t had = number_in(running, known);
        const size_t asked = number_in(wanted, known);
        if (asked != 0 && asked != had) {
            return status_fail(FOSTER_CONFLICT,
                               "foster_init: %s is %zu here, but Foster is running with %zu%s",
                               known->name, asked, had, had == 0 ? ", the default" : "");
        }
    }
    return FOSTER_OK;
}
