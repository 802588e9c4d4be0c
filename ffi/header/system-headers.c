/* The names of the headers of C, of POSIX, and of common systems and compilers. */
#include "ffi/header/system-headers.h"

#include "ffi/parse/lexeme.h"

#include <string.h>

#define PUBLIC_FOLDERS " sys net netinet arpa mach "

/* Each without its ".h". */
static const char headers[] =
    /* C */
    " assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal "
    "stdalign"
    " stdarg stdatomic stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string "
    "tgmath"
    " threads time uchar wchar wctype"
    /* POSIX */
    " aio cpio dirent dlfcn endian fcntl fmtmsg fnmatch ftw glob grp iconv langinfo libgen libintl"
    " monetary mqueue ndbm netdb nl_types poll pthread pwd regex sched search semaphore spawn "
    "strings"
    " syslog tar termios ucontext unistd utime utmpx wordexp"
    /* Unix */
    " alloca byteswap err features getopt ifaddrs malloc memory paths stdc-predef xlocale"
    " Availability AvailabilityMacros TargetConditionals"
    /* Windows */
    " _mingw basetsd corecrt crtdefs direct io mswsock process share tchar wincrypt windows "
    "winsock winsock2"
    " ws2tcpip"
    /* Compilers */
    " altivec arm_acle arm_neon cpuid mm3dnow mm_malloc ";

bool is_system_header(const char *name) {
    const size_t folder = strcspn(name, "/");
    if (name[folder] == '/') {
        return is_among(name, folder, PUBLIC_FOLDERS);
    }
    const size_t stem = strcspn(name, ".");
    return strcmp(name + stem, ".h") == 0 &&
           (is_among(name, stem, headers) || strstr(name, "intrin.h") != NULL);
}

/* Debian has a folder for each machine, with a name such as x86_64-linux-gnu. */
bool is_system_folder(const char *name, size_t length) {
    const char *machine = strstr(name, "-linux-");
    return is_among(name, length, PUBLIC_FOLDERS "bits linux asm asm-generic machine ") ||
           (machine != NULL && machine < name + length);
}
