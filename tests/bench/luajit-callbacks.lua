-- LuaJIT, for the benchmarks: a callback of its FFI. A Lua state has no lock, so only one thread
-- may call, and this one waits in `measure` meanwhile.
-- luajit luajit-callbacks.lua MEASURE-LIBRARY WORK 1
local ffi = require("ffi")

ffi.cdef [[
  const char *work_type(const char *work);
  int measure(const char *work, const char *size, void *function, void *attach, void *detach);
]]

-- A long arrives boxed, and tonumber spares the boxes that arithmetic on it would make.
local functions = {
  callback = function(x) return tonumber(x) + 1 end,
  doubles = function(x, y) return x + y end,
  pointers = function(a, b) return a[0] - b[0] end,
  ["list-of-10"] = function(x)
    local first, items = tonumber(x), nil
    for n = 10, 1, -1 do items = {first + n, items} end
    return items[1]
  end,
}

local library, work = ffi.load(arg[1]), arg[2]
local callback = ffi.cast(ffi.string(library.work_type(work)), functions[work])
os.exit(library.measure(work, arg[3], callback, nil, nil))
