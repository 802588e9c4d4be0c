/* Gives the parser its tokens. Comments, most directives and words such as `restrict` never reach
 * it. Nor do attributes: what they say waits in the reader until the parser takes it.
 *
 * The first failure sticks: every later token is TOKEN_END. */
#ifndef FFI_PARSE_TOKEN_H
#define FFI_PARSE_TOKEN_H

#include "ffi/parse/lexeme.h"
#include "ffi/types/scope.h"

enum { C_MAX_NAME = 255 };

typedef struct {
    int kind;
    size_t start, end;
    value name;                   /* of a TOKEN_NAME, as a symbol */
    const c_declaration *meaning; /* of that name, or NULL */
} c_token;

/* What attributes, _Alignas and asm have said. All zeroes is nothing. */
typedef struct {
    size_t alignment;
    size_t vector_size;
    size_t mode_size; /* the bytes of the number that `mode` asks for */
    value label;      /* the symbol that asm gives, or NULL */
    bool is_packed, is_transparent, is_thread_local, has_other_convention;
} c_attributes;

/* What #pragma pack has set, and what it has pushed. */
typedef struct c_packing {
    size_t most; /* zero for no limit */
    value label; /* of the push that saved `pushed`, or #f */
    const struct c_packing *pushed;
} c_packing;

struct c_specified;

/* A copy of it is a place to go back to. */
typedef struct c_reader {
    context *cx;
    c_scope *scope;
    value text; /* a bytevector */
    c_cursor at;
    c_token token;
    size_t previous_end; /* of the token before */
    c_attributes pending;
    c_packing packing;
    bool has_storage_order; /* a pragma has given structs a byte order of their own */

    bool failed;
    const char *problem; /* why, if that is the text's fault; otherwise a condition is stored */
    size_t problem_offset;

    bool
        is_declaring; /* a tag that is only mentioned is the scope's own, which it may yet define */
    bool is_peeking;  /* attributes are skipped unread */
    bool in_directive;   /* a newline is a token */
    bool met_include;    /* so that an error can say that it was not followed */
    bool met_definition; /* of a tag or an enumerator, which lasts in the scope */
    unsigned depth;
    unsigned unused; /* how many operands around this place C would not evaluate */
    value declared;  /* the constants, functions and variables so far, as (name . offset), latest
                        first */

    /* The parts of the parser that call one another. */
    bool (*read_type)(struct c_reader *in, c_declaration *out);
    bool (*read_specifiers)(struct c_reader *in, struct c_specified *out);
    void (*read_annotation)(struct c_reader *in);
} c_reader;

void advance_token(c_reader *in);

/* Like advance_token, but every word is a TOKEN_NAME with no `name`, and no lexeme is an error. */
void advance_plainly(c_reader *in);

/* Moves from the current token, which opens brackets, to the one that closes them. */
void skip_brackets(c_reader *in);

/* The token that is `distance` after the current one. */
c_token peek_token(c_reader *in, int distance);

/* Each consumes the current token if it is of that kind, and says whether it was. */
bool accept_token(c_reader *in, int kind);
bool expect_token(c_reader *in, int kind, const char *wanted);

bool begins_type(const c_token *token);

/* Whether the current token's text is in a list such as " one two ". */
bool token_is_among(const c_reader *in, const char *words);

/* A token's text, shortened if need be, for a message or as a name. */
typedef struct {
    char text[C_MAX_NAME + 1];
} token_text;

token_text text_of_token(const c_reader *in, const c_token *token);

/* From `start` to the end of the token before the current one. */
static inline c_excerpt excerpt_from(const c_reader *in, size_t start, size_t name) {
    return (c_excerpt){in->text, start, name, in->previous_end};
}

/* These fail at `offset` or at the current token, and return false. */
bool refuse_at(c_reader *in, size_t offset, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));
bool refuse_token(c_reader *in, const char *wanted) __attribute__((cold));

/* Returns `succeeded`. If that is false, the stored condition becomes a failure at `offset`. */
bool check_at(c_reader *in, size_t offset, bool succeeded);

/* Returns `type`, and fails in the same way if that is NULL. */
static inline const c_type *checked_type(c_reader *in, size_t offset, const c_type *type) {
    return check_at(in, offset, type != NULL) ? type : NULL;
}

/* Whether the name that `token` is can be used. If its declaration has a problem, this fails. */
bool check_usable(c_reader *in, const c_token *token);

/* If the reader has failed by the text's fault, takes it back to `earlier`, and returns the
 * problem. Otherwise returns NULL. */
const char *backtrack(c_reader *in, const c_reader *earlier);

/* Raises `depth`, and fails if that is too deep. Call it before each recursion, and lower `depth`
 * again afterwards. */
bool nest_deeper(c_reader *in);

#endif
