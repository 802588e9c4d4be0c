/* Builds a va_list as va_start would, by each convention's published layout. */
#include "ffi/os/varargs.h"

#include <string.h>

#if defined(__x86_64__) && !defined(_WIN32) && !defined(__CYGWIN__) && !defined(__ILP32__)

enum { GENERAL = 6, FLOATING = 8 };
const va_registers va_convention = {true, GENERAL, FLOATING, false, false};

/* The floating registers follow the six general ones directly. */
void va_start_from(va_arguments *arguments) {
    void **registers = arguments->saved.general + (VA_MOST_REGISTERS - GENERAL);
    memmove((void *)registers, (const void *)arguments->saved.general, GENERAL * sizeof(void *));
    const struct {
        unsigned general_offset, floating_offset;
        void *stack, *registers;
    } list = {(GENERAL - arguments->general_count) * 8,
              GENERAL * 8 + (FLOATING - arguments->floating_count) * VA_FLOATING_SLOT,
              arguments->stack, (void *)registers};
    _Static_assert(sizeof list == sizeof(va_list), "this is a va_list");
    memcpy(&arguments->list, &list, sizeof list);
}

#elif defined(__aarch64__) && !defined(__APPLE__) && !defined(_WIN32)

const va_registers va_convention = {true, VA_MOST_REGISTERS, VA_MOST_REGISTERS, false, true};

void va_start_from(va_arguments *arguments) {
    const struct {
        void *stack, *general_end, *floating_end;
        int general_offset, floating_offset;
    } list = {arguments->stack, (void *)(arguments->saved.general + VA_MOST_REGISTERS),
              arguments->saved.floating + VA_MOST_REGISTERS, -8 * (int)arguments->general_count,
              -VA_FLOATING_SLOT * (int)arguments->floating_count};
    _Static_assert(sizeof list == sizeof(va_list), "this is a va_list");
    memcpy(&arguments->list, &list, sizeof list);
}

#elif defined(__x86_64__) && defined(_WIN32)

enum { GENERAL = 4 };
const va_registers va_convention = {true, GENERAL, 0, true, false};

/* The caller leaves room for the four registers just below its other arguments. It passes a
 * floating argument of `...` in a general register as well. */
void va_start_from(va_arguments *arguments) {
    const unsigned count = arguments->general_count;
    void **first = (void **)arguments->stack - count;
    memcpy((void *)first, (const void *)(arguments->saved.general + GENERAL - count),
           count * sizeof(void *));
    arguments->list = (va_list)first;
}

#elif defined(__i386__) || (defined(__aarch64__) && defined(__APPLE__))

/* All the arguments of `...` are on the stack, even where fixed ones are in registers. */
const va_registers va_convention = {true, sizeof(void *) == 8 ? VA_MOST_REGISTERS : 0, 0, false,
                                    false};

void va_start_from(va_arguments *arguments) {
    arguments->list = arguments->stack;
}

#else

const va_registers va_convention = {.is_known = false};

void va_start_from(va_arguments *arguments __attribute__((unused))) {
}

#endif
