/* Describes the thread records to the gdb extension, which finds the table below by searching for
 * the name in its first entry. */
#include "threads/safepoint/thread-list.h"

/* One entry of the table, as gdb/foster_gdb/memory.py reads it. If this struct changes, the name in
 * the table's first entry must change too. */
typedef struct {
    char name[48];
    uintptr_t value, size;
} fact;

/* clang-format off */
#define FACT(constant) {#constant, (uintptr_t)(constant), 0}
#define FIELD(type, member) {#type "." #member, offsetof(type, member), sizeof(((type *)0)->member)}
/* clang-format on */

/* The table is not const, so that it lies in the data section, where the extension searches. */
__attribute__((used)) static fact layout[] = {
    {"libfoster-threads layout 2", 0, 0},
    {"&thread_list_first", (uintptr_t)&thread_list_first, 0},
    FIELD(thread_record, head.managed),
    FIELD(thread_record, head.object), /* NOLINT(bugprone-sizeof-expression) */
    FIELD(thread_record, stage),
    FIELD(thread_record, os_id),
    FIELD(thread_record, outside_state),
    FIELD(thread_record, next), /* NOLINT(bugprone-sizeof-expression) */
    FACT(STAGE_BUILT),
    FACT(FOSTER_THREAD_OUTSIDE),
    FACT(FOSTER_THREAD_REGISTERED),
    FACT(FOSTER_THREAD_WAITING),
    FACT(FOSTER_THREAD_STOPPED),
    {"", 0, 0},
};
