/* Makes the nodes of an SRE's tree, and sums up in each what its children are. */
#include "runtime/regex/tree.h"

static const uint8_t traits_of_kind[] = {[SRE_BACKREF] = HAS_BACKREF,
                                         [SRE_CHOICE] = HAS_CHOICE,
                                         [SRE_SUBMATCH] = HAS_SUBMATCH,
                                         [SRE_LOOK] = HAS_LOOK};

static void grow(sre_node *self, uint64_t more) {
    self->size = more > LARGEST_SRE || self->size > LARGEST_SRE ? LARGEST_SRE + 1
                                                                : self->size + (uint32_t)more;
}

sre_node *make_sre_node(context *cx, sre_kind kind, uint32_t operand, uint32_t variant) {
    sre_node *made = allocate(cx, sizeof *made);
    if (made != NULL) {
        made->kind = kind;
        made->operand = operand;
        made->variant = variant;
        made->traits = traits_of_kind[kind];
        made->asserted = kind == SRE_BOUNDARY ? operand : 0;
        made->size = kind == SRE_SUBMATCH || kind == SRE_LOOK ? 2 : 1;
    }
    return made;
}

sre_node *add_sre_child(sre_node *parent, sre_node *child) {
    if (parent == NULL || child == NULL) {
        return NULL;
    }
    child->previous = parent->last;
    child->next = NULL;
    *(parent->last != NULL ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    parent->traits |= child->traits;
    parent->asserted |= child->asserted;
    grow(parent, child->size + (parent->kind == SRE_CHOICE ? 2 : 0));
    return parent;
}

sre_node *make_set_node(context *cx, character_set *set) {
    sre_node *made = set != NULL ? make_sre_node(cx, SRE_SET, 0, 0) : NULL;
    if (made != NULL) {
        made->set = set;
    }
    return made;
}

sre_node *make_repeat_node(context *cx, sre_node *body, uint32_t least, uint32_t most,
                           uint32_t variant) {
    sre_node *made =
        body != NULL ? add_sre_child(make_sre_node(cx, SRE_REPEAT, 0, variant), body) : NULL;
    if (made == NULL) {
        return NULL;
    }
    made->least = least;
    made->most = most;
    if (least != most) {
        made->traits |= HAS_CHOICE | (variant == REPEAT_NON_GREEDY ? HAS_NON_GREEDY : 0);
    }
    const uint64_t copies = most == UNBOUNDED ? least : most;
    const uint64_t splits = most == UNBOUNDED ? 2 : most - least;
    grow(made, (copies > 1 ? copies - 1 : 0) * body->size + splits);
    return made;
}

static character_set *set_of(context *cx, const sre_node *self) {
    if (self->kind == SRE_SET) {
        return self->set;
    }
    character_set *leaf = make_character_set(cx, SET_LEAF);
    return leaf != NULL && add_to_leaf(cx, leaf, self->operand, self->operand) ? leaf : NULL;
}

sre_node *combine_sets(context *cx, set_kind kind, const sre_node *parent) {
    character_set *combined = parent != NULL ? make_character_set(cx, kind) : NULL;
    if (combined == NULL) {
        return NULL;
    }
    for (const sre_node *child = parent->first; child != NULL; child = child->next) {
        character_set *operand = safepoint(cx) ? set_of(cx, child) : NULL;
        if (operand == NULL) {
            return NULL;
        }
        add_set_operand(combined, operand);
    }
    return make_set_node(cx, combined);
}
