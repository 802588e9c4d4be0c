/* The numbers of the image format, which doc/image-format.md describes. Images are kept for ever,
 * so no number here may change or be given another meaning. */
#ifndef RUNTIME_IMAGE_FORMAT_H
#define RUNTIME_IMAGE_FORMAT_H

#include <stdint.h>

/* It rises when a release writes anything that the one before could not read. */
enum { IMAGE_VERSION = 2 };

/* The first byte of an object. */
typedef enum {
    CODE_WORLD = 1,
    CODE_PAIR = 2,
    CODE_VECTOR = 3,
    CODE_STRING = 4,
    CODE_SYMBOL = 5,
    CODE_BYTEVECTOR = 6,
    CODE_INTEGER = 7,
    CODE_RATIO = 8,
    CODE_COMPLEX = 9,
    CODE_VALUES = 10,
    CODE_RECORD = 11,
    CODE_RECORD_TYPE = 12,
    CODE_CONSTRUCTOR = 13,
    CODE_PREDICATE = 14,
    CODE_ACCESSOR = 15,
    CODE_MODIFIER = 16,
    CODE_PARAMETER = 17,
    CODE_CONDITION = 18,
    CODE_WEAK = 19,
    CODE_TABLE = 20,
    CODE_CUSTOM_TABLE = 21,

    CODE_DEAD = 24,
    CODE_STANDARD_PORT = 25,
    CODE_MEMORY_PORT = 26,
    CODE_MUTEX = 27,
    CODE_CONDITION_VARIABLE = 28,
    CODE_CHANNEL = 29,
    CODE_ATOMIC_BOX = 30,

    CODE_DEFAULT_CELL = 31,
    CODE_CLOSURE = 32,
    CODE_LOCATION = 33,
    CODE_CELL = 34,
    CODE_VARIABLE = 35,
    CODE_CONSTANT = 36,
    CODE_LOCAL = 37,
    CODE_SET_LOCAL = 38,
    CODE_GLOBAL = 39,
    CODE_SET_GLOBAL = 40,
    CODE_DEFINE = 41,
    CODE_IF = 42,
    CODE_SEQUENCE = 43,
    CODE_CALL = 44,
    CODE_LET = 45,
    CODE_LETREC = 46,
    CODE_LAMBDA = 47,
    CODE_COND = 48,
    CODE_AND = 49,

    CODE_HOME = 56,
    CODE_ENVIRONMENT = 57,
    CODE_LIBRARY = 58,
    CODE_SCOPE = 59,
    CODE_ALIAS = 60,
    CODE_RULES_MACRO = 61,
    CODE_PROCEDURE_MACRO = 62,
    CODE_ENVIRONMENT_WITH_C = 63,

    CODE_BUILTIN_LIBRARY = 64,
    CODE_BUILTIN_ENVIRONMENT = 65,
    CODE_BUILTIN_BINDING = 66,
    CODE_BUILTIN_VALUE = 67,

    CODE_C_TEXTS_OF_VERSION_1 = 72,
    CODE_C_TYPE_OF_VERSION_1 = 73,
    CODE_C_LIBRARY = 74,
    CODE_C_FUNCTION = 75,
    CODE_CALLBACK = 76,
    CODE_HOST_PROCEDURE = 77,
    CODE_C_HISTORY = 78,
    CODE_C_SCOPE = 79,
    CODE_C_SCOPED_PROCEDURE = 80,
    CODE_C_NAMED_PROCEDURE = 81,
    CODE_C_NAMED_POINTER = 82,
    CODE_C_HEADER = 83,
    CODE_HOST_VARIABLE = 84,
    CODE_EXPORTED_PROCEDURE = 85,

    CODE_C_NAMED_TYPE = 88,
    CODE_C_POINTER_TYPE = 89,
    CODE_C_ARRAY_TYPE = 90,
    CODE_C_FUNCTION_TYPE = 91,
    CODE_C_ALIGNED_TYPE = 92,
    CODE_C_VECTOR_TYPE = 93,
    CODE_C_ANONYMOUS_TYPE = 94,

    CODE_LITERAL = 128 /* added to that of a vector, string or bytevector that cannot be changed */
} image_code;

/* A part is a number in LEB128, whose low two bits say what the rest of it is. */
enum { PART_OBJECT = 0, PART_INTEGER = 1, PART_CHARACTER = 2, PART_OTHER = 3, PART_TAG_BITS = 2 };

enum {
    OTHER_FALSE = 0,
    OTHER_TRUE = 1,
    OTHER_NIL = 2,
    OTHER_UNSPECIFIED = 3,
    OTHER_EOF = 4,
    OTHER_NO_VALUE = 5,
    OTHER_FLONUM = 6 /* eight bytes follow */
};

/* An integer from minus this up to, but not including, this is a part. Any other is an object. */
#define PART_INTEGER_LIMIT (INT64_C(1) << 61)

/* 0, -1, 1, -2 and so on become 0, 1, 2, 3. */
static inline uint64_t zigzag(int64_t number) {
    return ((uint64_t)number << 1) ^ (uint64_t)(number >> 63);
}

static inline int64_t unzigzag(uint64_t bits) {
    return (int64_t)(bits >> 1) ^ -(int64_t)(bits & 1);
}

static inline uint64_t load_little_endian(const uint8_t *bytes, unsigned size) {
    uint64_t word = 0;
    for (unsigned i = 0; i < size; i++) {
        word |= (uint64_t)bytes[i] << (8 * i);
    }
    return word;
}

static inline void store_little_endian(uint8_t *bytes, unsigned size, uint64_t word) {
    for (unsigned i = 0; i < size; i++) {
        bytes[i] = (uint8_t)(word >> (8 * i));
    }
}

#endif
