/* What Foster knows of calling conventions, beyond what libffi does for it. */
#ifndef FFI_OS_ABI_H
#define FFI_OS_ABI_H

#include <ffi.h>
#include <stdbool.h>
#include <stdint.h>

/* Whether a function of integers and pointers, none wider than a word, may be called as an
 * abi_word_function: each argument extended as its type is, and those left over ignored. */
#if defined(__x86_64__) || defined(__i386__) || defined(__aarch64__) || defined(__arm__) || \
    defined(__powerpc64__) || defined(__s390x__)
#define ABI_PASSES_WORDS true
#else
#define ABI_PASSES_WORDS false
#endif

enum { ABI_WORD_COUNT = 6, ABI_MAX_ARGUMENTS = 127 };

typedef uintptr_t abi_word_function(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                                    uintptr_t);

/* The argument that ffi_call would pass wrongly, or ABI_NO_ARGUMENT. */
enum { ABI_NO_ARGUMENT = -1 };
int abi_mishandled_argument(const ffi_cif *cif);

/* Like ffi_call, for a call that has such an argument. That argument must be followed by readable
 * padding, up to a multiple of eight bytes. */
void abi_call_around(const ffi_cif *cif, int mishandled, void (*code)(void), void *result,
                     void *const *arguments);

#endif
