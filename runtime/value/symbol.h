/* Symbols, and the table that makes each name one symbol. Any thread may intern. The table
 * keeps no symbol alive. */
#ifndef RUNTIME_VALUE_SYMBOL_H
#define RUNTIME_VALUE_SYMBOL_H

#include "runtime/value/heap.h"

typedef struct {
    object_header header;
    value name; /* an immutable string */

    /* It is the high half of a 64-bit word. As the low half it could pass for an address. */
#if UINTPTR_MAX > UINT32_MAX && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    uint32_t : 32;
#endif
    uint32_t hash;
} symbol;

static inline bool is_symbol(value v) {
    return is_kind(v, KIND_SYMBOL);
}

static inline value symbol_name(value v) {
    return ((const symbol *)object_of(v))->name;
}

/* Makes the world's symbol table. */
bool symbols_start(context *cx);

value intern(context *cx, const uint32_t *characters, size_t length);

/* The name is UTF-8. */
value intern_c(context *cx, const char *name);

/* For a name that must get through: each byte sequence that is not UTF-8 becomes U+FFFD. */
value intern_lossy(context *cx, const char *bytes, size_t size);

/* Like intern_c, for light code that needs one of a few fixed ASCII names. Interning reads a weak
 * table, and so may wait for the collector. This interns a name only the first time, and keeps the
 * symbol for as long as the world lasts. */
value kept_symbol(context *cx, const char *name);

/* Whether `v` is the symbol with that ASCII name. It does not allocate. */
bool is_symbol_named(value v, const char *name);

#endif
