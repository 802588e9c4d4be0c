/* Encodes instructions, resolves jumps, and makes code objects. */
#include "runtime/bytecode/assemble.h"

#include "runtime/bytecode/liveness.h"
#include "runtime/optimise/term.h"
#include "runtime/value/vector.h"
#include "runtime/value/work.h"

static uint32_t next_offset(const assembler *out) {
    return (uint32_t)(out->units.size / sizeof(unit));
}

bool may_go_on(assembler *out) {
    out->failed = out->failed || !safepoint(out->cx);
    return !out->failed;
}

static void append(assembler *out, byte_buffer *buffer, const void *bytes, size_t size) {
    out->failed = out->failed || !buffer_append(out->cx, buffer, bytes, size);
}

static void append_unit(assembler *out, operand number) {
    const unit encoded = (unit)number;
    append(out, &out->units, &encoded, sizeof encoded);
}

static void append_constant(assembler *out, value constant) {
    append(out, &out->units, &constant, sizeof(value));
    out->failed = out->failed || !buffer_push(out->cx, &out->constants, constant);
}

static void append_jump(assembler *out, label *target, uint32_t start) {
    const uint32_t here = next_offset(out);
    append_unit(out, target->placed ? target->offset - start : target->offset);
    if (!target->placed) {
        target->offset = here;
    }
}

const node *portable_node(const assembler *out, const node *source) {
    return out->from_terms ? annotation_of(source)->original : source;
}

static void begin_instruction(assembler *out, const node *source, opcode op) {
    const site here = {.source = portable_node(out, source),
                       .offset = next_offset(out),
                       .inlining = out->inlining,
                       .is_tail = out->from_terms && annotation_of(source)->is_tail,
                       .is_folded = out->from_terms && annotation_of(source)->is_folded};
    append_unit(out, first_unit(op, out->sites.size / sizeof here));
    append(out, &out->sites, &here, sizeof here);
}

void emit_operands(assembler *out, const node *source, opcode op, const operand *operands) {
    if (out->unreachable) {
        return;
    }
    const uint32_t start = next_offset(out);
    begin_instruction(out, source, op);
    for (const char *letter = opcode_descriptors[op].format; *letter != '\0'; letter++) {
        const operand next = *operands++;
        if (*letter == 'k') {
            append_constant(out, (value)next);
        } else if (*letter == 'j') {
            append_jump(out, (label *)next, start);
        } else {
            append_unit(out, next);
            for (operand i = 0; *letter == 'c' && i < next; i++) {
                append_unit(out, operands[i]);
            }
        }
    }
    out->unreachable = !opcode_descriptors[op].goes_on;
}

void emit_junction(assembler *out, const node *source, opcode op) {
    if (out->cx->world->settings.native != NATIVE_NEVER && !out->unreachable) {
        const unit no_address[ADDRESS_UNITS] = {0};
        begin_instruction(out, source, op);
        append(out, &out->units, no_address, sizeof no_address);
    }
}

/* Removes the latest instruction if it is an unconditional jump to the label being placed. */
static void drop_needless_jump(assembler *out, label *target) {
    const unit *units = (const unit *)out->units.bytes;
    const site *last = (const site *)(out->sites.bytes + out->sites.size) - 1;
    if (out->unreachable && opcode_at(&units[last->offset]) == OP_JUMP &&
        last->offset + 1 == target->offset) {
        target->offset = units[target->offset];
        out->units.size = last->offset * sizeof(unit);
        out->sites.size -= sizeof(site);
        out->unreachable = false;
    }
}

void place_label(assembler *out, label *target) {
    if (out->failed) {
        return;
    }
    if (target->offset != 0) {
        drop_needless_jump(out, target);
    }
    unit *units = (unit *)out->units.bytes;
    const site *sites = (const site *)out->sites.bytes;
    for (uint32_t jump = target->offset; jump != 0 && may_go_on(out);) {
        const uint32_t earlier = units[jump];
        const size_t index = site_index(sites, out->sites.size / sizeof(site), jump);
        units[jump] = next_offset(out) - sites[index].offset;
        out->unreachable = false;
        jump = earlier;
    }
    *target = (label){next_offset(out), true};
}

