-- luajit luajit.lua LIBRARY WORK
-- The works of foster.scm, for LuaJIT.
local ffi = require("ffi")

ffi.cdef [[
  int add_one(int number);
  double add_doubles(double a, double b);
  int text_length(const char *text);
  int read_int(const int *place);
  void fill_shuffled(int *numbers, int count);
  int count_misplaced(const int *numbers, int count);
  int count_comparisons(int *numbers, int count);

  void qsort(void *base, size_t count, size_t size, int (*compare)(const int *, const int *));
  struct body { double x, y, speed; };
  double monotonic_seconds(void);
]]

local library = ffi.load(arg[1])
local works = {}

local function check(right)
  assert(right, "a work gave the wrong answer")
end

function works.int(repeats)
  local sum = 0
  for _ = 1, repeats do sum = library.add_one(sum) end
  check(sum == repeats)
  return repeats
end

function works.doubles(repeats)
  local sum = 0
  for _ = 1, repeats do sum = library.add_doubles(sum, 0.5) end
  check(sum == 0.5 * repeats)
  return repeats
end

function works.string(repeats)
  local sum = 0
  for _ = 1, repeats do sum = sum + library.text_length("hello, world") end
  check(sum == 12 * repeats)
  return repeats
end

function works.pointer(repeats)
  local place, sum = ffi.new("int[1]", 3), 0
  for _ = 1, repeats do sum = sum + library.read_int(place) end
  check(sum == 3 * repeats)
  return repeats
end

-- A plain function would become a new callback at each sort, which LuaJIT never frees.
local compare = ffi.cast("int (*)(const int *, const int *)", function(a, b) return a[0] - b[0] end)

function works.qsort(repeats)
  local count = 10000
  local numbers = ffi.new("int[?]", count)
  local comparisons = library.count_comparisons(numbers, count)
  for _ = 1, repeats do
    library.fill_shuffled(numbers, count)
    ffi.C.qsort(numbers, count, ffi.sizeof("int"), compare)
    check(library.count_misplaced(numbers, count) == 0)
  end
  return repeats * comparisons
end

local function amplify(samples, count, gain)
  for i = 0, count - 1 do samples[i] = gain * samples[i] end
end

function works.samples(repeats)
  local count = 1000
  local samples = ffi.new("float[?]", count)
  for i = 0, count - 1 do samples[i] = i + 0.5 end
  for _ = 1, repeats do amplify(samples, count, -1) end
  for i = 0, count - 1 do check(samples[i] == -(i + 0.5)) end
  return repeats * count
end

local function move(bodies, count)
  for i = 0, count - 1 do bodies[i].x = bodies[i].x + bodies[i].speed end
end

function works.bodies(repeats)
  local count = 1000
  local bodies = ffi.new("struct body[?]", count)
  for i = 0, count - 1 do bodies[i].speed = i + 0.5 end
  for _ = 1, repeats do move(bodies, count) end
  for i = 0, count - 1 do check(bodies[i].x == repeats * (i + 0.5)) end
  return repeats * count
end

local function ns_a_step(work, repeats)
  local start = library.monotonic_seconds()
  local steps = work(repeats)
  local seconds = library.monotonic_seconds() - start
  if seconds < 0.2 then return ns_a_step(work, 2 * repeats + 1) end
  return 1e9 * seconds / steps
end

print(ns_a_step(works[arg[2]], 1))
