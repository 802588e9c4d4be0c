/* Cuts UTF-8 into C's words, numbers, quotations and punctuation, without regard to their meaning.
 */
#ifndef FFI_PARSE_LEXEME_H
#define FFI_PARSE_LEXEME_H

#include "runtime/value/vector.h"

/* The kinds of lexeme, and of the tokens that token.h makes of them. An ASCII punctuation mark is
 * its own kind. */
enum {
    TOKEN_END = 0,
    TOKEN_NAME = 128,
    TOKEN_NUMBER,
    TOKEN_CHARACTER,
    TOKEN_STRING,
    TOKEN_BLANK, /* spaces, or a comment */
    TOKEN_LINE_END,
    TOKEN_OPEN_COMMENT, /* these three are errors */
    TOKEN_OPEN_QUOTATION,
    TOKEN_STRANGE_CHARACTER,
    TOKEN_ELLIPSIS,
    TOKEN_ARROW,
    TOKEN_SHIFT_LEFT,
    TOKEN_SHIFT_RIGHT,
    TOKEN_AT_MOST,
    TOKEN_AT_LEAST,
    TOKEN_EQUAL,
    TOKEN_UNEQUAL,
    TOKEN_AND,
    TOKEN_OR,
    TOKEN_DEFINE, /* from here on, no lexeme has the kind */
    TOKEN_IGNORED,
    TOKEN_ATTRIBUTE,
    TOKEN_ASM,
    TOKEN_ALIGNAS,
    TOKEN_REFUSED,
    TOKEN_SIZEOF,
    TOKEN_ALIGNOF,
    TOKEN_GNU_ALIGNOF,
    TOKEN_STATIC_ASSERT,
    TOKEN_TYPEDEF,
    TOKEN_STATIC,
    TOKEN_INLINE,
    TOKEN_THREAD_LOCAL,
    TOKEN_CONST, /* from here on, each can begin a type */
    TOKEN_ATOMIC,
    TOKEN_COMPLEX,
    TOKEN_TYPEOF,
    TOKEN_STRUCT,
    TOKEN_UNION,
    TOKEN_ENUM,
    TOKEN_SIGNED, /* from here on, the words of the basic types */
    TOKEN_UNSIGNED,
    TOKEN_SHORT,
    TOKEN_LONG,
    TOKEN_LONG_LONG,
    TOKEN_INT,
    TOKEN_INT128,
    TOKEN_CHAR,
    TOKEN_FLOAT,
    TOKEN_DOUBLE,
    TOKEN_VOID,
    TOKEN_LIMIT
};

typedef struct {
    const char *text; /* a NUL follows it */
    size_t length, offset;
} c_cursor;

static inline c_cursor cursor_in(value bytes, size_t offset) {
    return (c_cursor){(const char *)as_bytevector(bytes)->bytes, as_bytevector(bytes)->length,
                      offset};
}

/* Moves past one lexeme, and returns its kind. */
int scan_lexeme(c_cursor *at);

/* Moves past that text if it comes next, and says whether it did. */
bool skip_text(c_cursor *at, const char *text);

/* Moves to the newline that ends this line and its continuations, or to the end. */
void skip_line(c_cursor *at);

/* Whether the word is in a list such as " one two ". */
bool is_among(const char *word, size_t length, const char *words);

/* The words of kind TOKEN_ATTRIBUTE that take no brackets. */
#define CONVENTION_KEYWORDS " __stdcall _stdcall __fastcall __thiscall __vectorcall "

/* The kind of a keyword, or TOKEN_NAME. Pasted text has a few more, which a header defines as
 * macros. */
int keyword_kind(const char *word, size_t length, bool is_preprocessed);

#endif
