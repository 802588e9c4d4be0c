/* Turns a comparison of three numbers into two comparisons of two, which are instructions. */
#ifndef RUNTIME_OPTIMISE_COMPARISONS_H
#define RUNTIME_OPTIMISE_COMPARISONS_H

#include "runtime/optimise/term.h"

/* Returns what replaces the call, or FAILED. Any other call is returned as it is. */
value split_comparison(context *cx, value call);

#endif
