/* Follows threads to the instructions that consume a character, and steps them over one. */
#include "runtime/regex/frontier.h"

#include <string.h>

bool make_frontier(context *cx, frontier *self, const regex_program *program) {
    const size_t length = program->length;
    uint32_t *arrays = allocate_bytes(cx, 3 * length * sizeof *arrays);
    if (arrays != NULL) {
        *self = (frontier){.program = program,
                           .waiting = arrays,
                           .last_round = arrays + length,
                           .round = UINT32_MAX,
                           .second_ways = arrays + 2 * length};
    }
    return arrays != NULL;
}

void begin_round(frontier *self, uint32_t goal, boundaries here, uint8_t *visited) {
    if (UNLIKELY(self->round == UINT32_MAX)) {
        memset(self->last_round, 0, self->program->length * sizeof *self->last_round);
        self->round = 0;
    }
    self->round++;
    self->goal = goal;
    self->here = here;
    self->visited = visited;
    self->count = 0;
    self->goal_rank = GOAL_NOT_REACHED;
}

/* Follows each split's first way, and stacks the second. Returns the stack's new depth. */
static inline uint32_t follow_first_ways(frontier *self, uint32_t pc, uint32_t depth) {
    while (self->last_round[pc] != self->round) {
        self->last_round[pc] = self->round;
        if (pc == self->goal) {
            self->goal_rank = self->count;
            break;
        }
        const regex_instruction *now = &self->program->code[pc];
        if (now->opcode == RX_CHARACTER || now->opcode == RX_SET) {
            self->waiting[self->count++] = pc;
            break;
        }
        if (now->opcode == RX_SPLIT) {
            if (self->visited != NULL && now->fork != NO_FORK &&
                !is_first_visit(self->visited, now->fork)) {
                break;
            }
            self->second_ways[depth++] = now->target;
            pc = now->operand;
        } else if (now->opcode == RX_BOUNDARY && (now->operand & self->here) == 0) {
            break;
        } else {
            pc = now->opcode == RX_JUMP ? now->target : pc + 1;
        }
    }
    return depth;
}

void follow_thread(frontier *self, uint32_t pc) {
    for (uint32_t depth = 0; (depth = follow_first_ways(self, pc, depth)) > 0;) {
        pc = self->second_ways[--depth];
    }
}

uint32_t step_threads(const frontier *self, subject *text, uint32_t first, uint32_t end, uint32_t c,
                      uint32_t *survivors) {
    uint32_t count = 0;
    for (uint32_t i = first; c != NO_CHARACTER && i < end && may_go_on(text); i++) {
        if (consumes(&self->program->code[self->waiting[i]], c)) {
            survivors[count++] = self->waiting[i] + 1;
        }
    }
    return count;
}
