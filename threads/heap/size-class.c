/* Rounds sizes up to their classes, and makes the library's object kind. */
#include "threads/heap/size-class.h"

#include "threads/bdwgc/access.h"
#include "threads/bdwgc/allocation-audit.h"
#include "threads/os/bdwgc.h"

/* The object sizes of the wide classes, in granules. They are the largest sizes at which a block
 * has room for 12, 10, 8, 6, 5, 4, 3 and 2 objects. */
static const uint8_t wide_classes[WIDE_CLASSES] = {
    21, 25, 32, 42, 51, 64, 85, FOSTER_LARGEST_LIGHT_OBJECT / FOSTER_GRANULE};

/* Unlike bdwgc's normal kind, this one scans an object's last word too, so the objects of a batch
 * need no padding. */
static int scanned_kind;

size_class size_class_for(size_t size, bool scanned) {
    const size_t granules = size == 0 ? 1 : (size + FOSTER_GRANULE - 1) / FOSTER_GRANULE;
    if (granules < FOSTER_BATCH_CLASSES) {
        return (size_class){scanned, granules};
    }
    size_t wide = 0;
    while (wide_classes[wide] < granules) {
        wide++;
    }
    return (size_class){scanned, FOSTER_BATCH_CLASSES + wide};
}

size_t size_class_granules(size_class which) {
    return which.index < FOSTER_BATCH_CLASSES ? which.index
                                              : wide_classes[which.index - FOSTER_BATCH_CLASSES];
}

int bdwgc_kind(bool scanned) {
    return scanned ? scanned_kind : GC_I_PTRFREE;
}

static void make_kind(void *data) {
    (void)data;
    void **free_lists = GC_new_free_list();
    audit_note_object(free_lists);
    scanned_kind = (int)GC_new_kind(free_lists, GC_DS_LENGTH, 1, 1);
}

void bdwgc_kind_prepare(void) {
    access_run(this_record, make_kind, NULL);
}
