/* A parent and its forked child keep their callbacks apart, even where libffi shares its pages. */
/* posix: fork */
#define _GNU_SOURCE
#undef _FILE_OFFSET_BITS /* which would rename the double below to mmap64 */
#include "tests/support/system.h"
#include "tests/support/tap.h"

#include <foster/foster.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#if defined(__linux__) && defined(__LP64__) && !defined(__s390x__) && !UNDER_SANITIZER
enum { FORBIDS_WRITABLE_CODE = true };

/* A double of a system that forbids writable code, which makes libffi map a file twice. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
    if ((protection & PROT_WRITE) != 0 && (protection & PROT_EXEC) != 0) {
        errno = EACCES;
        return MAP_FAILED;
    }
    return (void *)syscall(SYS_mmap, address, size, protection, flags, file, offset);
}
#else
enum { FORBIDS_WRITABLE_CODE = false };
#endif

typedef int constant(void);

enum { COUNT = 50, PADDING = 200 };

static void *volatile padding[PADDING];

static constant *returning(int number) {
    char expression[32];
    foster_fn code;
    snprintf(expression, sizeof expression, "(lambda () %d)", number);
    if (foster_function(expression, "int(void)", &code) != FOSTER_OK) {
        tap_bail("%s", foster_last_message());
    }
    return (constant *)code;
}

static bool signal_other(const int channel[2]) {
    return write(channel[1], "", 1) == 1;
}

static bool await_other(const int channel[2]) {
    char byte;
    return read(channel[0], &byte, 1) == 1;
}

/* Each side makes its own, and calls them only once the other has too. */
static bool keeps_its_own(int first, const int out[2], const int in[2]) {
    constant *made[COUNT];
    for (int i = 0; i < COUNT; i++) {
        made[i] = returning(first + i);
    }
    bool right = signal_other(out) && await_other(in);
    for (int i = 0; i < COUNT; i++) {
        right = right && made[i]() == first + i;
    }
    return right;
}

int main(void) {
    int down[2];
    int up[2];
    if (foster_init(NULL) != FOSTER_OK || pipe(down) != 0 || pipe(up) != 0) {
        tap_bail("%s", foster_last_message());
    }
    constant *old = returning(42);
    const pid_t child = fork();
    if (child == 0) {
        /* With heaps that move in step, each side could use the other's closures unawares. */
        for (size_t size = 1; size < PADDING; size++) {
            padding[size] = malloc(size);
        }
        const bool right = keeps_its_own(-1000, up, down) && old() == 42;
        _exit(right && foster_callback_release((foster_fn)old) == FOSTER_OK ? 0 : 1);
    }
    close(up[1]);
    tap_ok(keeps_its_own(1000, down, up), "the parent's new callbacks are its own");
    int status = -1;
    waitpid(child, &status, 0);
    tap_int(status, 0, "the child's are its own, and its old one works");
    tap_int(old(), 42, "what the child released still works in the parent");
    if (!FORBIDS_WRITABLE_CODE) {
        tap_skip("callbacks stay apart where libffi shares its pages",
                 "the double of mmap needs 64-bit Linux, not on s390x, and no sanitizer");
    }
    return tap_done();
}
