/* What the embedding API needs of the system before Foster runs. Call these outside. */
#ifndef FFI_OS_HOST_H
#define FFI_OS_HOST_H

#include <stdbool.h>

/* What separates the folders of a search path. */
extern const char os_path_separator;

/* An environment variable, or NULL if it is unset. It is NULL too in a process with more privilege
 * than the user who chose its environment. */
const char *os_trusted_variable(const char *name);

/* Each thread has a place for one malloc'd text, which is freed as the thread exits. It is no
 * thread-local variable, since some systems free those before the destructors of keys run. */
const char *os_thread_text(void);

/* Empties the place, and returns its text, which the caller frees. */
char *os_take_thread_text(void);

/* Fills the empty place; or frees `text`, if it cannot. */
void os_keep_thread_text(char *text);

/* The lifetime lock, under which Foster starts and stops. It does not nest, and a thread cannot be
 * cancelled while it has the lock. */
void os_lifetime_lock(void);
void os_lifetime_unlock(void);

/* Whether this is the child of a fork that came after the first use of the lifetime lock, but
 * before os_after_fork. A thread that was starting Foster has then vanished, and left its locks
 * locked. */
bool os_start_was_torn(void);

/* Whether the system has killed the other threads wherever they were, as Windows does before it
 * lets a DLL clean up. */
bool os_process_is_ending(void);

/* Has `handler` called in the child of each fork, where the lifetime lock is then free. Call it
 * under that lock, and after foster_threads_init, whose handler must run first. Only the first call
 * that succeeds counts. */
bool os_after_fork(void (*handler)(void));

#endif
