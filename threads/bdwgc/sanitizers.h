/* What the library does differently when it is compiled with a sanitizer. */
#ifndef THREADS_BDWGC_SANITIZERS_H
#define THREADS_BDWGC_SANITIZERS_H

#include <stdbool.h>

/* Call it before bdwgc starts. */
void sanitizer_prepare_collector(void);

/* Whether the process has ThreadSanitizer, even if this library was built without it. */
bool sanitizer_watches_threads(void);

#endif
