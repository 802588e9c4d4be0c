/* A load, a store or a new pointer, at the end of a route. */
#include "ffi/native/memory.h"

#include "ffi/data/convert.h"
#include "ffi/native/route.h"
#include "ffi/native/scalars.h"
#include "runtime/bytecode/call-samples.h"
#include "runtime/bytecode/feedback.h"
#include "runtime/native/compile/objects.h"
#include "runtime/native/state/boxing.h"
#include "runtime/native/state/checks.h"
#include "runtime/native/state/samples.h"
#include "runtime/native/state/slots.h"

/* ---- Pointers into the memory ---- */

/* The type of a pointer to the route's place. NULL if the place's bounds are not simply the first
 * pointer's or unknown, or if the general path has not yet had to make that type. */
static const c_type *type_of_address(const route *way) {
    return way->is_in_array ? NULL : c_known_pointer_to(way->type, way->is_const);
}

static void copy_field(listing *out, machine_place to, machine_place from) {
    emit_load(out, TEMPORARY, from);
    emit_store(out, to, in_register(TEMPORARY));
}

#define COPY_FIELD(out, to, from, member)                \
    copy_field(out, MEMBER_AT(to, 0, c_pointer, member), \
               MEMBER_AT(from, TAG_OBJECT, c_pointer, member))

/* A new pointer that shares the first one's bounds needs no logging, since that one keeps the
 * memory alive. */
static void compile_address(compiler *c, const operation *call, const route *way) {
    listing *out = &c->out;
    const c_type *type = type_of_address(way);
    const machine_place place = emit_route(c, way);
    const machine_register address = fresh_general(c);
    emit_binary(out, MACHINE_ADD, address, place.base, immediate(place.offset));
    emit_branch(out, address, IS_EQUAL, immediate(0), exit_label(c, EXIT_MISS));
    if (way->is_followed || is_unboxed_pointer(slot_at(c, way->pointer))) {
        define_pointer(c, call->result, type, address);
        return;
    }
    const machine_register first = general_of(c, way->pointer);
    const machine_register made = emit_allocation(c, sizeof(c_pointer));
    emit_pointer_head(out, made, object_value(type));
    emit_store(out, MEMBER_AT(made, 0, c_pointer, address), in_register(address));
    COPY_FIELD(out, made, first, extent.low);
    COPY_FIELD(out, made, first, extent.high);
    COPY_FIELD(out, made, first, extent.kind);
    emit_store(out, MEMBER_AT(made, 0, c_pointer, safe_count),
               immediate_word(make_fixnum(way->checks_bounds ? 1 : 0)));
    keep_with_code(c, object_value(type));
    define_object(c, call->result, made, TAG_OBJECT, of_shape(TYPE_C_POINTER, object_value(type)));
}

/* ---- Loads and stores ---- */

/* Until it has been seen, NULL is a miss. A path for it would join this one, and box the pointer.
 */
static void deliver_address(compiler *c, const operation *call, const c_type *type,
                            machine_register address) {
    if ((c->seen & SEEN_MISS) != 0) {
        conclude_with_address(c, call, type, address);
        return;
    }
    emit_branch(&c->out, address, IS_EQUAL, immediate(0), exit_label(c, EXIT_MISS));
    define_pointer(c, call->result, type, address);
}

static void compile_load(compiler *c, const operation *call, const route *way) {
    listing *out = &c->out;
    const c_type *type = way->type;
    const machine_place place = emit_route(c, way);
    if (c_is_real(type)) {
        const machine_register number = fresh_floating(c);
        emit_access(out, MACHINE_FLOAT_LOAD, number, place);
        define_real(c, call->result, type, number);
    } else if (type->form == C_POINTER) {
        const machine_register address = fresh_general(c);
        emit_load(out, address, place);
        deliver_address(c, call, type, address);
    } else {
        const machine_register number = fresh_general(c);
        emit_word_load(out, type, TEMPORARY, place);
        emit_tagging(out, type, number, TEMPORARY, exit_label(c, EXIT_MISS));
        define_general(c, call->result, number, knowledge_of_integral(type));
    }
}

typedef struct {
    detour_handler *handler;
    size_t size;
} store_record;

static bool log_place_in_detour(machine_registers *registers, const void *data) {
    log_bytes((const void *)registers->general[TEMPORARY], ((const store_record *)data)->size);
    return true;
}

