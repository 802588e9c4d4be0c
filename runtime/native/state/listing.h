/* The machine instructions of one procedure, as the compiler emits them. They are kept in
 * *fragments*, each of which ends in a jump or the like once it is finished. A fragment can be left
 * open and added to later, which is how moves get onto the edges that lead to a join. */
#ifndef RUNTIME_NATIVE_STATE_LISTING_H
#define RUNTIME_NATIVE_STATE_LISTING_H

#include "runtime/native/machine/machine.h"
#include "runtime/native/state/arena.h"
#include "runtime/value/object.h"

typedef struct listed_instruction {
    machine_instruction instruction;
    struct listed_instruction *next;
} listed_instruction;

typedef struct fragment {
    listed_instruction *first, *last;
    struct fragment *next; /* in its section */
    bool is_placed;
} fragment;

/* The sections, in their order in memory. */
typedef enum { SECTION_HOT, SECTION_COLD, SECTION_DATA, SECTION_COUNT } section;

/* To start one, set `memory` and zero the rest. */
typedef struct {
    arena *memory;
    fragment *current; /* where instructions go */
    fragment *first[SECTION_COUNT], *last[SECTION_COUNT];
    machine_label label_count;
    size_t count; /* at least as many as there are instructions */
} listing;

static inline machine_label new_label(listing *out) {
    return out->label_count++;
}

/* Makes a new fragment the current one, and gives the one that was. It has no place yet. */
fragment *begin_fragment(listing *out);

/* Puts a fragment at the end of a section, unless it has a place. */
void place_fragment(listing *out, fragment *which, section where);

/* Begins a fragment in a section, with the label. Gives the fragment that was current. */
fragment *begin_labelled(listing *out, section where, machine_label label);

void emit(listing *out, machine_instruction instruction);

/* Emits a copy of the bytes in the data section, and gives its label. They must last as long as the
 * listing does. */
machine_label emit_data(listing *out, const void *bytes, size_t size);

/* A state of a listing, to which it can go back if an attempt to inline fails. */
typedef struct {
    listing whole;
    listed_instruction *last;
} listing_mark;

listing_mark mark_listing(const listing *out);
void restore_listing(listing *out, listing_mark mark);

/* ---- Operands ---- */

/* The B of instruction.h. */
typedef struct {
    machine_register general;
    int64_t number;
} machine_operand;

static inline machine_operand in_register(machine_register general) {
    return (machine_operand){general, 0};
}

static inline machine_operand immediate(int64_t number) {
    return (machine_operand){NO_MACHINE_REGISTER, number};
}

static inline machine_operand immediate_word(const void *word) {
    return immediate((intptr_t)word);
}

typedef struct {
    machine_register base, index;
    uint8_t shift, width;
    int32_t offset;
} machine_place;

static inline machine_place field_at(machine_register base, ptrdiff_t offset, size_t width) {
    return (machine_place){base, NO_MACHINE_REGISTER, 0, (uint8_t)width, (int32_t)offset};
}

static inline machine_place word_at(machine_register base, ptrdiff_t offset) {
    return field_at(base, offset, sizeof(value));
}

/* A member of the struct that a register points to, with that tag added to the pointer. */
#define MEMBER_AT(base, tag, type, member)                    \
    field_at(base, (ptrdiff_t)offsetof(type, member) - (tag), \
             sizeof(__typeof__(((type *)NULL)->member)))

/* ---- Shorthands for `emit`; instruction.h says what each operation does ---- */

static inline void emit_at_label(listing *out, machine_operation operation, machine_label label) {
    emit(out,
         (machine_instruction){.operation = operation, .label = label, .a = NO_MACHINE_REGISTER});
}

static inline void emit_label(listing *out, machine_label label) {
    emit_at_label(out, MACHINE_LABEL, label);
}

static inline void emit_jump(listing *out, machine_label label) {
    emit_at_label(out, MACHINE_JUMP, label);
}

