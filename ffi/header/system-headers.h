/* The headers that come with the C library, the system or the compiler, and belong to no library
 * that includes them. */
#ifndef FFI_HEADER_SYSTEM_HEADERS_H
#define FFI_HEADER_SYSTEM_HEADERS_H

#include <stdbool.h>
#include <stddef.h>

/* `name` is as an #include has it. The parts of such a header, as in bits/, are not counted. */
bool is_system_header(const char *name);

/* Whether a folder of that name, in one named include, has such headers or their parts. */
bool is_system_folder(const char *name, size_t length);

#endif
