/* Which sanitizer the including file is compiled with, and what that sanitizer must be told. */
#ifndef COMMON_OS_SANITIZERS_H
#define COMMON_OS_SANITIZERS_H

#ifdef __has_feature
#define HAS_FEATURE(name) __has_feature(name)
#else
#define HAS_FEATURE(name) 0
#endif

#if defined(__SANITIZE_ADDRESS__) || HAS_FEATURE(address_sanitizer)
#define UNDER_ASAN 1
#else
#define UNDER_ASAN 0
#endif

#if defined(__SANITIZE_THREAD__) || HAS_FEATURE(thread_sanitizer)
#define UNDER_TSAN 1
#else
#define UNDER_TSAN 0
#endif

/* Marks a function that deliberately makes or receives a call through a function pointer of another
 * type. */
#ifdef __clang__
#define IGNORES_FUNCTION_TYPES __attribute__((no_sanitize("function")))
#else
#define IGNORES_FUNCTION_TYPES
#endif

/* ThreadSanitizer delays a signal until its thread is at a safe place. From LLVM 19 on, a wait for
 * a mutex is such a place, and so is a wait on a futex that the sanitizer is told of. */
#if UNDER_TSAN && defined(__clang_major__) && __clang_major__ >= 19
#define TSAN_SIGNALS_WAITERS 1
#else
#define TSAN_SIGNALS_WAITERS 0
#endif

#endif
