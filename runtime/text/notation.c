/* The table of characters that have a name or an escape. */
#include "runtime/text/notation.h"

#include "runtime/value/value.h"

typedef struct {
    const char *name;
    uint8_t character;
    char escape;
    bool standard; /* the others are R6RS's, which are read but never written */
} notation;

static const notation notations[] = {
    {"space", ' ', 0, true},     {"newline", '\n', 'n', true}, {"tab", '\t', 't', true},
    {"return", '\r', 'r', true}, {"alarm", '\a', 'a', true},   {"backspace", '\b', 'b', true},
    {"null", 0, 0, true},        {"delete", 0x7f, 0, true},    {"escape", 0x1b, 0, true},
    {"nul", 0, 0, false},        {"linefeed", '\n', 0, false}, {"esc", 0x1b, 0, false},
    {"vtab", '\v', 'v', false},  {"page", '\f', 'f', false}};

bool spells(const uint32_t *characters, size_t length, const char *word) {
    for (size_t i = 0; i < length; i++) {
        if (word[i] == '\0' || characters[i] != (unsigned char)word[i]) {
            return false;
        }
    }
    return word[length] == '\0';
}

int32_t character_named(const uint32_t *name, size_t length) {
    uint32_t lower[sizeof "backspace"];
    if (length > COUNT_OF(lower)) {
        return -1;
    }
    for (size_t i = 0; i < length; i++) {
        lower[i] = name[i] >= 'A' && name[i] <= 'Z' ? name[i] - 'A' + 'a' : name[i];
    }
    for (size_t i = 0; i < COUNT_OF(notations); i++) {
        if (spells(lower, length, notations[i].name)) {
            return notations[i].character;
        }
    }
    return -1;
}

int32_t character_escaped_by(uint32_t letter) {
    if (letter == '"' || letter == '\\' || letter == '|') {
        return (int32_t)letter;
    }
    for (size_t i = 0; letter != 0 && i < COUNT_OF(notations); i++) {
        if (letter == (unsigned char)notations[i].escape) {
            return notations[i].character;
        }
    }
    return -1;
}

static notation standard_notation(uint32_t c) {
    for (size_t i = 0; notations[i].standard; i++) {
        if (notations[i].character == c) {
            return notations[i];
        }
    }
    return (notation){0};
}

const char *name_of_character(uint32_t c) {
    return standard_notation(c).name;
}

char escape_of_character(uint32_t c) {
    return standard_notation(c).escape;
}
