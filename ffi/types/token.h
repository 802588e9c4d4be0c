/* Cuts C text into tokens. Comments, #include lines, harmless attributes and words such as
 * `restrict` never reach the parser.
 *
 * The first failure stores its condition and sticks: every later token is TOKEN_END. */
#ifndef FFI_TYPES_TOKEN_H
#define FFI_TYPES_TOKEN_H

#include "ffi/types/scope.h"

enum { C_MAX_NAME = 255 };

/* An ASCII punctuation mark is its own kind. */
enum {
    TOKEN_END = 0,
    TOKEN_NAME = 128,
    TOKEN_NUMBER,
    TOKEN_CHARACTER,
    TOKEN_STRING,
    TOKEN_DEFINE,
    TOKEN_LINE_END, /* of a #define */
    TOKEN_ELLIPSIS,
    TOKEN_SHIFT_LEFT,
    TOKEN_SHIFT_RIGHT,
    TOKEN_AT_MOST,
    TOKEN_AT_LEAST,
    TOKEN_EQUAL,
    TOKEN_UNEQUAL,
    TOKEN_AND,
    TOKEN_OR,
    TOKEN_SIZEOF,
    TOKEN_TYPEDEF,
    TOKEN_CONST, /* from here on, each can begin a type */
    TOKEN_STRUCT,
    TOKEN_UNION,
    TOKEN_ENUM,
    TOKEN_SIGNED, /* from here on, the words of the basic types */
    TOKEN_UNSIGNED,
    TOKEN_SHORT,
    TOKEN_LONG,
    TOKEN_INT,
    TOKEN_CHAR,
    TOKEN_FLOAT,
    TOKEN_DOUBLE,
    TOKEN_VOID,
    TOKEN_LIMIT
};

typedef struct {
    int kind;
    size_t start, end;
    c_declaration meaning; /* of a name */
} c_token;

typedef struct c_reader {
    context *cx;
    const uint32_t *text;
    size_t length, offset;
    c_token token;
    bool failed;
    bool in_define;
    bool in_brackets;    /* of an array parameter, where `static` is harmless */
    bool met_unknown;    /* so that the same text may mean something else later */
    bool met_definition; /* of a tag or an enumerator, which lasts in the scope */
    unsigned depth;
    unsigned unused; /* how many operands around this place C would not evaluate */
    value declared;  /* the constants, functions and variables so far, as names, latest first */

    /* The parser's, for the casts and sizeofs in a constant. */
    const c_type *(*read_type)(struct c_reader *in);
} c_reader;

void advance_token(c_reader *in);

/* The token that is `distance` after the current one. */
c_token peek_token(c_reader *in, int distance);

/* Each consumes the current token if it is of that kind, and says whether it was. */
bool accept_token(c_reader *in, int kind);
bool expect_token(c_reader *in, int kind, const char *wanted);

bool begins_type(const c_token *token);

/* A token's text, shortened if need be, for a message or as a name. */
typedef struct {
    char text[C_MAX_NAME + 1];
} token_text;

token_text text_of_token(const c_reader *in, const c_token *token);

/* These fail, with the line and column of `offset` or of the current token, and return false. */
bool refuse_at(c_reader *in, size_t offset, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));
bool refuse_token(c_reader *in, const char *wanted) __attribute__((cold));

/* Returns `succeeded`. If that is false, the stored condition becomes a failure at `offset`. */
bool check_at(c_reader *in, size_t offset, bool succeeded);

/* Raises `depth`, and fails if that is too deep. Call it before each recursion, and lower `depth`
 * again afterwards. */
bool nest_deeper(c_reader *in);

#endif
