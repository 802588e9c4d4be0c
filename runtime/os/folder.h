/* Lists a folder. Each call may block, so the runtime makes it outside. */
#ifndef RUNTIME_OS_FOLDER_H
#define RUNTIME_OS_FOLDER_H

#include "runtime/os/file.h"

/* Room for any entry's name and a NUL. macOS has the longest. */
enum { OS_NAME_SIZE = 1024 };

/* From `path` to `folder`. `file` gets the descriptor that the folder uses, only to be counted. */
os_call os_open_folder;

/* Stores the next name of `folder`, which may be "." or "..", in the OS_NAME_SIZE bytes at `into`.
 * `done` is its length, or zero at the end. */
os_call os_read_folder;

os_call os_close_folder;

#endif
