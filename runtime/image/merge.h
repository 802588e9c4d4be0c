/* Joins an image's variables and libraries to those that the running world already has. Callbacks,
 * importers and old code point to the running cells, so those stay, and take the image's contents.
 */
#ifndef RUNTIME_IMAGE_MERGE_H
#define RUNTIME_IMAGE_MERGE_H

#include "runtime/image/reader.h"

/* Makes the image's nodes, environments and exports name the running cells and macros. It must come
 * before any of the image's code is lowered, and changes nothing in the running world. */
bool match_running_cells(image_reader *in, const value *libraries, size_t count);

/* The running cell or macro that takes the place of one of the image's; or else `v`. */
value running_counterpart(const image_reader *in, value v);

/* Gives the running cells the image's values, and adds the image's top-level names and libraries to
 * the world. A library that is already loaded is superseded. */
bool commit_to_running_world(image_reader *in, const value *libraries, size_t count);

#endif
