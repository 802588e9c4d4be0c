/* Splits each letrec into nested forms: a let for each value, and a letrec for each group of
 * procedures that call one another. A variable then needs no box for being defined after its first
 * mention, and a procedure that is alone in its letrec may become a loop.
 *
 * Values are computed in their order, and each procedure is made just before it is first needed. A
 * letrec stays whole if some value might use a variable before its definition has run, since that
 * has to be checked. */
#ifndef RUNTIME_OPTIMISE_SPLIT_LETREC_H
#define RUNTIME_OPTIMISE_SPLIT_LETREC_H

#include "runtime/optimise/term.h"

/* Changes the term, and returns what replaces it, or FAILED. */
value split_letrecs(context *cx, value term);

#endif
