/* Asks glibc on a 32-bit machine for times past 2038. Include it first, and only in a file that
 * shares no time_t with others. */
#ifndef RUNTIME_OS_TIME64_POSIX_H
#define RUNTIME_OS_TIME64_POSIX_H

#if defined(_FILE_OFFSET_BITS) && !defined(_TIME_BITS)
#define _TIME_BITS 64
#endif

#endif
