/* What Linux sees of installed machine code: its mappings, refusals, forks, and perf's map. */
/* internal */
/* posix: /proc, seccomp, fork and perf */
#include "tests/native/installing.h"

#ifdef __linux__
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "tests/native/linux.h"

#include <sys/stat.h>

/* ---- Mappings ---- */

enum { SCATTERED = 1000 };

static void mappings_merge(context *cx) {
    const executable_mappings before = read_mappings();
    survivor survivors[SCATTERED];
    for (unsigned i = 0; i < SCATTERED; i++) {
        survivors[i] = install_survivor(cx, i);
        install_survivor(cx, i);
    }
    collect_and_free(cx);
    const executable_mappings after = read_mappings();
    REQUIRE(after.count > before.count && after.count - before.count < SCATTERED / 10);
    REQUIRE(after.writable == before.writable);
    for (unsigned i = 0; i < SCATTERED; i++) {
        REQUIRE(has_survived(&survivors[i], i));
    }
}

/* A few survivors in each chunk keep it mapped. */
static void memory_is_returned(context *cx) {
    enum { SURVIVORS = 128, BETWEEN = 15 };
    const long installed = (long)os_page_size() * SURVIVORS * BETWEEN / 1024;
    survivor survivors[SURVIVORS];
    for (unsigned i = 0; i < SURVIVORS; i++) {
        survivors[i] = install_survivor(cx, i);
        for (int j = 0; j < BETWEEN; j++) {
            install_survivor(cx, i);
        }
    }
    const long resident = resident_size();
    const size_t mapped = read_mappings().bytes;
    collect_and_free(cx);
    REQUIRE(is_instrumented() || resident_size() < resident - installed / 2);
    for (unsigned i = 0; i < SURVIVORS; i++) {
        REQUIRE(has_survived(&survivors[i], i));
        ((volatile survivor *)survivors)[i].owner = NULL;
    }
    collect_and_free(cx);
    REQUIRE(read_mappings().bytes < mapped / 2);
}

/* ---- Refusal ---- */

static void is_refused_at_once(context *cx) {
    refuse_execution_with(EPERM);
    cx->condition = NIL;
    errno = EDOM;
    REQUIRE(install_survivor(cx, 1).start == NULL && is_executable_memory_refused());
    REQUIRE(errno == EDOM && cx->condition == NIL);
}

static void is_refused_later(context *cx) {
    const survivor earlier = install_survivor(cx, 1);
    refuse_execution_with(EACCES);
    REQUIRE(install_survivor(cx, 2).start == NULL && is_executable_memory_refused());
    REQUIRE(has_survived(&earlier, 1));
}

static void lacks_memory(context *cx) {
    refuse_execution_with(ENOMEM);
    REQUIRE(install_survivor(cx, 1).start == NULL && !is_executable_memory_refused());
}

/* ---- Forks ---- */

static atomic_bool finished;

static void install_garbage(context *cx) {
    install_survivor(cx, 7);
}

static void keep_installing(void) {
    while (!finished) {
        run_managed(install_garbage);
    }
}

static const uint8_t *inherited;

static void install_inherited(context *cx) {
    code *owner = make_owner(cx);
    root_set(cx, ROOT_IMAGE_MAIN, object_value(owner));
    inherited = install(cx, owner, 1, FALSE_VALUE);
}

static void use_old_and_new_code(context *cx) {
    const survivor before = install_survivor(cx, 2);
    collect_and_free(cx);
    const survivor after = install_survivor(cx, 3);
    REQUIRE(has_survived(&before, 2) && has_survived(&after, 3));
    REQUIRE(is_function(inherited, FUNCTION_SIZE, 1));
}

static void call_old_and_new_code(void) {
    run_managed(use_old_and_new_code);
}

static void forks_among_installations(void) {
    start_foster("");
    run_managed(install_inherited);
    team installers;
    start(&installers, 2, keep_installing);
    for (int i = 0; i < 10; i++) {
        REQUIRE(succeeds_apart(call_old_and_new_code));
        call_old_and_new_code();
    }
    finished = true;
    join(&installers);
}

/* ---- perf's map ---- */

static char wanted_lines[2000];

