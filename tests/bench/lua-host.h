/* The work "host-call" through lua_pcall. Lua and LuaJIT share this text, but each must compile it
 * with its own headers. */
#ifndef TESTS_BENCH_LUA_HOST_H
#define TESTS_BENCH_LUA_HOST_H

#include "tests/bench/instruments.h"

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <string.h>

static lua_State *lua;
static int add; /* the function's key in the registry */

static inline long add_one_in_lua(long number) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, add);
    lua_pushinteger(lua, number);
    lua_pushinteger(lua, 1);
    if (lua_pcall(lua, 2, 1, 0) != LUA_OK) {
        fail(lua_tostring(lua, -1));
    }
    const long sum = (long)lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return sum;
}

static inline int measure_lua_pcall(int argc, char **argv) {
    if (argc != 3 || strcmp(argv[1], "host-call") != 0 || strcmp(argv[2], "1") != 0) {
        fail("expected the arguments host-call and 1");
    }
    lua = luaL_newstate();
    if (lua == NULL) {
        fail("cannot make a Lua state");
    }
    luaL_openlibs(lua); /* which turns on LuaJIT's compiler */
    if (luaL_dostring(lua, "return function(x, y) return x + y end")) {
        fail(lua_tostring(lua, -1));
    }
    add = luaL_ref(lua, LUA_REGISTRYINDEX);
    return measure(argv[1], argv[2], (any_function *)add_one_in_lua, NULL, NULL);
}

#endif
