/* How the compiler lays out a scalar type, and the integer types that the system adds to C's. */
#ifndef FFI_OS_SCALAR_H
#define FFI_OS_SCALAR_H

#include <stddef.h>

typedef enum {
    SCALAR_VOID,
    SCALAR_BOOL,
    SCALAR_SIGNED,
    SCALAR_UNSIGNED,
    SCALAR_FLOATING,
    SCALAR_VA_LIST,
    SCALAR_OPAQUE
} scalar_class;

typedef struct {
    const char *name;
    scalar_class class;
    size_t size, alignment;
} scalar_description;

#define SCALAR(name, type, class) \
    { name, class, sizeof(type), _Alignof(type) }
#define INTEGER_NAMED(name, type) \
    SCALAR(name, type, (type)(-1) < 1 ? SCALAR_SIGNED : SCALAR_UNSIGNED)
#define INTEGER(type) INTEGER_NAMED(#type, type)

/* It ends with a NULL name. */
extern const scalar_description system_scalars[];

#endif
