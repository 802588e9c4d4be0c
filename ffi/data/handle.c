/* Handles: any Scheme value as a void * that C can keep. The address is a serial number, so C never
 * has a heap pointer, and the use of a released handle is noticed. */
#include "ffi/data/pointer.h"
#include "ffi/types/scalar.h"
#include "runtime/value/pair.h"
#include "runtime/value/root-table.h"
#include "runtime/value/table.h"

/* Some C libraries keep flags in a pointer's low bits. */
enum { HANDLE_ALIGNMENT = 16 };

/* The count is for the whole process, so that a handle from an earlier world means nothing in this
 * one. */
static uintptr_t handles_made;

static value key_for(uintptr_t address) {
    return address % HANDLE_ALIGNMENT == 0 ? make_fixnum((intptr_t)(address / HANDLE_ALIGNMENT))
                                           : NIL;
}

LIGHT_PRIMITIVE(c_handle, "(c-handle object)",
                "A void * that stands for the object, and keeps it alive, until it is released.") {
    const value handles = root_table(cx, ROOT_C_HANDLES);
    const c_type *type = c_void_pointer(cx);
    const value entry = cons(cx, args[0], NIL);
    if (handles == FAILED || type == NULL || entry == FAILED) {
        return FAILED;
    }
    /* On a 32-bit machine the numbers come round again, and some may still be in use. */
    for (;;) {
        const uintptr_t address =
            __atomic_add_fetch(&handles_made, HANDLE_ALIGNMENT, __ATOMIC_RELAXED);
        const c_extent nothing = {(char *)address, (char *)address, MEMORY_FOREIGN};
        const value pointer = make_c_pointer(cx, type, (void *)address, nothing);
        const value standing =
            is_c_pointer(pointer) ? table_add(cx, handles, key_for(address), entry) : pointer;
        if (standing == entry || standing == FAILED) {
            return standing == entry ? pointer : FAILED;
        }
    }
}

static value look_up(context *cx, value pointer, bool release) {
    EXPECT(is_c_pointer, pointer, "a handle");
    const value handles = root_table(cx, ROOT_C_HANDLES);
    if (handles == FAILED) {
        return FAILED;
    }
    const value key = key_for((uintptr_t)as_c_pointer(pointer)->address);
    const value entry = table_get(handles, key);
    if (entry == ABSENT || (release && !table_remove(cx, handles, key))) {
        return fail(cx, ERROR_FOREIGN, LIST(cx, pointer),
                    "expected a handle that is not released, got");
    }
    return car(entry);
}

LIGHT_PRIMITIVE(c_handle_ref, "(c-handle-ref handle)", "The object that a handle stands for.") {
    return look_up(cx, args[0], false);
}

LIGHT_PRIMITIVE(c_handle_release, "(c-handle-release! handle)",
                "Ends a handle, and returns the object that it stood for.") {
    return look_up(cx, args[0], true);
}
