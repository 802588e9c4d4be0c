"""Walks an activation's Scheme frames, and checks each step.

The layout of a frame is runtime/vm/stack/frame.h's, whose constants the process describes.

A thread publishes its top frame only where it might stop for a collection. In between, the
interpreter keeps that frame in machine registers, and this module finds it by trying them all.
"""

from __future__ import annotations

from typing import Iterator, NamedTuple

import gdb

from .code import Code, Codes
from .values import Heap


class Frame(NamedTuple):
    fp: int
    code: Code | None  # None for a launch frame, which runs no code
    pc: int | None  # within its instruction; None if only the procedure is known
    return_address: int | None = None  # if it waits for a callee
    inlining: int = 0  # the inlined call whose variables are wanted


class BrokenChain(Exception):
    """A return address or a link led to something that is not a frame."""


class Activation:
    def __init__(self, heap: Heap, codes: Codes, address: int) -> None:
        self.heap = heap
        self.memory = heap.memory
        self.codes = codes
        self.address = address
        self.word = self.memory.word_size
        self.unit = self.memory.facts["code.units"].size
        self.bottom = self["stack"] - self.memory.signed("SLOT_RETURN_ADDRESS") * self.word
        self.limit = self["limit"]

    def __getitem__(self, field: str) -> int:
        return self.memory.field(self.address, f"activation.{field}")

    def slot(self, fp: int, name: str) -> int:
        """The slot of a frame or a window that a SLOT_ constant names."""
        return self.memory.word(fp, self.memory.signed(name))

    def call_operand(self, return_address: int, name: str) -> int:
        """The operand that a CALL_ constant names, of the call that ends at that address."""
        return self.memory.number(return_address + self.memory.signed(name) * self.unit, self.unit)

    def foreign_callee(self) -> str | None:
        """The name of the foreign function that the activation is calling, if any."""
        if self["state.foreign.call"] == 0 or self["run.saved.window"] == 0:
            return None
        callee = self.slot(self["run.saved.window"], "SLOT_PROCEDURE")
        return self.heap.label_of(callee) if self.heap.kind_of(callee) is not None else None

    def frame_at(self, fp: int, pc: int, return_address: int | None = None) -> Frame:
        first = self.slot(fp, "SLOT_PROCEDURE")
        if first == self.memory["FALSE_VALUE"] and return_address is None:
            return Frame(fp, None, None)
        code = self.codes.of(first)
        if code is None or not code.contains(pc):
            raise BrokenChain
        return Frame(fp, code, pc, return_address)

    def caller(self, fp: int) -> Frame | None:
        """The frame that the frame at `fp` returns to; None at the end of a stack or a segment."""
        address = self.slot(fp, "SLOT_RETURN_ADDRESS")
        if address == self.memory["UNDERFLOW_ADDRESS"]:
            return None
        trapped = address == self.memory["RETRY_ADDRESS"]
        if trapped:
            distance = self.heap.fixnum_of(self.slot(fp, "SLOT_TRAP_DISTANCE"))
            address = self.slot(fp, "SLOT_TRAP_PC")
        else:
            distance = self.call_operand(address, "CALL_WINDOW_REGISTER")
        if distance <= 0:
            raise BrokenChain
        fp -= distance * self.word
        return self.frame_at(fp, address - self.unit, None if trapped else address)

    def frames_from(self, top: Frame | None) -> Iterator[Frame]:
        while top is not None:
            yield top
            top = self.caller(top.fp)

    def is_valid(self, top: Frame) -> bool:
        """Whether `top` leads, caller by caller, exactly to the stack's lowest frame."""
        try:
            for top in self.frames_from(top):
                if top.fp < self.bottom:
                    return False
        except (BrokenChain, gdb.MemoryError):
            return False
        return top.fp == self.bottom

    def published(self) -> Frame | None:
        try:
            top = self.frame_at(self["run.saved.fp"], self["run.saved.pc"] - self.unit)
        except (BrokenChain, gdb.MemoryError):
            return None
        return top if self.could_be_fp(top.fp) and self.is_valid(top) else None

    def could_be_fp(self, word: int) -> bool:
        return self.bottom <= word < self.limit and word % self.word == 0

    def procedures(self, registers: set[int]) -> Iterator[Frame]:
        """A frame for each register that points to a procedure on the stack, the lowest first."""
        for fp in sorted(filter(self.could_be_fp, registers)):
            try:
                code = self.codes.of(self.slot(fp, "SLOT_PROCEDURE"))
            except gdb.MemoryError:
                continue
            if code is not None:
                yield Frame(fp, code, None)

    def pairs(self, registers: set[int]) -> Iterator[Frame]:
        """The frames from `procedures` for which another register could be the pc."""
        for frame in self.procedures(registers):
            for pc in sorted(registers, reverse=True):
                if frame.code is not None and frame.code.contains(pc):
                    ends_call = (frame.fp, pc) == (self["run.saved.fp"], self["run.saved.pc"])
                    yield frame._replace(pc=pc - self.unit if ends_call else pc)

    def running(self, c_frames: list[set[int]]) -> Frame | None:
        """The top frame, given the registers of each C frame, the innermost first.

        A pair is two registers that could be the fp and the pc. The interpreter's callers know
        only the lowest frame, and its callees know no frame above the top frame. So the pair with
        the highest fp is the interpreter's own. Halfway through a call or a return there is no
        pair, and only the procedure is known.
        """
        pairs = [frame for registers in c_frames for frame in self.pairs(registers)]
        pairs.sort(key=lambda frame: -frame.fp)
        top = next(filter(self.is_valid, pairs), None)
        innermost = self.procedures(c_frames[0] if c_frames else set())
        halfway = next(filter(self.is_valid, innermost), None)
        if top is not None and (top.fp > self.bottom or halfway is None or halfway.fp == top.fp):
            return top
        published = self.published()
        if halfway is not None and published is not None and halfway.fp == published.fp:
            return top
        return halfway or top

    def machine_code_at(self, fp: int, address: int) -> Code | None:
        """The procedure whose machine code is running the frame at `fp`, if that can be told.

        Machine code need not have stored the frame's first slot, so the caller's callees are
        tried too.
        """
        words = [self.slot(fp, "SLOT_PROCEDURE")]
        caller = self.caller(fp)
        if caller is not None and caller.code is not None:
            words += [self.slot(caller.fp, "SLOT_PROCEDURE"), *caller.code.callees()]
        codes = map(self.codes.of, words)
        return next((code for code in codes if code and code.has_machine_code_at(address)), None)

    def is_halfway(self, fp: int, code: Code) -> bool:
        """Whether `code` has moved its frame register to a callee's frame, but is itself running."""
        caller = self.caller(fp)
        if caller is None or caller.code is None or caller.code.address != code.address:
            return False
        callees = map(self.codes.of, code.callees())
        return not any(each is not None and each.address == code.address for each in callees)

    def walk(self, top: Frame | None) -> Iterator[Frame]:
        """From `top` down, and on through the frames that continuations have moved to the heap."""
        yield from self.frames_from(top)
        point = self.address + self.memory["activation.state.continuation.below"]
        seen: set[int] = set()
        while (segment := self.memory.field(point, "resume_point.segment")) != 0:
            if segment in seen:
                raise BrokenChain
            seen.add(segment)
            size = self.memory.field(point, "resume_point.top") * self.word
            yield from self.frames_from(self.caller(segment + self.memory["segment.slots"] + size))
            point = segment + self.memory["segment.below"]

    def register(self, frame: Frame, index: int) -> int | None:
        """The value in one of the frame's registers; None if the register is dead."""
        if frame.code is None or frame.pc is None:
            return None
        if frame.return_address is not None:
            awaited = self.call_operand(frame.return_address, "CALL_RESULT_REGISTER")
            if index == awaited:
                return None
        live = frame.code.is_live(frame.return_address or frame.pc, index)
        return self.memory.word(frame.fp, index) if live else None

    def variable(self, frame: Frame, storage: int, place: int) -> int | None:
        memory = self.memory
        if storage == memory["STORED_NOWHERE"]:
            return place if place != memory["ABSENT"] else None
        index = self.heap.fixnum_of(place)
        if index >= 0:
            word = self.register(frame, index)
        else:
            closure = self.heap.untag(self.slot(frame.fp, "SLOT_PROCEDURE"), "TAG_CLOSURE")
            alive = (
                closure is not None and self.register(frame, memory["SLOT_PROCEDURE"]) is not None
            )
            word = memory.element(closure, "closure.free", ~index) if closure and alive else None
        if word is None or storage != memory["STORED_IN_BOX"]:
            return word
        box = self.heap.untag(word, "TAG_PAIR")
        return memory.field(box, "pair.car") if box is not None else None

    def variables(self, frame: Frame) -> dict[str, int | None]:
        """Each variable in scope, with its value, or None if it is no longer live."""
        found: dict[str, int | None] = {}
        if frame.code is not None and frame.pc is not None:
            for name, storage, place in frame.code.notes(frame.pc, frame.inlining):
                free = storage != self.memory["STORED_NOWHERE"] and self.heap.fixnum_of(place) < 0
                if not free or name not in found:
                    found[name] = self.variable(frame, storage, place)
        return found
