/* Checks bdwgc's count of allocated bytes against what this library has asked for. */
#include "threads/bdwgc/allocation-audit.h"

#include "threads/os/bdwgc.h"

static bool is_running, has_mismatch;
static size_t noted; /* bdwgc's count at the latest note */

/* With marker threads, bdwgc adds a swept batch to its count only when it sweeps the next one.
 * These are the bytes that it has yet to add. */
static size_t uncounted;

static size_t take_growth(void) {
    const size_t before = noted;
    noted = GC_get_total_bytes();
    return noted - before;
}

void audit_start(void) {
    is_running = true;
    take_growth();
}

void audit_stop(void) {
    is_running = has_mismatch = false;
}

bool audit_shows_other_user(void) {
    return is_running && GC_get_total_bytes() != noted;
}

bool audit_has_mismatch(void) {
    return has_mismatch;
}

static size_t size_of_batch(void *const *batch) {
    size_t length = 0;
    for (void *const *object = batch; object != NULL; object = *object) {
        length++;
    }
    return length != 0 ? length * GC_size(batch) : 0;
}

void audit_note_batch(void *const *batch, size_t size) {
    if (!is_running) {
        return;
    }
    const size_t growth = take_growth();
    if (growth == BDWGC_BLOCK_SIZE - BDWGC_BLOCK_SIZE % size && growth != uncounted) {
        return; /* a whole new block, which need not be walked */
    }
    const size_t bytes = size_of_batch(batch);
    if (growth == uncounted) {
        uncounted = bytes;
    } else if (growth == uncounted + bytes) {
        uncounted = 0;
    } else if (growth != bytes) {
        has_mismatch = true;
    }
}

void audit_note_object(void *object) {
    if (is_running) {
        const void *base = GC_base(object);
        has_mismatch |= take_growth() > (base != NULL ? GC_size(base) : 0);
    }
}

/* bdwgc doubles the buckets of a full table. It also rounds sizes up, by a large factor while they
 * are small. */
void audit_note_entry(audited_table *table) {
    enum { FIRST_BUCKETS = 128 };
    const size_t growth = is_running ? take_growth() : 0;
    if (growth > table->entry_size) {
        const size_t buckets = growth - table->entry_size;
        has_mismatch |=
            buckets <= table->bucket_size || buckets > 3 * table->bucket_size + FIRST_BUCKETS;
        table->bucket_size = buckets;
    }
}

void audit_note_anything(void) {
    if (is_running) {
        take_growth();
    }
}
