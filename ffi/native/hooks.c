/* Sends each call to the module that can compile it. */
#include "ffi/native/hooks.h"

#include "ffi/data/callable.h"
#include "ffi/native/call.h"
#include "ffi/native/callback.h"
#include "ffi/native/memory.h"

static bool compile_call(compiler *c, const operation *call, const expected_callee *target) {
    if (is_foreign_function(target->sample)) {
        return compile_foreign_call(c, call, target);
    }
    return primitive_accepts(target->sample, call->count) && compile_memory_access(c, call, target);
}

const c_compiler the_c_compiler = {compile_call, receive_arguments, return_to_c_caller};
