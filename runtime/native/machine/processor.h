/* Chooses the back end that is compiled. ThreadSanitizer and MemorySanitizer cannot see the stores
 * of generated code, and so get none. Nor does Windows on Arm, whose unwind tables the routines
 * lack, or arm64e, which signs function pointers. */
#ifndef RUNTIME_NATIVE_MACHINE_PROCESSOR_H
#define RUNTIME_NATIVE_MACHINE_PROCESSOR_H

#include "common/os/sanitizers.h"

#if UNDER_TSAN || HAS_FEATURE(memory_sanitizer) || __SIZEOF_POINTER__ != 8 || defined(__CYGWIN__)
#define NO_BACK_END
#elif defined(__x86_64__) && !defined(__arm64ec__)
#define X86_64_BACK_END
#elif defined(__AARCH64EL__) && !defined(__arm64e__) && !defined(_WIN32)
#define AARCH64_BACK_END
#else
#define NO_BACK_END
#endif

/* The ELF ABIs say where a thread's pointer is. Other systems keep that to themselves. */
#ifdef __ELF__
#define HAS_THREAD_POINTER true
#else
#define HAS_THREAD_POINTER false
#endif

#endif
