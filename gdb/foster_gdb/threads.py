"""Matches gdb's threads with Foster's records, and merges a thread's C and Scheme frames."""

from __future__ import annotations

import os
from typing import Callable, Iterator, NamedTuple

import gdb

from .code import Codes
from .frames import Activation, BrokenChain, Frame
from .memory import Memory
from .values import Heap

STATE_PREFIX = "FOSTER_THREAD_"
MOST_RUNTIME_FRAMES = 10_000
# Where machine code keeps the address of its Scheme frame, for each architecture.
FRAME_REGISTERS = {"i386:x86-64": "rbx", "aarch64": "x19"}


class Step(NamedTuple):
    """A line of a backtrace."""

    text: str
    scheme: tuple[Activation, Frame] | None = None


def c_frames() -> Iterator[gdb.Frame]:
    """The selected thread's C frames, innermost first, as far as gdb can unwind them."""
    try:
        frame: gdb.Frame | None = gdb.newest_frame()
        while frame is not None:
            yield frame
            frame = frame.older()
    except gdb.error:
        return


def unsigned(value: gdb.Value) -> int:
    return int(value) % (1 << 8 * value.type.sizeof)


def stack_pointer(frame: gdb.Frame) -> int:
    try:
        return unsigned(frame.read_register("sp"))
    except gdb.error:
        return 0


def registers_of(frame: gdb.Frame) -> set[int]:
    """A frame's registers, and the interpreter's fp and pc, which may be on the C stack."""
    words = set()
    names = [register.name for register in frame.architecture().registers("general")]
    readers: list[tuple[Callable[[str], gdb.Value], str]] = [
        (frame.read_register, name) for name in names
    ]
    if frame.name() == "interpret":
        readers += [(frame.read_var, "fp"), (frame.read_var, "pc")]
    for read, name in readers:
        try:
            words.add(unsigned(read(name)))
        except (gdb.error, ValueError):
            continue
    return words


def library_of(frame: gdb.Frame) -> str:
    """The path of the frame's shared library; empty for the program itself."""
    return gdb.solib_name(int(frame.pc())) or ""


def c_step(frame: gdb.Frame) -> Step:
    name = frame.name() or f"{int(frame.pc()):#x}"
    line = frame.find_sal()
    if line.symtab is not None:
        return Step(f"{name} [C] at {line.symtab.filename}:{line.line}")
    library = library_of(frame)
    return Step(f"{name} [C]" + (f" in {os.path.basename(library)}" if library else ""))


class Record:
    """An adopted thread."""

    def __init__(self, memory: Memory, address: int) -> None:
        self.memory = memory
        self.address = address
        self.os_id = memory.field(address, "thread_record.os_id")
        self.managed = memory.field(address, "thread_record.head.managed") != 0

    def state(self) -> str:
        if self.managed:
            return "managed"
        state = self.memory.field(self.address, "thread_record.outside_state")
        names = (name for name in self.memory.facts if name.startswith(STATE_PREFIX))
        name = next((name for name in names if self.memory[name] == state), STATE_PREFIX + "?")
        return name[len(STATE_PREFIX) :].lower()

    def activations(self) -> list[Activation]:
        """The thread's open activations, innermost first."""
        thread = self.memory.field(self.address, "thread_record.head.object")
        built = self.memory.field(self.address, "thread_record.stage") == self.memory["STAGE_BUILT"]
        if not (self.memory.has_scheme and built and thread):
            return []
        heap = Heap(self.memory)
        codes = Codes(heap)
        found = []
        for entry in self.entries(thread):
            innermost = self.memory.field(entry, "vm_entry.current")
            for address in self.memory.chain(innermost, "activation.state.nesting.parent"):
                if self.memory.field(address, "activation.entry") != entry:
                    break
                found.append(Activation(heap, codes, address))
        return found

    def entries(self, thread: int) -> list[int]:
        """The entries on the C stack that the thread is running on, innermost first.

        The thread's `current` is checked before use: that entry may have closed, or migrated.
        """
        field = self.memory.field
        own = list(self.memory.chain(field(thread, "vm_thread.open"), "vm_entry.next"))
        current = field(thread, "vm_thread.current")
        if current in own:
            return own[own.index(current) :]
        try:
            if current and field(current, "vm_entry.on_fiber"):
                if field(current, "vm_entry.thread") == thread:
                    outer = self.memory.chain(
                        field(current, "vm_entry.base.state.nesting.parent"),
                        "activation.state.nesting.parent",
                    )
                    entries = [current, *(field(each, "activation.entry") for each in outer)]
                    return list(dict.fromkeys(entries))
        except gdb.MemoryError:
            pass
        return own


