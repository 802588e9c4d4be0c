/* A procedure's two forms of code, as data for a REPL to show. */
#include "runtime/bytecode/code.h"

#include "runtime/bytecode/junction.h"
#include "runtime/native/exit/versions.h"
#include "runtime/native/memory/code-memory.h"
#include "runtime/value/cell.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/value/vector.h"

static bool is_node(value v) {
    return is_kind(v, KIND_NODE);
}

/* NULL for anything but a closure or a code object. */
static const code *code_of(value v) {
    if (is_closure(v)) {
        return as_closure(v)->code;
    }
    return is_kind(v, KIND_CODE) ? as_code(v) : NULL;
}

PRIMITIVE(procedure_source, "(%procedure-source obj)",
          "The lambda node of a procedure or a code object; #f unless it was written in Scheme.") {
    const code *body = code_of(args[0]);
    return body != NULL ? body->source : FALSE_VALUE;
}

static const char *const node_names[] = {[NODE_VARIABLE] = "variable",
                                         [NODE_CONSTANT] = "quote",
                                         [NODE_LOCAL] = "reference",
                                         [NODE_SET_LOCAL] = "set!",
                                         [NODE_GLOBAL] = "reference",
                                         [NODE_SET_GLOBAL] = "set!",
                                         [NODE_DEFINE] = "define",
                                         [NODE_IF] = "if",
                                         [NODE_SEQUENCE] = "begin",
                                         [NODE_CALL] = "call",
                                         [NODE_LET] = "let*",
                                         [NODE_LETREC] = "letrec*",
                                         [NODE_LAMBDA] = "lambda",
                                         [NODE_COND] = "cond",
                                         [NODE_AND] = "and"};

PRIMITIVE(node_parts, "(%node-parts node)",
          "A list of its type and its parts, with each cell's name in its place. A lambda's are "
          "its docstring, next clause, body, rest variable and other variables.") {
    EXPECT(is_node, args[0], "a node");
    const node *form = as_node(args[0]);
    list_builder parts = EMPTY_LIST_BUILDER;
    list_add(cx, &parts, intern_c(cx, node_names[form->type]));
    for (uint32_t i = 0; i < form->count; i++) {
        if (!safepoint(cx)) {
            return FAILED;
        }
        const value part = form->parts[i];
        if (form->type != NODE_LAMBDA || (i != LAMBDA_NAME && i != LAMBDA_HOME)) {
            list_add(cx, &parts, is_kind(part, KIND_CELL) ? as_cell(part)->name : part);
        }
    }
    return parts.head;
}

PRIMITIVE(node_position, "(%node-position node)", "A list of its file or #f, line and column.") {
    EXPECT(is_node, args[0], "a node");
    const position where = as_node(args[0])->position;
    return LIST(cx, where.file, make_fixnum((intptr_t)where.line),
                make_fixnum((intptr_t)where.column));
}

static value tagged(context *cx, const char *kind, value detail) {
    return cons(cx, intern_c(cx, kind), detail);
}

static value describe_capture(context *cx, unit capture) {
    return (int32_t)capture >= 0 ? tagged(cx, "register", make_fixnum((intptr_t)capture))
                                 : tagged(cx, "free", make_fixnum((intptr_t)(unit)~capture));
}

static value describe_constant(context *cx, value constant) {
    if (is_kind(constant, KIND_CELL)) {
        return tagged(cx, "variable", as_cell(constant)->name);
    }
    return constant != ABSENT ? tagged(cx, "constant", constant)
                              : tagged(cx, "variable", intern_c(cx, "unassigned"));
}

static value describe_operand(context *cx, char letter, const unit *operand, uint32_t start) {
    switch (letter) {
    case 'd':
    case 'r':
    case 'b':
        return describe_capture(cx, *operand);
    case 'f':
        return describe_capture(cx, ~*operand);
    case 'i':
        return describe_constant(cx, small_at(operand));
    case 'k':
        return describe_constant(cx, constant_at(operand));
    case 'j':
        return tagged(cx, "target", make_fixnum((intptr_t)(unit)(start + *operand)));
    default:
        return tagged(cx, "number", make_fixnum((intptr_t)*operand));
    }
}

/* The names of the inlined procedures that the site is in, innermost first; #f for one without. */
static value inlined_names(context *cx, const code *body, const site *here) {
    list_builder names = EMPTY_LIST_BUILDER;
    for (inlining_number each = here->inlining; each != 0; each = inlining_of(body, each)->caller) {
        list_add(cx, &names, lambda_of(body, each)->parts[LAMBDA_NAME]);
    }
    return names.head;
}

static value describe_instruction(context *cx, const code *body, const site *here) {
    const opcode_descriptor *descriptor =
        &opcode_descriptors[opcode_at(&body->units[here->offset])];
    const unit *operand = &body->units[here->offset + 1];
    list_builder items = EMPTY_LIST_BUILDER;
    list_add(cx, &items, make_fixnum((intptr_t)here->offset));
    list_add(cx, &items, object_value(here->source));
    list_add(cx, &items, inlined_names(cx, body, here));
    list_add(cx, &items, make_boolean(here->is_folded));
    list_add(cx, &items, string_from_c(cx, descriptor->name));
    for (const char *letter = descriptor->format; *letter != '\0'; letter++) {
        if (*letter != 'c') {
            list_add(cx, &items, describe_operand(cx, *letter, operand, here->offset));
        }
        for (unit i = 1; *letter == 'c' && i <= *operand; i++) {
            list_add(cx, &items, describe_capture(cx, operand[i]));
        }
        operand += operand_units(*letter, operand);
    }
    return items.head;
}

PRIMITIVE(
    instructions, "(%instructions obj)",
    "A list of (offset node inlined-names is-folded name (kind . operand) ...) for a procedure "
    "that was written in Scheme, or a code object.") {
    const code *body = code_of(args[0]);
    if (body == NULL) {
        return wrong_type(cx, "a procedure that was written in Scheme", args[0]);
    }
    list_builder instructions = EMPTY_LIST_BUILDER;
    for (size_t i = 0; i < body->site_count && instructions.head != FAILED; i++) {
        if (!is_junction(&body->units[body->sites[i].offset])) {
            list_add(cx, &instructions,
                     safepoint(cx) ? describe_instruction(cx, body, &body->sites[i]) : FAILED);
        }
    }
    return instructions.head;
}

PRIMITIVE(machine_code, "(%machine-code obj)",
          "For a procedure or a code object: #f if it has no machine code. Otherwise a list of the "
          "version's number, and the procedures and record types that it was compiled for.") {
    const code *body = code_of(args[0]);
    if (body == NULL || stage_of(body) != NATIVE_COMPILED) {
        return FALSE_VALUE;
    }
    const value kept = latest_kept(body);
    return cons(cx, make_fixnum(body->native.version + 1),
                is_true(kept) ? list_from_vector(cx, kept, 0, vector_length(kept)) : NIL);
}
