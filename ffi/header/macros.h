/* A header's macros. The preprocessor runs twice. The first run, with -dD, leaves each #define in
 * its output. The second is given those and a *probe* for each, and so expands them as a C
 * program's use of them would be. */
#ifndef FFI_HEADER_MACROS_H
#define FFI_HEADER_MACROS_H

#include "ffi/parse/token.h"

/* The input for the second run, as a bytevector, from the output of the first; or FAILED. */
value macro_probes(context *cx, value text);

/* Fails unless the compiler that preprocessed the text is one for this machine and system. */
bool check_target(context *cx, value text);

/* Declares the macros of the reader's text, given the output of the second run. */
void declare_macros(c_reader *in, value expansions);

#endif
