/* Commits a reload: puts a library's new version in the old one's place, both for importers and for
 * code that is running. The new version is the *draft*: a library that has been loaded with an
 * environment and cells of its own, and that nothing can import. */
#ifndef RUNTIME_COMPILE_RELOAD_H
#define RUNTIME_COMPILE_RELOAD_H

#include "runtime/value/context.h"

/* Makes `draft` the current version of the loaded library `which`. Other threads see the whole
 * change at once. It fails, and changes nothing of `which`, if importers could not follow an export
 * to its new binding, or if another thread commits a reload of the library meanwhile. */
bool commit_reload(context *cx, value which, value draft);

/* commit_reload for a draft from an image, whose variables runtime/image/merge.c has already
 * matched with the running ones. Exports are not checked. */
bool supersede_library(context *cx, value which, value draft);

/* Overwrites the macro `old` with the definition of `fresh`, so that every importer of `old` gets
 * the new transformer. */
void redefine_macro(value old, value fresh);

/* Gives the cell or macro `to` the value or the transformer of `from`, which is of the same kind.
 * If `from` is an unbound cell, as for a variable that is used but never defined, `to` keeps its
 * value. */
void copy_definition(value to, value from);

#endif