/* As log_place does in ffi/data/access.c. */
static void emit_barrier(compiler *c, const route *way, machine_place place) {
    listing *out = &c->out;
    const machine_register first = slot_at(c, way->pointer)->general;
    const machine_label marking = new_label(out);
    const machine_label logged = new_label(out);
    store_record *record = take_memory(c, sizeof *record);
    *record = (store_record){log_place_in_detour, place.width};
    branch_if_marking(out, marking);
    emit_label(out, logged);

    fragment *before = begin_labelled(out, SECTION_COLD, marking);
    if (first != NO_MACHINE_REGISTER && !way->is_followed) {
        emit_branch_on_field(out, MEMBER_AT(first, TAG_OBJECT, c_pointer, extent.kind), IS_EQUAL,
                             immediate(MEMORY_BYTES), logged);
    }
    emit_binary(out, MACHINE_ADD, TEMPORARY, place.base, immediate(place.offset));
    emit_at_label(out, MACHINE_DETOUR, emit_data(out, record, sizeof *record));
    emit_jump(out, logged);
    out->current = before;
}

/* The value is put in a register first, so that no safepoint comes between the barrier and the
 * store. */
static void compile_store(compiler *c, const operation *call, const route *way) {
    const slot_index contents = argument_slot(call, call->count - 1);
    require_convertible(c, contents, way->type, (pointer_extras){0});
    unpin_registers(c);
    const machine_place place = emit_route(c, way);
    prepare_conversion(c, contents, way->type);
    if (c_is_real(way->type)) {
        floating_of(c, contents);
    } else {
        general_of(c, contents);
    }
    emit_barrier(c, way, place);
    emit_scalar_store(c, contents, way->type, place);
    define_constant(c, call->result, UNSPECIFIED);
}

/* ---- Choosing ---- */

typedef enum { ACCESS_REF, ACCESS_SET, ACCESS_ADDRESS, ACCESS_COUNT } access_kind;

typedef void access_compiler(compiler *c, const operation *call, const route *way);

static access_kind kind_of_access(value callee) {
    static const char *const names[ACCESS_COUNT] = {
        [ACCESS_REF] = "c-ref", [ACCESS_SET] = "c-set!", [ACCESS_ADDRESS] = "c-address-of"};
    access_kind kind = ACCESS_REF;
    while (kind < ACCESS_COUNT && !is_primitive_named(callee, names[kind])) {
        kind++;
    }
    return kind;
}

/* NULL if the access is left to the primitive. */
static access_compiler *choose_compiler(access_kind kind, const route *way) {
    if (kind == ACCESS_ADDRESS || (kind == ACCESS_REF && c_has_members(way->type))) {
        return type_of_address(way) != NULL ? compile_address : NULL;
    }
    if (!is_compiled_scalar(way->type)) {
        return NULL;
    }
    if (kind == ACCESS_SET) {
        return way->is_const ? NULL : compile_store;
    }
    return c_is_text(way->type) ? NULL : compile_load;
}

/* A call that has never run is compiled as a miss, so that it gets a sample if it ever does. Each
 * such miss costs a version, so only the first few versions do that. */
enum { VERSIONS_AWAITING_SAMPLES = 8 };

bool compile_memory_access(compiler *c, const operation *call, const expected_callee *target) {
    const access_kind kind = kind_of_access(target->sample);
    if (kind == ACCESS_COUNT || !is_worth_guessing(c, target)) {
        return false;
    }
    const knowledge known = slot_at(c, argument_slot(call, 0))->known;
    const value seen = known.type == TYPE_C_POINTER && known.shape != NULL
                           ? known.shape
                           : call_sample_at(c->frame->body, call->return_address);
    if (seen == NULL && c->version < VERSIONS_AWAITING_SAMPLES) {
        emit_exit(c, EXIT_MISS);
        return true;
    }
    route way;
    if (!is_c_type(seen) || sample_of(c, seen) == NULL ||
        !plan_route(c, call, call->count - (kind == ACCESS_SET), object_of(seen), &way)) {
        return false;
    }
    way.checks_bounds = kind != ACCESS_ADDRESS || way.is_followed;
    access_compiler *compile = choose_compiler(kind, &way);
    if (compile != NULL) {
        check_callee(c, target);
        compile(c, call, &way);
    }
    return compile != NULL;
}
