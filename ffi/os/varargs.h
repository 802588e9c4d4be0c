/* What each calling convention's va_list is made of, so that a callback can have one for the
 * arguments of its `...`. */
#ifndef FFI_OS_VARARGS_H
#define FFI_OS_VARARGS_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

enum { VA_MOST_REGISTERS = 8, VA_FLOATING_SLOT = 16 };

/* The registers in which a caller passes arguments. */
typedef struct {
    bool is_known; /* otherwise no va_list can be made on this machine */
    unsigned general, floating;
    bool is_positional;     /* a floating argument uses up a general register */
    bool has_long_floating; /* a floating register holds a long double */
} va_registers;

extern const va_registers va_convention;

/* What a call left beyond its fixed arguments. It must outlive the list. */
typedef struct {
    va_list list;
    unsigned general_count, floating_count;
    void *stack; /* the first argument that the caller has put there */

    /* The last `general_count` and `floating_count` registers, each at its own index. */
    struct {
        void *general[VA_MOST_REGISTERS];
        _Alignas(2 * sizeof(void *)) char floating[VA_MOST_REGISTERS][VA_FLOATING_SLOT];
    } saved;
    char end; /* so that a pointer just past the registers still points into this struct */
} va_arguments;

/* Sets `list` from the other members, which it may rearrange. */
void va_start_from(va_arguments *arguments);

/* As an argument, a va_list is one word: the list itself if it fits, and otherwise its address. */
#define VA_LIST_IS_PASSED_BY_ADDRESS (sizeof(va_list) > sizeof(void *))

#endif
