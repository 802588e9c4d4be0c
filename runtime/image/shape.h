/* Shapes, which say what the parts of a stored object must be. A shape has a letter for each part.
 * One group of letters in brackets stands for any number of such groups, as in "(ve)e". */
#ifndef RUNTIME_IMAGE_SHAPE_H
#define RUNTIME_IMAGE_SHAPE_H

#include "runtime/value/context.h"

/* A capital letter allows #f too.
 *
 *   .  any value         b  a boolean          c  a cell           e  an expression
 *   ?  that, or none     n  a natural fixnum   i  an identifier    v  a variable
 *   s  a symbol          t  a string           w  an environment   f  a lambda
 *   p  a procedure       r  a record type      o  that, or a scope l  a library
 *   u  a bytevector      y  a C type           x  a scope of C names
 *
 * It checks the first `known` of `count` parts, and gives #t, #f or FAILED. */
value has_shape(context *cx, const char *shape, const value *parts, size_t known, size_t count);

#endif
