/* Converts between UTF-8 and the UTF-16 of Windows's calls. */
#ifndef COMMON_OS_TEXT_WINDOWS_H
#define COMMON_OS_TEXT_WINDOWS_H

#include <windows.h>

#include <stdio.h>
#include <stdlib.h>

/* Returns `text` as malloc'd UTF-16. NULL, with the last error set, if there is no memory or `text`
 * is not UTF-8. */
static inline wchar_t *widened(const char *text) {
    const int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    wchar_t *wide = length > 0 ? malloc((size_t)length * sizeof *wide) : NULL;
    if (wide != NULL) {
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, length);
    } else if (length > 0) {
        SetLastError(ERROR_NOT_ENOUGH_MEMORY);
    }
    return wide;
}

/* Returns `text` as malloc'd UTF-8, or NULL. A `length` of -1 converts up to and including its
 * NUL. */
static inline char *narrowed(const wchar_t *text, int length) {
    const int size = WideCharToMultiByte(CP_UTF8, 0, text, length, NULL, 0, NULL, NULL);
    char *narrow = size > 0 ? malloc((size_t)size) : NULL;
    if (narrow != NULL) {
        WideCharToMultiByte(CP_UTF8, 0, text, length, narrow, size, NULL, NULL);
    }
    return narrow;
}

/* Stores the system's message for one of its errors, on one line and with no full stop. */
static inline void explain_error(DWORD error, char *space, size_t size) {
    wchar_t words[512];
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                      FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                  NULL, error, 0, words, ARRAYSIZE(words), NULL);
    while (length > 0 && wcschr(L". \r\n", words[length - 1]) != NULL) {
        words[--length] = 0;
    }
    char *text = length > 0 ? narrowed(words, -1) : NULL;
    if (text != NULL) {
        (void)snprintf(space, size, "%s", text);
    } else {
        (void)snprintf(space, size, "Windows error %lu", error);
    }
    free(text);
}

#endif
