/* Checks a host's option struct, and says what is wrong with one that this release cannot read. */
#include "ffi/embed/sized.h"

#include "common/sized-struct.h"
#include "ffi/status/status.h"

#include <string.h>

/* No version's struct will come near this size, so a larger one means that the field was never
 * set. */
enum { LARGEST_STRUCT = 4096 };

foster_status read_sized_options(const char *function, void *ours, size_t size,
                                 const void *theirs) {
    memset(ours, 0, size);
    if (theirs == NULL) {
        return FOSTER_OK;
    }
    if (!sized_has_size(theirs) || sized_size(theirs) > LARGEST_STRUCT) {
        return status_fail(FOSTER_INVALID_ARGUMENT,
                           "%s: expected the options' `size` to be their sizeof, got %zu", function,
                           sized_size(theirs));
    }
    const size_t unknown = sized_first_unknown_byte(theirs, size);
    if (unknown != 0) {
        return status_fail(FOSTER_INVALID_ARGUMENT,
                           "%s: the option at byte %zu needs a later version of Foster", function,
                           unknown);
    }
    *(size_t *)ours = size;
    sized_copy(ours, theirs);
    return FOSTER_OK;
}
