/* The table of inlined primitives. */
#include "runtime/bytecode/intrinsic.h"

#include "runtime/value/primitive.h"
#include "runtime/value/vector.h"

#define PLAIN(name, arity, shape, op) \
    { "(" name " ", arity, INTRINSIC_##shape, OP_##op, OP_##op }
#define WITH_SMALL(name, shape, op) \
    { "(" name " ", 2, INTRINSIC_##shape, OP_##op, OP_##op##_SMALL }

/* A primitive is recognised by the start of its signature, so the macros put each name in that
 * form. */
static const intrinsic intrinsics[] = {
    PLAIN("car", 1, VALUE, CAR),
    PLAIN("cdr", 1, VALUE, CDR),
    PLAIN("cons", 2, VALUE, CONS),
    PLAIN("cadr", 1, VALUE, CADR),
    PLAIN("cddr", 1, VALUE, CDDR),
    PLAIN("caar", 1, VALUE, CAAR),
    PLAIN("cdar", 1, VALUE, CDAR),
    PLAIN("set-car!", 2, EFFECT, SET_CAR),
    PLAIN("set-cdr!", 2, EFFECT, SET_CDR),
    WITH_SMALL("+", COMMUTES, ADD),
    WITH_SMALL("-", FOLD, SUBTRACT),
    PLAIN("*", 2, FOLD, MULTIPLY),
    PLAIN("/", 2, FOLD, DIVIDE),
    PLAIN("quotient", 2, VALUE, QUOTIENT),
    PLAIN("remainder", 2, VALUE, REMAINDER),
    PLAIN("modulo", 2, VALUE, MODULO),
    PLAIN("vector-length", 1, VALUE, VECTOR_LENGTH),
    PLAIN("vector-ref", 2, VALUE, VECTOR_REF),
    PLAIN("vector-set!", 3, EFFECT, VECTOR_SET),
    PLAIN("string-length", 1, VALUE, STRING_LENGTH),
    PLAIN("string-ref", 2, VALUE, STRING_REF),
    PLAIN("bytevector-u8-ref", 2, VALUE, BYTE_REF),
    PLAIN("bytevector-u8-set!", 3, EFFECT, BYTE_SET),
    PLAIN("char->integer", 1, VALUE, CHARACTER_CODE),
    PLAIN("not", 1, NOT, IF_TRUE),
    PLAIN("null?", 1, NULL, IF_CONSTANT),
    PLAIN("pair?", 1, TEST, IF_PAIR),
    PLAIN("symbol?", 1, TEST, IF_SYMBOL),
    PLAIN("eq?", 2, IDENTITY, IF_SAME),
    PLAIN("eqv?", 2, IDENTITY, IF_EQV),
    PLAIN("memq", 2, MEMBER, IF_CONSTANT),
    PLAIN("memv", 2, MEMBER, IF_CONSTANT),
    PLAIN("char=?", 2, TEST, IF_SAME_CHARACTER),
    PLAIN("zero?", 1, TEST, IF_ZERO),
    WITH_SMALL("=", TEST, IF_EQUAL),
    WITH_SMALL("<", TEST, IF_LESS),
    WITH_SMALL(">", TEST, IF_GREATER),
    WITH_SMALL("<=", TEST, IF_AT_MOST),
    WITH_SMALL(">=", TEST, IF_AT_LEAST),
};

const intrinsic *intrinsic_of(const node *call) {
    const value callee = known_value(call->parts[0]);
    if (!is_kind(callee, KIND_PRIMITIVE)) {
        return NULL;
    }
    const char *signature = as_primitive(callee)->definition->signature;
    const uint32_t count = call->count - 1;
    for (const intrinsic *row = intrinsics; row < intrinsics + COUNT_OF(intrinsics); row++) {
        if (row->name[1] == signature[1] && strncmp(row->name, signature, strlen(row->name)) == 0) {
            const bool folds = row->shape == INTRINSIC_FOLD || row->shape == INTRINSIC_COMMUTES;
            return count == row->arity || (folds && count > row->arity) ? row : NULL;
        }
    }
    return NULL;
}

bool note_inlined_primitive(context *cx, opcode op, value procedure) {
    if (!is_true(root_get(cx, ROOT_INLINED_PRIMITIVES))) {
        const value primitives = make_vector(cx, OPCODE_COUNT, FALSE_VALUE);
        if (primitives == FAILED) {
            return false;
        }
        slot_replace(&cx->world->roots[ROOT_INLINED_PRIMITIVES], FALSE_VALUE, primitives);
    }
    vector_set(root_get(cx, ROOT_INLINED_PRIMITIVES), op, procedure);
    return true;
}
