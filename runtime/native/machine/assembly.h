/* Machine code in the making: the bytes that are known, and between them the fix-ups, which wait
 * for the labels' addresses. Once memory has run out, additions are ignored. */
#ifndef RUNTIME_NATIVE_MACHINE_ASSEMBLY_H
#define RUNTIME_NATIVE_MACHINE_ASSEMBLY_H

#include "runtime/native/machine/machine.h"

typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
} assembly_buffer;

/* An instruction that refers to a label, or the label itself. */
typedef struct {
    uint32_t position; /* how many known bytes precede it */
    machine_label label;
    uint32_t detail;    /* the encoder's own */
    uint8_t kind;       /* FIXUP_LABEL, or one of the encoder's own */
    uint8_t size;       /* for a label, the most padding that it can need */
    uint8_t short_size; /* of a form with less reach; 0 if there is none */
} fixup;

enum { FIXUP_LABEL };

/* A distance is from the first byte of a fix-up to its label. */
typedef struct {
    int32_t short_backward, short_forward; /* the least and greatest distance of a short form */
    bool (*write)(uint8_t *to, const fixup *f, int64_t distance); /* false if it is too far */
    void (*pad)(uint8_t *to, size_t size); /* with instructions that do nothing */
} fixup_rules;

typedef struct {
    assembly_buffer known, fixups;
    size_t label_count;
    bool failed;
} assembly;

bool grow_assembly_buffer(assembly *as, assembly_buffer *buffer, size_t more);
void append_to_assembly(assembly *as, assembly_buffer *buffer, const void *bytes, size_t size);

/* Appends the low `size` bytes of `bits`, the lowest first. */
static inline void put_bytes(assembly *as, uint64_t bits, unsigned size) {
    assembly_buffer *known = &as->known;
    if (known->capacity - known->size < size && !grow_assembly_buffer(as, known, size)) {
        return;
    }
    uint8_t *to = known->bytes + known->size;
    known->size += size;
    for (unsigned i = 0; i < size; i++) {
        to[i] = (uint8_t)(bits >> (8 * i));
    }
}

static inline void store_32_bits(uint8_t *to, uint32_t bits) {
    for (unsigned i = 0; i < 4; i++) {
        to[i] = (uint8_t)(bits >> (8 * i));
    }
}

/* A label of the encoder's own, numbered after the program's. */
static inline machine_label new_assembly_label(assembly *as) {
    return (machine_label)as->label_count++;
}

/* Fills in the position itself. */
void put_fixup(assembly *as, fixup f);

/* The alignment is a power of two, up to MACHINE_ALIGNMENT. */
void put_label(assembly *as, machine_label label, unsigned alignment);

/* Encodes a DATA instruction. */
void put_data(assembly *as, const machine_instruction *data);

/* Lays the code out, and frees the assembly. The result is that of a back end's `encode`. */
bool finish_assembly(assembly *as, const fixup_rules *rules, machine_code *out);

#endif
