/* A part of shapes.h, which that includes by the search path. */
enum colour { SHAPES_RED, SHAPES_GREEN, SHAPES_BLUE, SHAPES_BLACK };
