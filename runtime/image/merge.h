/* Joins an image's variables and libraries to those that the running world already has. Callbacks,
 * importers and old code point to the running cells, so those stay, and take the image's contents.
 */
#ifndef RUNTIME_IMAGE_MERGE_H
#define RUNTIME_IMAGE_MERGE_H

#include "runtime/image/reader.h"

/* Makes the image's objects name the running cells. It comes before any code is lowered, and
 * changes nothing of the running world's. */
bool match_running_cells(image_reader *in, const value *libraries, size_t count);

/* The running cell that takes the place of one of the image's; or else `v`. */
value running_counterpart(const image_reader *in, value v);

bool commit_to_running_world(image_reader *in, const value *libraries, size_t count);

#endif
