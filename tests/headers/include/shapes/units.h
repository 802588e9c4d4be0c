/* A part of shapes.h, which that includes with quotes. */
#include <stdint.h>

#define SHAPES_JOIN(a, b) a##b
#define SHAPES_QUOTE(x) #x
#define SHAPES_TEXT(x) SHAPES_QUOTE(x)
#define SHAPES_UNIT UINT64_C(1) << 40
