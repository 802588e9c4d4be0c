/* Compiles an SRE's tree into instructions. */
#include "runtime/regex/program.h"

#include "runtime/regex/forms.h"
#include "runtime/value/pair.h"
#include "runtime/value/recursion.h"

#define NO_PC UINT32_MAX

static const char program_identity;

typedef struct {
    context *cx;
    regex_program *program;
    bool is_backward, is_in_part;
    uint64_t column_starts[2]; /* a bit for each ASCII character that differs from the one before */
} emitter;

static bool emit_tree(emitter *self, const sre_node *tree);

static uint32_t next_pc(const emitter *self) {
    return self->program->length;
}

/* There is room, since a tree's size bounds its instructions. */
static regex_instruction *emit(emitter *self, regex_opcode opcode, uint32_t operand,
                               uint32_t target) {
    regex_instruction *made = &self->program->code[self->program->length++];
    *made = (regex_instruction){opcode, operand, target, NO_FORK, NULL};
    return made;
}

static void make_fork(emitter *self, regex_instruction *instruction) {
    const bool is_for_dfa_alone = self->program->forward_length != 0;
    if (!is_for_dfa_alone) {
        instruction->fork = self->program->fork_count++;
    }
}

/* A split whose second way is a link in a chain for `resolve`. The backtracker runs all of a part's
 * threads in step, so there only loops need to be forks. */
static uint32_t emit_split(emitter *self, uint32_t chain) {
    const uint32_t pc = next_pc(self);
    regex_instruction *split = emit(self, RX_SPLIT, pc + 1, chain);
    if (!self->is_in_part) {
        make_fork(self, split);
    }
    return pc;
}

/* Aims a chain of splits or jumps, which are linked by their targets, at the next instruction. */
static void resolve(emitter *self, uint32_t chain, bool is_first_way) {
    while (chain != NO_PC) {
        regex_instruction *link = &self->program->code[chain];
        chain = link->target;
        link->target = is_first_way ? link->operand : next_pc(self);
        link->operand = is_first_way ? next_pc(self) : link->operand;
    }
}

static void tell_apart(emitter *self, const uint64_t members[2]) {
    self->column_starts[0] |= members[0] ^ members[0] << 1;
    self->column_starts[1] |= members[1] ^ (members[1] << 1 | members[0] >> 63);
}

static void emit_character(emitter *self, uint32_t c) {
    emit(self, RX_CHARACTER, c, 0);
    if (c < ASCII_COUNT) {
        uint64_t members[2] = {0};
        members[c / 64] = UINT64_C(1) << (c % 64);
        tell_apart(self, members);
    }
}

static bool emit_sequence(emitter *self, const sre_node *tree) {
    for (const sre_node *child = self->is_backward ? tree->last : tree->first; child != NULL;
         child = self->is_backward ? child->previous : child->next) {
        if (!emit_tree(self, child)) {
            return false;
        }
    }
    return true;
}

static bool emit_choice(emitter *self, const sre_node *tree) {
    uint32_t exits = NO_PC;
    for (const sre_node *child = tree->first; child != tree->last; child = child->next) {
        const uint32_t split = emit_split(self, NO_PC);
        if (!emit_tree(self, child)) {
            return false;
        }
        emit(self, RX_JUMP, 0, exits);
        exits = next_pc(self) - 1;
        resolve(self, split, false);
    }
    const bool emitted = emit_tree(self, tree->last);
    resolve(self, exits, false);
    return emitted;
}

/* The last copy of an unbounded repetition's body is its loop. */
static bool emit_repeat(emitter *self, const sre_node *tree) {
    const bool loops = tree->most == UNBOUNDED;
    const uint32_t copies = !loops ? tree->most : tree->least > 0 ? tree->least : 1;
    uint32_t exits = NO_PC, last_copy = 0;
    for (uint32_t i = 0; i < copies; i++) {
        if (i >= tree->least) {
            exits = emit_split(self, exits);
        }
        last_copy = next_pc(self);
        if (!emit_tree(self, tree->first)) {
            return false;
        }
    }
    if (loops) {
        make_fork(self, emit(self, RX_SPLIT, last_copy, exits));
        exits = next_pc(self) - 1;
    }
    resolve(self, exits, tree->variant == REPEAT_NON_GREEDY);
    return true;
}

static bool emit_submatch(emitter *self, const sre_node *tree) {
    emit(self, RX_OPEN, 2 * tree->operand + self->is_backward, 0);
    const bool emitted = emit_tree(self, tree->first);
    emit(self, RX_CLOSE, 2 * tree->operand + !self->is_backward, 0);
    return emitted;
}

