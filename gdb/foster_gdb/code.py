"""What a code object knows of its instructions: their places, live registers and variables."""

from __future__ import annotations

from typing import Iterator, NamedTuple

import gdb

from .values import Heap

LONGEST_ENDING = 16  # in units: more than the last instruction of a procedure can take
SMALLEST_PAGE = 4096


class Shown(NamedTuple):
    """A frame as a user is shown it: of a procedure, or of a call that was inlined in it."""

    inlining: int  # 0 for the procedure itself
    source: int  # the address of the node that it is evaluating


class Code:
    def __init__(self, heap: Heap, address: int) -> None:
        self.heap = heap
        self.memory = heap.memory
        self.address = address
        self.units, self.unit_size = self.memory.facts["code.units"]
        self.units += address
        self.site_count = self.memory.field(address, "code.site_count")
        self.frame_size = self.memory.field(address, "code.frame_size")
        last = self.memory.field(self.site(self.site_count - 1), "site.offset")
        self.end = self.units + (last + LONGEST_ENDING) * self.unit_size

    def site(self, index: int) -> int:
        return self.memory.field(self.address, "code.sites") + index * self.memory["sizeof site"]

    def contains(self, pc: int) -> bool:
        return self.units <= pc <= self.end and pc % self.unit_size == 0

    def site_at(self, pc: int) -> int:
        offset = (pc - self.units) // self.unit_size
        low, high = 0, self.site_count
        while high - low > 1:
            middle = (low + high) // 2
            if self.memory.field(self.site(middle), "site.offset") <= offset:
                low = middle
            else:
                high = middle
        return self.site(low)

    def machine_addresses(self) -> Iterator[int]:
        """Its ways in and its junctions' operands; see runtime/bytecode/junction.h."""
        memory = self.memory
        for index in range(memory["NATIVE_WAYS_IN"]):
            yield memory.element(self.address, "code.native.ways_in", index)
        for index in range(self.site_count):
            start = self.units + memory.field(self.site(index), "site.offset") * self.unit_size
            opcode = memory.number(start + memory["OPCODE_BYTE"], 1)
            if opcode in (memory["OP_JUNCTION"], memory["OP_RETURNED"]):
                yield memory.word(start - start % memory.word_size, 1)

    def has_machine_code_at(self, address: int) -> bool:
        """True only if that is certain. No two procedures' machine code shares a page."""
        pages = [known // SMALLEST_PAGE for known in self.machine_addresses() if known != 0]
        return bool(pages) and min(pages) <= address // SMALLEST_PAGE <= max(pages)

    def callees(self) -> Iterator[int]:
        """Its constants, with each variable's value in its place."""
        for word in self.heap.items(self.memory.field(self.address, "code.constants")):
            is_cell = self.heap.is_kind(word, "KIND_CELL")
            yield self.memory.field(self.heap.object_of(word), "cell.contents") if is_cell else word

    def inlining(self, number: int, field: str) -> int:
        table = self.memory.field(self.address, "code.inlinings")
        return self.memory.field(self.memory.word(table, number - 1), f"inlining.{field}")

    def lambda_of(self, number: int) -> int:
        if number != 0:
            return self.inlining(number, "lambda")
        return self.heap.object_of(self.memory.field(self.address, "code.source"))

    def lambda_part(self, number: int, name: str) -> int:
        return self.memory.element(self.lambda_of(number), "node.parts", self.memory[name])

    def is_built_in(self, number: int) -> bool:
        return self.lambda_part(number, "LAMBDA_HOME") == self.memory["FALSE_VALUE"]

    def shown(self, pc: int | None, waits: bool) -> Iterator[Shown]:
        """The frames at `pc`, innermost first, less those that a tail call would have replaced."""
        if pc is None:
            yield Shown(0, self.lambda_of(0))
            return
        site = self.site_at(pc)
        number = self.memory.field(site, "site.inlining")
        if not (waits and number != 0 and self.memory.field(site, "site.is_tail")):
            yield Shown(number, self.memory.field(site, "site.source"))
        while number != 0:
            caller = self.inlining(number, "caller")
            if caller >= number:
                return
            if not self.inlining(number, "is_tail") or self.is_built_in(number):
                yield Shown(caller, self.inlining(number, "call"))
            number = caller

    def name(self, shown: Shown) -> str:
        return self.heap.text_of(self.lambda_part(shown.inlining, "LAMBDA_NAME")) or "lambda"

    def place(self, shown: Shown) -> str | None:
        """The frame's source position; None if it is built in."""
        node = shown.source
        file = self.heap.text_of(self.memory.field(node, "node.position.file"))
        line = self.memory.field(node, "node.position.line")
        return file and f"{file}:{line}:{self.memory.field(node, 'node.position.column')}"

    def nodes_in(self, number: int) -> set[int]:
        """The nodes of an inlined procedure's lambda, as values. Its variables are among them."""
        found: set[int] = set()
        pending = [self.lambda_of(number)]
        while pending:
            node = pending.pop()
            for index in range(self.memory.field(node, "node.count")):
                part = self.memory.element(node, "node.parts", index)
                if part not in found and self.heap.is_kind(part, "KIND_NODE"):
                    found.add(part)
                    pending.append(self.heap.object_of(part))
        return found

    def is_live(self, pc: int, register: int) -> bool:
        """Whether the register is live at `pc`. Mirrors set_has in runtime/bytecode/register-set.h."""
        narrow, index_bits = self.memory["NARROW_FRAME"], self.memory["SUBSET_INDEX_BITS"]
        subsets = self.memory.field(self.address, "code.subsets")
        size = self.memory.facts["site.live"].size
        live = self.memory.field(self.site_at(pc), "site.live")
        width = max(narrow, 1 << (self.frame_size - 1).bit_length())
        while width > narrow:
            width //= 2
            half = live >> index_bits if register & width else live % (1 << index_bits)
            live = self.memory.number(subsets + half * size, size)
        return live >> register % narrow & 1 == 1

    def notes(self, pc: int, inlining: int) -> Iterator[tuple[str, int, int]]:
        """The name, storage and place of each variable in scope; see runtime/bytecode/variable-notes.h."""
        memory, heap = self.memory, self.heap
        vector = memory.field(self.address, "code.variables")
        items = list(heap.items(vector)) if heap.is_kind(vector, "KIND_VECTOR") else []
        offset = memory.field(self.site_at(pc), "site.offset")
        inlines = memory.field(self.address, "code.inlinings") != 0
        mentioned = self.nodes_in(inlining) if inlines else None
        for at in range(0, len(items), memory["NOTE_SIZE"]):
            variable, owner, storage, place, start, end = (
                items[at + memory[f"NOTE_{part}"]]
                for part in ("VARIABLE", "OWNER", "STORAGE", "PLACE", "START", "END")
            )
            belongs = mentioned is None or (
                heap.fixnum_of(owner) <= inlining and variable in mentioned
            )
            if belongs and heap.fixnum_of(start) <= offset < heap.fixnum_of(end):
                name = heap.text_of(memory.element(heap.object_of(variable), "node.parts", 0))
                yield name or "?", heap.fixnum_of(storage), place


class Codes:
    """Finds the code that a frame runs, and remembers it."""

    def __init__(self, heap: Heap) -> None:
        self.heap = heap
        self.known: dict[int, Code | None] = {}

    def of(self, word: int) -> Code | None:
        """The code that a frame runs, given its first slot: a closure or a code object."""
        if word not in self.known:
            try:
                self.known[word] = self.find(word)
            except gdb.MemoryError:
                self.known[word] = None
        return self.known[word]

    def find(self, word: int) -> Code | None:
        memory = self.heap.memory
        closure = self.heap.untag(word, "TAG_CLOSURE")
        if closure is not None:
            word = memory.field(closure, "closure.code") + memory["TAG_OBJECT"]
        if not self.heap.is_kind(word, "KIND_CODE"):
            return None
        return Code(self.heap, self.heap.object_of(word))
