/* The combinations of words that C accepts, in any order. */
#include "ffi/parse/basic-type.h"

#include "ffi/types/scalar.h"

#define WORD(name) (1U << (TOKEN_##name - TOKEN_SIGNED))
#define REPEATED WORD(LIMIT)

/* Microsoft's __int64 and its like are built-in names, which `unsigned` may come before. */
static unsigned current_word(const c_reader *in, unsigned earlier) {
    if (in->token.kind >= TOKEN_SIGNED) {
        return 1U << (in->token.kind - TOKEN_SIGNED);
    }
    if (earlier != WORD(SIGNED) && earlier != WORD(UNSIGNED)) {
        return 0;
    }
    return token_is_among(in, " __int8 ")    ? WORD(CHAR)
           : token_is_among(in, " __int16 ") ? WORD(SHORT)
           : token_is_among(in, " __int32 ") ? WORD(INT)
           : token_is_among(in, " __int64 ") ? WORD(LONG_LONG)
                                             : 0;
}

bool read_basic_word(c_reader *in, unsigned *words) {
    unsigned word = current_word(in, *words);
    if (word == 0) {
        return false;
    }
    if ((word & *words) == WORD(LONG)) {
        *words &= ~word;
        word = WORD(LONG_LONG);
    }
    *words |= (word & *words) != 0 ? REPEATED : word;
    advance_token(in);
    return true;
}

static const char *basic_type_name(unsigned words) {
    static const struct {
        unsigned required, optional;
        const char *name;
    } types[] = {
        {WORD(VOID), 0, "void"},
        {WORD(FLOAT), 0, "float"},
        {WORD(DOUBLE), 0, "double"},
        {WORD(LONG) | WORD(DOUBLE), 0, "long double"},
        {WORD(CHAR), 0, "char"},
        {WORD(SIGNED) | WORD(CHAR), 0, "signed char"},
        {WORD(UNSIGNED) | WORD(CHAR), 0, "unsigned char"},
        {0, WORD(SIGNED) | WORD(INT), "int"},
        {WORD(SHORT), WORD(SIGNED) | WORD(INT), "short"},
        {WORD(LONG), WORD(SIGNED) | WORD(INT), "long"},
        {WORD(LONG_LONG), WORD(SIGNED) | WORD(INT), "long long"},
        {WORD(UNSIGNED), WORD(INT), "unsigned int"},
        {WORD(UNSIGNED) | WORD(SHORT), WORD(INT), "unsigned short"},
        {WORD(UNSIGNED) | WORD(LONG), WORD(INT), "unsigned long"},
        {WORD(UNSIGNED) | WORD(LONG_LONG), WORD(INT), "unsigned long long"},
        {WORD(INT128), WORD(SIGNED), "__int128_t"},
        {WORD(UNSIGNED) | WORD(INT128), 0, "__uint128_t"},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if ((words & ~types[i].optional) == types[i].required) {
            return types[i].name;
        }
    }
    return NULL;
}

const c_type *basic_type(c_reader *in, size_t offset, unsigned words) {
    const char *name = basic_type_name(words);
    if (name == NULL) {
        refuse_at(in, offset, "these words do not make a type");
    }
    return in->failed ? NULL : checked_type(in, offset, c_scalar(in->cx, name));
}
