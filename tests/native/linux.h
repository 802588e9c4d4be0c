/* What Linux tells a test about executable memory, and how it can be made to refuse some. */
#ifndef TESTS_NATIVE_LINUX_H
#define TESTS_NATIVE_LINUX_H

#include "tests/threads/scenario.h"

#include <inttypes.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#define WHY_NO_FILTER "this system lets no filter be installed"
#define WHY_NO_FORK "a sanitizer or an emulator cannot follow a fork among threads"

static inline bool is_instrumented(void) {
    return UNDER_SANITIZER || under_emulator("qemu");
}

typedef struct {
    size_t count, bytes; /* of the executable mappings that have no file or name */
    size_t writable;     /* executable mappings of any kind */
} executable_mappings;

static inline executable_mappings read_mappings(void) {
    executable_mappings found = {0};
    FILE *maps = fopen("/proc/self/maps", "r");
    REQUIRE(maps != NULL);
    for (char line[4400]; fgets(line, sizeof line, maps) != NULL;) {
        char *rest = NULL;
        const uintmax_t low = strtoumax(line, &rest, 16);
        const uintmax_t high = strtoumax(rest + 1, &rest, 16);
        const char *permissions = rest + 1;
        if (permissions[2] == 'x') {
            const bool is_anonymous = strpbrk(rest, "/[") == NULL;
            found.writable += permissions[1] == 'w';
            found.count += is_anonymous;
            found.bytes += is_anonymous ? (size_t)(high - low) : 0;
        }
    }
    fclose(maps);
    return found;
}

/* Gives that verdict on each call of this thread, and of later ones, whose third argument has all
 * the bits of `protection`. */
static inline bool filter_protection(uint32_t call_number, uint32_t protection, uint32_t verdict) {
    enum { LOW_HALF = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 4 : 0 };
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call_number, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2]) + LOW_HALF),
        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, protection),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, protection, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, verdict),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog whole = {COUNT(steps), steps};
    return prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 &&
           prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, &whole, 0L, 0L) == 0;
}

static inline void refuse_execution_with(int error) {
    REQUIRE(filter_protection(SYS_mprotect, PROT_EXEC, SECCOMP_RET_ERRNO | (uint32_t)error));
}

static inline void try_a_filter(void) {
    _exit(filter_protection(SYS_mprotect, PROT_EXEC, SECCOMP_RET_ALLOW) ? 0 : 1);
}

static inline bool can_filter(void) {
    return succeeds_apart(try_a_filter);
}

/* The path lasts until the next call. */
static inline const char *perf_map_path(void) {
    static char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%ld.map", (long)getpid());
    return path;
}

/* The text lasts until the next call. */
static inline const char *read_text(const char *path) {
    static char text[1 << 20];
    FILE *file = fopen(path, "r");
    REQUIRE(file != NULL);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

/* Reads this process's map, and removes it. */
static inline const char *take_perf_map(void) {
    const char *text = read_text(perf_map_path());
    REQUIRE(unlink(perf_map_path()) == 0);
    return text;
}

#endif
