/* Tells a valid value from an arbitrary word or a pointer to a freed object, without reading any
 * memory outside the heap. These functions may be called only while roots are being verified. */
#ifndef RUNTIME_VM_STACK_VERIFY_VALUE_H
#define RUNTIME_VM_STACK_VERIFY_VALUE_H

#include "runtime/value/value.h"

/* NULL if the word is a valid value. Otherwise a phrase that says what is wrong, worded to follow
 * "slot 3". */
const char *defect_of(value v);

/* Writes a short ASCII description of any word, such as "42" or "procedure walk". */
void describe_word(value v, char *text, size_t size);

/* Writes the characters of a string or a symbol, in ASCII. Writes "?" for any other word. */
void copy_text_of(value v, char *text, size_t size);

#endif
