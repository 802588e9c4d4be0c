/* A header with one of everything, for the library in fixtures/shapes.c. */
#ifndef SHAPES_H
#define SHAPES_H

#include "units.h"

#include <shapes/colours.h>
#include <stdarg.h>
#include <stdlib.h>

#define SHAPES_VERSION (SHAPES_JOIN(1, 2) * 100 + sizeof(int32_t))
#define SHAPES_NAME "shapes " SHAPES_TEXT(SHAPES_JOIN(1, 2))
#define SHAPES_RATIO (1.0f / 4)
#define SHAPES_NOWHERE ((struct shape *)-1)
#define SHAPES_NONE NULL
#define SHAPES_FIRST (shapes_all[0])
#define SHAPES_OPEN shape_area(
#define SHAPES_OPENED SHAPES_OPEN
#define SHAPES_LAST 9
#define SHAPES_GONE 1
#undef SHAPES_GONE
#define SHAPES_TWICE(x) (2 * (x))

#ifdef SHAPES_EXTRA
enum { SHAPES_CHOSEN = SHAPES_EXTRA };
#endif

struct shape {
    struct {
        int width, height;
    } size;
    unsigned is_filled : 1, layer : 3;
    enum colour colour : 2;
};
#define shape_width size.width

extern int shapes_made;
extern int shapes_missing;

int shape_area(const struct shape *shape);
#define shape_size shape_area
#define shape_area(shape) ((shape)->size.width * (shape)->size.height)

int shape_renamed(void) __asm__("shape_real_name");
int shape_missing(void);
double _Complex shape_centre(void);
static inline int shape_inline(void) {
    return 1;
}

/* Scheme has these names too. */
int reverse(int number);
enum { list = 7 };

/* The parser refuses this, and goes on. */
typedef int shape_odd __attribute__((mode(V4SI)));
struct shape_lost {
    shape_odd odd;
};
int shape_unread(shape_odd odd);
int shape_after(shape_odd *odd);
#define shape_extent (shape_area)

#endif