def records(memory: Memory) -> dict[int, Record]:
    """The record of each adopted thread, keyed by the system's id for the thread."""
    first = memory.word(memory["&thread_list_first"])
    found = (Record(memory, address) for address in memory.chain(first, "thread_record.next"))
    return {record.os_id: record for record in reversed(list(found))}


def scheme_step(activation: Activation, frame: Frame) -> Iterator[Step]:
    if frame.code is None:
        return
    for shown in frame.code.shown(frame.pc, frame.return_address is not None):
        place = frame.code.place(shown)
        where = "[built-in]" if place is None else f"at {place}"
        halfway = " (in a call or a return)" if frame.pc is None else ""
        own = frame._replace(inlining=shown.inlining)
        yield Step(f"{frame.code.name(shown)} {where}{halfway}", (activation, own))


def scheme_steps(activation: Activation, top: Frame | None) -> Iterator[Step]:
    """An activation's frames. Consecutive frames with one return address are folded."""
    latest, repeats = None, 0
    try:
        for frame in activation.walk(top):
            if frame.return_address is not None and frame.return_address == latest:
                repeats += 1
                continue
            if repeats > 0:
                yield Step(f"({repeats} more like it)")
            latest, repeats = frame.return_address, 0
            yield from scheme_step(activation, frame)
        if repeats > 0:
            yield Step(f"({repeats} more like it)")
    except (BrokenChain, gdb.MemoryError):
        yield Step("(the rest of these Scheme frames cannot be read)")


def is_machine_code(frame: gdb.Frame) -> bool:
    """Whether the frame's code belongs to no file, as the code that Foster generates does."""
    return frame.name() is None and not library_of(frame) and int(frame.pc()) != 0


def machine_steps(activation: Activation, frame: gdb.Frame) -> list[Step] | None:
    """The frames of an activation that was stopped in machine code; None if they are not valid."""
    register = FRAME_REGISTERS.get(frame.architecture().name())
    if register is None:
        return None
    fp = unsigned(frame.read_register(register))
    top = Frame(fp, None, None)
    if fp < activation.bottom or not activation.is_valid(top):
        return None
    code = activation.machine_code_at(fp, int(frame.pc()))
    if code is not None and activation.is_halfway(fp, code):
        return list(scheme_steps(activation, top))
    if code is None:
        first = Step("(in the machine code of a procedure that cannot be named)")
    else:
        shown = next(code.shown(None, False))
        place = code.place(shown)
        where = "[built-in]" if place is None else f"at {place}"
        first = Step(f"{code.name(shown)} {where} (in machine code)")
    return [first, *scheme_steps(activation, top)]


def running_steps(activation: Activation, runtime: list[gdb.Frame]) -> Iterator[Step]:
    """The frames of a running activation. `runtime` is the C frames below its entry."""
    top = activation.running([registers_of(frame) for frame in runtime[:MOST_RUNTIME_FRAMES]])
    if top is None:
        top = activation.published()
        if top is not None:
            yield Step("(as last published; the thread may have gone on since)")
    if top is None and activation["run.saved.fp"] != 0:
        yield Step("(the innermost Scheme frames are changing)")
    yield from scheme_steps(activation, top)


def stopped_steps(activation: Activation) -> Iterator[Step]:
    callee = activation.foreign_callee()
    if callee is not None:
        yield Step(f"{callee} [foreign call]")
    top = activation.published()
    if top is None and activation["run.saved.fp"] != 0:
        yield Step("(these Scheme frames cannot be read)")
    yield from scheme_steps(activation, top)


def backtrace(record: Record) -> Iterator[Step]:
    """The selected thread's backtrace, given its record. Foster's own C frames are left out."""
    memory = record.memory

    def hosts(frames: list[gdb.Frame]) -> Iterator[Step]:
        return (c_step(f) for f in frames if library_of(f) not in memory.libraries)

    remaining = c_frames()
    frame = next(remaining, None)
    for index, activation in enumerate(record.activations()):
        inner = []
        base = memory.field(activation["entry"], "vm_entry.span_base")
        while frame is not None and stack_pointer(frame) <= base:
            inner.append(frame)
            frame = next(remaining, None)
        runs = index == 0 and record.managed and activation["state.foreign.call"] == 0
        generated = next(filter(is_machine_code, inner[:1]), None) if runs else None
        steps = machine_steps(activation, generated) if generated else None
        if steps is not None:
            yield from steps
            continue
        yield from hosts(inner)
        if runs:
            yield from running_steps(activation, inner)
        else:
            yield from stopped_steps(activation)
    yield from hosts([] if frame is None else [frame, *remaining])
