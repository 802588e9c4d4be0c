/* The predefined macros by which a preprocessed header shows what it was made for. */
#include "ffi/os/target.h"

#define TEXT_OF(expansion) #expansion
#define VALUE(name) \
    { #name, TEXT_OF(name), true }
#define PRESENCE(name) \
    { #name, TEXT_OF(name), false }

const target_macro target_macros[] = {
    VALUE(__SIZEOF_POINTER__), VALUE(__SIZEOF_LONG__), VALUE(__SIZEOF_LONG_DOUBLE__),
    PRESENCE(__x86_64__),      PRESENCE(__i386__),     PRESENCE(__aarch64__),
    PRESENCE(__arm__),         PRESENCE(__powerpc__),  PRESENCE(__s390__),
    PRESENCE(__riscv),         PRESENCE(__linux__),    PRESENCE(_WIN32),
    PRESENCE(__APPLE__),       PRESENCE(__FreeBSD__),  PRESENCE(__NetBSD__),
    PRESENCE(__OpenBSD__),     PRESENCE(__sun),        {NULL, NULL, false},
};
