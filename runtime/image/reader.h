/* Turns the bytes of an image into objects. It trusts none of them: whatever they are, it ends with
 * well-formed objects or with an error. */
#ifndef RUNTIME_IMAGE_READER_H
#define RUNTIME_IMAGE_READER_H

#include "runtime/image/envelope.h"
#include "runtime/image/kind.h"
#include "runtime/value/buffer.h"
#include "runtime/value/map.h"

/* It must lie in a C local or a scanned object. */
struct image_reader {
    context *cx;
    image_schema schema;
    value home;        /* the environment that takes the place of the saver's */
    value stored_home; /* the one that gets the saver's bindings, which may be the same */
    map counterparts;  /* the running cells and macros that stand for the image's */
    bool is_boot;      /* the build made the image, so its shapes need no check */
    map lowerings;     /* of each lambda that a closure was met of */
    value stand_in;    /* the code of closures that are yet to have their own */

    /* The rest is the reader's own, and starts as zeroes. */
    const uint8_t *start, *end;
    size_t count;
    value root;
    value *objects;
    value_buffer unfilled[STAGE_COUNT];
    const image_kind *by_code[CODE_LITERAL];
};

/* Makes the objects of an image whose envelope has been checked, and takes them to the end of
 * STAGE_CODE. The first becomes the `root`, and must have that code. */
bool read_objects(image_reader *in, image_bytes image, image_code root);

/* Takes them through one of the later stages. The bytes are no longer needed. */
bool start_objects(image_reader *in, image_stage stage);

/* Stores the condition for an image that no Foster wrote, and returns FAILED. */
value damaged(const image_reader *in, const char *what) __attribute__((cold));

/* Three parts, of the shape "Tnn". */
static inline position position_from(const value *parts) {
    return (position){parts[0], (uint32_t)fixnum_of(parts[1]), (uint32_t)fixnum_of(parts[2])};
}

#endif