/* `overflow` matters only to a checked operation. */
static inline void emit_checked(listing *out, machine_operation operation, machine_register d,
                                machine_register a, machine_operand b, machine_label overflow) {
    emit(out, (machine_instruction){.operation = operation,
                                    .d = d,
                                    .a = a,
                                    .b = b.general,
                                    .number = b.number,
                                    .label = overflow});
}

static inline void emit_binary(listing *out, machine_operation operation, machine_register d,
                               machine_register a, machine_operand b) {
    emit_checked(out, operation, d, a, b, 0);
}

static inline void emit_unary(listing *out, machine_operation operation, machine_register d,
                              machine_register a) {
    emit_binary(out, operation, d, a, immediate(0));
}

static inline void emit_move(listing *out, machine_register d, machine_operand from) {
    if (from.general != d) {
        emit_binary(out, MACHINE_MOVE, d, NO_MACHINE_REGISTER, from);
    }
}

static inline void emit_access(listing *out, machine_operation operation, machine_register d,
                               machine_place place) {
    emit(out, (machine_instruction){.operation = operation,
                                    .d = d,
                                    .a = place.base,
                                    .b = place.index,
                                    .shift = place.shift,
                                    .width = place.width,
                                    .offset = place.offset});
}

static inline void emit_load(listing *out, machine_register d, machine_place place) {
    emit_access(out, MACHINE_LOAD, d, place);
}

/* A place with an index takes only a register. */
static inline void emit_store(listing *out, machine_place place, machine_operand from) {
    if (from.general != NO_MACHINE_REGISTER) {
        emit_access(out, MACHINE_STORE, from.general, place);
        return;
    }
    emit(out, (machine_instruction){.operation = MACHINE_STORE_NUMBER,
                                    .a = place.base,
                                    .b = NO_MACHINE_REGISTER,
                                    .width = place.width,
                                    .offset = place.offset,
                                    .number = from.number});
}

/* For MACHINE_BRANCH and the two branches on floating-point registers. */
static inline void emit_comparison(listing *out, machine_operation operation, machine_register a,
                                   machine_relation relation, machine_operand b, machine_label to) {
    emit(out, (machine_instruction){.operation = operation,
                                    .relation = relation,
                                    .a = a,
                                    .b = b.general,
                                    .number = b.number,
                                    .label = to});
}

static inline void emit_branch(listing *out, machine_register a, machine_relation relation,
                               machine_operand b, machine_label to) {
    emit_comparison(out, MACHINE_BRANCH, a, relation, b, to);
}

static inline void emit_branch_on_field(listing *out, machine_place field,
                                        machine_relation relation, machine_operand b,
                                        machine_label to) {
    emit(out, (machine_instruction){.operation = MACHINE_BRANCH_ON_FIELD,
                                    .relation = relation,
                                    .a = field.base,
                                    .offset = field.offset,
                                    .width = field.width,
                                    .b = b.general,
                                    .number = b.number,
                                    .label = to});
}

/* Branches if the bits of `a` under the mask are, or are not, equal to `tag`. */
static inline void emit_branch_on_tag(listing *out, machine_register a, unsigned mask,
                                      machine_relation relation, unsigned tag, machine_label to) {
    emit(out, (machine_instruction){.operation = MACHINE_BRANCH_ON_BITS,
                                    .relation = relation,
                                    .a = a,
                                    .b = NO_MACHINE_REGISTER,
                                    .offset = -(int32_t)tag,
                                    .number = mask,
                                    .label = to});
}

/* Branches if a heap object's kind is, or is not, that one. Every back end is little-endian, so the
 * kind is the header's first byte. */
static inline void emit_branch_on_kind(listing *out, machine_register object,
                                       machine_relation relation, object_kind kind,
                                       machine_label to) {
    emit_branch_on_field(out, field_at(object, -TAG_OBJECT, 1), relation,
                         immediate((int64_t)header_for(kind)), to);
}

#endif