void begin_clause(assembler *out, const node *lambda) {
    const clause entry = {lambda->count - LAMBDA_PARAMETERS, next_offset(out),
                          is_true(lambda->parts[LAMBDA_REST])};
    append(out, &out->clauses, &entry, sizeof entry);
    out->unreachable = false;
}

void note_variable(assembler *out, value variable, inlining_number owner, variable_storage storage,
                   value place) {
    out->failed = out->failed || !begin_note(out->cx, &out->notes, variable, owner, storage, place,
                                             next_offset(out));
}

void end_scopes(assembler *out, size_t outer) {
    if (out->failed || out->notes.innermost == outer) {
        return;
    }
    /* A final jump is left out of the scope: drop_needless_jump may yet remove it, and its offset
     * would then belong to an instruction outside the scope. */
    const site *last =
        out->unreachable ? (const site *)(out->sites.bytes + out->sites.size) - 1 : NULL;
    const bool jumps =
        last != NULL && opcode_at((const unit *)out->units.bytes + last->offset) == OP_JUMP;
    end_notes(&out->notes, outer, jumps ? last->offset : next_offset(out));
}

/* A copy of a buffer's bytes, without its spare capacity; or NULL. */
static void *trimmed(context *cx, const byte_buffer *buffer) {
    void *copy = allocate_bytes(cx, buffer->size);
    return copy != NULL && move_bytes(cx, copy, buffer->bytes, buffer->size) ? copy : NULL;
}

static bool add_liveness(context *cx, code *made, site *sites) {
    set_maker sets = {.cx = cx, .width = set_width(made->frame_size)};
    find_live_registers(&sets, made->units, sites, made->site_count);
    if (sets.failed || sets.width == NARROW_FRAME) {
        return !sets.failed;
    }
    made->subsets = trimmed(cx, &sets.subsets);
    return made->subsets != NULL;
}

static bool add_inlinings(const assembler *out, code *made) {
    const size_t size = out->inlinings.count * sizeof(const inlining *);
    if (size == 0) {
        return true;
    }
    const inlining **table = (const inlining **)allocate(out->cx, size);
    made->inlinings = table;
    for (size_t i = 0; table != NULL && i < out->inlinings.count; i++) {
        table[i] = (const inlining *)out->inlinings.items[i];
    }
    return table != NULL;
}

value finish_code(assembler *out, procedure_layout layout) {
    if (out->failed || layout.captured == FAILED) {
        return FAILED;
    }
    context *cx = out->cx;
    const value constants = vector_from_array(cx, out->constants.items, out->constants.count);
    const value_buffer *notes = &out->notes.items;
    const value variables =
        notes->count > 0 ? vector_from_array(cx, notes->items, notes->count) : FALSE_VALUE;
    site *sites = trimmed(cx, &out->sites);
    const clause *clauses = trimmed(cx, &out->clauses);
    /* If the last instruction is a call, a saved pc points just past it. The spare unit keeps that
     * address inside this object, where it cannot be taken for a pointer to the next. */
    code *made = allocate_object(cx, KIND_CODE, sizeof(code) + out->units.size + sizeof(unit));
    if (constants == FAILED || variables == FAILED || sites == NULL || clauses == NULL ||
        made == NULL) {
        return FAILED;
    }
    made->name = as_node(layout.source)->parts[LAMBDA_NAME];
    made->source = layout.source;
    made->captured = layout.captured;
    made->self = layout.self;
    made->boxed_or_constant = layout.boxed_or_constant;
    made->sandbox = layout.sandbox;
    made->constants = constants;
    made->variables = variables;
    made->sites = sites;
    made->site_count = (uint32_t)(out->sites.size / sizeof(site));
    made->clauses = clauses;
    made->clause_count = (uint32_t)(out->clauses.size / sizeof(clause));
    made->frame_size = layout.frame_size;
    made->arity = clauses[0].has_rest ? NO_SIMPLE_ARITY : clauses[0].required;
    return move_bytes(cx, made->units, out->units.bytes, out->units.size) &&
                   add_inlinings(out, made) && add_liveness(cx, made, sites)
               ? object_value(made)
               : FAILED;
}
