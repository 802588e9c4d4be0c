/* A fixed stock of functions, each of which knows its own number. Each takes five words, whatever
 * signature it stands for. Reading a word that the caller did not pass is harmless: it is a
 * register, except that on Win64 the fifth is a word of the caller's frame, which is never
 * written. */
#include "ffi/os/direct.h"

#include "common/os/sanitizers.h"

#include <stdbool.h>
#include <stddef.h>

/* Both are little-endian here, so a narrow argument lies at the address of its word. */
#if (defined(__x86_64__) || defined(__aarch64__)) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define HAS_DIRECT_ENTRIES true
#else
#define HAS_DIRECT_ENTRIES false
#endif

enum { DIRECT_ENTRIES = 256 };

typedef uintptr_t word;
typedef word entry_function(word, word, word, word, word);

static struct {
    direct_handler *handler;
    void *data;
} entries[DIRECT_ENTRIES];

/* clang-format off */
#define SIXTEEN(X, high)                                                      \
    X(high##0) X(high##1) X(high##2) X(high##3) X(high##4) X(high##5) X(high##6) X(high##7) \
    X(high##8) X(high##9) X(high##a) X(high##b) X(high##c) X(high##d) X(high##e) X(high##f)
#define EACH_ENTRY(X)                                                   \
    SIXTEEN(X, 0x0) SIXTEEN(X, 0x1) SIXTEEN(X, 0x2) SIXTEEN(X, 0x3)     \
    SIXTEEN(X, 0x4) SIXTEEN(X, 0x5) SIXTEEN(X, 0x6) SIXTEEN(X, 0x7)     \
    SIXTEEN(X, 0x8) SIXTEEN(X, 0x9) SIXTEEN(X, 0xa) SIXTEEN(X, 0xb)     \
    SIXTEEN(X, 0xc) SIXTEEN(X, 0xd) SIXTEEN(X, 0xe) SIXTEEN(X, 0xf)
/* clang-format on */

#define DEFINE_ENTRY(index)                                                                    \
    IGNORES_FUNCTION_TYPES static word entry_##index(word a, word b, word c, word d, word e) { \
        return entries[index].handler(a, b, c, d, e, entries[index].data);                     \
    }
EACH_ENTRY(DEFINE_ENTRY)

#define NAME_ENTRY(index) entry_##index,
static entry_function *const entry_functions[DIRECT_ENTRIES] = {EACH_ENTRY(NAME_ENTRY)};

static bool is_word(const ffi_type *type) {
    return (type->type >= FFI_TYPE_UINT8 && type->type <= FFI_TYPE_SINT64) ||
           type->type == FFI_TYPE_POINTER;
}

void *direct_closure(const ffi_cif *cif, direct_handler *handler, void *data) {
    static size_t used;
    bool suits = HAS_DIRECT_ENTRIES && used < DIRECT_ENTRIES && cif->nargs <= DIRECT_WORDS &&
                 (cif->rtype->type == FFI_TYPE_VOID || is_word(cif->rtype));
    for (unsigned i = 0; suits && i < cif->nargs; i++) {
        suits = is_word(cif->arg_types[i]);
    }
    if (!suits) {
        return NULL;
    }
    entries[used].handler = handler;
    entries[used].data = data;
    return (void *)(uintptr_t)entry_functions[used++];
}
