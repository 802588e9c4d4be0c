/* Collects an encoder's output, chooses the size of each branch, and resolves the labels. */
#include "runtime/native/machine/assembly.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 1024,
    LARGEST_BUFFER = 1 << 28, /* so that every offset and distance fits 32 bits */
    SHORTENING_PASSES = 3     /* a fixed number keeps the time linear */
};

static const uint32_t unplaced = UINT32_MAX;

bool grow_assembly_buffer(assembly *as, assembly_buffer *buffer, size_t more) {
    if (as->failed || more > LARGEST_BUFFER - buffer->size) {
        as->failed = true;
        return false;
    }
    size_t capacity = FIRST_CAPACITY;
    while (capacity < buffer->size + more) {
        capacity *= 2;
    }
    uint8_t *bytes = realloc(buffer->bytes, capacity);
    if (!bytes) {
        as->failed = true;
        return false;
    }
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

void append_to_assembly(assembly *as, assembly_buffer *buffer, const void *bytes, size_t size) {
    if (size == 0) {
        return;
    }
    if (buffer->capacity - buffer->size < size && !grow_assembly_buffer(as, buffer, size)) {
        return;
    }
    memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += size;
}

void put_fixup(assembly *as, fixup f) {
    f.position = (uint32_t)as->known.size;
    append_to_assembly(as, &as->fixups, &f, sizeof f);
}

void put_label(assembly *as, machine_label label, unsigned alignment) {
    put_fixup(as, (fixup){.kind = FIXUP_LABEL, .label = label, .size = (uint8_t)(alignment - 1)});
}

void put_data(assembly *as, const machine_instruction *data) {
    put_label(as, data->label, 8);
    append_to_assembly(as, &as->known, (const void *)(uintptr_t)data->number, (size_t)data->offset);
}

typedef struct {
    fixup *fixups;
    size_t count;
    uint32_t *offsets; /* by label */
    const fixup_rules *rules;
} code_layout;

/* Gives each label the most padding, so that no distance can grow afterwards. */
static void estimate_offsets(const code_layout *layout) {
    uint32_t added = 0;
    for (size_t i = 0; i < layout->count; i++) {
        const fixup *f = &layout->fixups[i];
        added += f->size;
        if (f->kind == FIXUP_LABEL) {
            layout->offsets[f->label] = f->position + added;
        }
    }
}

/* Returns whether any branch became shorter. */
static bool shorten_branches(const code_layout *layout) {
    bool changed = false;
    uint32_t added = 0;
    for (size_t i = 0; i < layout->count; i++) {
        fixup *f = &layout->fixups[i];
        int64_t distance = (int64_t)layout->offsets[f->label] - (f->position + added);
        added += f->size;
        if (f->short_size == 0 || f->short_size == f->size) {
            continue;
        }
        if (distance > 0) {
            distance -= f->size - f->short_size;
        }
        if (distance >= layout->rules->short_backward && distance <= layout->rules->short_forward) {
            f->size = f->short_size;
            changed = true;
        }
    }
    return changed;
}

/* Gives each label its true padding, and returns the size of all the fix-ups. */
static size_t settle_offsets(const code_layout *layout) {
    uint32_t added = 0;
    for (size_t i = 0; i < layout->count; i++) {
        fixup *f = &layout->fixups[i];
        if (f->kind == FIXUP_LABEL) {
            f->size &= (uint8_t)(0 - (f->position + added));
            layout->offsets[f->label] = f->position + added + f->size;
        }
        added += f->size;
    }
    return added;
}

/* Returns the end of the copy. With no bytes at all, the buffer is a null pointer. */
static uint8_t *copy_known(uint8_t *to, const assembly_buffer *known, size_t start, size_t end) {
    if (known->bytes) {
        memcpy(to, known->bytes + start, end - start);
    }
    return to + (end - start);
}

static bool write_code(const code_layout *layout, const assembly_buffer *known, uint8_t *bytes) {
    uint8_t *to = bytes;
    size_t copied = 0;
    for (size_t i = 0; i < layout->count; i++) {
        const fixup *f = &layout->fixups[i];
        to = copy_known(to, known, copied, f->position);
        copied = f->position;

        uint32_t target = layout->offsets[f->label];
        if (f->kind == FIXUP_LABEL) {
            layout->rules->pad(to, f->size);
        } else if (target == unplaced ||
                   !layout->rules->write(to, f, (int64_t)target - (to - bytes))) {
            return false;
        }
        to += f->size;
    }
    copy_known(to, known, copied, known->size);
    return true;
}

static bool lay_out(const assembly *as, const fixup_rules *rules, machine_code *out) {
    size_t offsets_size = (as->label_count + 1) * sizeof(uint32_t);
    out->label_offsets = malloc(offsets_size);
    if (!out->label_offsets) {
        return false;
    }
    memset(out->label_offsets, UINT8_MAX, offsets_size);

    code_layout layout = {(fixup *)(void *)as->fixups.bytes, as->fixups.size / sizeof(fixup),
                          out->label_offsets, rules};
    for (int pass = 0; pass < SHORTENING_PASSES; pass++) {
        estimate_offsets(&layout);
        if (!shorten_branches(&layout)) {
            break;
        }
    }
    out->size = as->known.size + settle_offsets(&layout);
    out->bytes = malloc(out->size + 1); /* malloc(0) may give NULL */
    return out->bytes && write_code(&layout, &as->known, out->bytes);
}

bool finish_assembly(assembly *as, const fixup_rules *rules, machine_code *out) {
    machine_code result = {0};
    bool succeeded = !as->failed && lay_out(as, rules, &result);
    free(as->known.bytes);
    free(as->fixups.bytes);
    if (succeeded) {
        *out = result;
    } else {
        free(result.bytes);
        free(result.label_offsets);
    }
    return succeeded;
}
