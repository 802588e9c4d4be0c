/* The names and escapes of characters, which the reader and the printer share. */
#ifndef RUNTIME_TEXT_NOTATION_H
#define RUNTIME_TEXT_NOTATION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether the characters are those of that ASCII word. */
bool spells(const uint32_t *characters, size_t length, const char *word);

/* As in #\space, in any case. Negative, and NULL, where there is none. Only R7RS's names are given
 * out. */
int32_t character_named(const uint32_t *name, size_t length);
const char *name_of_character(uint32_t c);

/* As in "\n". Negative, and zero, where there is none. Only R7RS's letters are given out. */
int32_t character_escaped_by(uint32_t letter);
char escape_of_character(uint32_t c);

#endif
