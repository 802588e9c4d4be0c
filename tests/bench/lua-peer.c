/* Lua 5.4, for the benchmarks: a function that its host calls through lua_pcall. */
/* pkg-config: lua5.4 */
#include "tests/bench/lua-host.h"

int main(int argc, char **argv) {
    return measure_lua_pcall(argc, argv);
}
