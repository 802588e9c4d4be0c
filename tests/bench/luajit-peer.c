/* LuaJIT, for the benchmarks: a function that its host calls through lua_pcall. */
/* pkg-config: luajit */
#include "tests/bench/lua-host.h"

int main(int argc, char **argv) {
    return measure_lua_pcall(argc, argv);
}
