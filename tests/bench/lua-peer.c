/* Lua 5.4, for the benchmarks: a function that its host calls through lua_pcall, and states that
 * stand for sandboxes. */
/* pkg-config: lua5.4 */
#include "tests/bench/lua-host.h"

/* luaL_newstate is lua_newstate with the standard allocator. */
static long make_state(long number) {
    lua_State *state = luaL_newstate();
    if (state == NULL) {
        fail("cannot make a Lua state");
    }
    luaL_openlibs(state);
    return number + 1;
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "sandboxes") == 0) {
        return measure(argv[1], argv[2], (any_function *)make_state, NULL, NULL);
    }
    return measure_lua_pcall(argc, argv);
}