static void install_named(context *cx, const char *name, const char *shown) {
    code *owner = make_owner(cx);
    owner->name = intern_c(cx, name);
    ((node *)object_of(owner->source))->position = (position){string_from_c(cx, "a\nb.scm"), 12, 3};
    const uint8_t *start = install(cx, owner, 1, FALSE_VALUE);
    const size_t used = strlen(wanted_lines);
    snprintf(wanted_lines + used, sizeof wanted_lines - used, "%" PRIxPTR " 64 %s a?b.scm:12\n",
             (uintptr_t)start, shown);
}

static void install_one_named(context *cx) {
    install_named(cx, "step", "step");
}

static void names_procedures(context *cx) {
    unlink(perf_map_path());
    umask(0);
    install_named(cx, "caf\xc3\xa9 %s", "caf\xc3\xa9 %s");
    install_named(cx, "x\n0 1 forged\r\x1b", "x?0 1 forged??");
    struct stat about;
    REQUIRE(stat(perf_map_path(), &about) == 0 && (about.st_mode & 0777) == 0600);
    REQUIRE(strcmp(take_perf_map(), wanted_lines) == 0);

    char long_name[5000] = {0};
    memset(long_name, 'n', sizeof long_name - 1);
    install_named(cx, long_name, "");
    REQUIRE(strstr(take_perf_map(), "nnn a?b.scm:12\n") != NULL);
}

static void writes_no_map(context *cx) {
    unlink(perf_map_path());
    install_one_named(cx);
    REQUIRE(access(perf_map_path(), F_OK) != 0);
}

/* The target lies beside the map, since a hard link cannot cross file systems. */
static void follows_no_link(context *cx) {
    char target[] = "/tmp/foster-target-XXXXXX";
    REQUIRE(close(mkstemp(target)) == 0);
    unlink(perf_map_path());
    REQUIRE(symlink(target, perf_map_path()) == 0);
    install_one_named(cx);
    REQUIRE(unlink(perf_map_path()) == 0 && link(target, perf_map_path()) == 0);
    install_one_named(cx);
    REQUIRE(unlink(target) == 0 && take_perf_map()[0] == '\0');

    REQUIRE(mkfifo(perf_map_path(), 0600) == 0);
    const survivor made = install_survivor(cx, 1);
    REQUIRE(unlink(perf_map_path()) == 0 && has_survived(&made, 1));
}

static void leaves_strangers_file(context *cx) {
    unlink(perf_map_path());
    FILE *file = fopen(perf_map_path(), "wx");
    REQUIRE(file != NULL && fchown(fileno(file), 65534, 65534) == 0 && fclose(file) == 0);
    install_one_named(cx);
    REQUIRE(take_perf_map()[0] == '\0');
}

static void add_to_own_map(void) {
    REQUIRE(strcmp(read_text(perf_map_path()), wanted_lines) == 0);
    run_managed(install_one_named);
    REQUIRE(strcmp(take_perf_map(), wanted_lines) == 0);
}

static void fork_again(void) {
    REQUIRE(succeeds_apart(add_to_own_map));
    add_to_own_map();
}

static void child_has_own_map(void) {
    unlink(perf_map_path());
    start_foster("perf-map");
    run_managed(install_one_named);
    REQUIRE(succeeds_apart(fork_again));
    add_to_own_map();
}

int main(void) {
    claim_with("", "scattered code takes few mappings, and none is writable", mappings_merge);
    claim_with("", "dead code's pages are returned, and then its mappings", memory_is_returned);
    if (can_filter()) {
        claim_with("", "a refusal is quiet, and is remembered", is_refused_at_once);
        claim_with("", "a later refusal leaves earlier code working", is_refused_later);
        claim_with("", "a lack of memory is no refusal", lacks_memory);
    } else {
        tap_skip("refusals", WHY_NO_FILTER);
    }
    claim_unless(is_instrumented(), WHY_NO_FORK, "both sides of a fork install and free code",
                 forks_among_installations);
    claim_with("perf-map", "perf's map has one line for each name, however odd", names_procedures);
    claim_with("perf-map=no", "there is no map unless it is asked for", writes_no_map);
    claim_with("perf-map", "a link or a fifo in the map's place is left alone", follows_no_link);
    if (geteuid() == 0) {
        claim_with("perf-map", "so is another user's file", leaves_strangers_file);
    } else {
        tap_skip("so is another user's file", "only root can make one");
    }
    claim_unless(is_instrumented(), WHY_NO_FORK, "a child's map lists the code that it inherits",
                 child_has_own_map);
    return tap_done();
}
#else
int main(void) {
    tap_skip("mappings, refusals and perf's map", "it needs Linux");
    return tap_done();
}
#endif
