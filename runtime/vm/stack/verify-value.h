/* Tells a value from a stray word or a pointer to a freed object, and reads no memory that is not
 * the heap's to find out. It serves only while roots are being verified. */
#ifndef RUNTIME_VM_STACK_VERIFY_VALUE_H
#define RUNTIME_VM_STACK_VERIFY_VALUE_H

#include "runtime/value/value.h"

/* What is wrong with it, as in "slot 3 ...", or NULL. */
const char *defect_of(value v);

/* Any word in a few words of ASCII, such as "42" or "procedure walk". */
void describe_word(value v, char *text, size_t size);

/* The same for a string or a symbol, but just its characters. Anything else is "?". */
void copy_text_of(value v, char *text, size_t size);

#endif
