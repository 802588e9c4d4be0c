/* What the C compiler for this machine and system does, beyond what the standard fixes. */
#ifndef FFI_OS_TARGET_H
#define FFI_OS_TARGET_H

#include <stdbool.h>
#include <stddef.h>

/* Microsoft's rule: neighbouring bit-fields share storage only if their types are of one size. */
#ifdef _WIN32
#define HAS_MICROSOFT_BIT_FIELDS true
#else
#define HAS_MICROSOFT_BIT_FIELDS false
#endif

#if (defined(__arm__) || defined(__aarch64__)) && !defined(__APPLE__)
#define UNNAMED_BIT_FIELDS_ALIGN true
#else
#define UNNAMED_BIT_FIELDS_ALIGN false
#endif

/* Bit-fields fill a byte from its most significant bit. */
#define IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* Of the attribute `aligned`, when it has no argument. */
#define DEFAULT_ALIGNMENT _Alignof(struct { char byte __attribute__((aligned)); })

/* A vector is aligned to its size, up to this. */
#define MOST_VECTOR_ALIGNMENT __alignof__(char __attribute__((vector_size(1024))))

/* The attributes that give a function another calling convention than the default, each between
 * spaces. A compiler ignores those of other machines. */
#if defined(__i386__)
#define OTHER_CONVENTIONS " stdcall fastcall thiscall vectorcall regparm sseregparm regcall "
#elif defined(__x86_64__) && defined(_WIN32)
#define OTHER_CONVENTIONS " sysv_abi vectorcall regcall "
#elif defined(__x86_64__)
#define OTHER_CONVENTIONS " ms_abi vectorcall regcall "
#else
#define OTHER_CONVENTIONS " pcs "
#endif

/* The linker's name for a function begins with an underscore that the loader's lacks. */
#if defined(__APPLE__) || (defined(_WIN32) && defined(__i386__))
#define SYMBOLS_HAVE_UNDERSCORE true
#else
#define SYMBOLS_HAVE_UNDERSCORE false
#endif

/* A macro that compilers predefine, and what it was when Foster was compiled. */
typedef struct {
    const char *name;
    const char *text;  /* its own name, if it was not defined */
    bool text_matters; /* otherwise, only whether it is defined does */
} target_macro;

/* Those that tell one target from another. It ends with a NULL name. */
extern const target_macro target_macros[];

#endif
