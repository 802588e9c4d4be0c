/* What the rest of Foster needs to know of the host's exports. */
#ifndef FFI_EMBED_EXPORT_H
#define FFI_EMBED_EXPORT_H

#include "runtime/value/context.h"

/* For an unbound cell that an image expects the host to export, a string that says so. Otherwise
 * #f, or FAILED. Light code may call it. */
value explain_missing_export(context *cx, value variable);

#endif