static bool emit_look(emitter *self, const sre_node *tree) {
    regex_instruction *look = emit(self, RX_LOOK, tree->variant, 0);
    const bool was_backward = self->is_backward;
    self->is_backward = (tree->variant & LOOK_BEHIND) != 0;
    const bool emitted = emit_tree(self, tree->first);
    self->is_backward = was_backward;
    emit(self, RX_MATCH, 0, 0);
    look->target = next_pc(self);
    return emitted;
}

static bool begins_part(const emitter *self, const sre_node *tree) {
    return !self->is_in_part && !self->is_backward && tree->traits == HAS_CHOICE &&
           (!self->program->is_ordered ||
            (tree->kind == SRE_REPEAT && is_one_character(tree->first)));
}

static bool emit_by_kind(emitter *self, const sre_node *tree) {
    switch (tree->kind) {
    case SRE_CHARACTER:
        emit_character(self, tree->operand);
        break;
    case SRE_SET:
        emit(self, RX_SET, 0, 0)->set = tree->set;
        tell_apart(self, tree->set->ascii);
        break;
    case SRE_BOUNDARY:
        emit(self, RX_BOUNDARY, tree->operand, 0);
        break;
    case SRE_BACKREF:
        emit(self, RX_BACKREF, tree->operand, tree->variant);
        break;
    case SRE_SEQUENCE:
        return emit_sequence(self, tree);
    case SRE_CHOICE:
        return emit_choice(self, tree);
    case SRE_REPEAT:
        return emit_repeat(self, tree);
    case SRE_SUBMATCH:
        return emit_submatch(self, tree);
    case SRE_LOOK:
        return emit_look(self, tree);
    }
    return true;
}

static bool emit_tree(emitter *self, const sre_node *tree) {
    if (!safepoint(self->cx) || !room_to_recurse(self->cx)) {
        return false;
    }
    if (!begins_part(self, tree)) {
        return emit_by_kind(self, tree);
    }
    regex_instruction *part = emit(self, RX_PART, tree->asserted, 0);
    make_fork(self, part);
    self->is_in_part = true;
    const bool emitted = emit_by_kind(self, tree);
    self->is_in_part = false;
    part->target = next_pc(self);
    return emitted;
}

static bool emit_pattern(emitter *self, const sre_node *tree, bool is_backward) {
    self->is_backward = is_backward;
    const bool emitted = emit_tree(self, tree);
    emit(self, RX_MATCH, 0, 0);
    return emitted;
}

static void assign_columns(const emitter *self) {
    regex_program *program = self->program;
    uint8_t column = 0;
    for (uint32_t c = 1; c < ASCII_COUNT; c++) {
        column += (self->column_starts[c / 64] >> (c % 64) & 1) != 0 ||
                  (program->asserted != 0 && neighbour_of(c) != neighbour_of(c - 1));
        program->column_of[c] = column;
    }
}

static bool begins_with_bos(const sre_node *tree) {
    while (tree != NULL && (tree->kind == SRE_SEQUENCE || tree->kind == SRE_SUBMATCH)) {
        tree = tree->first;
    }
    return tree != NULL && tree->kind == SRE_BOUNDARY && tree->operand == TEXT_START;
}

static value make_program(context *cx, const sre_node *tree, size_t submatch_count) {
    regex_program *made = allocate_object(cx, KIND_INTERNAL, sizeof *made);
    if (made == NULL) {
        return FAILED;
    }
    made->identity = &program_identity;
    made->slot_count = 2 * ((uint32_t)submatch_count + 1);
    made->asserted = tree->asserted;
    made->is_regular = (tree->traits & (HAS_LOOK | HAS_BACKREF)) == 0;
    made->has_backref = (tree->traits & HAS_BACKREF) != 0;
    made->is_ordered = (tree->traits & HAS_NON_GREEDY) != 0;
    made->is_anchored = begins_with_bos(tree);
    made->code = allocate(cx, sizeof *made->code * (tree->size + 1) * (made->is_regular ? 2 : 1));

    emitter out = {.cx = cx, .program = made};
    if (made->code == NULL || !emit_pattern(&out, tree, false)) {
        return FAILED;
    }
    made->forward_length = made->length;
    if (made->is_regular && !emit_pattern(&out, tree, true)) {
        return FAILED;
    }
    assign_columns(&out);
    return object_value(made);
}

value compile_sre(context *cx, value sre, value char_set_type) {
    sre_parser parser = {.cx = cx, .char_set_type = char_set_type, .names = NIL};
    const sre_node *tree = parse_sre(&parser, sre);
    const value program = tree != NULL ? make_program(cx, tree, parser.is_ended.size) : FAILED;
    return program != FAILED ? cons(cx, program, list_reverse(cx, parser.names)) : FAILED;
}

bool is_regex_program(value v) {
    return is_kind(v, KIND_INTERNAL) &&
           ((const regex_program *)object_of(v))->identity == &program_identity;
}
