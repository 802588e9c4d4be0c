/* Finds an instruction's site. */
#include "runtime/bytecode/code.h"

size_t site_index(const site *sites, size_t count, size_t offset) {
    size_t low = 0;
    while (count > 1) {
        const size_t half = count / 2;
        low += sites[low + half].offset <= offset ? half : 0;
        count -= half;
    }
    return low;
}
