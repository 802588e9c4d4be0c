/* Saves what a user has made of a world, and loads it into another. Any thread may do either. */
#ifndef RUNTIME_IMAGE_WORLD_H
#define RUNTIME_IMAGE_WORLD_H

#include "runtime/image/reader.h"

/* The foreign interface's kinds. Among them is CODE_C_HISTORY, which is saved first. */
void set_foreign_kinds(const image_kind *kinds, const image_kind *type_kinds);

/* The bytes of an image, in malloc memory, or NULL. `program` is an environment to save as part of
 * the interaction environment, and `starter` the main procedure; either may be #f. The other
 * threads are held while it is made. No hook is run. */
uint8_t *snapshot_world(context *cx, value program, value starter, size_t *size);

/* The first half of a load: it checks all of the image and makes its objects. It runs none of the
 * image's code, and changes no Scheme binding. It gives the argument of the second, or NULL. */
image_reader *decode_world(context *cx, image_bytes image);

/* Brings the image's libraries, bindings, hooks and main procedure into the world. It gives a list
 * of the image's load hooks, for the caller to run; or FAILED. */
value install_world(image_reader *in);

#endif
