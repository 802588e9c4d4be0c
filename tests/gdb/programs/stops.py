"""Stops busy.scm anywhere, and checks that each trace is one that the program can have."""

import collections
import os
import random
import re

import gdb
from claims import claim, outline, run

STOPS = int(os.environ.get("STOPS", 150))
INTERPRETED = os.environ["FOSTER_OPTIONS"].endswith("native=no")
STEPS = int(os.environ.get("STEPS", 300)) if INTERPRETED else 0


def top(name, line):
    return rf"{name}:({line}|\?)"


DESCENT = rf"(({top('leaf', 4)}|{top('hop', 5)}|{top('descend', 6)}) )"
DESCENT += r"(descend:6 (\([12] more like it\) )?){0,2}"
RELAY = rf"(({DESCENT}inner:8|{top('inner', 8)}) )?(relay\(\) )?relay! "
OUTER = rf"{DESCENT}outer:11|{top('spin', 7)} outer:12|{RELAY}outer:13|{top('outer', '1[0-4]')}"
POSSIBLE = re.compile(rf"(({OUTER}) )?work\(\)")

impossible, tops, in_machine_code = [], collections.Counter(), collections.Counter()
# The interpreter's instructions, each counted once: how often a stop hits one is down to timing.
seen, unplaced = set(), {}
generated = []  # the stops in code that belongs to no file


def gdb_finds_host():
    """It does not from code that has no unwind table, such as i386's thunks in a library."""
    frame = gdb.newest_frame()
    while frame is not None and frame.name() != "work":
        frame = frame.older()
    return frame is not None


def check(thread):
    thread.switch()
    trace = run("foster backtrace")
    if "not adopted" in trace:
        return
    shape = outline(trace)
    if not shape.endswith("work()") and not gdb_finds_host():
        shape = f"{shape} work()".lstrip()
    # A build that keeps the interpreter's variables on the stack may have only this to give.
    notes = re.findall(r"\((?:as last published|the innermost|in the machine)[^)]*\) ", shape)
    if not POSSIBLE.fullmatch(shape.replace(notes[0], "") if notes else shape):
        impossible.append(f"{shape} <- {run('x/i $pc')}")
    in_machine_code.update(re.findall(r"(\w+) at \S+ \(in machine code\)", trace))
    first = re.search(r"(\w+):[\d?]", shape)
    tops[first[1] if first else "C"] += 1
    if gdb.newest_frame().name() is None and gdb.solib_name(gdb.newest_frame().pc()) is None:
        generated.append(shape)
    if gdb.newest_frame().name() == "interpret":
        seen.add(gdb.newest_frame().pc())
        if notes or not first:
            unplaced[gdb.newest_frame().pc()] = f"{shape} <- {run('x/i $pc')}"


def workers():
    return [t for t in gdb.selected_inferior().threads() if t.name in ("first", "second")]


chance = random.Random(1)
for _ in range(STOPS):
    run("continue")
    for worker in workers():
        check(worker)

# A thread that steps alone must not wait for another, so it goes on only while it is managed.
stepped = 0
while stepped < STEPS:
    run("set scheduler-locking off")
    run("continue")
    run("set scheduler-locking on")
    worker = chance.choice(workers())
    worker.switch()
    for _ in range(chance.randrange(40)):
        if gdb.newest_frame().name() != "interpret":
            break
        run("stepi")
        check(worker)
        stepped += 1

claim(f"{2 * STOPS} stops and {STEPS} steps give possible traces", not impossible, impossible[:9])
if INTERPRETED:
    wanted = {"leaf", "descend", "spin", "outer"}
    claim("they find each procedure at work", wanted <= set(tops), tops)
    # The rest are those by which an entry begins and ends, when there is no frame.
    claim(
        "and a frame at most of the interpreter's instructions",
        len(unplaced) * 3 < len(seen),
        unplaced,
    )
    print("note", dict(tops), len(unplaced), "of", len(seen), "instructions unplaced")
else:
    # A few stops might all fall between two frames, and some machines have no machine code.
    claim(
        "stops in machine code name its procedure",
        bool(in_machine_code) or len(generated) < 8,
        f"{in_machine_code} of {len(generated)}",
    )
    print("note", dict(in_machine_code), "of", len(generated), "stops in machine code")
